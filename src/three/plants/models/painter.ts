// Paints one square picture, with no canvas. X and Y run from 0 to 1, and a bearing of 0 points up Y.
import { clamp, lerp } from '../../../math/space.ts';
import type { Random } from './random.ts';

export const SHEET_SIDE = 256;

/** sRGB, 0 to 255. */
export type Rgb = readonly [red: number, green: number, blue: number];
export type Point = readonly [x: number, y: number];
/** A shape's width, as a share of its greatest, at each share of its length. */
export type Outline = (along: number) => number;

export const ahead = ([x, y]: Point, bearing: number, length: number): Point => [
  x + Math.sin(bearing) * length,
  y + Math.cos(bearing) * length,
];

export const blend = (from: Rgb, to: Rgb, share: number, tone = 1): Rgb => {
  const channel = (at: number): number => tone * lerp(from[at], to[at], clamp(share, 0, 1));
  return [channel(0), channel(1), channel(2)];
};

const TAPERING: Outline = (along) => 1 - 0.5 * along;

export class Painter {
  readonly #pixels: Uint8ClampedArray;

  constructor(pixels: Uint8ClampedArray) {
    this.#pixels = pixels;
  }

  /** Makes it clear. Filtering blends this colour into the edges of what is painted. */
  clear(color: Rgb): void {
    new Uint32Array(this.#pixels.buffer, this.#pixels.byteOffset, SHEET_SIDE ** 2).fill(
      new Uint32Array(Uint8ClampedArray.of(...color, 0).buffer)[0],
    );
  }

  /** Makes it opaque all over. */
  fill(colorAt: (x: number, y: number) => Rgb): void {
    const pixels = this.#pixels;
    for (let at = 0; at < SHEET_SIDE ** 2; at++) {
      const color = colorAt((at % SHEET_SIDE) / SHEET_SIDE, Math.floor(at / SHEET_SIDE) / SHEET_SIDE);
      for (let channel = 0; channel < 3; channel++) pixels[4 * at + channel] = color[channel];
      pixels[4 * at + 3] = 255;
    }
  }

  /** A twig, needle, leaf or petal. `fold` lightens one half and darkens the other. */
  stroke(
    from: Point,
    bearing: number,
    length: number,
    width: number,
    color: Rgb,
    outline = TAPERING,
    fold = 0,
  ): void {
    const pixels = this.#pixels;
    const [sine, cosine] = [Math.sin(bearing), Math.cos(bearing)];
    const [footX, footY] = [from[0] * SHEET_SIDE, from[1] * SHEET_SIDE];
    const [long, half] = [length * SHEET_SIDE, (width * SHEET_SIDE) / 2];
    // The outermost texels stay clear, since the picture repeats.
    const first = (foot: number, run: number): number =>
      Math.max(Math.floor(foot + Math.min(run, 0) - half), 1);
    const last = (foot: number, run: number): number =>
      Math.min(foot + Math.max(run, 0) + half, SHEET_SIDE - 2);
    const [left, right, top] = [
      first(footX, sine * long),
      last(footX, sine * long),
      last(footY, cosine * long),
    ];
    for (let y = first(footY, cosine * long); y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const along = ((x + 0.5 - footX) * sine + (y + 0.5 - footY) * cosine) / long;
        const aside = (x + 0.5 - footX) * cosine - (y + 0.5 - footY) * sine;
        if (along < 0 || along > 1 || Math.abs(aside) > half + 0.5) continue;
        const cover = clamp(half * outline(along) - Math.abs(aside) + 0.5, 0, 1);
        const tone = 0.92 + 0.16 * along + fold * clamp(aside, -1, 1);
        const at = 4 * (y * SHEET_SIDE + x);
        for (let channel = 0; channel < 3; channel++)
          pixels[at + channel] = lerp(pixels[at + channel], tone * color[channel], cover);
        pixels[at + 3] = lerp(pixels[at + 3], 255, cover);
      }
    }
  }
}

/** Smooth noise in [-1, 1] that repeats with the picture, with so many lumps across and up it. */
export function lumps(random: Random, across: number, up: number): (x: number, y: number) => number {
  const knots = Float32Array.from({ length: across * up }, () => random.within(1));
  const eased = (share: number): number => share * share * (3 - 2 * share);
  return (x, y) => {
    const [u, v] = [(x + 1) * across, (y + 1) * up];
    const [column, row] = [Math.floor(u), Math.floor(v)];
    const [left, right] = [column % across, (column + 1) % across];
    const [below, above] = [(row % up) * across, ((row + 1) % up) * across];
    const share = eased(u - column);
    return lerp(
      lerp(knots[below + left], knots[below + right], share),
      lerp(knots[above + left], knots[above + right], share),
      eased(v - row),
    );
  };
}
