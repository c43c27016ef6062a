// Where everything lies in a compiled field's memory. All addresses and sizes are in bytes.
//
// Work comes in blocks. A vector holds four neighbouring columns, and a strip is one such vector over all the
// block's rows. A step's buffer holds a vector for each row, or, if the step ignores Y, for each strip.
import type { Step } from '../steps.ts';
import { bodyOf, type Instruction, ROW, type Tape } from '../tape.ts';

export const LANES = 4;
export const VECTOR = 16;
/** The most samples along each side of a block. A chunk with its halo fits in one. */
export const BLOCK = 40;

/** Four doubles for each strip's X and Z, and for each row's Y. */
export const COORDINATES = [0, 1, 2].map((axis) => axis * BLOCK * 2 * VECTOR);
/** Scattered points have a Y for each strip, which moves to the first row in its turn. */
export const POINT_YS = 3 * BLOCK * 2 * VECTOR;
/** Where the current strip starts in each output, and the distance between its rows. */
export const CURSOR = 4 * BLOCK * 2 * VECTOR;
export const ROW_STRIDE = CURSOR + 4;
/** Nonzero while the lanes of a row share one Y, and the strips of a file one X. */
export const IS_GRID = CURSOR + 8;
/** Nonzero for a block's first file of strips. The others have the same Z. */
export const IS_FIRST_FILE = CURSOR + 12;
/** The used length of a buffer that has a vector for each row of a grid. */
export const ROWS_END = CURSOR + 16;
/** What a kernel keeps from one turn of its loop to the next: at most three vectors for each of 27 lattice points. */
export const KEPT = CURSOR + 2 * VECTOR;
/** One byte for each step, nonzero if it must run. */
export const LIVE = KEPT + 3 * 27 * VECTOR;

/** The record of a noise or a raster. Its first three entries have a value for each axis. */
export const LOOKUP = {
  frequency: 0,
  phase: 24,
  frequency32: 48,
  salt: 60,
  values: 60,
  width: 64,
  depth: 68,
  size: 80,
};

/** Shared noise writes this many rows at once, so buffers leave slack after their last. */
export const ROWS_A_TURN = 4;
const BUFFER = (BLOCK + ROWS_A_TURN) * VECTOR;

/** A strip's place on a lattice. */
export const PLACE = { cellX: 0, fractionX: 16, cellZ: 32, fractionZ: 48, fadeZ: 64, size: 80 };

const PLACES_END = LOOKUP.size + BLOCK * PLACE.size;

/** What follows that record for noise that is shared along the grid. Flat noise has only the places. */
export const SHARED = {
  places: LOOKUP.size,
  levelsEnd: LOOKUP.width,
  /** Three buffers, of each row's weights. */
  weights: [0, 1, 2].map((index) => PLACES_END + index * BUFFER),
  /** The first three parts of the place for which the levels' lines were last reduced. */
  lineKey: PLACES_END + 3 * BUFFER,
  levels: PLACES_END + 3 * BUFFER + 3 * VECTOR,
};

/** A lattice level: its Y key, the end of the rows between it and the one before, and its two reduced lines. */
export const LEVEL = { key: 0, rowsEnd: 4, lines: VECTOR, size: 7 * VECTOR };

/** The record of a list, and of each of its items. */
export const LIST = { start: 0, end: 4, size: VECTOR };
export const ITEM = { center: 0, slots: 24 };

export function itemSize(slots: number): number {
  return ITEM.slots + 8 * Math.ceil(slots / 2);
}

export interface StepLayout extends Step {
  readonly buffer: number;
  /** Where a `VOLUME` step's readers find the address of its values: its own buffer, unless it is bypassed. */
  readonly pointer: number;
  readonly record: number;
  /** Whether this is noise whose work a grid can share. */
  readonly isShared: boolean;
  /** For a list, the float32 slots of each item. */
  readonly slots: number;
}

export interface Layout {
  readonly steps: readonly StepLayout[];
  readonly stepOf: ReadonlyMap<number, StepLayout>;
  /** The module's constants follow, then rasters, then items. */
  readonly end: number;
}

export function layOut({ instructions }: Tape, plan: readonly Step[]): Layout {
  let top = LIVE + VECTOR * Math.ceil(plan.length / VECTOR);
  const reserve = (bytes: number): number => {
    top += bytes;
    return top - bytes;
  };
  const pointers = reserve(VECTOR * Math.ceil(plan.length / LANES));
  const steps = plan.map(({ root, members, inputs, stage }, index): StepLayout => {
    const { op, source } = instructions[root];
    const isShared = canShare(instructions, root);
    const sharedSize = op === 'noise2' ? PLACES_END : SHARED.levels + 2 * BLOCK * LEVEL.size;
    const lookupSize = isShared ? sharedSize : LOOKUP.size;
    return {
      // Spelled out, since a spread would give each step a shape of its own, and slow the loops over them.
      root,
      members,
      inputs,
      stage,
      // An output holds a whole block, and room for a last vector to overhang.
      buffer: reserve(op === 'output' ? 4 * BLOCK * BLOCK * BLOCK + VECTOR : BUFFER),
      pointer: pointers + 4 * index,
      record: reserve(op === 'list' ? LIST.size : source ? lookupSize : 0),
      isShared,
      slots: op === 'list' ? bodyOf(instructions, root).slots : 0,
    };
  });
  return { steps, stepOf: new Map(steps.map((step) => [step.root, step])), end: top };
}

/** 3D noise is shared up a strip, if no warp moves its Y or varies along Y. Flat noise is shared along a file, if none varies at all. */
function canShare(instructions: readonly Instruction[], id: number): boolean {
  const { op, args } = instructions[id];
  const [x, y, z] = args.map((arg) => instructions[arg]);
  if (op === 'noise2') return x.op === 'constant' && z.op === 'constant';
  return op === 'noise3' && y.op === 'constant' && !((x.variesWith | z.variesWith) & ROW);
}
