// Files of 16-bit samples with no header: RAW and R16 from terrain tools, and SRTM's tiles.
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { KarstError } from '../../math/error.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import { metresOfDegrees } from './earth.ts';
import { checkSize, type Elevations, UNSCALED } from './elevations.ts';

export const BYTE_ORDERS = ['little', 'big'] as const;
export type ByteOrder = (typeof BYTE_ORDERS)[number];

interface RawOptions {
  readonly size?: GridSize;
  readonly byteOrder?: ByteOrder;
}

/** The sample at an index. */
type Reading = (index: number) => number;

const SRTM_VOID = -32_768;
/** Tiles of one arc second that lie beyond 50° may have half the columns. */
const NARROW_TILE: GridSize = [1801, 3601];
/** The starts of formats that are often found under these names. */
const SIGNATURES = {
  'a PNG': '89504e470d0a',
  'a ZIP archive': '504b0304',
  'a gzip archive': '1f8b08',
  'a TIFF': '49492a0008',
};
/** Land read in the wrong way is at least this many times as rough. */
const CLEARLY = 2.5;
const MOST_PROBES = 20_000;

export async function readRaw(file: string, options: RawOptions): Promise<Elevations> {
  const { size, bytes } = await readSamples(file, options.size);
  const [little, big] = [true, false].map(
    (isLittle): Reading =>
      (index) =>
        bytes.getUint16(2 * index, isLittle),
  );
  const readings = { little, big };
  if (!options.size && [little, big].some((read) => isOblong(read, size[0]))) {
    throw new KarstError(
      `it has the length of ${size[0]} × ${size[1]} samples, and does not look square; give --size WIDTHxHEIGHT`,
    );
  }
  const read = readings[options.byteOrder ?? byteOrderOf(readings, size)];
  return { size, values: valuesOf(read, size), possible: [0, 0xffff] };
}

export async function readHgt(file: string, options: RawOptions): Promise<Elevations> {
  const { size, bytes } = await readSamples(file, options.size, NARROW_TILE);
  const values = valuesOf((index) => {
    const metres = bytes.getInt16(2 * index, options.byteOrder === 'little');
    return metres === SRTM_VOID ? Number.NaN : metres;
  }, size);
  const tile = { size, values, possible: [-0x8000, 0x7fff], toMetres: UNSCALED } as const;

  // A tile is one degree wide, and is named for its south-west corner.
  const [, hemisphere, degrees] = /([NS])([0-8]\d|90)[EW]\d{3}/.exec(path.basename(file).toUpperCase()) ?? [];
  if (!degrees) return tile;
  const latitude = (hemisphere === 'N' ? 1 : -1) * Number(degrees) + 0.5;
  return { ...tile, latitude, spacing: metresOfDegrees([1 / (size[0] - 1), 1 / (size[1] - 1)], latitude) };
}

/** With no size given, a file is square, or of the one other size that is `usual`. */
async function readSamples(
  file: string,
  given?: GridSize,
  usual?: GridSize,
): Promise<{ size: GridSize; bytes: DataView }> {
  const { size: length } = await stat(file);
  const side = Math.round(Math.sqrt(length / 2));
  const fits = ([columns, rows]: GridSize): boolean => 2 * columns * rows === length;
  const size = given ?? (usual && fits(usual) ? usual : [side, side]);
  checkSize(size);

  const data = await readFile(file);
  const start = data.toString('hex', 0, 8);
  const [foreign] = Object.entries(SIGNATURES).find(([, signature]) => start.startsWith(signature)) ?? [];
  // Samples may happen to spell a signature.
  if (foreign && (!fits(size) || foreign === 'a PNG'))
    throw new KarstError(`it is ${foreign}, and not bare 16-bit samples`);
  if (fits(size)) return { size, bytes: new DataView(data.buffer, data.byteOffset, length) };
  if (given)
    throw new KarstError(
      `it has ${length} bytes, and --size ${given.join('x')} calls for ${2 * given[0] * given[1]}`,
    );
  throw new KarstError(
    `its ${length} bytes are no square of 16-bit samples; if it is not cut short, give --size WIDTHxHEIGHT`,
  );
}

function valuesOf(read: Reading, [columns, rows]: GridSize): Float32Array {
  const values = new Float32Array(columns * rows);
  for (let index = 0; index < values.length; index++) values[index] = read(index);
  return values;
}

/** The mean of a measure over `count` indices, or over a spread of them. */
function meanOf(count: number, measure: (index: number) => number): number {
  const probes = Math.min(count, MOST_PROBES);
  let sum = 0;
  for (let probe = 0; probe < probes; probe++) sum += measure(Math.floor((probe * count) / probes));
  return probes > 0 ? sum / probes : 0;
}

/** In the wrong order, the low bytes turn land into noise. Where they do not, as with 8-bit heights, nothing tells. */
function byteOrderOf(readings: Record<ByteOrder, Reading>, [columns, rows]: GridSize): ByteOrder {
  const count = columns * rows;
  let same = 0;
  while (same < count && readings.little(same) === readings.big(same)) same++;
  if (same === count) return 'little';

  const [little, big] = BYTE_ORDERS.map((order) => {
    const read = readings[order];
    const mean = meanOf(count, read);
    const bend = (at: number, stride: number): number =>
      Math.abs(read(at - stride) - 2 * read(at) + read(at + stride));
    const inner = (index: number): number =>
      (1 + Math.floor(index / (columns - 2))) * columns + 1 + (index % (columns - 2));
    const roughness = meanOf(
      (columns - 2) * (rows - 2),
      (index) => bend(inner(index), 1) + bend(inner(index), columns),
    );
    return roughness / meanOf(count, (index) => Math.abs(read(index) - mean));
  });
  if (big > CLEARLY * little) return 'little';
  if (little > CLEARLY * big) return 'big';
  throw new KarstError(
    'its byte order is ambiguous; give --byte-order little, as most tools write, or --byte-order big',
  );
}

/** Whether rows of another length would clearly fit together better: 512 × 128 samples are as many as 256 × 256. */
function isOblong(read: Reading, side: number): boolean {
  const count = side * side;
  const gapOver = (stride: number): number =>
    meanOf(count - stride, (at) => Math.abs(read(at + stride) - read(at)));
  const [beside, below] = [gapOver(1), gapOver(side)];
  for (let columns = Math.max(Math.ceil(side / 8), 2); columns <= Math.min(8 * side, count / 4); columns++) {
    if (columns === side || count % columns !== 0) continue;
    if (columns > side && CLEARLY * gapOver(columns) < below) return true;
    if (columns > side || gapOver(columns) >= below) continue;
    // Shorter rows always look smoother on a ramp, so they must also end in a jump.
    const jumpAt = (at: number): number => (at % side === 0 ? 0 : Math.abs(read(at) - read(at - 1)));
    if (meanOf(count / columns - 1, (row) => jumpAt((row + 1) * columns)) > CLEARLY * beside) return true;
  }
  return false;
}
