// Interval arithmetic over a tape. Rounding is monotonic, so rounding an exact interval's ends bounds a
// single float32 operation exactly; only the operators that round several times need a margin.
import { clamp, WORLD_LIMIT } from '../math/space.ts';
import { ITEM_LIMIT } from './list.ts';
import { type ListNode, VALUE_LIMIT } from './node.ts';
import { ARG_SLOTS, type PackedTape, packTape } from './packed-tape.ts';
import { ease, smoothMin } from './scalar.ts';
import type { Instruction } from './tape.ts';

/** Covers a dozen roundings of values of this size. */
export function roundingMargin(magnitude: number): number {
  return magnitude * 1e-6 + 1e-40;
}

/** The least and greatest value of every instruction of a tape. */
export class Intervals {
  readonly low: Float32Array;
  readonly high: Float32Array;
  readonly tape: PackedTape;
  readonly #floor: Float32Array;
  readonly #ceiling: Float32Array;

  /** No interval will exceed its counterpart in `limits`, and each starts as that. */
  constructor(instructions: readonly Instruction[], limits?: Intervals) {
    this.tape = limits?.tape ?? packTape(instructions);
    this.#floor = limits?.low ?? new Float32Array(instructions.length).fill(-VALUE_LIMIT);
    this.#ceiling = limits?.high ?? new Float32Array(instructions.length).fill(VALUE_LIMIT);
    this.low = this.#floor.slice();
    this.high = this.#ceiling.slice();
  }

  set(id: number, low: number, high: number): void {
    const floor = this.#floor[id];
    const ceiling = this.#ceiling[id];
    this.low[id] = Math.min(Math.max(low, floor), ceiling);
    this.high[id] = Math.min(Math.max(high, floor), ceiling);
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
    const { ops, args, values } = this.tape;
    const first = ARG_SLOTS * id;
    switch (ops[id]) {
      case 'mul':
        return slot === 1 || this.low[args[first + 1]] !== 0 || this.high[args[first + 1]] !== 0;
      case 'min':
      case 'smoothMin':
        return !this.isBelow(args[first + 1 - slot], args[first + slot], values[id]);
      case 'max':
      case 'smoothMax':
        return !this.isBelow(args[first + slot], args[first + 1 - slot], values[id]);
      case 'mix':
        return slot === 0 ? this.low[args[first + 2]] < 1 : slot === 2 || this.high[args[first + 2]] > 0;
      default:
        return true;
    }
  }

  /** The argument that an instruction equals throughout, if there is one. */
  survivorOf(id: number): number | undefined {
    const { ops, args } = this.tape;
    const a = args[ARG_SLOTS * id];
    const b = args[ARG_SLOTS * id + 1];
    switch (ops[id]) {
      case 'add':
      case 'sub':
        return this.low[b] === 0 && this.high[b] === 0 ? a : undefined;
      case 'min':
      case 'max':
      case 'smoothMin':
      case 'smoothMax':
      case 'mix':
        return this.dependsOn(id, 1) ? (this.dependsOn(id, 0) ? undefined : b) : a;
      default:
        return undefined;
    }
  }

  /** Bounds an arithmetic instruction, or an output, from the intervals of its arguments. */
  operate(id: number): void {
    const { ops, args, values } = this.tape;
    const a = args[ARG_SLOTS * id];
    const b = args[ARG_SLOTS * id + 1];
    const a0 = this.low[a];
    const a1 = this.high[a];
    const b0 = this.low[b];
    const b1 = this.high[b];
    let low = a0;
    let high = a1;
    switch (ops[id]) {
      case 'mul':
        low =
          a === b ? Math.max(a0, -a1, 0) * Math.max(a0, -a1) : Math.min(a0 * b0, a0 * b1, a1 * b0, a1 * b1);
        high = Math.max(a0 * b0, a1 * b1, a0 * b1, a1 * b0);
        break;
      case 'add':
        low = a0 + b0;
        high = a1 + b1;
        break;
      case 'max':
        low = Math.max(a0, b0);
        high = Math.max(a1, b1);
        break;
      case 'min':
        low = Math.min(a0, b0);
        high = Math.min(a1, b1);
        break;
      case 'sub':
        low = a0 - b1;
        high = a1 - b0;
        break;
      case 'sqrt':
        low = Math.sqrt(Math.max(a0, 0));
        high = Math.sqrt(Math.max(a1, 0));
        break;
      case 'abs':
        low = Math.max(a0, -a1, 0);
        high = Math.max(-a0, a1);
        break;
      case 'div': {
        const isSafe = b0 > 0 || b1 < 0;
        low = isSafe ? Math.min(a0 / b0, a0 / b1, a1 / b0, a1 / b1) : -Infinity;
        high = isSafe ? Math.max(a0 / b0, a0 / b1, a1 / b0, a1 / b1) : Infinity;
        break;
      }
      case 'ease':
        low = a0 >= 1 ? 1 : ease(a0) * (1 - 1e-6);
        high = Math.min(ease(a1) * (1 + 1e-6), 1);
        break;
      case 'mix': {
        const from = clamp(this.low[args[ARG_SLOTS * id + 2]], 0, 1);
        const to = clamp(this.high[args[ARG_SLOTS * id + 2]], 0, 1);
        const margin = to === 0 || from === 1 ? 0 : roundingMargin(Math.max(-a0, a1, -b0, b1));
        low = Math.min(weigh(a0, b0, from), weigh(a0, b0, to)) - margin;
        high = Math.max(weigh(a1, b1, from), weigh(a1, b1, to)) + margin;
        break;
      }
      case 'smoothMin':
        low = smoothMinLow(a0, b0, a1, b1, values[id]);
        high = smoothMinHigh(a1, b1, values[id]);
        break;
      case 'smoothMax':
        low = -smoothMinHigh(-a0, -b0, values[id]);
        high = -smoothMinLow(-a1, -b1, -a0, -b0, values[id]);
        break;
      case 'floor':
        low = Math.floor(a0);
        high = Math.floor(a1);
        break;
      case 'fract': {
        const whole = Math.floor(a0);
        low = a1 < whole + 1 ? a0 - whole : 0;
        high = a1 < whole + 1 ? a1 - whole : 1;
        break;
      }
    }
    this.set(id, low, high);
  }
}

/** Exactly `a` at 0, and exactly `b` at 1. */
const weigh = (a: number, b: number, share: number): number => a * (1 - share) + b * share;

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
