// The arithmetic nodes on vectors: the SIMD twin of `../scalar.ts`. Operands are variables, free to reread.
import { type ArithmeticOp, VALUE_LIMIT } from '../node.ts';
import { blendScale } from '../scalar.ts';
import type { Code, FunctionWriter } from './encoder.ts';
import { f32x4, v128 } from './instructions.ts';

const { add, sub, mul, min, max, abs, floor } = f32x4;
const ZERO = f32x4.const(0);
const ONE = f32x4.const(1);

function blendCubic(fn: FunctionWriter, a: Code, b: Code, width: number): Code {
  const overlap = fn.vector(max(sub(f32x4.const(width), abs(sub(a, b))), ZERO));
  return mul(mul(overlap, overlap), mul(overlap, f32x4.const(blendScale(width))));
}

type Operator = (operands: readonly Code[], fn: FunctionWriter, width: number) => Code;

export const OPERATORS: Record<ArithmeticOp, Operator> = {
  add: ([a, b]) => add(a, b),
  sub: ([a, b]) => sub(a, b),
  mul: ([a, b]) => mul(a, b),
  div: ([a, b]) => v128.and(f32x4.div(a, b), f32x4.notEqual(b, ZERO)),
  min: ([a, b]) => min(a, b),
  max: ([a, b]) => max(a, b),
  abs: ([a]) => abs(a),
  sqrt: ([a]) => f32x4.sqrt(max(a, ZERO)),
  floor: ([a]) => floor(a),
  fract: ([a]) => sub(a, floor(a)),
  ease: ([a], fn) => {
    const t = fn.vector(min(max(a, ZERO), ONE));
    return mul(mul(t, t), sub(f32x4.const(3), add(t, t)));
  },
  mix: ([a, b, share], fn) => {
    const t = fn.vector(min(max(share, ZERO), ONE));
    return add(mul(a, sub(ONE, t)), mul(b, t));
  },
  smoothMin: ([a, b], fn, width) => sub(min(a, b), blendCubic(fn, a, b, width)),
  smoothMax: ([a, b], fn, width) => add(max(a, b), blendCubic(fn, a, b, width)),
};

export function saturate(value: Code): Code {
  return min(max(value, f32x4.const(-VALUE_LIMIT)), f32x4.const(VALUE_LIMIT));
}
