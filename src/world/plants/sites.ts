// A plant's id names its site: its layer, and its place in that layer's lattice.
import { type Box, WORLD_LIMIT } from '../../math/space.ts';
import { LAYERS, PLANT_LAYERS, type PlantLayer } from './layers.ts';

export interface Site {
  readonly layer: PlantLayer;
  /** Its square, at every height. */
  readonly box: Box;
}

const WHOLE = '(0|-?[1-9]\\d{0,9})';
const ID = new RegExp(`^(${PLANT_LAYERS.join('|')})/${WHOLE},${WHOLE}$`);

export function plantIdAt(layer: PlantLayer, x: number, z: number): string {
  const { spacing } = LAYERS[layer];
  return `${layer}/${Math.floor(x / spacing)},${Math.floor(z / spacing)}`;
}

/** Nothing if no plant could have this id. */
export function siteOf(id: string): Site | undefined {
  const [, layer, ...place] = (ID.exec(id) ?? []) as [string?, PlantLayer?, ...string[]];
  if (!layer) return undefined;
  const { spacing } = LAYERS[layer];
  const [x, z] = place.map((site) => Number(site) * spacing);
  if (Math.max(Math.abs(x), Math.abs(z)) + spacing > WORLD_LIMIT) return undefined;
  return { layer, box: { min: [x, -WORLD_LIMIT, z], max: [x + spacing, WORLD_LIMIT, z + spacing] } };
}
