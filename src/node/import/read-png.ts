import * as z from 'zod/mini';
import { KarstError } from '../../math/error.ts';
import { pair } from '../../math/schema.ts';
import type { GridSize } from '../../world/heights/packed-samples.ts';
import { readJson } from '../read-json.ts';
import { checkSize, type Elevations, greysOf } from './elevations.ts';
import { openPicture } from './open-picture.ts';

/** Reads the numbers that are stored, with no gamma or colour profile applied. */
export async function readPng(file: string): Promise<Elevations> {
  const picture = await openPicture(file, { ignoreIcc: true, limitInputPixels: false });
  const { format, width, height, channels, depth } = await picture.metadata();
  if (format !== 'png') throw new KarstError(`it is named as a PNG, and holds ${format.toUpperCase()}`);
  const size = [width, height] as const;
  checkSize(size);

  // Grey output would drop the alpha.
  const isDeep = depth === 'ushort';
  const [grey, colour] = isDeep ? ['grey16', 'rgb16'] : ['b-w', 'srgb'];
  const { data, info } = await picture
    .toColourspace(channels === 1 ? grey : colour)
    .raw({ depth })
    .toBuffer({ resolveWithObject: true });
  const pixels = isDeep ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
  const white = isDeep ? 0xffff : 0xff;
  return {
    size,
    values: greysOf(pixels, info.channels, size, white),
    possible: [0, white],
    ...(await scaleBeside(file, size, white)),
  };
}

/** `karst export` writes a heightmap's scale beside it. Any other file of that name is none of ours. */
async function scaleBeside(
  file: string,
  [width, height]: GridSize,
  white: number,
): Promise<Partial<Elevations>> {
  const schema = z.object({
    width: z.literal(width),
    height: z.literal(height),
    spacing: pair(z.number()),
    range: pair(z.number()),
  });
  const { data } = schema.safeParse(await readJson(`${file}.json`).catch(() => undefined));
  if (!data) return {};
  const [low, high] = data.range;
  return { spacing: data.spacing, toMetres: { scale: (high - low) / white, offset: low } };
}
