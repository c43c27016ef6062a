// The arithmetic nodes on vectors: the SIMD twin of `../scalar.ts`. Operands are variables, free to reread.
import type { ArithmeticOp } from '../node.ts';
import { blendScale } from '../scalar.ts';
import type { Code, FunctionWriter } from './encoder.ts';
import { f32x4, i32x4, v128 } from './instructions.ts';

const { add, sub, mul, min, max, floor } = f32x4;
const ZERO = f32x4.const(0);
const ONE = f32x4.const(1);

/** V8 builds the mask of `f32x4.abs` afresh wherever it is used. */
const abs = (a: Code): Code => v128.and(a, i32x4.const(0x7fff_ffff));

function blendCubic(fn: FunctionWriter, a: Code, b: Code, width: number): Code {
  const overlap = fn.vector(max(sub(f32x4.const(width), abs(sub(a, b))), ZERO));
  return mul(mul(overlap, overlap), mul(overlap, f32x4.const(blendScale(width))));
}

interface Context {
  readonly fn: FunctionWriter;
  /** Of a blend. */
  readonly width: number;
  /** An operand, clamped. */
  held(slot: number, low: number, high: number): Code;
}

type Operator = (operands: readonly Code[], context: Context) => Code;

export const OPERATORS: Record<ArithmeticOp, Operator> = {
  add: ([a, b]) => add(a, b),
  sub: ([a, b]) => sub(a, b),
  mul: ([a, b]) => mul(a, b),
  div: ([a, b]) => v128.and(f32x4.div(a, b), f32x4.notEqual(b, ZERO)),
  min: ([a, b]) => min(a, b),
  max: ([a, b]) => max(a, b),
  abs: ([a]) => abs(a),
  sqrt: (_, { held }) => f32x4.sqrt(held(0, 0, Infinity)),
  floor: ([a]) => floor(a),
  fract: ([a]) => sub(a, floor(a)),
  ease: (_, { fn, held }) => {
    const t = fn.vector(held(0, 0, 1));
    return mul(mul(t, t), sub(f32x4.const(3), add(t, t)));
  },
  mix: ([a, b], { fn, held }) => {
    const t = fn.vector(held(2, 0, 1));
    return add(mul(a, sub(ONE, t)), mul(b, t));
  },
  smoothMin: ([a, b], { fn, width }) => sub(min(a, b), blendCubic(fn, a, b, width)),
  smoothMax: ([a, b], { fn, width }) => add(max(a, b), blendCubic(fn, a, b, width)),
};

/** Clamps a value, on only those sides where what is known of it leaves a need. */
export function heldWithin(value: Code, [least, most]: readonly number[], low: number, high: number): Code {
  const raised = least < low ? max(value, f32x4.const(low)) : value;
  return most > high ? min(raised, f32x4.const(high)) : raised;
}
