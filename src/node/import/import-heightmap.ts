import path from 'node:path';
import * as z from 'zod/mini';
import { KarstError } from '../../math/error.ts';
import { integer, number, object, oneOf, pair, parse, type Range } from '../../math/schema.ts';
import { MAP_SPACINGS } from '../../world/heights/heightmap.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import type { Recipe } from '../../world/recipe.ts';
import { defineWorld } from '../../world/world.ts';
import { reasonFor } from '../reason.ts';
import type { Elevations, Scaling, Spacing } from './elevations.ts';
import { fitWorld } from './fit-world.ts';
import { packMap, rangeOf } from './pack-map.ts';
import { HEIGHT_UNITS, type HeightUnit, readGeoTiff } from './read-geotiff.ts';
import { readPhoto } from './read-photo.ts';
import { readPng } from './read-png.ts';
import { BYTE_ORDERS, type ByteOrder, readHgt, readRaw } from './read-raw.ts';

/** Each is the flag of `karst import` that has its name. Those that a file states for itself overrule it. */
export interface ImportOptions {
  /** Metres between samples, or between columns and between rows. */
  readonly spacing?: number | Spacing;
  /** The heights of the lowest and highest value that the file's format can hold. */
  readonly range?: Range;
  /** The columns and rows of a file with no header. */
  readonly size?: GridSize;
  readonly byteOrder?: ByteOrder;
  /** What a GeoTIFF's heights are in. */
  readonly heightUnit?: HeightUnit;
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

const READERS: Record<string, (file: string, options: ImportOptions) => Promise<Elevations>> = {
  '.png': readPng,
  '.raw': readRaw,
  '.r16': readRaw,
  '.hgt': readHgt,
  '.tif': readGeoTiff,
  '.tiff': readGeoTiff,
};

const spacingSchema = number(...MAP_SPACINGS);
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
  const { elevations, map, heights, voids } = await naming(file, () => readMap(file, options));
  const { photo } = options;
  const cover = photo === undefined ? undefined : await naming(photo, () => readPhoto(photo, map));
  const { latitude, notes = [] } = elevations;
  const { recipe, treeLine } = await naming(file, async () => {
    const fitted = fitWorld(map, { ...options, latitude, cover });
    return { ...fitted, recipe: defineWorld(fitted.recipe) };
  });
  return { recipe, size: map.size, spacing: map.spacing, heights, voids, treeLine, notes };
}

async function naming<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new KarstError(`cannot import ${file}: ${reasonFor(cause)}`, { cause });
  }
}

async function readMap(file: string, options: ImportOptions) {
  const read = READERS[path.extname(file).toLowerCase()];
  if (!read) throw new KarstError(`a heightmap's name ends in one of ${Object.keys(READERS).join(', ')}`);
  const elevations = await read(file, options);
  const spacing =
    typeof options.spacing === 'number'
      ? ([options.spacing, options.spacing] as const)
      : (options.spacing ?? elevations.spacing);
  const scaling = options.range ? scalingTo(options.range, elevations) : elevations.toMetres;
  if (!spacing || !scaling) {
    const wanted = [
      spacing ? [] : '--spacing X,Z (the metres between its samples)',
      scaling ? [] : `--range LOW,HIGH (the heights of its values ${elevations.possible?.join(' and ')})`,
    ];
    throw new KarstError(`it does not state its scale; give ${wanted.flat().join(' and ')}`);
  }
  if (!spacing.every((metres) => spacingSchema.safeParse(metres).success))
    throw new KarstError(
      `it states a spacing of ${spacing.join(' by ')} m; give the true one with --spacing X,Z`,
    );
  return { elevations, ...packMap(elevations, scaling, spacing) };
}

/** Terrain tools keep floats between 0 and 1. */
function scalingTo([low, high]: Range, { possible, values }: Elevations): Scaling {
  if (!possible && rangeOf(values).some((value) => value < -0.01 || value > 1.01))
    throw new KarstError(
      'its floats do not lie between 0 and 1, so they are heights already; leave out --range',
    );
  const [least, most] = possible ?? [0, 1];
  const scale = (high - low) / (most - least);
  return { scale, offset: low - scale * least };
}
