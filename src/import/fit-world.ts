// The valley's water, plants, snow and caves, fitted to a map, and generated land of its kind to go round it.

import type { Range } from '../math/schema.ts';
import { clamp, lerp, WORLD_LIMIT } from '../math/space.ts';
import type { Ground } from '../world/assembly/ground.ts';
import type { HeightOp } from '../world/heights/height-op.ts';
import type { PackedCover } from '../world/heights/heightmap.ts';
import type { GridSize } from '../world/heights/packed-samples.ts';
import type { PlantsInput, PlantsRecipe } from '../world/plants/recipe.ts';
import { presets } from '../world/recipes/presets.ts';
import type { Recipe } from '../world/recipes/recipe.ts';
import type { StrataRecipe } from '../world/strata/layout.ts';
import { defineWorld, openWorld } from '../world/world.ts';
import type { Spacing } from './elevations.ts';
import type { LevelOptions } from './options.ts';
import type { ScaledMap } from './read-map.ts';
import { type Relief, reliefOf } from './relief.ts';

/** A recipe, and what was found in making it. Lengths are metres. */
export interface ImportedMap {
  /** It holds the map. */
  readonly recipe: Recipe;
  /** Columns and rows. */
  readonly size: GridSize;
  /** Between columns, and between rows. */
  readonly spacing: Spacing;
  /** Of the lowest and highest sample. */
  readonly heights: Range;
  /** How many samples had no data, and were filled. */
  readonly voids: number;
  /** The height at which forest ends. */
  readonly treeLine: number;
  /** What had to be assumed, as sentences. */
  readonly notes: readonly string[];
}

interface Fitting extends LevelOptions {
  readonly cover?: PackedCover;
}

/** Metres over the tree line at which plants end, and at which snow begins. */
const ALPINE_BELT = { rock: 250, snow: 550 };
/** However high a map lies, trees reach this many metres up from its valleys. */
const LEAST_FOREST_BELT = 600;
/** That of the Alps, for a map that does not say where it lies. */
const USUAL_LATITUDE = 46;
/** Metres of rock between the lowest ground and the strata. */
const ROOF = 20;
/** Metres within which the shots look for a lake, less some room. */
const LAKE_REACH = 7000;

/** A recipe's own levels are round numbers, and have a limit that a map's heights do not. */
const level = (metres: number): number => clamp(Math.round(100 * metres) / 100, -10_000, 10_000);

export function fitWorld({ map, latitude, ...found }: ScaledMap, fitting: Fitting): ImportedMap {
  const heightmap = { op: 'heightmap', ...map };
  const bare = openWorld({ ops: [{ op: 'terrain', height: [heightmap] }] }).ground as Ground;
  const relief = reliefOf(bare, map);
  const water = fitting.water === 'none' ? undefined : (fitting.water ?? waterOf(relief));
  const floor = Math.max(relief.quantile(0.02), water ?? -Infinity);
  const treeLine = fitting.treeLine ?? treeLineOf(floor, latitude ?? USUAL_LATITUDE);

  const [width, depth] = map.size.map((count, axis) => (count - 1) * map.spacing[axis]);
  const [lowest] = bare.bounds(0, 0, Math.min(width, WORLD_LIMIT), Math.min(depth, WORLD_LIMIT));
  const { beyond, blend, bottom } = surroundingsOf(relief, Math.max(...map.spacing));
  const terrain = {
    op: 'terrain',
    height: [{ ...heightmap, start: startOf(relief, water), blend, beyond, cover: fitting.cover }],
    rockLine: level(treeLine + ALPINE_BELT.rock),
    snowLine: level(treeLine + ALPINE_BELT.snow),
  };
  const strata = {
    ...(presets.valley.strata as StrataRecipe),
    top: Math.floor(Math.min(lowest, bottom) - ROOF),
  };
  const recipe = defineWorld({ water, ops: [terrain], plants: plantsOf(relief, floor, treeLine), strata });
  return { recipe, size: map.size, spacing: map.spacing, treeLine, ...found };
}

/** The sea if the map spans it; or else a little water over a level bottom; or else lakes in its lowest hundredth. */
function waterOf({ quantile }: Relief): number | undefined {
  const [bottom, span] = [quantile(0.01), quantile(1) - quantile(0)];
  const depth = Math.min(2, span / 50);
  if (quantile(0.05) < -depth && quantile(0.8) > depth) return 0;
  const water = level(quantile(0.04) - bottom < depth / 4 ? bottom + depth : bottom);
  // A plain with a few hills on it is no sea, unless it is at sea level.
  const isFlooded = water >= quantile(Math.abs(bottom) < 0.5 ? 0.9 : 0.4);
  return span < 20 || isFlooded || water < quantile(0) ? undefined : water;
}

/** The Earth's is level across the tropics, and falls from there to the sea near the polar circles. */
function treeLineOf(floor: number, latitude: number): number {
  const climatic = 3700 - 85 * Math.max(Math.abs(latitude) - 28, 0);
  return level(Math.round(Math.max(climatic, floor + LEAST_FOREST_BELT)));
}

/** The valley's, with each species in the same part of the belt between the floor and the tree line. */
function plantsOf({ quantile }: Relief, floor: number, treeLine: number): PlantsInput {
  const { species, forest } = presets.valley.plants as PlantsRecipe;
  const [from, to] = [presets.valley.water as number, forest.treeLine as number];
  const moved = (metres: number): number =>
    metres < from
      ? -10_000
      : level(Math.round(lerp(floor, Math.max(treeLine, floor + 1), (metres - from) / (to - from))));
  // On a plain, meadows at the bottom would be meadows everywhere.
  const meadowLine = quantile(0.5) - floor > 80 ? level(floor + 25) : undefined;
  return {
    forest: { ...forest, treeLine, meadowLine },
    species: species.map((each) => ({
      ...each,
      altitude: [moved(each.altitude[0]), each.altitude[1] < 10_000 ? moved(each.altitude[1]) : 10_000],
    })),
  };
}

/** Land as high, as tall and as steep as the map's, the metres over which it takes over, and the least height it has. */
function surroundingsOf(
  { quantile, slope }: Relief,
  cell: number,
): { beyond: HeightOp[]; blend: number; bottom: number } {
  const floor = quantile(0.12);
  // Few of a landform's peaks reach two thirds of their full height.
  const mountains = level(1.6 * (quantile(0.98) - floor));
  const hills = level(Math.min(mountains / 15, 2000));
  const wavelength = Math.round(clamp((1.35 * mountains) / Math.max(slope, 0.02), 60, 100_000));
  const detail = level(Math.min(mountains / 75, 100));
  const base = level(floor);
  const beyond: HeightOp[] = [
    { op: 'landform', base, hills, mountains, wavelength, lowlands: 0.25, detail },
    {
      op: 'erosion',
      wavelength: Math.round(clamp(wavelength / 6, 8, 5000)),
      octaves: 5,
      strength: level(clamp(4 * slope, 0.2, 1.1)),
      fade: [base, level(base + mountains / 3)],
    },
  ];
  const blend = Math.round(clamp(Math.max(wavelength, 3 * mountains), 6 * cell, 1_000_000));
  return { beyond, blend, bottom: base - hills - detail };
}

/** Dry land near the middle. Low is better, for a short way down to the caves, and so is a lake within reach. */
function startOf({ probes, quantile }: Relief, water = -Infinity): [x: number, z: number] {
  const [width, , depth] = probes[probes.length - 1];
  const [bottom, span] = [quantile(0), quantile(1) - quantile(0) + 1];
  const lakes = probes.filter(([, y]) => y < water - 1);
  const costs = probes.map(([x, y, z]) => {
    const outwards = Math.max(Math.abs(x / width - 0.5), Math.abs(z / depth - 0.5));
    const hasLake = lakes.some((lake) => (lake[0] - x) ** 2 + (lake[2] - z) ** 2 < LAKE_REACH ** 2);
    return 2 * outwards + (0.5 * (y - bottom)) / span + (hasLake ? 0 : 0.7) + (y < water + 3 ? 3 : 0);
  });
  const [x, , z] = probes[costs.indexOf(Math.min(...costs))];
  return [Math.min(x, 0.8 * WORLD_LIMIT), Math.min(z, 0.8 * WORLD_LIMIT)];
}
