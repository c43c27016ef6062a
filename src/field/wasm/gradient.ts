// The noises that blend a cell's corners: SIMD twins of `../noise.ts`, point by point and shared along a grid.
import type { Axis } from '../../math/space.ts';
import { GRADIENT_SCALE } from '../noise.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { f32x4, i32, i32x4, v128 } from './instructions.ts';
import { axisKeys, component, hashOf, type Place, shift, splitBase } from './lattice.ts';
import { LEVEL, LOOKUP, PLACE_PARTS, ROWS_A_TURN, SHARED, VECTOR } from './layout.ts';

const { add, sub, mul } = f32x4;

/** A place as its cell's two sides see it. */
interface Between {
  readonly keys: readonly Code[];
  readonly fromSide: readonly Code[];
  readonly fade: Local;
}

/** A lattice line along X, reduced to its blended X term and its slopes along Y and Z. */
type Line = readonly [term: Code, slopeY: Code, slopeZ: Code];
type Level = readonly [value: Local, slope: Local];

function between(fn: FunctionWriter, axis: Axis, { cell, fraction: t }: Place): Between {
  const tail = add(mul(t, sub(mul(t, f32x4.const(6)), f32x4.const(15))), f32x4.const(10));
  return {
    keys: axisKeys(fn, axis, cell, [0, 1]),
    fromSide: [t, fn.vector(sub(t, f32x4.const(1)))],
    fade: fn.vector(mul(mul(mul(t, t), t), tail)),
  };
}

function blend(fn: FunctionWriter, from: Code, to: Code, share: Code): Local {
  const start = fn.vector(from);
  return fn.vector(add(start, mul(sub(to, start), share)));
}

/** The near and far lines of a level. Flat noise never reads their Y slopes, and the engine drops them. */
function linesOf(fn: FunctionWriter, salt: Code, x: Between, keyY: Code | undefined, z: Between): Line[] {
  return z.keys.map((keyZ) => {
    const keyYZ = keyY ? fn.vector(i32x4.add(keyY, keyZ)) : keyZ;
    const [left, right] = x.keys.map((keyX) => hashOf(fn, salt, i32x4.add(keyX, keyYZ)));
    return [
      blend(fn, mul(component(left, 0), x.fromSide[0]), mul(component(right, 0), x.fromSide[1]), x.fade),
      blend(fn, component(left, 1), component(right, 1), x.fade),
      blend(fn, component(left, 2), component(right, 2), x.fade),
    ];
  });
}

function levelOf(fn: FunctionWriter, lines: readonly Line[], z: Between): Level {
  const [near, far] = lines.map(([term, , slopeZ], side) => add(term, mul(slopeZ, z.fromSide[side])));
  const scaled = (value: Code): Local => fn.vector(mul(value, f32x4.const(GRADIENT_SCALE)));
  return [scaled(blend(fn, near, far, z.fade)), scaled(blend(fn, lines[0][1], lines[1][1], z.fade))];
}

function sampleOf(lower: Level, rise: Code, upperSlope: Code, weights: readonly Code[]): Code {
  return add(
    add(lower[0], mul(rise, weights[0])),
    add(mul(lower[1], weights[1]), mul(upperSlope, weights[2])),
  );
}

export function noise2(fn: FunctionWriter, record: Code, [placeX, , placeZ]: readonly Place[]): Code {
  const [x, z] = [between(fn, 0, placeX), between(fn, 2, placeZ)];
  const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
  return levelOf(fn, linesOf(fn, salt, x, undefined, z), z)[0];
}

export function noise3(fn: FunctionWriter, record: Code, places: readonly Place[]): Code {
  const [x, y, z] = places.map((place, axis) => between(fn, axis as Axis, place));
  const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
  const [lower, upper] = y.keys.map((keyY) => levelOf(fn, linesOf(fn, salt, x, keyY, z), z));
  const weights = [y.fade, mul(y.fromSide[0], sub(f32x4.const(1), y.fade)), mul(y.fromSide[1], y.fade)];
  return sampleOf(lower, sub(upper[0], lower[0]), upper[1], weights);
}

export function stripes2(
  fn: FunctionWriter,
  record: Code,
  [placeX, , placeZ]: readonly Place[],
  [perX, perZ, lead]: readonly Code[],
): Code {
  const [x, z] = [between(fn, 0, placeX), between(fn, 2, placeZ)];
  const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
  const [near, far] = [0, 1].map((dz) => {
    const [left, right] = [0, 1].map((dx) => {
      const hash = hashOf(fn, salt, i32x4.add(x.keys[dx], z.keys[dz]));
      const start = add(mul(component(hash, 0), f32x4.const(GRADIENT_SCALE / 2)), lead);
      const cycles = fn.vector(add(start, add(mul(x.fromSide[dx], perX), mul(z.fromSide[dz], perZ))));
      const fromTrough = f32x4.abs(sub(sub(cycles, f32x4.floor(cycles)), f32x4.const(0.5)));
      const t = fn.vector(sub(mul(fromTrough, f32x4.const(4)), f32x4.const(1)));
      return mul(t, sub(f32x4.const(1.5), mul(mul(t, t), f32x4.const(0.5))));
    });
    return blend(fn, left, right, x.fade);
  });
  return blend(fn, near, far, z.fade);
}

/** Places every strip of a file on the lattice, ahead of `sharedNoise3`, where the wait for it would stall. */
export function placeStrips(fn: FunctionWriter, ...[record, end, offsetX, offsetZ]: Local[]): void {
  const [strip, slot] = [fn.scalar(i32.const(0)), fn.scalar(record)];
  fn.advance(strip, end, VECTOR, () => {
    const [x, z] = ([0, 2] as const).map((axis) => {
      const offset = v128.load(i32.add(axis === 0 ? offsetX : offsetZ, strip));
      return shift(fn, record, axis, splitBase(fn, record, axis, strip), offset);
    });
    const parts = [x.cell, x.fraction, z.cell, z.fraction, between(fn, 2, z).fade];
    for (const [index, part] of parts.entries())
      fn.run(v128.store(slot, SHARED.places + index * VECTOR, part));
    fn.set(slot, i32.add(slot, i32.const(PLACE_PARTS * VECTOR)));
  });
}

/**
 * Fills a strip of a grid with 3D noise. Lines are reduced again only when the strip enters new cells, levels
 * once a strip, and each sample then costs three multiplications.
 */
export function sharedNoise3(fn: FunctionWriter, ...[record, out, strip]: Local[]): void {
  const slot = fn.scalar(i32.add(record, i32.mul(strip, i32.const(PLACE_PARTS))));
  const parts = [0, 1, 2, 3, 4].map((index) => fn.vector(v128.load(slot, SHARED.places + index * VECTOR)));
  const [cellX, fractionX, cellZ, fractionZ, fadeZ] = parts;
  const z = { ...between(fn, 2, { cell: cellZ, fraction: fractionZ }), fade: fadeZ };
  const levelsEnd = fn.scalar(i32.load(record, SHARED.levelsEnd));
  const firstLevel = i32.add(record, i32.const(SHARED.levels));
  const lineAt = (side: number, part: number): number => LEVEL.lines + (3 * side + part) * VECTOR;

  const key = [cellX, fractionX, cellZ];
  const changes = key.map((part, index) =>
    v128.xor(part, v128.load(record, SHARED.lineKey + index * VECTOR)),
  );
  fn.if(v128.anyTrue(changes.reduce((all, change) => v128.or(all, change))), () => {
    for (const [index, part] of key.entries())
      fn.run(v128.store(record, SHARED.lineKey + index * VECTOR, part));
    const x = between(fn, 0, { cell: cellX, fraction: fractionX });
    const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
    const level = fn.scalar(firstLevel);
    fn.advance(level, levelsEnd, LEVEL.size, () => {
      const lines = linesOf(fn, salt, x, fn.vector(v128.splat32(level, LEVEL.key)), z);
      for (const [side, line] of lines.entries()) {
        for (const [part, value] of line.entries()) fn.run(v128.store(level, lineAt(side, part), value));
      }
    });
  });

  const lower: Level = [fn.vector(f32x4.const(0)), fn.vector(f32x4.const(0))];
  const level = fn.scalar(firstLevel);
  const row = fn.scalar(record);
  const rowToOut = fn.scalar(i32.sub(out, record));
  fn.advance(level, levelsEnd, LEVEL.size, () => {
    const stored = (side: number, part: number): Code => v128.load(level, lineAt(side, part));
    const lines = [0, 1].map((side): Line => [stored(side, 0), stored(side, 1), stored(side, 2)]);
    const upper = levelOf(fn, lines, z);
    const rise = fn.vector(sub(upper[0], lower[0]));
    const rowsEnd = fn.scalar(i32.load(level, LEVEL.rowsEnd));
    // A last turn may run past this level's rows. The next level writes over them, or they fall in the slack.
    fn.advance(row, rowsEnd, ROWS_A_TURN * VECTOR, () => {
      const target = fn.scalar(i32.add(row, rowToOut));
      for (let at = 0; at < ROWS_A_TURN * VECTOR; at += VECTOR) {
        const weights = SHARED.weights.map((start) => v128.load(row, start + at));
        fn.run(v128.store(target, at, sampleOf(lower, rise, upper[1], weights)));
      }
    });
    fn.set(row, rowsEnd);
    fn.set(lower[0], upper[0]);
    fn.set(lower[1], upper[1]);
  });
}
