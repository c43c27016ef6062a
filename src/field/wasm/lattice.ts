// Four positions at a time on a lattice: the SIMD twin of `../lattice.ts`.
import { MIX_1, MIX_2 } from '../../math/hash.ts';
import type { Axis } from '../../math/space.ts';
import { AXIS_KEYS, AXIS_SHIFTS, SHIFT_LIMIT } from '../lattice.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { f32x4, f64x2, i32, i32x4, v128 } from './instructions.ts';
import { COORDINATES, LOOKUP, VECTOR } from './layout.ts';

export interface Place {
  readonly cell: Local;
  readonly fraction: Local;
}

/** Adding these to a whole number leaves it in the low bits of the sum: a conversion in one instruction. */
const DOUBLE_TO_INT = 6_755_399_441_055_744;
const FLOAT_TO_INT = 12_582_912;

/** The two pairs of doubles that stand beside the vector at `index` in a buffer. */
export function coordinates(axis: Axis, index: Code): Code[] {
  return [0, VECTOR].map((half) => v128.load(i32.add(index, index), COORDINATES[axis] + half));
}

/** Splits unwarped coordinates in doubles, first holding them within `limit` cells if one is given. */
export function splitBase(fn: FunctionWriter, record: Code, axis: Axis, index: Code, limit?: number): Place {
  const frequency = fn.vector(v128.splat64(record, LOOKUP.frequency + 8 * axis));
  const phase = fn.vector(v128.splat64(record, LOOKUP.phase + 8 * axis));
  const [low, high] = coordinates(axis, index).map((pair) => {
    const free = f64x2.add(f64x2.mul(pair, frequency), phase);
    const cells = fn.vector(
      limit ? f64x2.min(f64x2.max(free, f64x2.const(-limit)), f64x2.const(limit)) : free,
    );
    const whole = fn.vector(f64x2.floor(cells));
    return { cell: f64x2.add(whole, f64x2.const(DOUBLE_TO_INT)), fraction: f64x2.sub(cells, whole) };
  });
  return {
    cell: fn.vector(v128.pick(low.cell, high.cell, [0, 2, 4, 6])),
    fraction: fn.vector(f32x4.fromDoubles(low.fraction, high.fraction)),
  };
}

/** Moves a place by `offset` metres. */
export function shift(fn: FunctionWriter, record: Code, axis: Axis, base: Place, offset: Code): Place {
  const cells = f32x4.mul(offset, v128.splat32(record, LOOKUP.frequency32 + 4 * axis));
  const held = f32x4.min(f32x4.max(cells, f32x4.const(-SHIFT_LIMIT)), f32x4.const(SHIFT_LIMIT));
  const moved = fn.vector(f32x4.add(base.fraction, held));
  const carry = fn.vector(f32x4.floor(moved));
  const wholeCarry = i32x4.sub(f32x4.add(carry, f32x4.const(FLOAT_TO_INT)), f32x4.const(FLOAT_TO_INT));
  return { cell: fn.vector(i32x4.add(base.cell, wholeCarry)), fraction: fn.vector(f32x4.sub(moved, carry)) };
}

/** The axis's share of the hash's key, for the cells that lie each of `steps` from `cell`. */
export function axisKeys(fn: FunctionWriter, axis: Axis, cell: Code, steps: readonly number[]): Local[] {
  const key = fn.vector(i32x4.mul(cell, i32x4.const(AXIS_KEYS[axis])));
  return steps.map((step) =>
    step === 0 ? key : fn.vector(i32x4.add(key, i32x4.const(Math.imul(step, AXIS_KEYS[axis])))),
  );
}

export function hashOf(fn: FunctionWriter, salt: Code, key: Code): Local {
  const salted = fn.vector(v128.xor(key, salt));
  const bits = fn.vector(i32x4.mul(v128.xor(salted, i32x4.shiftRight(salted, 16)), i32x4.const(MIX_1)));
  return fn.vector(i32x4.mul(v128.xor(bits, i32x4.shiftRight(bits, 15)), i32x4.const(MIX_2)));
}

export function component(hash: Code, axis: Axis): Code {
  return f32x4.fromInt(i32x4.shiftLeft(hash, AXIS_SHIFTS[axis]));
}
