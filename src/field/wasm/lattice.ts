// Four positions at a time on a lattice: the SIMD twin of `../lattice.ts`.
import { MIX_1, MIX_2 } from '../../math/hash.ts';
import type { Axis } from '../../math/space.ts';
import { AXIS_KEYS, AXIS_SHIFTS, SHIFT_LIMIT } from '../lattice.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { f32x4, f64x2, i32, i32x4, v128 } from './instructions.ts';
import { COORDINATES, KEPT, LOOKUP, VECTOR } from './layout.ts';

export const FLAT: readonly Axis[] = [0, 2];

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

/** A lattice point's hash, as a signed 32-bit number for each axis. */
export type Gradient = (axis: Axis) => Code;

export function gradientOf(fn: FunctionWriter, salt: Code, key: Code): Gradient {
  const salted = fn.vector(v128.xor(key, salt));
  const bits = fn.vector(i32x4.mul(v128.xor(salted, i32x4.shiftRight(salted, 16)), i32x4.const(MIX_1)));
  const hash = fn.vector(i32x4.mul(v128.xor(bits, i32x4.shiftRight(bits, 15)), i32x4.const(MIX_2)));
  return (axis) => f32x4.fromInt(i32x4.shiftLeft(hash, AXIS_SHIFTS[axis]));
}

/** Runs `update` on a loop's first turn, and then whenever a lane of `key` differs from the turn before. */
export function whenChanged(fn: FunctionWriter, key: readonly Code[], update: () => void): void {
  const parts = [...key, i32x4.const(1)];
  const before = parts.map(() => fn.lastingVector());
  const changes = parts.map((part, index) => v128.xor(part, before[index]));
  fn.if(v128.anyTrue(changes.reduce((all, change) => v128.or(all, change))), () => {
    for (const [index, part] of parts.entries()) fn.set(before[index], part);
    update();
  });
}

/**
 * Gives the gradient that lies some of `steps` from a place's cell, one step for each of `axes`. Most cells are many
 * samples wide, so a loop hashes only when it enters another.
 */
export function gradientsAround(
  fn: FunctionWriter,
  record: Code,
  places: readonly Place[],
  axes: readonly Axis[],
  steps: readonly number[],
): (...taken: number[]) => Gradient {
  const addressOf = (taken: readonly number[], axis: Axis): number =>
    KEPT + VECTOR * (axis + 3 * taken.reduce((point, step) => point * steps.length + steps.indexOf(step), 0));
  const zero = i32.const(0);

  whenChanged(
    fn,
    axes.map((axis) => places[axis].cell),
    () => {
      const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
      const keys = axes.map((axis) => axisKeys(fn, axis, places[axis].cell, steps));
      const visit = (key: Code, taken: readonly number[]): void => {
        if (taken.length < axes.length) {
          for (const [index, part] of keys[taken.length].entries())
            visit(fn.vector(i32x4.add(key, part)), [...taken, steps[index]]);
          return;
        }
        const gradient = gradientOf(fn, salt, key);
        for (const axis of axes) fn.run(v128.store(zero, addressOf(taken, axis), gradient(axis)));
      };
      for (const [index, key] of keys[0].entries()) visit(key, [steps[index]]);
    },
  );
  return (...taken) =>
    (axis) =>
      v128.load(zero, addressOf(taken, axis));
}
