// The pixels of a map, and where they lie in the world. Right is +X and down is +Z.

import { clamp, type Grid, lerp, perAxis, type Vec3 } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';

/** sRGB, each from 0 to 255. */
export type Color = readonly [red: number, green: number, blue: number];

/** A place on a canvas. The middle of the top left pixel is [0, 0]. */
export type Pixel = readonly [column: number, row: number];

export function mixColors(from: Color, to: Color, share: number): Color {
  const held = clamp(share, 0, 1);
  return [lerp(from[0], to[0], held), lerp(from[1], to[1], held), lerp(from[2], to[2], held)];
}

/** The colour at `share`, from 0 to 1, of the way through evenly spaced stops. */
export function colorAlong(stops: readonly Color[], share: number): Color {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return mixColors(stops[index], stops[index + 1], place - index);
}

export class MapCanvas {
  readonly center: Vec3;
  readonly width: number;
  readonly height: number;
  readonly metresPerPixel: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;

  constructor(center: Vec3, width: number, height: number, metresPerPixel: number) {
    this.center = center;
    this.width = width;
    this.height = height;
    this.metresPerPixel = metresPerPixel;
    this.data = new Uint8ClampedArray(4 * width * height).fill(255);
  }

  /** The middles of the pixels, at one height. */
  gridAt(y: number): Grid {
    const size: Vec3 = [this.width, 1, this.height];
    const step = this.metresPerPixel;
    const origin = perAxis((axis) => (axis === 1 ? y : this.center[axis] - ((size[axis] - 1) / 2) * step));
    return { origin, step, size };
  }

  pixelOf([x, , z]: Vec3): Pixel {
    return [
      (x - this.center[0]) / this.metresPerPixel + (this.width - 1) / 2,
      (z - this.center[2]) / this.metresPerPixel + (this.height - 1) / 2,
    ];
  }

  /** Sets every pixel, given its index in a grid from `gridAt`. */
  fill(colorOf: (index: number) => Color): void {
    for (let index = 0; index < this.width * this.height; index++) this.#cover(index, colorOf(index), 1);
  }

  /** A smooth line with round ends, `radius` pixels to each side. One point gives a disc. */
  stroke(points: readonly Pixel[], radius: number, color: Color): void {
    for (let index = Math.min(1, points.length - 1); index < points.length; index++) {
      this.#segment(points[Math.max(index - 1, 0)], points[index], radius, color);
    }
  }

  #segment(from: Pixel, to: Pixel, radius: number, color: Color): void {
    const [[left, right], [top, bottom]] = [this.width, this.height].map((side, axis) => [
      Math.max(Math.floor(Math.min(from[axis], to[axis]) - radius), 0),
      Math.min(Math.floor(Math.max(from[axis], to[axis]) + radius) + 1, side - 1),
    ]);
    const [runX, runY] = [to[0] - from[0], to[1] - from[1]];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const [x, y] = [column - from[0], row - from[1]];
        const share = clamp((x * runX + y * runY) / (runX * runX + runY * runY || 1), 0, 1);

        const coverage = radius + 0.5 - lengthOf(x - share * runX, y - share * runY);
        if (coverage > 0) this.#cover(row * this.width + column, color, Math.min(coverage, 1));
      }
    }
  }

  #cover(index: number, color: Color, share: number): void {
    for (let channel = 0; channel < 3; channel++) {
      this.data[4 * index + channel] = lerp(this.data[4 * index + channel], color[channel], share);
    }
  }
}
