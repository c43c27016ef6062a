// Light that reaches far under a wide roof, such as an island, since the open is in sight on many sides. Rays go
// level, up and down in eight directions. A column's parallel rays go at once, one bit each, and the columns along
// one line share a single walk.
import type { Box } from '../../math/space.ts';
import { lowestBit } from '../../mesh/cell.ts';
import { bitsFrom, boxOfProbes, columnAt, FIRST, SIDE, WHOLE_COLUMN } from './probes.ts';
import { COMPASS, type Surroundings } from './surroundings.ts';

/** Light starts above this many rays, which one narrow opening can pass, and is full at the second number. */
const [FEW_RAYS, MANY_RAYS] = [3, 8];

/** Parallel rays, one above another: the steps that they take along each axis. */
interface Sweep {
  readonly dx: number;
  readonly dz: number;
  readonly rise: number;
  /** The height of the lowest ray at a line's first column. */
  readonly bottom: number;
}

/** Where a line's walk found each ray to come out into the open, and still to be on its way, step by step. */
const [escaped, underway] = [0, 1].map(() => new Int32Array(256));

/** Renumbers the bits of a column for a lowest one that is some steps higher. */
const seenFrom = (bits: number, steps: number): number =>
  steps >= 0 ? bits >> steps : (bits << -steps) & WHOLE_COLUMN;

export class Glimpses {
  /** The most steps that any ray has gone beside or below the chunk's probes. */
  farthest = 0;

  readonly #around: Surroundings;
  readonly #length: number;
  /** At `columnAt`: the probes that more rays could still brighten. */
  readonly #wanting: Int32Array;
  /** At `MANY_RAYS · column + n`: the probes from which more than `n` rays have come out. */
  readonly #tallies = new Int32Array(MANY_RAYS * SIDE * SIDE);

  /**
   * @param probes At `columnAt`: the bits of the probes to cast rays from. It is used up.
   * @param length The steps after which a ray is given up.
   */
  constructor(around: Surroundings, probes: Int32Array, length: number) {
    this.#around = around;
    this.#length = length;
    this.#wanting = probes;
    for (const rise of [0, 1, -1]) {
      const area = boxOfProbes(probes);
      if (!area) break;
      // Sloping rays from one line of columns lie up to two columns' heights apart.
      const bottoms = rise === 0 ? [FIRST] : [FIRST, FIRST - rise * SIDE];
      for (const [dx, dz] of COMPASS) {
        for (const bottom of bottoms) this.#sweep(area, { dx, dz, rise, bottom });
      }
    }
  }

  /** The probes of a column that need no more light. */
  fullyLit(column: number): number {
    return this.#tallies[MANY_RAYS * column + MANY_RAYS - 1];
  }

  /** From 0 to 1. */
  lightOf(column: number, y: number): number {
    let rays = FEW_RAYS;
    while (rays < MANY_RAYS && (this.#tallies[MANY_RAYS * column + rays] >> (y - FIRST)) & 1) rays++;
    return (rays - FEW_RAYS) / (MANY_RAYS - FEW_RAYS);
  }

  /** Walks each line across an area, from the column at which it enters. */
  #sweep({ min, max }: Box, sweep: Sweep): void {
    const [left, , near] = min;
    const [right, , far] = max;
    const { dx, dz } = sweep;
    for (let z = near; z <= far; z++) {
      const isEntered = z - dz < near || z - dz > far;
      if (!isEntered && dx === 0) continue;
      const first = isEntered || dx > 0 ? left : right;
      for (let x = first; x <= (isEntered ? right : first); x++) {
        const columns = 1 + Math.min(stepsWithin(x, dx, left, right), stepsWithin(z, dz, near, far));
        this.#credit(x, z, columns, sweep, this.#walk(x, z, columns, sweep));
      }
    }
  }

  /** Follows the rays from some columns in a line until all have ended. Returns the steps that it recorded. */
  #walk(x: number, z: number, columns: number, { dx, dz, rise, bottom }: Sweep): number {
    const around = this.#around;
    let rays = 0;
    let lastStart = 0;
    let lastEscape = -1;
    let { farthest } = this;
    for (let step = 0; step < columns || (rays !== 0 && step <= lastStart + this.#length); step++) {
      let out = 0;
      if (rays !== 0) {
        farthest = Math.max(farthest, step - lastStart, FIRST - bottom - lowestBit(rays));
        if (rays & bitsFrom(around.roofAt(x, z), bottom)) out = rays & bitsFrom(around.rimAt(x, z), bottom);
        if (out !== 0) lastEscape = step;
        rays &= ~out;
        if (rays !== 0) rays &= around.airFrom(x, bottom, z);
      }
      escaped[step] = out;
      underway[step] = rays;
      const starting = step < columns ? seenFrom(this.#wanting[columnAt(x, z)], bottom - FIRST) : 0;
      if (starting !== 0) lastStart = step;
      rays |= starting;
      x += dx;
      z += dz;
      bottom += rise;
    }
    this.farthest = Math.min(farthest, this.#length);
    return lastEscape + 1;
  }

  /** Goes back along a walk, and counts each ray that came out for the probes that it started from. */
  #credit(x: number, z: number, columns: number, { dx, dz, rise, bottom }: Sweep, steps: number): void {
    let free = 0;
    for (let step = steps - 2; step >= 0; step--) {
      const limit = step + this.#length;
      let tooLong = limit + 1 < steps ? escaped[limit + 1] : 0;
      for (let on = step + 1; tooLong !== 0 && on <= limit; on++) tooLong &= underway[on];
      free = escaped[step + 1] | (underway[step + 1] & free & ~tooLong);
      if (free === 0 || step >= columns) continue;
      this.#count(columnAt(x + step * dx, z + step * dz), seenFrom(free, FIRST - bottom - step * rise));
    }
  }

  #count(column: number, free: number): void {
    const tallies = this.#tallies;
    let carry = free & this.#wanting[column];
    for (let at = MANY_RAYS * column; carry !== 0; at++) {
      const before = tallies[at];
      tallies[at] = before | carry;
      carry &= before;
    }
    this.#wanting[column] &= ~this.fullyLit(column);
  }
}

const stepsWithin = (from: number, by: number, low: number, high: number): number =>
  by === 0 ? SIDE : by > 0 ? high - from : from - low;
