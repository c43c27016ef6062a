// Reads a heightmap of any format, and gives it the scale that it states or is told.
import path from 'node:path';
import { KarstError } from '../../math/error.ts';
import { number, type Range } from '../../math/schema.ts';
import { MAP_SPACINGS } from '../../world/heights/heightmap.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import type { Elevations, Scaling, Spacing } from './elevations.ts';
import { packMap, rangeOf } from './pack-map.ts';
import type { ByteOrder } from './raw-layout.ts';
import { type HeightUnit, readGeoTiff } from './read-geotiff.ts';
import { readPng } from './read-png.ts';
import { readHgt, readRaw } from './read-raw.ts';

export interface MapOptions {
  /** Metres between samples, or between columns and between rows. */
  readonly spacing?: number | Spacing;
  /** The heights of the lowest and highest value that the file's format can hold. */
  readonly range?: Range;
  /** The columns and rows of a file with no header. */
  readonly size?: GridSize;
  readonly byteOrder?: ByteOrder;
  /** What a GeoTIFF's heights are in. */
  readonly heightUnit?: HeightUnit;
}

const READERS: Record<string, (file: string, options: MapOptions) => Promise<Elevations>> = {
  '.png': readPng,
  '.raw': readRaw,
  '.r16': readRaw,
  '.hgt': readHgt,
  '.tif': readGeoTiff,
  '.tiff': readGeoTiff,
};

export const spacingSchema = number(...MAP_SPACINGS);

export async function readMap(file: string, options: MapOptions) {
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
  const { latitude, notes = [] } = elevations;
  return { ...packMap(elevations, scaling, spacing), latitude, notes };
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
