// Files of 16-bit samples with no header: RAW and R16 from terrain tools, and SRTM's tiles.
import { KarstError } from '../math/error.ts';
import type { GridSize } from '../world/heights/packed-samples.ts';
import { metresOfDegrees } from './earth.ts';
import { checkSize, type Elevations, UNSCALED } from './elevations.ts';
import { bytesOf, formatOf, type MapFile } from './map-file.ts';
import { HeightmapError, type ReadOptions } from './options.ts';
import { byteOrderOf, isOblong, type Reading } from './raw-layout.ts';

const SRTM_VOID = -32_768;
/** Tiles of one arc second that lie beyond 50° may have half the columns. */
const NARROW_TILE: GridSize = [1801, 3601];

export async function readRaw(file: MapFile, options: ReadOptions): Promise<Elevations> {
  const { nameOption } = options;
  const { size, bytes } = await readSamples(file, options);
  const [little, big] = [true, false].map(
    (isLittle): Reading =>
      (index) =>
        bytes.getUint16(2 * index, isLittle),
  );
  const readings = { little, big };
  const order = options.byteOrder ?? byteOrderOf(readings, size);
  const likely = order ? [readings[order]] : [little, big];
  if (!options.size && likely.some((read) => isOblong(read, size[0]))) {
    throw new HeightmapError(
      `it has the length of ${size[0]} × ${size[1]} samples, and does not look square; give ${nameOption('size')}`,
      ['size'],
    );
  }
  if (!order) {
    throw new HeightmapError(
      `its byte order is ambiguous; give ${nameOption('byteOrder', 'little')}, as most tools write, or ${nameOption('byteOrder', 'big')}`,
      ['byteOrder'],
    );
  }
  const notes = options.size ? [] : [`It was taken to be square. If it is not, give ${nameOption('size')}.`];
  return { size, values: valuesOf(readings[order], size), possible: [0, 0xffff], notes };
}

export async function readHgt(file: MapFile, options: ReadOptions): Promise<Elevations> {
  const { size, bytes } = await readSamples(file, options, NARROW_TILE);
  const values = valuesOf((index) => {
    const metres = bytes.getInt16(2 * index, options.byteOrder === 'little');
    return metres === SRTM_VOID ? Number.NaN : metres;
  }, size);
  const tile = { size, values, possible: [-0x8000, 0x7fff], toMetres: UNSCALED } as const;

  // A tile is one degree wide, and is named for its south-west corner.
  const [, hemisphere, degrees] = /([NS])([0-8]\d|90)[EW]\d{3}/.exec(file.name.toUpperCase()) ?? [];
  if (!degrees) return tile;
  const latitude = (hemisphere === 'N' ? 1 : -1) * Number(degrees) + 0.5;
  return { ...tile, latitude, spacing: metresOfDegrees([1 / (size[0] - 1), 1 / (size[1] - 1)], latitude) };
}

/** With no size given, a file is square, or of the one other size that is `usual`. */
async function readSamples(
  file: MapFile,
  { size: given, nameOption }: ReadOptions,
  usual?: GridSize,
): Promise<{ size: GridSize; bytes: DataView }> {
  const { size: length } = file;
  const side = Math.round(Math.sqrt(length / 2));
  const fits = ([columns, rows]: GridSize): boolean => 2 * columns * rows === length;
  const size = given ?? (usual && fits(usual) ? usual : [side, side]);
  checkSize(size);

  const data = await bytesOf(file);
  const foreign = formatOf(data);
  // Samples may happen to spell a short signature.
  if (foreign && (!fits(size) || foreign === 'PNG'))
    throw new KarstError(`it is a ${foreign} file, and not bare 16-bit samples`);
  if (fits(size)) return { size, bytes: new DataView(data.buffer) };
  throw new HeightmapError(
    given
      ? `it has ${length} bytes, and ${nameOption('size', given.join('x'))} calls for ${2 * given[0] * given[1]}`
      : `its ${length} bytes are no square of 16-bit samples; if it is not cut short, give ${nameOption('size')}`,
    ['size'],
  );
}

function valuesOf(read: Reading, [columns, rows]: GridSize): Float32Array {
  const values = new Float32Array(columns * rows);
  for (let index = 0; index < values.length; index++) values[index] = read(index);
  return values;
}
