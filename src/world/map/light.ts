// Lights a grid of heights from the top left, which is where the eye expects a map's sun to be.

import { clamp } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';
import { type Color, type MapCanvas, mixColors } from './canvas.ts';

/** The sun's rise over run. */
const SUN_SLOPE = 0.7;
const SHADE: Color = [0.4, 0.45, 0.58];
const SUNLIGHT: Color = [1.2, 1.17, 1.06];
/** The light on level ground, on a scale from `SHADE` at 0 to `SUNLIGHT` at 1. */
const LEVEL_LIGHT = 0.72;

/** Heights under the pixels of a canvas. −Infinity means that there is no ground. */
export class Hillshade {
  readonly #heights: Float32Array;
  readonly #width: number;
  readonly #step: number;
  /** The height below which each pixel is in shadow. */
  readonly #shadows: Float32Array;

  constructor(heights: Float32Array, { width, metresPerPixel }: MapCanvas) {
    this.#heights = heights;
    this.#width = width;
    this.#step = metresPerPixel;
    const drop = SUN_SLOPE * Math.SQRT2 * metresPerPixel;
    this.#shadows = heights.slice();
    for (let index = width; index < heights.length; index++) {
      if (index % width === 0) continue;
      this.#shadows[index] = Math.max(heights[index], this.#shadows[index - width - 1] - drop);
    }
  }

  /** Rise over run. */
  slopeAt(index: number): number {
    return lengthOf(...this.#gradientAt(index));
  }

  /** Shades the ground's own colour by the way that it faces. */
  lit(color: Color, index: number, shadow = 0): Color {
    const [x, z] = this.#gradientAt(index);
    const facing = ((x + z) / Math.SQRT2 / SUN_SLOPE + 1) / lengthOf(x, z, 1);
    const light = mixColors(SHADE, SUNLIGHT, LEVEL_LIGHT * (0.25 + 0.75 * facing) * (1 - 0.45 * shadow));
    return [color[0] * light[0], color[1] * light[1], color[2] * light[2]];
  }

  /** From 0 in the sun to 1 in the shadow of higher ground. */
  shadowAt(index: number): number {
    return clamp((this.#shadows[index] - this.#heights[index]) / (6 * this.#step), 0, 1);
  }

  #gradientAt(index: number): [x: number, z: number] {
    const column = index % this.#width;
    return [
      this.#riseAcross(index, column > 0 ? -1 : 0, column < this.#width - 1 ? 1 : 0),
      this.#riseAcross(index, -this.#width, this.#width),
    ];
  }

  /** At the edge of the map or of the ground, the pixel itself stands in for a missing neighbour. */
  #riseAcross(index: number, back: number, ahead: number): number {
    const heights = this.#heights;
    const from = Number.isFinite(heights[index + back]) ? back : 0;
    const to = Number.isFinite(heights[index + ahead]) ? ahead : 0;
    const run = (Math.sign(to) - Math.sign(from)) * this.#step;
    return run > 0 ? (heights[index + to] - heights[index + from]) / run : 0;
  }
}
