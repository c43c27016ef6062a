import * as z from 'zod/mini';
import { type CompiledField, compileField } from '../../field/compile.ts';
import { checkBox } from '../../math/check.ts';
import { KarstError } from '../../math/error.ts';
import { saltOf, stir, toUnit } from '../../math/hash.ts';
import { oneOf, parse } from '../../math/schema.ts';
import { type Box, boxContains, boxOver, grownBy, levelDistance, type Vec3 } from '../../math/space.ts';
import type { Assembly } from '../assembly/assemble.ts';
import type { Ground } from '../assembly/ground.ts';
import type { EditLog } from '../edits/edit-log.ts';
import type { Habitat } from './habitat.ts';
import { LAYERS, layerOf, PLANT_LAYERS, type PlantLayer } from './layers.ts';
import type { RealGround } from './real-ground.ts';
import type { PlantsRecipe, Species } from './recipe.ts';
import { DRAW, type Plot, type Sowing, sow } from './scatter.ts';
import { plantIdAt, siteOf } from './sites.ts';
import {
  PLANT,
  type PlantTile,
  type PlantTileKey,
  plantTileSize,
  TILE_BLOCKS,
  type TurfTile,
} from './tiles.ts';
import { layTurf } from './turf.ts';

/** A tree, bush, flower or rock. */
export interface Plant {
  /** The same for one recipe and seed, however the plant was found. */
  readonly id: string;
  /** The `name` of its species. */
  readonly species: string;
  /** Its foot, in world metres. */
  readonly position: Vec3;
  /** In metres. */
  readonly height: number;
  /** Its turn about Y, as a share of a whole one. */
  readonly turn: number;
}

/** What plants need of their world, beside its graphs. */
export interface Surroundings {
  /** Where the player starts in the world as it was made, if anywhere. */
  spawn(): Vec3 | undefined;
  readonly real: RealGround;
  readonly edits: EditLog;
}

/** A query may cover this many sites of a layer: 150 km² of trees, or 1 km² of herbs. */
const MOST_SITES = 4_200_000;

const layerSchema = z.optional(oneOf(PLANT_LAYERS));

/** What grows in a world. No plant depends on the box or the tile that it was asked for by. */
export class Plants {
  /** As the recipe lists them. */
  readonly species: readonly Species[];

  readonly #assembly: Assembly;
  readonly #surroundings: Surroundings;
  #stackField: CompiledField | undefined;

  /** @internal */
  constructor(recipe: PlantsRecipe, assembly: Assembly, surroundings: Surroundings) {
    this.species = recipe.species;
    this.#assembly = assembly;
    this.#surroundings = surroundings;
  }

  /** The plants whose feet are in a box: of one layer, or of all. */
  within(box: Box, layer?: PlantLayer): Plant[] {
    checkBox(box, 'box');
    parse(layerSchema, layer, 'layer');
    const layers = layer ? [layer] : PLANT_LAYERS;
    const plots = layers.filter((each) => this.has(each)).flatMap((each) => plotsOver(box, each));
    return plots.flatMap((plot) => {
      const { sown, points, hashes, species, heights } = this.#grow(plot);
      return sown.flatMap((site): Plant | [] => {
        const [x, y, z] = [points[3 * site], Math.fround(points[3 * site + 1]), points[3 * site + 2]];
        if (!boxContains(box, x, y, z)) return [];
        return {
          id: plantIdAt(plot.layer, x, z),
          species: this.species[species[site]].name,
          position: [x, y, z],
          height: heights[site],
          turn: Math.fround(toUnit(stir(hashes[site], DRAW.turn))),
        };
      });
    });
  }

  /** @internal Whether the world has a plant with this id, if its edits are ignored. */
  wasGenerated(id: string): boolean {
    const site = siteOf(id);
    if (!site || !this.has(site.layer)) return false;
    return plotsOver(site.box, site.layer).some((plot) => {
      const { points, sown } = this.#sow(plot);
      const own = sown.filter((each) => plantIdAt(plot.layer, points[3 * each], points[3 * each + 2]) === id);
      return this.#settle(plot.layer, points, own).length > 0;
    });
  }

  /** Whether any species is of this layer. */
  has(layer: PlantLayer): boolean {
    return this.species.some((species) => layerOf(species) === layer);
  }

  /** @internal The plants of one level in a square, packed for a renderer; or null if there are none. */
  tile({ layer, level, x, z, exact }: PlantTileKey): PlantTile | null {
    const first = [x * TILE_BLOCKS, z * TILE_BLOCKS] as const;
    const plot: Plot = { layer, level, first, size: [TILE_BLOCKS, TILE_BLOCKS] };
    const { sown, points, hashes, species, heights } = this.#grow(plot, exact);
    if (sown.length === 0) return null;
    const size = plantTileSize(layer, level);
    const plants = new Float32Array(PLANT.stride * sown.length);
    let [low, high] = [Infinity, -Infinity];
    const ranks = hashes.map((hash) => stir(hash, DRAW.rank) >>> 8);
    sown
      .sort((a, b) => ranks[b] - ranks[a] || a - b)
      .forEach((site, index) => {
        const at = PLANT.stride * index;
        plants[at + PLANT.x] = points[3 * site] - x * size;
        plants[at + PLANT.y] = points[3 * site + 1];
        plants[at + PLANT.z] = points[3 * site + 2] - z * size;
        plants[at + PLANT.height] = heights[site];
        plants[at + PLANT.species] = species[site];
        plants[at + PLANT.turn] = toUnit(stir(hashes[site], DRAW.turn));
        plants[at + PLANT.rank] = toUnit(ranks[site] << 8);
        low = Math.min(low, plants[at + PLANT.y]);
        high = Math.max(high, plants[at + PLANT.y] + heights[site]);
      });
    return { box: { min: [x * size, low, z * size], max: [(x + 1) * size, high, (z + 1) * size] }, plants };
  }

  /** @internal Where grass stands in a square, for a renderer; or null if it has none. */
  turf({ x, z }: { readonly x: number; readonly z: number }): TurfTile | null {
    return layTurf(x, z, this.#stack, this.#surroundings.real);
  }

  #sow(plot: Plot): Sowing {
    return sow(plot, saltOf(this.#assembly.yard.seed, `plants/${plot.layer}`), this.species, this.#stack);
  }

  #grow(plot: Plot, exact?: Box): Sowing {
    const sowing = this.#sow(plot);
    const { points } = sowing;
    const { real, edits } = this.#surroundings;
    const [near, far]: number[][] = [[], []];
    for (const site of sowing.sown) {
      const foot: Vec3 = [points[3 * site], points[3 * site + 1], points[3 * site + 2]];
      if (edits.felled.size > 0 && edits.felled.has(plantIdAt(plot.layer, foot[0], foot[2]))) continue;
      // However far away it is, nothing may hang over a pit.
      const isExact =
        !exact ||
        boxContains(exact, foot[0], exact.min[1], foot[2]) ||
        edits.newestIn({ min: foot, max: foot });
      (isExact ? near : far).push(site);
    }
    return { ...sowing, sown: [...real.intact(points, this.#settle(plot.layer, points, near)), ...far] };
  }

  /** Moves sites onto the ground as it was generated, and returns those where a plant can stand. */
  #settle(layer: PlantLayer, points: Float64Array, sites: number[]): number[] {
    if (sites.length === 0) return sites;
    const { real } = this.#surroundings;
    const { above, clearance } = LAYERS[layer];
    const clear = real.unbuilt(
      points,
      this.#clearOfLandmarks(points, sites, clearance.landmark),
      clearance.built,
    );
    const { unmoved, moved } = real.land(points, clear);
    const standing = [...unmoved, ...real.firm(points, moved)].sort((a, b) => a - b);
    return above > 0 ? real.roomy(points, standing, above) : standing;
  }

  #clearOfLandmarks(points: Float64Array, sites: number[], metres: number): number[] {
    if (metres === 0) return sites;
    const feet = sites.map((site): Vec3 => [points[3 * site], 0, points[3 * site + 2]]);
    const box = grownBy(boxOver(feet), [metres, 0, metres]);
    const places = this.#assembly.yard.finders
      .flatMap((finder) => (finder.kind === 'mouth' || finder.kind === 'hamlet' ? finder.over(box) : []))
      .map(({ position }) => position)
      .concat([this.#surroundings.spawn()].filter((spawn) => spawn !== undefined));
    return sites.filter((_, at) => places.every((place) => levelDistance(place, feet[at]) > metres));
  }

  get #stack(): CompiledField {
    const { graph: height, options } = this.#assembly.ground as Ground;
    const { vigour, lushness, shares } = this.#assembly.habitat as Habitat;
    this.#stackField ??= compileField(
      {
        height,
        vigour,
        lushness,
        ...Object.fromEntries(shares.map((share, index) => [`species ${index}`, share])),
      },
      options,
    );
    return this.#stackField;
  }
}

function plotsOver({ min, max }: Box, layer: PlantLayer): Plot[] {
  const { spacing, levels } = LAYERS[layer];
  const plots = Array.from({ length: levels }, (_, level): Plot => {
    const [left, near, right, far] = [min[0], min[2], max[0], max[2]].map((metres) =>
      Math.floor(metres / (spacing * (1 << level))),
    );
    return { layer, level, first: [left, near], size: [right - left + 1, far - near + 1] };
  });
  const sites = plots[0].size[0] * plots[0].size[1];
  if (sites <= MOST_SITES) return plots;
  throw new KarstError(
    `the box covers ${sites} sites of the ${layer} layer, and the limit is ${MOST_SITES}; give a smaller box, or another layer`,
  );
}
