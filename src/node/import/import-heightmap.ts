import * as z from 'zod/mini';
import { fitWorld, type ImportedMap } from '../../import/fit-world.ts';
import { type LevelOptions, OPTION_SCHEMAS, type ScaleOptions } from '../../import/options.ts';
import { KarstError } from '../../math/error.ts';
import { object, parse } from '../../math/schema.ts';
import { reasonFor } from '../files/reason.ts';
import { readMap } from './read-map.ts';
import { readPhoto } from './read-photo.ts';

export type { ImportedMap };

/** Each is the flag of `karst import` that has its name. They overrule what a file states for itself. */
export interface ImportOptions extends ScaleOptions, LevelOptions {
  /** The path of an aerial photograph of the same area. */
  readonly photo?: string;
}

const optionsSchema = object({
  ...OPTION_SCHEMAS,
  photo: z.optional(z.string({ error: 'it must be a path' })),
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
  const scaled = await naming(file, () => readMap(file, options));
  const { photo } = options;
  const cover = photo === undefined ? undefined : await naming(photo, () => readPhoto(photo, scaled.map));
  return naming(file, async () => fitWorld(scaled, { ...options, cover }));
}

async function naming<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new KarstError(`cannot import ${file}: ${reasonFor(cause)}`, { cause });
  }
}
