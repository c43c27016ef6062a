// Gradient noise on a grid, where neighbouring samples share most of its work. It rounds as `gradient.ts` does.
import type { Axis } from '../../math/space.ts';
import { AXIS_KEYS } from '../lattice.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import {
  between,
  fadeOf,
  flatLineOf,
  type Level,
  type Line,
  levelOf,
  lineOf,
  rowWeights,
  SIDES,
  sampleOf,
  valueBetween,
} from './gradient.ts';
import { f32x4, i32, i32x4, v128 } from './instructions.ts';
import { axisKeys, type Gradient, gradientOf, type Place, shift, splitBase, whenChanged } from './lattice.ts';
import { KEPT, LEVEL, LOOKUP, PLACE, ROWS_A_TURN, ROWS_END, SHARED, VECTOR } from './layout.ts';

const ZERO = i32.const(0);

/** Runs `body` for each strip of a file, with the address from which `SHARED.places` leads to the strip's place. */
function forEachStrip(
  fn: FunctionWriter,
  record: Code,
  end: Code,
  body: (strip: Local, slot: Local) => void,
): void {
  const [strip, slot] = [fn.scalar(ZERO), fn.scalar(record)];
  fn.advance(strip, end, VECTOR, () => {
    body(strip, slot);
    fn.set(slot, i32.add(slot, i32.const(PLACE.size)));
  });
}

/** Places every strip of a file on the lattice ahead of the noise, where the wait for it would stall. */
export function placeAlongX(fn: FunctionWriter, ...[record, end, offsets]: Local[]): void {
  const base = splitBase(fn, record, 0, ZERO);
  forEachStrip(fn, record, end, (strip, slot) => {
    const { cell, fraction } = shift(fn, record, 0, base, v128.load(i32.add(offsets, strip)));
    fn.run(v128.store(slot, SHARED.places + PLACE.cellX, cell));
    fn.run(v128.store(slot, SHARED.places + PLACE.fractionX, fraction));
  });
}

export function placeAlongZ(fn: FunctionWriter, ...[record, end, offsets]: Local[]): void {
  forEachStrip(fn, record, end, (strip, slot) => {
    const base = splitBase(fn, record, 2, strip);
    const { cell, fraction } = shift(fn, record, 2, base, v128.load(i32.add(offsets, strip)));
    fn.run(v128.store(slot, SHARED.places + PLACE.cellZ, cell));
    fn.run(v128.store(slot, SHARED.places + PLACE.fractionZ, fraction));
    fn.run(v128.store(slot, SHARED.places + PLACE.fadeZ, fadeOf(fn, fraction)));
  });
}

/** Gives 3D noise each row's weights, and lists the lattice levels that the rows lie between. */
export function placeAlongY(fn: FunctionWriter, ...[record, , offsets]: Local[]): void {
  const row = fn.scalar(ZERO);
  const level = fn.scalar(i32.add(record, i32.const(SHARED.levels - LEVEL.size)));
  const [topCell, isFirstRow] = [0, 1].map((value) => fn.scalar(i32.const(value)));
  fn.advance(row, fn.scalar(i32.load(i32.const(ROWS_END))), VECTOR, () => {
    const place = shift(fn, record, 1, splitBase(fn, record, 1, row), v128.load(offsets));
    const slot = fn.scalar(i32.add(record, row));
    for (const [index, weight] of rowWeights(between(fn, place.fraction)).entries())
      fn.run(v128.store(slot, SHARED.weights[index], weight));

    const below = fn.scalar(i32x4.lane(place.cell, 0));
    const above = fn.scalar(i32.add(below, i32.const(1)));
    const isMissing = (cell: Code): Code => i32.or(isFirstRow, i32.xor(cell, topCell));
    const addLevel = (cell: Code): void => {
      fn.set(level, i32.add(level, i32.const(LEVEL.size)));
      fn.run(i32.store(level, LEVEL.key, i32.mul(cell, i32.const(AXIS_KEYS[1]))));
      fn.run(i32.store(level, LEVEL.rowsEnd, slot));
    };
    fn.if(isMissing(above), () => {
      fn.if(isMissing(below), () => addLevel(below));
      addLevel(above);
    });
    fn.run(i32.store(level, LEVEL.rowsEnd, i32.add(slot, i32.const(VECTOR))));
    fn.set(topCell, above);
    fn.set(isFirstRow, ZERO);
  });
  fn.run(i32.store(record, SHARED.levelsEnd, i32.add(level, i32.const(LEVEL.size))));
  // No fraction is negative, so the first strip finds the lines stale.
  fn.run(v128.store(record, SHARED.lineKey + VECTOR, f32x4.const(-1)));
}

const partOfPlace = (fn: FunctionWriter, slot: Code, part: number): Local =>
  fn.vector(v128.load(slot, SHARED.places + part));

const keysOf = (fn: FunctionWriter, axis: Axis, cell: Place['cell']): Local[] =>
  axisKeys(fn, axis, cell, SIDES);

/** The gradients at the two ends of the lattice line that has a key. */
function endsOf(fn: FunctionWriter, salt: Code, keysX: readonly Code[], key: Code): Gradient[] {
  return keysX.map((keyX) => gradientOf(fn, salt, i32x4.add(keyX, key)));
}

/** Where a part of a near or a far line is stored, from the first. */
const partOfLine = (side: number, part: number): number => (3 * side + part) * VECTOR;

/** Fills a file of a grid with flat noise. Lines are reduced only when it enters new cells. */
export function sharedNoise2(fn: FunctionWriter, ...[record, out, end, offsetsX]: Local[]): void {
  const place = shift(fn, record, 0, splitBase(fn, record, 0, ZERO), v128.load(offsetsX));
  const [x, keysX] = [between(fn, place.fraction), keysOf(fn, 0, place.cell)];
  forEachStrip(fn, record, end, (strip, slot) => {
    const cellZ = partOfPlace(fn, slot, PLACE.cellZ);
    whenChanged(fn, [cellZ], () => {
      const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
      for (const [side, keyZ] of keysOf(fn, 2, cellZ).entries()) {
        for (const [part, value] of flatLineOf(fn, x, endsOf(fn, salt, keysX, keyZ)).entries())
          fn.run(v128.store(ZERO, KEPT + partOfLine(side, part), value));
      }
    });
    const z = between(fn, partOfPlace(fn, slot, PLACE.fractionZ), partOfPlace(fn, slot, PLACE.fadeZ));
    const stored = (side: number, part: number): Code => v128.load(ZERO, KEPT + partOfLine(side, part));
    const lines = SIDES.map((side): Line => [stored(side, 0), stored(side, 1)]);
    fn.run(v128.store(i32.add(out, strip), 0, valueBetween(fn, lines, z)));
  });
}

/**
 * Fills a strip of a grid with 3D noise. Lines are reduced again only when the strip enters new cells, levels
 * once a strip, and each sample then costs three multiplications.
 */
export function sharedNoise3(fn: FunctionWriter, ...[record, out, strip]: Local[]): void {
  const slot = fn.scalar(i32.add(record, i32.mul(strip, i32.const(PLACE.size / VECTOR))));
  const levelsEnd = fn.scalar(i32.load(record, SHARED.levelsEnd));
  const firstLevel = i32.add(record, i32.const(SHARED.levels));

  const key = [PLACE.cellX, PLACE.fractionX, PLACE.cellZ].map((part) => partOfPlace(fn, slot, part));
  const changes = key.map((part, index) =>
    v128.xor(part, v128.load(record, SHARED.lineKey + index * VECTOR)),
  );
  fn.if(v128.anyTrue(changes.reduce((all, change) => v128.or(all, change))), () => {
    for (const [index, part] of key.entries())
      fn.run(v128.store(record, SHARED.lineKey + index * VECTOR, part));
    const [cellX, fractionX, cellZ] = key;
    const [x, keysX, keysZ] = [between(fn, fractionX), keysOf(fn, 0, cellX), keysOf(fn, 2, cellZ)];
    const salt = fn.vector(v128.splat32(record, LOOKUP.salt));
    const level = fn.scalar(firstLevel);
    fn.advance(level, levelsEnd, LEVEL.size, () => {
      for (const [side, keyZ] of keysZ.entries()) {
        const keyYZ = fn.vector(i32x4.add(v128.splat32(level, LEVEL.key), keyZ));
        for (const [part, value] of lineOf(fn, x, endsOf(fn, salt, keysX, keyYZ)).entries())
          fn.run(v128.store(level, LEVEL.lines + partOfLine(side, part), value));
      }
    });
  });

  const z = between(fn, partOfPlace(fn, slot, PLACE.fractionZ), partOfPlace(fn, slot, PLACE.fadeZ));
  const lower: Level = [fn.vector(f32x4.const(0)), fn.vector(f32x4.const(0))];
  const level = fn.scalar(firstLevel);
  const row = fn.scalar(record);
  const rowToOut = fn.scalar(i32.sub(out, record));
  fn.advance(level, levelsEnd, LEVEL.size, () => {
    const stored = (side: number, part: number): Code =>
      v128.load(level, LEVEL.lines + partOfLine(side, part));
    const lines = SIDES.map((side): Line => [stored(side, 0), stored(side, 1), stored(side, 2)]);
    const upper = levelOf(fn, lines, z);
    const rise = fn.vector(f32x4.sub(upper[0], lower[0]));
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
