// What every reader of heightmaps gives, and the checks that they share.
import { KarstError } from '../math/error.ts';
import type { Range } from '../math/schema.ts';
import { MAX_MAP_SAMPLES } from '../world/heights/heightmap.ts';
import type { GridSize } from '../world/heights/packed-samples.ts';

/** Metres between a map's columns, and between its rows. */
export type Spacing = readonly [x: number, z: number];

/** A file's samples, as it holds them. */
export interface Elevations {
  readonly size: GridSize;
  /** Row after row, with NaN where there is no data. */
  readonly values: Float32Array;
  /** The lowest and highest value that its format can hold, if it has such. */
  readonly possible?: Range;
  /** What makes a value metres, if the file says. */
  readonly toMetres?: Scaling;
  /** In metres, if the file says. */
  readonly spacing?: Spacing;
  /** Of its middle, in degrees north, if the file says. */
  readonly latitude?: number;
  /** What was assumed in reading it, that the user should hear of. */
  readonly notes?: readonly string[];
}

export interface Scaling {
  readonly scale: number;
  readonly offset: number;
}

export const UNSCALED: Scaling = { scale: 1, offset: 0 };

export function checkSize([columns, rows]: GridSize): void {
  if (columns * rows > MAX_MAP_SAMPLES) {
    const side = Math.sqrt(MAX_MAP_SAMPLES);
    throw new KarstError(
      `it has ${columns} × ${rows} samples, and the limit is as many as ${side} × ${side}; crop it or scale it down`,
    );
  }
  if (!(columns >= 2 && rows >= 2))
    throw new KarstError(`it has ${columns} × ${rows} samples, and a map needs at least 2 × 2`);
}

/** A picture in colour, which may be a photograph of the land and not its heights. */
export class ColourError extends KarstError {}

/** Editors round or dither each channel on its own, by up to this share of white. */
const GREY_TOLERANCE = 2 / 255;

/**
 * The grey of each pixel, from 1 to 4 channels of which an even last one is alpha. Tools write "no data" as
 * transparent black; any other alpha is ignored.
 */
export function greysOf(
  pixels: ArrayLike<number>,
  channels: number,
  [columns]: GridSize,
  white: number,
): Float32Array {
  const greys = new Float32Array(pixels.length / channels);
  const [isColour, hasAlpha, tolerance] = [channels >= 3, channels % 2 === 0, GREY_TOLERANCE * white];
  for (let index = 0, at = 0; index < greys.length; index++, at += channels) {
    const grey = pixels[isColour ? at + 1 : at];
    if (isColour && Math.max(Math.abs(pixels[at] - grey), Math.abs(pixels[at + 2] - grey)) > tolerance) {
      throw new ColourError(
        `its pixel ${index % columns},${Math.floor(index / columns)} is not grey, and heights in colour are ambiguous; save them as grey`,
      );
    }
    greys[index] = hasAlpha && grey === 0 && pixels[at + channels - 1] === 0 ? Number.NaN : grey;
  }
  return greys;
}
