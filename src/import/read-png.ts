import { convertIndexedToRgb, type DecodedPng, decode } from 'fast-png';
import * as z from 'zod/mini';
import { KarstError } from '../math/error.ts';
import { pair } from '../math/schema.ts';
import type { GridSize } from '../world/heights/packed-samples.ts';
import { checkSize, type Elevations, greysOf } from './elevations.ts';
import { bytesOf, formatOf, type MapFile } from './map-file.ts';

/** Where the header's fields lie in a file. */
const HEADER = { width: 16, height: 20, depth: 24, interlacing: 28, end: 33 };

/** Reads the numbers that are stored, with no gamma or colour profile applied. A canvas would keep 8 bits of them. */
export async function readPng(file: MapFile): Promise<Elevations> {
  const size = await checkHeader(file);
  const png = decodeWhole(await bytesOf(file));
  const { pixels, channels, white } = pixelsOf(png);
  const values = greysOf(pixels, channels, size, white);
  // A file with no alpha may name one colour as transparent.
  if (png.transparency?.every((value) => value === 0))
    for (let at = 0; at < values.length; at++) if (values[at] === 0) values[at] = Number.NaN;
  return { size, values, possible: [0, white], ...(await scaleBeside(file, size, white)) };
}

async function checkHeader(file: MapFile): Promise<GridSize> {
  const start = await bytesOf(file, 0, HEADER.end);
  const format = formatOf(start) ?? 'an unsupported image format';
  if (format !== 'PNG') throw new KarstError(`it is named as a PNG, and holds ${format}`);
  if (file.size < HEADER.end) throw new KarstError('it is a PNG that is cut short');
  const header = new DataView(start.buffer);
  const size = [header.getUint32(HEADER.width), header.getUint32(HEADER.height)] as const;
  checkSize(size);
  // fast-png 8 would misread it in silence.
  if (start[HEADER.depth] < 8 && start[HEADER.interlacing] > 0)
    throw new KarstError(
      'it is interlaced, and has under 8 bits to a pixel; save it again with only one of those',
    );
  return size;
}

function decodeWhole(bytes: Uint8Array): DecodedPng {
  try {
    return decode(bytes, { checkCrc: true });
  } catch (cause) {
    throw new KarstError('it is a PNG that is damaged or cut short', { cause });
  }
}

function pixelsOf(png: DecodedPng): { pixels: ArrayLike<number>; channels: number; white: number } {
  const { data, depth, channels } = png;
  if (depth >= 8 && (!png.palette || channels > 1)) return { pixels: data, channels, white: 2 ** depth - 1 };
  // Greys that share a byte unpack as indices do.
  const palette =
    png.palette ?? Array.from({ length: 2 ** depth }, (_, at) => [(255 * at) / (2 ** depth - 1)]);
  return { pixels: convertIndexedToRgb({ ...png, palette }), channels: palette[0].length, white: 255 };
}

/** `karst export` writes a heightmap's scale beside it. Any other file of that name is none of ours. */
async function scaleBeside(
  file: MapFile,
  [width, height]: GridSize,
  white: number,
): Promise<Partial<Elevations>> {
  const schema = z.object({
    width: z.literal(width),
    height: z.literal(height),
    spacing: pair(z.number()),
    range: pair(z.number()),
  });
  const { data } = schema.safeParse(await file.sidecar().catch(() => undefined));
  if (!data) return {};
  const [low, high] = data.range;
  return { spacing: data.spacing, toMetres: { scale: (high - low) / white, offset: low } };
}
