// The noises that blend a cell's corners: SIMD twins of `../noise.ts`.
import { AXES } from '../../math/space.ts';
import { GRADIENT_SCALE } from '../noise.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { f32x4 } from './instructions.ts';
import { FLAT, type Gradient, gradientsAround, type Place } from './lattice.ts';

const { add, sub, mul } = f32x4;

/** The steps from a cell to its corners, along one axis. */
export const SIDES = [0, 1];

/** A place as its cell's two sides see it. */
export interface Between {
  readonly fromSide: readonly Code[];
  readonly fade: Code;
}

/** A lattice line along X, reduced to its blended X term and its slopes. Flat noise has no slope along Y. */
export type Line = readonly [term: Code, slopeZ: Code, ...slopeY: Code[]];
export type Level = readonly [value: Local, slope: Local];

export function fadeOf(fn: FunctionWriter, t: Code): Local {
  const tail = add(mul(t, sub(mul(t, f32x4.const(6)), f32x4.const(15))), f32x4.const(10));
  return fn.vector(mul(mul(mul(t, t), t), tail));
}

export function between(fn: FunctionWriter, fraction: Code, fade: Code = fadeOf(fn, fraction)): Between {
  return { fromSide: [fraction, fn.vector(sub(fraction, f32x4.const(1)))], fade };
}

function blend(fn: FunctionWriter, from: Code, to: Code, share: Code): Local {
  const start = fn.vector(from);
  return fn.vector(add(start, mul(sub(to, start), share)));
}

export function flatLineOf(fn: FunctionWriter, x: Between, [left, right]: readonly Gradient[]): Line {
  return [
    blend(fn, mul(left(0), x.fromSide[0]), mul(right(0), x.fromSide[1]), x.fade),
    blend(fn, left(2), right(2), x.fade),
  ];
}

export function lineOf(fn: FunctionWriter, x: Between, ends: readonly Gradient[]): Line {
  return [...flatLineOf(fn, x, ends), blend(fn, ends[0](1), ends[1](1), x.fade)];
}

const scaled = (fn: FunctionWriter, value: Code): Local => fn.vector(mul(value, f32x4.const(GRADIENT_SCALE)));

/** The noise between a near and a far line. */
export function valueBetween(fn: FunctionWriter, lines: readonly Line[], z: Between): Local {
  const [near, far] = lines.map(([term, slopeZ], side) => add(term, mul(slopeZ, z.fromSide[side])));
  return scaled(fn, blend(fn, near, far, z.fade));
}

export function levelOf(fn: FunctionWriter, lines: readonly Line[], z: Between): Level {
  return [valueBetween(fn, lines, z), scaled(fn, blend(fn, lines[0][2], lines[1][2], z.fade))];
}

/** All that a sample needs from its Y: the share of the upper level, and the weight of each level's slope. */
export function rowWeights({ fromSide, fade }: Between): Code[] {
  return [fade, mul(fromSide[0], sub(f32x4.const(1), fade)), mul(fromSide[1], fade)];
}

export function sampleOf(lower: Level, rise: Code, upperSlope: Code, weights: readonly Code[]): Code {
  return add(
    add(lower[0], mul(rise, weights[0])),
    add(mul(lower[1], weights[1]), mul(upperSlope, weights[2])),
  );
}

export function noise2(fn: FunctionWriter, record: Code, places: readonly Place[]): Code {
  const gradientAt = gradientsAround(fn, record, places, FLAT, SIDES);
  const [x, z] = FLAT.map((axis) => between(fn, places[axis].fraction));
  const lines = SIDES.map((dz) => flatLineOf(fn, x, [gradientAt(0, dz), gradientAt(1, dz)]));
  return valueBetween(fn, lines, z);
}

export function noise3(fn: FunctionWriter, record: Code, places: readonly Place[]): Code {
  const gradientAt = gradientsAround(fn, record, places, AXES, SIDES);
  const [x, y, z] = places.map(({ fraction }) => between(fn, fraction));
  const [lower, upper] = SIDES.map((dy) => {
    const lines = SIDES.map((dz) => lineOf(fn, x, [gradientAt(0, dy, dz), gradientAt(1, dy, dz)]));
    return levelOf(fn, lines, z);
  });
  return sampleOf(lower, sub(upper[0], lower[0]), upper[1], rowWeights(y));
}

export function stripes2(
  fn: FunctionWriter,
  record: Code,
  places: readonly Place[],
  [perX, perZ, lead]: readonly Code[],
): Code {
  const gradientAt = gradientsAround(fn, record, places, FLAT, SIDES);
  const [x, z] = FLAT.map((axis) => between(fn, places[axis].fraction));
  const [near, far] = SIDES.map((dz) => {
    const [left, right] = SIDES.map((dx) => {
      const start = add(mul(gradientAt(dx, dz)(0), f32x4.const(GRADIENT_SCALE / 2)), lead);
      const cycles = fn.vector(add(start, add(mul(x.fromSide[dx], perX), mul(z.fromSide[dz], perZ))));
      const fromTrough = f32x4.abs(sub(sub(cycles, f32x4.floor(cycles)), f32x4.const(0.5)));
      const t = fn.vector(sub(mul(fromTrough, f32x4.const(4)), f32x4.const(1)));
      return mul(t, sub(f32x4.const(1.5), mul(mul(t, t), f32x4.const(0.5))));
    });
    return blend(fn, left, right, x.fade);
  });
  return blend(fn, near, far, z.fade);
}
