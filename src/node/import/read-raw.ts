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
  const order = options.byteOrder ?? byteOrderOf(readings, size);
  const likely = order ? [readings[order]] : [little, big];
  if (!options.size && likely.some((read) => isOblong(read, size[0]))) {
    throw new KarstError(
      `it has the length of ${size[0]} × ${size[1]} samples, and does not look square; give --size WIDTHxHEIGHT`,
    );
  }
  if (!order) {
    throw new KarstError(
      'its byte order is ambiguous; give --byte-order little, as most tools write, or --byte-order big',
    );
  }
  const notes = options.size ? [] : ['It was taken to be square. If it is not, give --size WIDTHxHEIGHT.'];
  return { size, values: valuesOf(readings[order], size), possible: [0, 0xffff], notes };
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

/**
 * In the wrong order land is rougher, and leaps wherever a slope carries from one byte into the other. Either alone
 * would take a cliff or a spike for noise. With neither, as with 8-bit heights, nothing tells.
 */
function byteOrderOf({ little, big }: Record<ByteOrder, Reading>, size: GridSize): ByteOrder | undefined {
  const count = size[0] * size[1];
  let same = 0;
  while (same < count && little(same) === big(same)) same++;
  const isBetter = (read: Reading, other: Reading): boolean =>
    roughnessOf(other, size) > CLEARLY * roughnessOf(read, size) &&
    carriesIn(read, other, size) > CLEARLY * carriesIn(other, read, size);
  if (same === count || isBetter(little, big)) return 'little';
  return isBetter(big, little) ? 'big' : undefined;
}

/** The mean of a measure along both axes, over the samples that are not on the edge. */
function meanInside([columns, rows]: GridSize, measure: (at: number, stride: number) => number): number {
  return meanOf((columns - 2) * (rows - 2), (index) => {
    const at = (1 + Math.floor(index / (columns - 2))) * columns + 1 + (index % (columns - 2));
    return measure(at, 1) + measure(at, columns);
  });
}

function bendOf(read: Reading, at: number, stride: number): number {
  return Math.abs(read(at - stride) - 2 * read(at) + read(at + stride));
}

/** How much the land bends, for its relief. */
function roughnessOf(read: Reading, size: GridSize): number {
  const count = size[0] * size[1];
  const mean = meanOf(count, read);
  return (
    meanInside(size, (at, stride) => bendOf(read, at, stride)) /
    meanOf(count, (at) => Math.abs(read(at) - mean))
  );
}

/** How often a short step changes both bytes, and is a leap over half the range when they are `swapped`. */
function carriesIn(read: Reading, swapped: Reading, size: GridSize): number {
  const isCarry = (from: number, to: number): boolean => {
    const [step, leap] = [read(to) - read(from), swapped(to) - swapped(from)];
    return leap % 256 !== 0 && Math.abs(leap) > Math.max(0x8000, 4 * Math.abs(step));
  };
  return meanInside(size, (at, stride) => Number(isCarry(at - stride, at) || isCarry(at, at + stride)));
}

/** Whether rows of another length would clearly fit together better: 512 × 128 samples are as many as 256 × 256. */
function isOblong(read: Reading, side: number): boolean {
  const count = side * side;
  const jumpAt = (at: number): number => (at % side === 0 ? 0 : Math.abs(read(at) - read(at - 1)));
  const endsInJumps = (columns: number): boolean =>
    meanOf(count / columns - 1, (row) => jumpAt((row + 1) * columns)) > CLEARLY * meanOf(count, jumpAt);
  for (let columns = Math.max(Math.ceil(side / 8), 2); columns <= Math.min(8 * side, count / 4); columns++) {
    if (columns === side || count % columns !== 0) continue;
    // Both are measured on the same samples. Rounding alone bends land by up to 1.
    const margin = Math.max(columns, side);
    const [oblong, square] = [columns, side].map(
      (stride) => 1 + meanOf(count - 2 * margin, (at) => bendOf(read, at + margin, stride)),
    );
    // Shorter rows always look smoother on a slope, so they must also end in a jump.
    if (columns > side ? CLEARLY * oblong < square : oblong < square && endsInJumps(columns)) return true;
  }
  return false;
}
