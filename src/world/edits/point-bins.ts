import { type Box, sizeOf } from '../../math/space.ts';

/** Along each axis. */
const BINS = 8;
const binAt = (bins: number): number => (bins < 1 ? 0 : bins < BINS ? bins | 0 : BINS - 1);

/** Points sorted into bins, so that each of thousands of small boxes meets only those near it. */
export class PointBins {
  readonly #points: ArrayLike<number>;
  /** The corner of the bins, and then how many there are to a metre along each axis. */
  readonly #frame: Float64Array;
  /** Each bin is a linked list of its points. */
  readonly #firsts = new Int32Array(BINS * BINS * BINS).fill(-1);
  readonly #nexts: Int32Array;
  /** For each row of bins along X, a bit for each that has points. */
  readonly #occupied = new Int32Array(BINS * BINS);

  /** `points` come as x, y, z, x, y, z…, and `box` holds them all. */
  constructor(points: ArrayLike<number>, box: Box) {
    this.#points = points;
    this.#frame = Float64Array.of(...box.min, ...sizeOf(box).map((metres) => BINS / (metres + 0.001)));
    this.#nexts = new Int32Array(points.length / 3);
    for (let point = 0; point < this.#nexts.length; point++) {
      const x = this.#binOf(points[3 * point], 0);
      const row = this.#binOf(points[3 * point + 1], 1) + BINS * this.#binOf(points[3 * point + 2], 2);
      this.#nexts[point] = this.#firsts[x + BINS * row];
      this.#firsts[x + BINS * row] = point;
      this.#occupied[row] |= 1 << x;
    }
  }

  /** Tries the points in a box until one passes. The box is its least corner, and then its greatest. */
  some(box: Float64Array, passes: (point: number) => boolean): boolean {
    const x0 = this.#binOf(box[0], 0);
    const x1 = this.#binOf(box[3], 0);
    const y0 = this.#binOf(box[1], 1);
    const y1 = this.#binOf(box[4], 1);
    const z1 = this.#binOf(box[5], 2);
    const reached = (2 << x1) - (1 << x0);
    for (let z = this.#binOf(box[2], 2); z <= z1; z++) {
      for (let row = y0 + BINS * z; row <= y1 + BINS * z; row++) {
        if ((this.#occupied[row] & reached) === 0) continue;
        for (let bin = x0 + BINS * row; bin <= x1 + BINS * row; bin++) {
          for (let point = this.#firsts[bin]; point >= 0; point = this.#nexts[point]) {
            if (this.#isIn(box, point) && passes(point)) return true;
          }
        }
      }
    }
    return false;
  }

  #binOf(metres: number, axis: number): number {
    return binAt((metres - this.#frame[axis]) * this.#frame[3 + axis]);
  }

  #isIn(box: Float64Array, point: number): boolean {
    for (let axis = 0; axis < 3; axis++) {
      const metres = this.#points[3 * point + axis];
      if (metres < box[axis] || metres > box[3 + axis]) return false;
    }
    return true;
  }
}
