// The light at a chunk's probes, and between them.
import { columnAt, FIRST, SIDE } from './probes.ts';

export const FULL = 255;

/** A probe's weight never quite falls to zero, so that it still counts where it is the only one in air. */
const LEAST_WEIGHT = 1e-6;

const probeAt = (column: number, y: number): number => SIDE * column + y - FIRST;

/** The bits of the four columns around a cell, together. */
const aroundCell = (bits: Int32Array, column: number): number =>
  bits[column] | bits[column + 1] | bits[column + SIDE] | bits[column + SIDE + 1];

export class ProbeLight {
  /** At `columnAt`: the bits of the probes in air, of those with some light, and of those with less than all. */
  readonly #air: Int32Array;
  readonly #lit: Int32Array;
  readonly #dimmed = new Int32Array(SIDE * SIDE);
  readonly #light = new Uint8Array(SIDE * SIDE * SIDE).fill(FULL);

  /** All the air starts in full light. */
  constructor(air: Int32Array) {
    this.#air = air;
    this.#lit = air.slice();
  }

  /** Gives a probe its light, from 0 to `FULL`. */
  dim(column: number, y: number, light: number): void {
    this.#light[probeAt(column, y)] = light;
    if (light < FULL) this.#dimmed[column] |= 1 << (y - FIRST);
    if (light === 0) this.#lit[column] &= ~(1 << (y - FIRST));
  }

  get isDark(): boolean {
    return this.#lit.every((bits) => bits === 0);
  }

  /** From 0 to 1, at a point that is given in steps from the chunk's lowest corner. */
  at(x: number, y: number, z: number): number {
    const column = columnAt(Math.floor(x), Math.floor(z));
    const rows = 3 << (Math.floor(y) - FIRST);
    if ((aroundCell(this.#air, column) & rows) === 0) return this.#blend(x, y, z, 2);
    if ((aroundCell(this.#dimmed, column) & rows) === 0) return 1;
    return (aroundCell(this.#lit, column) & rows) === 0 ? 0 : this.#blend(x, y, z, 1);
  }

  /** The mean light of the probes in air within `radius` steps, weighted by nearness. Rock lets none through. */
  #blend(x: number, y: number, z: number, radius: number): number {
    const left = Math.floor(x) + 1 - radius;
    const bottom = Math.floor(y) + 1 - radius;
    const near = Math.floor(z) + 1 - radius;
    let sum = 0;
    let total = 0;
    for (let k = near; k < near + 2 * radius; k++) {
      for (let i = left; i < left + 2 * radius; i++) {
        const column = columnAt(i, k);
        const level = (radius - Math.abs(i - x)) * (radius - Math.abs(k - z));
        for (let j = bottom; j < bottom + 2 * radius; j++) {
          if (((this.#air[column] >> (j - FIRST)) & 1) === 0) continue;
          const weight = level * (radius - Math.abs(j - y)) + LEAST_WEIGHT;
          sum += weight * this.#light[probeAt(column, j)];
          total += weight;
        }
      }
    }
    return total > 0 ? Math.min(sum / total / FULL, 1) : 0;
  }
}
