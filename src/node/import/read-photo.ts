// Reads forest, scree and snow from the colours of an aerial photograph.

import { readFile } from 'node:fs/promises';
import { ease } from '../../field/scalar.ts';
import type { PackedMap } from '../../import/pack-map.ts';
import { clamp } from '../../math/space.ts';
import { COVER_LEVELS, type PackedCover } from '../../world/heights/heightmap.ts';
import { packSamples } from '../../world/heights/packed-samples.ts';

/** Metres along a cell of the cover. */
const CELL = 25;
/** The blur's deviation, in cells. It hides single crowns, their shadows and roads, and leaves edges room to fray. */
const BLUR = 1;
/** The fewest cells along the map's longer side, and the most. */
const CELLS = [128, 2048] as const;
/** Pixels along a cell. They are judged before they are averaged, or snow among trees would pass for scree. */
const PIXELS = 2;
/** A coarse photograph needs no more, and with fewer the blur would smear its pixels together. */
const MOST_CELLS_TO_A_PIXEL = 6;
/** What shows through a transparent pixel. */
const MEADOW = '#8caa50';

/** The photograph is stretched over the map, whatever its own size and shape. */
export async function readPhoto(
  file: string,
  map: Pick<PackedMap, 'size' | 'spacing'>,
): Promise<PackedCover> {
  const { default: sharp } = await import('sharp');
  // Given a path, sharp would cache the file by its name, and read brackets in that as options.
  const picture = sharp(await readFile(file), {
    failOn: 'error',
    autoOrient: true,
    limitInputPixels: 2 ** 30,
  });
  const { width, height } = (await picture.metadata()).autoOrient;
  const extent = map.size.map((count, axis) => count * map.spacing[axis]);
  const cell = Math.max(...extent) / clamp(Math.max(...extent) / CELL, ...CELLS);
  const [columns, rows] = [width, height].map((pixels, axis) =>
    clamp(Math.round(extent[axis] / cell), 1, MOST_CELLS_TO_A_PIXEL * pixels),
  );
  const pixels = await picture
    .flatten({ background: MEADOW })
    .resize(PIXELS * columns, PIXELS * rows, { fit: 'fill', kernel: 'cubic' })
    .toColourspace('srgb')
    .raw()
    .toBuffer();

  for (let at = 0; at < pixels.length; at += 3) {
    const shares = coverOf(pixels[at] / 255, pixels[at + 1] / 255, pixels[at + 2] / 255);
    for (let kind = 0; kind < 3; kind++) pixels[at + kind] = Math.round(255 * shares[kind]);
  }
  const blurred = await sharp(pixels, {
    raw: { width: PIXELS * columns, height: PIXELS * rows, channels: 3 },
  })
    .resize(columns, rows, { fit: 'fill', kernel: 'linear' })
    .blur(BLUR)
    .raw()
    .toBuffer();

  const size = [columns, rows] as const;
  const [forest, scree, snow] = [0, 1, 2].map((kind) => {
    const levels = new Uint8Array(columns * rows).map((_, at) =>
      Math.round((COVER_LEVELS * blurred[3 * at + kind]) / 255),
    );
    return packSamples(levels, size);
  });
  return { size, forest, scree, snow };
}

const between = (value: number, from: number, to: number): number => ease((value - from) / (to - from));

/** What is in a colour whose channels run from 0 to 1. What is left, water included, is meadow. */
function coverOf(red: number, green: number, blue: number): [forest: number, scree: number, snow: number] {
  const brightness = 0.3 * red + 0.59 * green + 0.11 * blue;
  const total = red + green + blue + 0.05;
  const isGreen = between((2 * green - red - blue) / total, 0.03, 0.09) * between(green - red, -0.08, -0.03);
  const isWater = between((blue - Math.max(red, 0.9 * green)) / total, 0.04, 0.09);
  // Snow in shade is darker, and blue.
  const snow = between(Math.min(red, green, blue) + 1.2 * clamp(blue - red, 0, 0.15), 0.7, 0.82);
  const forest =
    (1 - isWater) * Math.max(isGreen * between(brightness, 0.45, 0.35), between(brightness, 0.22, 0.15));
  return [forest, (1 - Math.max(isGreen, isWater, forest)) * (1 - snow), snow];
}
