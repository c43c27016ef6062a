// Files of 16-bit samples with no header: RAW and R16 from terrain tools, and SRTM's tiles.
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { KarstError } from '../../math/error.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import { metresOfDegrees } from './earth.ts';
import { checkSize, type Elevations, UNSCALED } from './elevations.ts';
import { type ByteOrder, byteOrderOf, isOblong, type Reading } from './raw-layout.ts';

interface RawOptions {
  readonly size?: GridSize;
  readonly byteOrder?: ByteOrder;
}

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
