// Planners divide the ground into square cells, and decide what each holds from its two numbers alone.
import { type ListItem, type ListSource, touches } from '../../field/list.ts';
import { keep } from '../../math/keep.ts';
import { type Box, boxesTouch, perAxis, type Vec3 } from '../../math/space.ts';
import type { Dice } from './dice.ts';

export type PerCell<T> = (x: number, z: number) => T;

export type CachedPerCell<T> = PerCell<T> & { readonly isKnown: PerCell<boolean> };

/** Remembers the answers for one window of `side` by `side` cells, a power of two, wherever it lies. */
export function cached<T>(plan: PerCell<T>, side = 64): CachedPerCell<T> {
  const slots = new Map<number, { x: number; z: number; value: T }>();
  const indexOf: PerCell<number> = (x, z) => (x & (side - 1)) + side * (z & (side - 1));
  const slotOf: PerCell<{ value: T } | undefined> = (x, z) => {
    const slot = slots.get(indexOf(x, z));
    return slot?.x === x && slot.z === z ? slot : undefined;
  };
  const at: PerCell<T> = (x, z) => {
    const slot = slotOf(x, z);
    if (slot) return slot.value;
    const value = plan(x, z);
    slots.set(indexOf(x, z), { x, z, value });
    return value;
  };
  return Object.assign(at, { isKnown: (x: number, z: number) => slotOf(x, z) !== undefined });
}

export interface CellGrid {
  /** Metres along a cell's side. Cell (0, 0) is centred on the origin. */
  readonly spacing: number;
  /** How far beyond its cell, in metres, what is planned there may extend. */
  readonly overhang: number;
}

export function cellOf(coordinate: number, spacing: number): number {
  return Math.floor(coordinate / spacing + 0.5);
}

/** The first and last cell along X, and then along Z, whose contents may touch a box. */
function cellsNear({ spacing, overhang }: CellGrid, { min, max }: Box): number[] {
  return [
    cellOf(min[0] - overhang, spacing),
    cellOf(max[0] + overhang, spacing),
    cellOf(min[2] - overhang, spacing),
    cellOf(max[2] + overhang, spacing),
  ];
}

/** Visits, always in the same order, each cell whose contents may touch the box. */
export function visitCells(grid: CellGrid, box: Box, visit: PerCell<void>): void {
  const [left, right, near, far] = cellsNear(grid, box);
  for (let z = near; z <= far; z++) for (let x = left; x <= right; x++) visit(x, z);
}

/** All that `at` gives for the cells that a box touches, in that same order. */
export function gatherCells<T>(spacing: number, box: Box, at: PerCell<T | undefined>): T[] {
  const found: T[] = [];
  visitCells({ spacing, overhang: 0 }, box, (x, z) => {
    const value = at(x, z);
    if (value !== undefined) found.push(value);
  });
  return found;
}

/** Items that were planned one after another, and so lie close, with a box around them all. */
interface Run {
  readonly box: Box;
  readonly items: readonly ListItem[];
}

const RUN_LENGTH = 16;
/** Enough for the places that one thread is meshing, which are seldom more than a few runs each. */
const CROWDED_RUNS_KEPT = 256;

const runAt = (planned: readonly ListItem[], index: number): ListItem[] =>
  planned.slice(index * RUN_LENGTH, (index + 1) * RUN_LENGTH);

function runsOf(planned: readonly ListItem[]): Run[] {
  return Array.from({ length: Math.ceil(planned.length / RUN_LENGTH) }, (_, index) => {
    const items = runAt(planned, index);
    const min = perAxis((axis) =>
      Math.min(...items.map(({ center, extent }) => center[axis] - extent[axis])),
    );
    const max = perAxis((axis) =>
      Math.max(...items.map(({ center, extent }) => center[axis] + extent[axis])),
    );
    return { box: { min, max }, items };
  });
}

/** A list of the items of every cell. */
export function cellSource(
  grid: CellGrid,
  plan: PerCell<readonly ListItem[]>,
  cacheSide?: number,
): ListSource {
  const runsAt = cached((x, z) => runsOf(plan(x, z)), cacheSide);
  return sourceOfRuns(grid, runsAt, (run) => run.items);
}

/**
 * The same list, for cells that hold hundreds of items, of which few are ever asked for. It remembers only where
 * they lie, and plans them again when a box reaches them, so `plan` should be cheap.
 */
export function crowdedCellSource(
  grid: CellGrid,
  plan: PerCell<readonly ListItem[]>,
  cacheSide?: number,
): ListSource {
  const plannedAt = cached(plan, 2);
  const runsAt = cached(
    (x, z) => runsOf(plannedAt(x, z)).map(({ box }, index) => ({ box, x, z, index })),
    cacheSide,
  );
  const reached = new Map<object, readonly ListItem[]>();
  return sourceOfRuns(grid, runsAt, (run) =>
    keep(reached, run, reached.get(run) ?? runAt(plannedAt(run.x, run.z), run.index), CROWDED_RUNS_KEPT),
  );
}

function sourceOfRuns<Boxed extends Pick<Run, 'box'>>(
  grid: CellGrid,
  runsAt: PerCell<readonly Boxed[]>,
  itemsOf: (run: Boxed) => readonly ListItem[],
): ListSource {
  // One box after another is near the same cells.
  let last: { cells: readonly number[]; runs: readonly Boxed[] } | undefined;
  return {
    maxSpan: Math.max(32 * grid.spacing, 256),
    near(box) {
      const cells = cellsNear(grid, box);
      if (!last?.cells.every((cell, index) => cell === cells[index])) {
        const runs: Boxed[] = [];
        visitCells(grid, box, (x, z) => runs.push(...runsAt(x, z)));
        last = { cells, runs };
      }
      const found: ListItem[] = [];
      for (const run of last.runs) {
        if (!boxesTouch(run.box, box)) continue;
        for (const item of itemsOf(run)) if (touches(item, box)) found.push(item);
      }
      return found;
    },
  };
}

/** A place that a cell has picked, at height 0, with dice of its own. */
export interface Spot {
  readonly position: Vec3;
  readonly dice: Dice;
}

/** At most one spot a cell, kept off its borders. */
export function spots(dice: Dice, spacing: number, chance: number): PerCell<Spot | undefined> {
  return (x, z) => {
    const own = dice.at(x, z);
    if (!own.chance('spot', chance)) return undefined;
    return {
      position: [(x + 0.35 * own.signed('x')) * spacing, 0, (z + 0.35 * own.signed('z')) * spacing],
      dice: own,
    };
  };
}
