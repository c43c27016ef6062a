// Reads a heightmap from the disk. Its messages ask for the flags of `karst import`.
import { open } from 'node:fs/promises';
import path from 'node:path';
import { ColourError } from '../../import/elevations.ts';
import type { MapFile } from '../../import/map-file.ts';
import type { NameOption, ScaleOptions } from '../../import/options.ts';
import { readMapFile, type ScaledMap } from '../../import/read-map.ts';
import { readJson } from '../files/read-json.ts';

/** Each flag, and the form of its value. */
const FLAGS: Record<keyof ScaleOptions, readonly [string, string]> = {
  spacing: ['--spacing', 'X,Z'],
  range: ['--range', 'LOW,HIGH'],
  size: ['--size', 'WIDTHxHEIGHT'],
  byteOrder: ['--byte-order', 'ORDER'],
  heightUnit: ['--height-unit', 'UNIT'],
};

const flagOf: NameOption = (option, value = FLAGS[option][1]) => `${FLAGS[option][0]} ${value}`.trim();

export async function readMap(file: string, options: ScaleOptions): Promise<ScaledMap> {
  const handle = await open(file);
  try {
    const mapFile: MapFile = {
      name: path.basename(file),
      size: (await handle.stat()).size,
      async readInto(bytes, offset) {
        await handle.read(bytes, 0, bytes.length, offset);
      },
      sidecar: () => readJson(`${file}.json`),
    };
    return await readMapFile(mapFile, { ...options, nameOption: flagOf });
  } catch (error) {
    if (error instanceof ColourError) error.message += ', or give a photograph with --photo';
    throw error;
  } finally {
    await handle.close();
  }
}
