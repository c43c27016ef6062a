import * as z from 'zod/mini';
import { KarstError } from '../../math/error.ts';
import { integer, number, object, oneOf, pair, parse, type Range } from '../../math/schema.ts';
import { MAP_SPACINGS } from '../../world/heights/heightmap.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import type { Recipe } from '../../world/recipes/recipe.ts';
import { defineWorld } from '../../world/world.ts';
import { reasonFor } from '../reason.ts';
import type { Spacing } from './elevations.ts';
import { fitWorld } from './fit-world.ts';
import { BYTE_ORDERS } from './raw-layout.ts';
import { HEIGHT_UNITS, type HeightUnit } from './read-geotiff.ts';
import { type MapOptions, readMap, spacingSchema } from './read-map.ts';
import { readPhoto } from './read-photo.ts';

/** Each is the flag of `karst import` that has its name. They overrule what a file states for itself. */
export interface ImportOptions extends MapOptions {
  /** The path of an aerial photograph of the same area. */
  readonly photo?: string;
  /** The height of lakes and the sea. It is chosen from the map by default. */
  readonly water?: number | 'none';
  /** The height at which forest ends. Bare rock and snow lie above it. It is chosen from the map by default. */
  readonly treeLine?: number;
}

/** A recipe, and what was found in making it. Lengths are metres. */
export interface ImportedMap {
  readonly recipe: Recipe;
  readonly size: GridSize;
  readonly spacing: Spacing;
  /** Of the lowest and highest sample. */
  readonly heights: Range;
  /** How many samples had no data, and were filled. */
  readonly voids: number;
  readonly treeLine: number;
  /** What had to be assumed, as sentences. */
  readonly notes: readonly string[];
}

const optionsSchema = object({
  spacing: z.optional(
    z.union([spacingSchema, pair(spacingSchema)], {
      error: `it must be one or two numbers from ${MAP_SPACINGS.join(' to ')}`,
    }),
  ),
  range: z.optional(
    z
      .tuple([number(-1e9, 1e9), number(-1e9, 1e9)], { error: 'it must be two numbers, [low, high]' })
      .check(z.refine(([low, high]) => low < high, { error: 'its first height must be below its second' })),
  ),
  size: z.optional(pair(integer(1, 1e9))),
  byteOrder: z.optional(oneOf(BYTE_ORDERS)),
  heightUnit: z.optional(oneOf(Object.keys(HEIGHT_UNITS) as HeightUnit[])),
  photo: z.optional(z.string({ error: 'it must be a path' })),
  water: z.optional(
    z.union([z.literal('none'), number(-10_000, 10_000)], { error: 'it must be a height or "none"' }),
  ),
  treeLine: z.optional(number(-10_000, 10_000)),
});

/**
 * Makes a recipe whose landform is a heightmap: a PNG, RAW, R16, SRTM or GeoTIFF file. Its first sample lies at
 * x = z = 0, its columns run along X and its rows along Z. The recipe holds the map, and needs the file no more.
 *
 * @example
 * const { recipe } = await importHeightmap('dem.png', { spacing: [74, 93], range: [236, 1260] });
 */
export async function importHeightmap(file: string, given: ImportOptions = {}): Promise<ImportedMap> {
  const options: ImportOptions = parse(optionsSchema, given, 'options');
  const { map, latitude, ...found } = await naming(file, () => readMap(file, options));
  const { photo } = options;
  const cover = photo === undefined ? undefined : await naming(photo, () => readPhoto(photo, map));
  const { recipe, treeLine } = await naming(file, async () => {
    const fitted = fitWorld(map, { ...options, latitude, cover });
    return { ...fitted, recipe: defineWorld(fitted.recipe) };
  });
  return { recipe, size: map.size, spacing: map.spacing, treeLine, ...found };
}

async function naming<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new KarstError(`cannot import ${file}: ${reasonFor(cause)}`, { cause });
  }
}
