// Reads a heightmap of any format, and gives it the scale that it states or is told.
import { KarstError } from '../math/error.ts';
import type { Range } from '../math/schema.ts';
import type { Elevations, Scaling } from './elevations.ts';
import type { MapFile } from './map-file.ts';
import { HeightmapError, type NameOption, type ReadOptions, spacingSchema } from './options.ts';
import { type Packing, packMap, rangeOf } from './pack-map.ts';
import { readGeoTiff } from './read-geotiff.ts';
import { readPng } from './read-png.ts';
import { readHgt, readRaw } from './read-raw.ts';

export interface ScaledMap extends Packing, Pick<Elevations, 'latitude'> {
  readonly notes: readonly string[];
}

const READERS: Record<string, (file: MapFile, options: ReadOptions) => Promise<Elevations>> = {
  '.png': readPng,
  '.raw': readRaw,
  '.r16': readRaw,
  '.hgt': readHgt,
  '.tif': readGeoTiff,
  '.tiff': readGeoTiff,
};

export async function readMapFile(file: MapFile, options: ReadOptions): Promise<ScaledMap> {
  const { nameOption } = options;
  const endings = Object.keys(READERS);
  const ending = endings.find((each) => file.name.toLowerCase().endsWith(each));
  if (!ending) throw new KarstError(`a heightmap's name ends in one of ${endings.join(', ')}`);
  const elevations = await READERS[ending](file, options);
  const spacing =
    typeof options.spacing === 'number'
      ? ([options.spacing, options.spacing] as const)
      : (options.spacing ?? elevations.spacing);
  const scaling = options.range ? scalingTo(options.range, elevations, nameOption) : elevations.toMetres;
  if (!spacing || !scaling) {
    const wanted = (['spacing', 'range'] as const).filter((option) => !{ spacing, range: scaling }[option]);
    const meanings = {
      spacing: 'the metres between its samples',
      range: `the heights of its values ${elevations.possible?.join(' and ')}`,
    };
    const asked = wanted.map((option) => `${nameOption(option)} (${meanings[option]})`);
    throw new HeightmapError(`it does not state its scale; give ${asked.join(' and ')}`, wanted);
  }
  if (!spacing.every((metres) => spacingSchema.safeParse(metres).success)) {
    throw new HeightmapError(
      `it states a spacing of ${spacing.join(' by ')} m; give the true one with ${nameOption('spacing')}`,
      ['spacing'],
    );
  }
  const { latitude, notes = [] } = elevations;
  return { ...packMap(elevations, scaling, spacing), latitude, notes };
}

/** Terrain tools keep floats between 0 and 1. */
function scalingTo([low, high]: Range, { possible, values }: Elevations, nameOption: NameOption): Scaling {
  if (!possible && rangeOf(values).some((value) => value < -0.01 || value > 1.01)) {
    throw new HeightmapError(
      `its floats do not lie between 0 and 1, so they are heights already; leave out ${nameOption('range', '')}`,
      ['range'],
    );
  }
  const [least, most] = possible ?? [0, 1];
  const scale = (high - low) / (most - least);
  return { scale, offset: low - scale * least };
}
