// The arithmetic nodes on single values, with a float32 rounding after every operation.
import { clamp } from '../math/space.ts';
import { type ArithmeticOp, VALUE_LIMIT } from './node.ts';

const f = Math.fround;

/** Blends under a millimetre count as none; their cubic's scale would overflow. */
export function blendWidth(blend: number): number {
  return blend < 0.001 ? 0 : f(blend);
}

/** The factor of the smooth minimum's cubic, which is at most `width / 6`. */
export function blendScale(width: number): number {
  return f(1 / (6 * width * width));
}

export function smoothMin(a: number, b: number, width: number): number {
  const overlap = f(width - Math.abs(f(a - b)));
  if (overlap <= 0) return Math.min(a, b);
  return f(Math.min(a, b) - f(f(overlap * overlap) * f(overlap * blendScale(width))));
}

export function ease(value: number): number {
  const t = clamp(value, 0, 1);
  return f(f(t * t) * f(3 - f(t + t)));
}

function mix(a: number, b: number, share: number): number {
  const t = clamp(share, 0, 1);
  return f(a * f(1 - t)) + f(b * t);
}

const OPERATORS: Record<ArithmeticOp, (a: number, b: number, c: number) => number> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b === 0 ? 0 : a / b),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  abs: (a) => Math.abs(a),
  sqrt: (a) => Math.sqrt(Math.max(a, 0)),
  floor: (a) => Math.floor(a),
  fract: (a) => a - Math.floor(a),
  ease,
  mix,
  smoothMin,
  smoothMax: (a, b, width) => -smoothMin(-a, -b, width),
};

export function isArithmetic(op: string): op is ArithmeticOp {
  return op in OPERATORS;
}

/** Rounds to float32 and keeps the result finite. It never reverses the order of two values. */
export function saturate(value: number): number {
  return clamp(f(value), -VALUE_LIMIT, VALUE_LIMIT);
}

/** The smooth operators take their blend width as a third operand. */
export function operate(op: ArithmeticOp, [a, b, c]: readonly number[]): number {
  return saturate(OPERATORS[op](a, b, c));
}
