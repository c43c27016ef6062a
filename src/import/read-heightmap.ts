import * as z from 'zod/mini';
import { messageOf } from '../math/error.ts';
import { callback, object, parse } from '../math/schema.ts';
import { fitWorld, type ImportedMap } from './fit-world.ts';
import type { MapFile } from './map-file.ts';
import {
  HeightmapError,
  type LevelOptions,
  type NameOption,
  OPTION_SCHEMAS,
  type ScaleOptions,
} from './options.ts';
import { readMapFile } from './read-map.ts';
import { decodeText, parseJson } from './text.ts';

/** What `readHeightmap` is told of a file. */
export interface ReadHeightmapOptions extends ScaleOptions, LevelOptions {
  /** The `.png.json` that `karst export` wrote beside a PNG, which gives its scale. */
  readonly scaleFile?: Blob;
  /** What messages and notes call an option. By default they use its key. */
  readonly nameOption?: NameOption;
}

const optionsSchema = object({
  ...OPTION_SCHEMAS,
  scaleFile: z.optional(z.instanceof(Blob, { error: 'it must be a File or a Blob' })),
  nameOption: callback<NameOption>(),
});

const keyOf: NameOption = (option, value) => (value ? `${option} ${value}` : option);

/**
 * Makes a recipe whose landform is a heightmap: a PNG, RAW, R16, SRTM or GeoTIFF file, as its name says. It needs no
 * DOM, and a large map takes seconds, so a page should call it in a worker.
 *
 * @throws HeightmapError, which names the file, and lists the options that it wants.
 * @example
 * const { recipe } = await readHeightmap(file, { spacing: [74, 93], range: [236, 1260] });
 */
export async function readHeightmap(file: File, given: ReadHeightmapOptions = {}): Promise<ImportedMap> {
  const { scaleFile, nameOption = keyOf, ...options } = parse(optionsSchema, given, 'options');
  try {
    return fitWorld(await readMapFile(mapFileOf(file, scaleFile), { ...options, nameOption }), options);
  } catch (cause) {
    const wanted = cause instanceof HeightmapError ? cause.wanted : [];
    throw new HeightmapError(`cannot import ${file.name}: ${messageOf(cause)}`, wanted, { cause });
  }
}

function mapFileOf(file: File, scaleFile: Blob | undefined): MapFile {
  return {
    name: file.name,
    size: file.size,
    async readInto(bytes, offset) {
      bytes.set(new Uint8Array(await file.slice(offset, offset + bytes.length).arrayBuffer()));
    },
    sidecar: async () => scaleFile && parseJson(decodeText(await scaleFile.arrayBuffer())),
  };
}
