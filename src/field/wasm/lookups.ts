// The kernels that look a position up on a lattice. Every noise and raster of one kind calls the same one.
import { AXES, type Axis } from '../../math/space.ts';
import type { NoiseOp } from '../node.ts';
import { GRADIENT_SCALE } from '../noise.ts';
import { RASTER_CELL_LIMIT } from '../raster.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { noise2, noise3, stripes2 } from './gradient.ts';
import { f32x4, i32, i32x4, v128 } from './instructions.ts';
import { FLAT, gradientsAround, type Place, shift, splitBase } from './lattice.ts';
import { LOOKUP, VECTOR } from './layout.ts';

export type LookupOp = NoiseOp | 'raster';

const { add, sub, mul } = f32x4;
const NEIGHBOURS = [-1, 0, 1];

function cellular(fn: FunctionWriter, record: Code, places: readonly Place[], axes: readonly Axis[]): Code {
  const gradientAt = gradientsAround(fn, record, places, axes, NEIGHBOURS);
  const nearest = fn.vector(f32x4.const(1));
  const toCenters = axes.map((axis) =>
    NEIGHBOURS.map((step) => fn.vector(sub(f32x4.const(step + 0.5), places[axis].fraction))),
  );
  const jitter = fn.vector(f32x4.const(GRADIENT_SCALE / 2));
  const visit = (...taken: number[]): void => {
    if (taken.length < axes.length) {
      for (const step of NEIGHBOURS) visit(...taken, step);
      return;
    }
    const squares = axes.map((axis, index) => {
      const gap = fn.vector(add(toCenters[index][taken[index] + 1], mul(gradientAt(...taken)(axis), jitter)));
      return mul(gap, gap);
    });
    const squared = squares.reduce((sum, square) => add(sum, square));
    fn.set(nearest, f32x4.min(nearest, squared));
  };
  visit();
  return f32x4.sqrt(nearest);
}

function catmullRom(fn: FunctionWriter, [a, b, c, d]: readonly Local[], t: Code): Local {
  const half = (difference: Code): Code => mul(difference, f32x4.const(0.5));
  const [chord, leaving] = [fn.vector(sub(c, b)), fn.vector(half(sub(c, a)))];
  const cubic = fn.vector(add(sub(leaving, chord), sub(half(sub(d, b)), chord)));
  const quadratic = sub(sub(chord, leaving), cubic);
  return fn.vector(add(b, mul(t, add(leaving, mul(t, add(quadratic, mul(t, cubic)))))));
}

function raster(fn: FunctionWriter, record: Code, [x, , z]: readonly Place[]): Code {
  const [width, depth] = [LOOKUP.width, LOOKUP.depth].map((at) => fn.vector(v128.splat32(record, at)));
  const around = ({ cell }: Place, count: Code): Local[] =>
    [-1, 0, 1, 2].map((step) => {
      const index = i32x4.max(i32x4.add(cell, i32x4.const(step)), i32x4.const(0));
      return fn.vector(i32x4.min(index, i32x4.sub(count, i32x4.const(1))));
    });
  const gather = (index: Code): Local => {
    const addresses = fn.vector(i32x4.add(v128.splat32(record, LOOKUP.values), i32x4.shiftLeft(index, 2)));
    const load = (values: Code, lane: number): Code =>
      v128.loadLane(i32x4.lane(addresses, lane), values, lane);
    return fn.vector([0, 1, 2, 3].reduce(load, addresses));
  };
  const columns = around(x, width);
  const rows = around(z, depth).map((row) => {
    const start = fn.vector(i32x4.mul(row, width));
    const samples = columns.map((column) => gather(i32x4.add(start, column)));
    return catmullRom(fn, samples, x.fraction);
  });
  return catmullRom(fn, rows, z.fraction);
}

interface Lookup {
  readonly axes: readonly Axis[];
  readonly cellLimit?: number;
  sample(fn: FunctionWriter, record: Code, places: readonly Place[], operands: readonly Code[]): Code;
}

const LOOKUPS: Record<LookupOp, Lookup> = {
  noise2: { axes: FLAT, sample: noise2 },
  noise3: { axes: AXES, sample: noise3 },
  cellular2: { axes: FLAT, sample: (fn, record, places) => cellular(fn, record, places, FLAT) },
  cellular3: { axes: AXES, sample: (fn, record, places) => cellular(fn, record, places, AXES) },
  stripes2: { axes: FLAT, sample: stripes2 },
  raster: { axes: FLAT, sample: raster, cellLimit: RASTER_CELL_LIMIT },
};

/** The record, the buffer to fill and its used length, the strip, and each argument's address and stride. */
export function lookupParamCount(argCount: number): number {
  return 4 + 2 * argCount;
}

/** Writes a kernel that runs up the rows of one strip, or across the strips. Its loop keeps to one place along `fixedAxes`. */
export function writeLookup(fn: FunctionWriter, op: LookupOp, fixedAxes: readonly Axis[]): void {
  const [record, out, end, strip, ...buffers] = fn.params;
  const { axes, cellLimit, sample } = LOOKUPS[op];
  const fixed: Place[] = [];
  for (const axis of fixedAxes) fixed[axis] = splitBase(fn, record, axis, strip, cellLimit);

  const readNext = (slot: number): Local => {
    const [address, stride] = buffers.slice(2 * slot);
    const value = fn.vector(v128.load(address));
    fn.set(address, i32.add(address, stride));
    return value;
  };
  const index = fn.scalar(i32.const(0));
  fn.advance(index, end, VECTOR, () => {
    const places: Place[] = [];
    for (const axis of axes) {
      const base = fixed[axis] ?? splitBase(fn, record, axis, index, cellLimit);
      places[axis] = shift(fn, record, axis, base, readNext(axis));
    }
    const operands = Array.from({ length: buffers.length / 2 - 3 }, (_, operand) => readNext(3 + operand));
    const value = sample(fn, record, places, operands);
    fn.run(v128.store(i32.add(out, index), 0, value));
  });
}
