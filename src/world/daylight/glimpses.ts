// Light that reaches far under a wide roof, such as an island, since the open is in sight on many sides. Rays go
// level, up and down in eight directions, from a whole column of probes at once: one bit each.
import { lowestBit } from '../../mesh/cell.ts';
import { FIRST, SIDE, WHOLE_COLUMN } from './probes.ts';
import { COMPASS, type Surroundings } from './surroundings.ts';

/** Light starts above this many rays, which one narrow opening can pass, and is full at the second number. */
const RAYS = [3, 8];

/** The probes of a column that are at or above a height, when the lowest is at `bottom`. */
export function bitsFrom(height: number, bottom: number): number {
  return height <= bottom
    ? WHOLE_COLUMN
    : height >= bottom + SIDE
      ? 0
      : (-1 << (height - bottom)) & WHOLE_COLUMN;
}

export class Glimpses {
  /** The most steps that any ray has gone. */
  farthest = 0;

  readonly #around: Surroundings;
  readonly #length: number;
  readonly #counts = new Uint8Array(SIDE);

  /** @param length The steps after which a ray is given up. */
  constructor(around: Surroundings, length: number) {
    this.#around = around;
    this.#length = length;
  }

  /** Casts rays from some probes of one of the chunk's columns. `lightOf` then answers for those. */
  cast(x: number, z: number, probes: number): void {
    const counts = this.#counts.fill(0);
    for (let ray = 0; ray < 3 * COMPASS.length && probes !== 0; ray++) {
      const rise = [0, 1, -1][ray >> 3];
      for (let free = this.#follow(x, z, probes, COMPASS[ray & 7], rise); free !== 0; free &= free - 1) {
        const bit = lowestBit(free);
        if (++counts[bit] === RAYS[1]) probes &= ~(1 << bit);
      }
    }
  }

  /** From 0 to 1. */
  lightOf(y: number): number {
    return Math.max(this.#counts[y - FIRST] - RAYS[0], 0) / (RAYS[1] - RAYS[0]);
  }

  /** The probes whose ray comes out into the open. */
  #follow(x: number, z: number, probes: number, [dx, dz]: readonly number[], rise: number): number {
    const around = this.#around;
    let [free, steps, bottom] = [0, 0, FIRST];
    while (probes !== 0 && steps++ < this.#length) {
      x += dx;
      z += dz;
      bottom += rise;
      if (probes & bitsFrom(around.roofAt(x, z), bottom)) {
        free |= probes & bitsFrom(around.rimAt(x, z), bottom);
        probes &= ~free;
      }
      if (probes !== 0) probes &= around.airFrom(x, bottom, z);
    }
    this.farthest = Math.max(this.farthest, Math.min(steps, this.#length));
    return free;
  }
}
