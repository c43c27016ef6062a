// Plants stand on the sites of a lattice, at most one to a site. Each size of plant has a lattice of its own.
import { stir } from '../../math/hash.ts';
import type { Species } from './recipe.ts';

/** The sizes of plant: species that can exceed 6 m, those that can exceed 1.2 m, and the rest. */
export const PLANT_LAYERS = ['tree', 'shrub', 'herb'] as const;
/** One of `PLANT_LAYERS`. */
export type PlantLayer = (typeof PLANT_LAYERS)[number];

export interface Layer {
  /** A species is in the first layer for which its height can exceed this. */
  readonly above: number;
  /** Metres between sites. */
  readonly spacing: number;
  /** Each level has about a quarter as many sites as the one before, and is meant to be seen twice as far. */
  readonly levels: number;
  /** Metres kept clear around houses and lanes, and around the spawn, cave mouths and hamlets' greens. */
  readonly clearance: { readonly built: number; readonly landmark: number };
}

export const LAYERS: Readonly<Record<PlantLayer, Layer>> = {
  tree: { above: 6, spacing: 6, levels: 3, clearance: { built: 9, landmark: 26 } },
  shrub: { above: 1.2, spacing: 4, levels: 1, clearance: { built: 2.5, landmark: 18 } },
  herb: { above: 0, spacing: 0.5, levels: 1, clearance: { built: 0.6, landmark: 0 } },
};

export function layerOf({ height }: Species): PlantLayer {
  return PLANT_LAYERS.find((layer) => height[1] > LAYERS[layer].above) as PlantLayer;
}

export function sitesPerHectare(layer: PlantLayer): number {
  return 10_000 / (LAYERS[layer].spacing * LAYERS[layer].spacing);
}

/**
 * A block of a level is 2^level sites wide, and has one of them as its own: that of one of its four quarters,
 * drawn at random. A site's level is the highest at which it is drawn, so each level is spread evenly.
 */
export function quarterOf(salt: number, level: number, blockX: number, blockZ: number): number {
  return stir(stir(salt + level, blockX), blockZ) & 3;
}
