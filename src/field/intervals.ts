// Interval arithmetic over a tape. Rounding is monotonic, so rounding an exact interval's ends bounds a
// single float32 operation exactly; only the operators that round several times need a margin.
import { clamp, lerp, WORLD_LIMIT } from '../math/space.ts';
import { ITEM_LIMIT } from './list.ts';
import { type ListNode, VALUE_LIMIT } from './node.ts';
import { ease, saturate, smoothMin } from './scalar.ts';
import type { Instruction } from './tape.ts';

/** Covers a dozen roundings of values of this size. */
export function roundingMargin(magnitude: number): number {
  return magnitude * 1e-6 + 1e-40;
}

/** The least and greatest value of every instruction of a tape. */
export class Intervals {
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly #instructions: readonly Instruction[];
  readonly #limits: Intervals | undefined;

  /** No interval will exceed its counterpart in `limits`, and each starts as that. */
  constructor(instructions: readonly Instruction[], limits?: Intervals) {
    this.#instructions = instructions;
    this.#limits = limits;
    this.low = limits?.low.slice() ?? new Float64Array(instructions.length);
    this.high = limits?.high.slice() ?? new Float64Array(instructions.length);
  }

  set(id: number, low: number, high: number): void {
    const limits = this.#limits;
    this.low[id] = limits ? clamp(Math.fround(low), limits.low[id], limits.high[id]) : saturate(low);
    this.high[id] = limits ? clamp(Math.fround(high), limits.low[id], limits.high[id]) : saturate(high);
  }

  isConstant(id: number): boolean {
    return this.low[id] === this.high[id];
  }

  /** Whether `a` is less than `b` throughout, and by at least `width`, so that no blend mixes them. */
  isBelow(a: number, b: number, width: number): boolean {
    return Math.fround(this.low[b] - this.high[a]) >= width;
  }

  /** Whether the instruction's result can depend on which value within its interval an argument takes. */
  dependsOn(id: number, slot: number): boolean {
    const { op, args, value } = this.#instructions[id];
    switch (op) {
      case 'min':
      case 'smoothMin':
        return !this.isBelow(args[1 - slot], args[slot], value);
      case 'max':
      case 'smoothMax':
        return !this.isBelow(args[slot], args[1 - slot], value);
      case 'mix':
        return slot === 0 ? this.low[args[2]] < 1 : slot === 2 || this.high[args[2]] > 0;
      default:
        return true;
    }
  }

  /** Bounds an arithmetic instruction from the intervals of its arguments. */
  operate(id: number): void {
    const { op, args, value } = this.#instructions[id];
    const a = args[0];
    const b = args.length > 1 ? args[1] : a;
    const a0 = this.low[a];
    const a1 = this.high[a];
    const b0 = this.low[b];
    const b1 = this.high[b];
    switch (op) {
      case 'add':
        this.set(id, a0 + b0, a1 + b1);
        break;
      case 'sub':
        this.set(id, a0 - b1, a1 - b0);
        break;
      case 'mul':
        if (a === b) this.#setAmong(id, a0 * a0, a1 * a1, Math.max(a0 * a1, 0), a0 * a0);
        else this.#setAmong(id, a0 * b0, a0 * b1, a1 * b0, a1 * b1);
        break;
      case 'div':
        if (b0 <= 0 && b1 >= 0) this.set(id, -VALUE_LIMIT, VALUE_LIMIT);
        else this.#setAmong(id, a0 / b0, a0 / b1, a1 / b0, a1 / b1);
        break;
      case 'min':
        this.set(id, Math.min(a0, b0), Math.min(a1, b1));
        break;
      case 'max':
        this.set(id, Math.max(a0, b0), Math.max(a1, b1));
        break;
      case 'smoothMin':
        this.set(id, smoothMinLow(a0, b0, a1, b1, value), smoothMinHigh(a1, b1, value));
        break;
      case 'smoothMax':
        this.set(id, -smoothMinHigh(-a0, -b0, value), -smoothMinLow(-a1, -b1, -a0, -b0, value));
        break;
      case 'abs':
        this.set(id, Math.max(a0, -a1, 0), Math.max(-a0, a1));
        break;
      case 'sqrt':
        this.set(id, Math.sqrt(Math.max(a0, 0)), Math.sqrt(Math.max(a1, 0)));
        break;
      case 'floor':
        this.set(id, Math.floor(a0), Math.floor(a1));
        break;
      case 'fract':
        if (Math.floor(a0) === Math.floor(a1)) this.set(id, a0 - Math.floor(a0), a1 - Math.floor(a0));
        else this.set(id, 0, 1);
        break;
      case 'ease':
        this.set(id, a0 >= 1 ? 1 : ease(a0) * (1 - 1e-6), a1 >= 1 ? 1 : Math.min(ease(a1) * (1 + 1e-6), 1));
        break;
      case 'mix':
        this.#mix(id, a, b, clamp(this.low[args[2]], 0, 1), clamp(this.high[args[2]], 0, 1));
        break;
      case 'output':
        this.set(id, a0, a1);
        break;
      default:
        throw new Error(`${op} is not arithmetic`);
    }
  }

  #setAmong(id: number, p: number, q: number, r: number, s: number): void {
    this.set(id, Math.min(p, q, r, s), Math.max(p, q, r, s));
  }

  #mix(id: number, a: number, b: number, from: number, to: number): void {
    const { low, high } = this;
    if (to === 0 || from === 1) {
      const only = to === 0 ? a : b;
      this.set(id, low[only], high[only]);
      return;
    }
    const margin = roundingMargin(Math.max(-low[a], high[a], -low[b], high[b]));
    this.set(
      id,
      Math.min(lerp(low[a], low[b], from), lerp(low[a], low[b], to)) - margin,
      Math.max(lerp(high[a], high[b], from), lerp(high[a], high[b], to)) + margin,
    );
  }
}

/** The smooth minimum rises with both operands. Where they never come within `width`, it is the plain one. */
export function smoothMinLow(a0: number, b0: number, a1: number, b1: number, width: number): number {
  if (width === 0 || Math.fround(Math.max(b0 - a1, a0 - b1)) >= width) return Math.min(a0, b0);
  const low = smoothMin(a0, b0, width);
  return low - roundingMargin(Math.abs(low) + width);
}

export function smoothMinHigh(a1: number, b1: number, width: number): number {
  const high = smoothMin(a1, b1, width);
  return Math.min(a1, b1, high + roundingMargin(Math.abs(high) + width));
}

/** Gradient components lie in [-1, 1], and each axis adds at most half of that. */
const GRADIENT_REACH = 0.5001;

/** The intervals that hold everywhere, for any seed and any tables. */
export function globalIntervals(instructions: readonly Instruction[]): Intervals {
  const intervals = new Intervals(instructions);
  const within = (id: number, limit: number): void => intervals.set(id, -limit, limit);
  instructions.forEach(({ op, args, value, source }, id) => {
    if (op === 'constant') intervals.set(id, value, value);
    else if (op === 'coordinate' || op === 'itemOffset' || op === 'raster') within(id, 2.1 * WORLD_LIMIT);
    else if (op === 'itemSlot') within(id, ITEM_LIMIT);
    else if (op === 'noise2' || op === 'stripes2') within(id, 2 * GRADIENT_REACH);
    else if (op === 'noise3') within(id, 3 * GRADIENT_REACH);
    else if (op === 'cellular2' || op === 'cellular3') intervals.set(id, 0, 1);
    else if (op === 'list') {
      // However many items merge, they sink at most one blend below the deepest.
      const { reach } = source as ListNode;
      const deepest = Math.min(intervals.low[args[4]], reach) - value;
      intervals.set(id, deepest - roundingMargin(Math.abs(deepest) + value), reach);
    } else intervals.operate(id);
  });
  return intervals;
}
