import type { GeoTIFFImage } from 'geotiff';
import { KarstError, messageOf } from '../math/error.ts';
import type { Range } from '../math/schema.ts';
import { fromWebMercator, metresOfDegrees } from './earth.ts';
import { checkSize, type Elevations, greysOf } from './elevations.ts';
import { bytesOf, type MapFile } from './map-file.ts';
import { HEIGHT_UNITS, type ReadOptions } from './options.ts';

const SURVEY_FOOT = 1200 / 3937;
/** Metres in each of EPSG's units of length, and in the unit of each of its vertical systems that is not metric. */
const EPSG_UNITS: Record<number, number> = {
  9001: 1,
  9002: HEIGHT_UNITS.feet,
  9003: SURVEY_FOOT,
  9036: 1000,
};
const EPSG_HEIGHTS: Record<number, number> = {
  5702: SURVEY_FOOT,
  6360: SURVEY_FOOT,
  8228: HEIGHT_UNITS.feet,
};
const WEB_MERCATOR = [3857, 3785];
const GEOGRAPHIC_MODEL = 2;
const SAMPLE_FORMAT = { unsigned: 1, signed: 2 };
const RGB = 2;
/** What surveys write for "no data", whether or not they declare it. */
const USUAL_VOIDS = [-32_768, -32_767, -9999];
const LEAST_FLOAT_VOID = 1e30;

type GeoKeys = Record<string, number | string | undefined>;

export async function readGeoTiff(
  file: MapFile,
  { heightUnit, nameOption }: ReadOptions,
): Promise<Elevations> {
  const image = await firstImageOf(file).catch(refuse);
  const blockLengths = await checkBlocks(image, file.size);
  const size = [image.getWidth(), image.getHeight()] as const;
  checkSize(size);

  const keys: GeoKeys = image.getGeoKeys() ?? {};
  const band = (await image.getGDALMetadata(0)) ?? {};
  const possible = possibleIn(image);
  const place = placeOf(image, keys);
  // With no word of where it lies, a file of unsigned numbers is a picture, and says nothing of metres.
  const isPicture = !place.spacing && band.SCALE === undefined && possible?.[0] === 0;
  const values = await valuesOf(image, possible, isPicture);
  if (image.getGDALNoData() !== null) clearMissingBlocks(values, image, blockLengths);
  if (isPicture) return { size, values, possible };

  const stated = (heightUnit && HEIGHT_UNITS[heightUnit]) ?? heightUnitOf(keys, band.UNITTYPE);
  const isInFeet = stated === undefined && planeUnitOf(keys) < 1;
  const unit = stated ?? (isInFeet ? planeUnitOf(keys) : 1);
  const toMetres = { scale: unit * Number(band.SCALE ?? 1), offset: unit * Number(band.OFFSET ?? 0) };
  const notes = isInFeet
    ? [
        `Its heights were taken as feet, like its spacing. If they are not, give ${nameOption('heightUnit', 'metres')}.`,
      ]
    : [];
  return { size, values, possible, toMetres, notes, ...place };
}

/** geotiff's own sources are each for one platform. */
async function firstImageOf(file: MapFile): Promise<GeoTIFFImage> {
  const { GeoTIFF } = await import('geotiff');
  type Source = Parameters<typeof GeoTIFF.fromSource>[0];
  const fetch: Source['fetch'] = (slices) =>
    Promise.all(slices.map(async ({ offset, length }) => (await bytesOf(file, offset, length)).buffer));
  return (await GeoTIFF.fromSource({ fetch } as Source)).getImage();
}

function refuse(cause: unknown): never {
  throw new KarstError(`it is damaged, or is no TIFF that can be read: ${messageOf(cause)}`, { cause });
}

/**
 * Returns the bytes in each tile or strip, and refuses what geotiff 3.0 would misread in silence: it finds zeros past
 * the end of a file, and undoes predictors in one byte order only.
 */
async function checkBlocks(image: GeoTIFFImage, length: number): Promise<number[]> {
  const { fileDirectory, isTiled, littleEndian } = image;
  if (!littleEndian && image.getBitsPerSample() > 8 && Number(await fileDirectory.loadValue('Predictor')) > 1)
    throw new KarstError('it is big-endian and has a predictor; save it again with only one of those');
  const tags = isTiled
    ? (['TileOffsets', 'TileByteCounts'] as const)
    : (['StripOffsets', 'StripByteCounts'] as const);
  const [offsets, counts] = await Promise.all(tags.map((tag) => fileDirectory.loadValue(tag)));
  const ends = Array.from(offsets ?? [], (offset, index) => Number(offset) + Number(counts?.[index]));
  if (!ends.some((end) => end > 0) || !ends.every((end) => end <= length))
    throw new KarstError('it is cut short');
  return Array.from(counts ?? [], Number);
}

/** A sparse file leaves out the blocks that have no data, and the decoder gives zeros for them. */
function clearMissingBlocks(values: Float32Array, image: GeoTIFFImage, lengths: readonly number[]): void {
  const [columns, rows, width, height] = [
    image.getWidth(),
    image.getHeight(),
    image.getTileWidth(),
    image.getTileHeight(),
  ];
  const across = Math.ceil(columns / width);
  for (let row = 0; row < rows; row++) {
    for (let block = 0; block < across; block++) {
      if (lengths[Math.floor(row / height) * across + block] > 0) continue;
      values.fill(
        Number.NaN,
        row * columns + block * width,
        row * columns + Math.min((block + 1) * width, columns),
      );
    }
  }
}

function possibleIn(image: GeoTIFFImage): Range | undefined {
  const levels = 2 ** image.getBitsPerSample();
  if (image.getSampleFormat() === SAMPLE_FORMAT.unsigned) return [0, levels - 1];
  return image.getSampleFormat() === SAMPLE_FORMAT.signed ? [-levels / 2, levels / 2 - 1] : undefined;
}

async function valuesOf(
  image: GeoTIFFImage,
  possible: Range | undefined,
  isPicture: boolean,
): Promise<Float32Array> {
  const isColour = image.fileDirectory.getValue('PhotometricInterpretation') === RGB;
  const samples = isColour ? [0, 1, 2] : [0];
  // An extra band that is given a meaning is alpha.
  const [extra] = (await image.fileDirectory.loadValue('ExtraSamples')) ?? [];
  if (extra > 0) samples.push(samples.length);
  const pixels = await image.readRasters({ samples, interleave: true }).catch(refuse);
  const values = greysOf(pixels, samples.length, [image.getWidth(), image.getHeight()], possible?.[1] ?? 1);
  const voids = [image.getGDALNoData() ?? [], isPicture ? [] : USUAL_VOIDS].flat().map(Math.fround);
  for (let index = 0; index < values.length; index++) {
    if (Math.abs(values[index]) >= LEAST_FLOAT_VOID || voids.includes(values[index]))
      values[index] = Number.NaN;
  }
  return values;
}

function placeOf(image: GeoTIFFImage, keys: GeoKeys): Pick<Elevations, 'spacing' | 'latitude'> {
  const { fileDirectory } = image;
  const matrix = fileDirectory.getValue('ModelTransformation');
  const scale = fileDirectory.getValue('ModelPixelScale');
  if (!matrix && !scale) return {};
  const [x, z] = matrix
    ? [0, 1].map((axis) => Math.hypot(matrix[axis], matrix[4 + axis]))
    : Array.from(scale ?? [], Math.abs);
  const middle = (): number => {
    const [, south, , north] = image.getBoundingBox();
    return (south + north) / 2;
  };
  const isProjected = keys.ProjectedCSTypeGeoKey !== undefined;
  if (
    keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL ||
    (!isProjected && keys.GeographicTypeGeoKey !== undefined)
  )
    return { spacing: metresOfDegrees([x, z], middle()), latitude: middle() };
  if (WEB_MERCATOR.includes(Number(keys.ProjectedCSTypeGeoKey))) return fromWebMercator([x, z], middle());
  // With no unit, steps this short may as well be degrees.
  if (keys.GTModelTypeGeoKey === undefined && !isProjected && x < 0.01) return {};
  return { spacing: [x * planeUnitOf(keys), z * planeUnitOf(keys)] };
}

/** Metres in the unit that a text names, such as "ft" or "NAD83 / Tennessee (ftUS)". */
function unitNamed(text: unknown): number | undefined {
  if (/\bftUS\b|survey[ _]f(oo|ee)t|foot_us|\bus-ft\b/i.test(String(text))) return SURVEY_FOOT;
  if (/\b(ft|foot|feet)\b/i.test(String(text))) return HEIGHT_UNITS.feet;
  return /^(m|met(re|er)s?)$/i.test(String(text)) ? 1 : undefined;
}

function planeUnitOf(keys: GeoKeys): number {
  // A compound system is cited as "plane + heights".
  const [citation] = String(keys.PCSCitationGeoKey ?? keys.GTCitationGeoKey).split(' + ');
  const stated = EPSG_UNITS[Number(keys.ProjLinearUnitsGeoKey)] ?? keys.ProjLinearUnitSizeGeoKey;
  return stated ?? unitNamed(citation) ?? 1;
}

function heightUnitOf(keys: GeoKeys, unitType: unknown): number | undefined {
  const system = keys.VerticalCSTypeGeoKey;
  const ofSystem = system === undefined ? undefined : (EPSG_HEIGHTS[Number(system)] ?? 1);
  return unitNamed(unitType) ?? EPSG_UNITS[Number(keys.VerticalUnitsGeoKey)] ?? ofSystem;
}
