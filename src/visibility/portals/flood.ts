// The portal flood. Each cell is seen through a few convex views, and each view is narrowed through each of the
// cell's portals into a view of the next. Wherever it is unsure, or short of room or time, it shows more.
import { checkBox, checkPoint } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import { Corners } from '../corners.ts';
import { heightOver } from '../plane.ts';
import { CellGraph, type CellId, type Opening, OUTDOORS } from './cell-graph.ts';
import { CellQueue } from './cell-queue.ts';
import type { Outlook } from './outlook.ts';
import { NO_VIEW, type ScreenPolygon, type View, Views } from './views.ts';

/** A camera, for `floodPortals`. */
export interface FloodQuery {
  /** The cell that holds the eye; null for the outdoors. If the graph does not know it, every cell is visible. */
  readonly cell: CellId | null;
  /** In metres, in the level's own frame. */
  readonly eye: Vec3;
  /** A perspective camera's projection times its view, column-major. Its near and far planes are ignored. */
  readonly viewProjection: ArrayLike<number>;
  /**
   * The most views to narrow; 64 for each portal by default. When they run out, all that open portals lead to
   * is visible.
   */
  readonly budget?: number;
}

/** Is given a view through which an opening is seen. */
export type Crossing<Taker> = (taker: Taker, views: Views, view: View, opening: Opening) => void;

/** Past this many, a cell's two closest views become the rectangle around them. Loops would multiply them without end. */
const VIEWS_A_CELL = 4;
const BUDGET_AN_OPENING = 32;
/** An eye within this many metres of a portal is in it, and sees into both of its cells. */
const DOORWAY = 0.001;
const [UNPROJECTED, WHOLE_VIEW] = [-2, -3];

/** Finds what can be seen. Pass the last result as `into`, and it is refilled with no allocation. */
export function floodPortals(graph: CellGraph, query: FloodQuery, into?: Flood): Flood {
  if (!(graph instanceof CellGraph))
    throw new KarstError(`graph is ${show(graph)}; it must be what createCellGraph(level) returns`);
  const flood = into ?? new Flood(graph);
  if (flood.graph !== graph)
    throw new KarstError('a flood can be reused only with the graph that it was made for');
  checkPoint(query?.eye, 'eye');
  const { viewProjection } = query;
  let isSound = viewProjection?.length === 16;
  for (let at = 0; isSound && at < 16; at++) isSound = Number.isFinite(viewProjection[at]);
  if (!isSound)
    throw new KarstError(`viewProjection is ${show(viewProjection)}; it must be 16 finite numbers`);
  flood.run(query);
  return flood;
}

/** What `floodPortals` found. */
export class Flood {
  /** The graph that it belongs to. */
  readonly graph: CellGraph;
  /** The visible cells, near to far: each comes after those that it is seen through. The outdoors is not listed. */
  readonly cells: CellId[] = [];
  /** Whether the cell was unknown or the budget ran out, so that nothing was clipped. */
  isUnclipped = false;

  readonly #views = new Views();
  readonly #queue: CellQueue;
  /** The cells that have a view, in the order in which they got one. */
  readonly #reached: Int32Array;
  #reachedCount = 0;
  // For each cell: its views, a bit for each that is still to be narrowed, and how far off it is.
  readonly #slots: Int32Array;
  readonly #viewCounts: Uint8Array;
  readonly #fresh: Uint8Array;
  readonly #distances: Float64Array;
  /** For each cell, how many of the openings that it is seen through belong to cells that are not yet listed. */
  readonly #blockers: Int32Array;
  // For each opening of a reached cell: its own view, and whether anything is seen through it.
  readonly #projections: Int32Array;
  readonly #isSeenThrough: Uint8Array;
  readonly #matrix = new Float64Array(16);
  readonly #box = new Corners();
  readonly #clipCorners = new Float64Array(3 * 8);
  #root = OUTDOORS;
  #eye: Vec3 = [0, 0, 0];

  /** @internal */
  constructor(graph: CellGraph) {
    const cellCount = graph.ids.length;
    this.graph = graph;
    this.#queue = new CellQueue(cellCount);
    this.#reached = new Int32Array(cellCount);
    this.#slots = new Int32Array(cellCount * VIEWS_A_CELL);
    this.#viewCounts = new Uint8Array(cellCount);
    this.#fresh = new Uint8Array(cellCount);
    this.#distances = new Float64Array(cellCount);
    this.#blockers = new Int32Array(cellCount);
    this.#projections = new Int32Array(graph.openingCount);
    this.#isSeenThrough = new Uint8Array(graph.openingCount);
  }

  /** The parts of the screen through which a cell is seen; with null, those through which the outdoors is. */
  viewsOf(cell: CellId | null): ScreenPolygon[] {
    const index = this.graph.indexOf(cell);
    if (index === undefined) return [];
    const first = index * VIEWS_A_CELL;
    return Array.from(this.#slots.subarray(first, first + this.#viewCounts[index]), (view) =>
      this.#views.cornersOf(view),
    );
  }

  /** Whether a box in a cell, or with null outdoors, may be seen. False is a proof. */
  mayShow(cell: CellId | null, box: Box): boolean {
    checkBox(box, 'box');
    return this.mayShowCorners(cell, this.#box.ofBox(box));
  }

  /** Whether a cell, or with null the outdoors, is seen at all. */
  reaches(cell: CellId | null): boolean {
    const index = this.graph.indexOf(cell);
    return index === undefined || this.#viewCounts[index] > 0;
  }

  /** @internal */
  mayShowCorners(cell: CellId | null, { points }: Corners): boolean {
    const index = this.graph.indexOf(cell);
    if (index === undefined) return true;
    const matrix = this.#matrix;
    for (let at = 0; at < points.length; at += 3) {
      for (let part = 0; part < 3; part++) {
        const row = part === 2 ? 3 : part;
        this.#clipCorners[at + part] =
          matrix[row] * points[at] +
          matrix[row + 4] * points[at + 1] +
          matrix[row + 8] * points[at + 2] +
          matrix[row + 12];
      }
    }
    for (let slot = 0; slot < this.#viewCounts[index]; slot++) {
      if (this.#views.mayShow(this.#slots[index * VIEWS_A_CELL + slot], this.#clipCorners)) return true;
    }
    return false;
  }

  /** @internal Clips each way in from the outdoors, or out to it, to each view of the cell that it is seen from. */
  eachCrossing<Taker>(way: 'entrances' | 'exits', take: Crossing<Taker>, taker: Taker): void {
    for (let i = this.#reachedCount - 1; i >= 0; i--) {
      const cell = this.#reached[i];
      if ((cell === OUTDOORS) !== (way === 'entrances')) continue;
      for (const opening of this.graph.openings[cell]) {
        if (cell !== OUTDOORS && opening.to !== OUTDOORS) continue;
        for (let slot = 0; slot < this.#viewCounts[cell]; slot++) {
          const view = this.#narrow(this.#slots[cell * VIEWS_A_CELL + slot], opening);
          if (view !== NO_VIEW) take(taker, this.#views, view, opening);
        }
      }
    }
  }

  /** @internal `through` gives the first cell some windows in place of the whole screen. */
  run(query: FloodQuery, through?: Outlook): void {
    const { cell, eye, viewProjection, budget = BUDGET_AN_OPENING * this.graph.openingCount } = query;
    for (let at = 0; at < 16; at++) this.#matrix[at] = viewProjection[at];
    const root = this.graph.indexOf(cell);
    this.#root = root ?? OUTDOORS;
    this.#eye = eye;
    this.isUnclipped = root === undefined || !this.#spread(budget, through);
    if (this.isUnclipped) this.#showAll(root === undefined);
    this.#list();
  }

  /** Starts again from the root, and returns the view of the whole screen. */
  #restart(through?: Outlook): View {
    for (let i = 0; i < this.#reachedCount; i++) this.#viewCounts[this.#reached[i]] = 0;
    while (this.#queue.size > 0) this.#queue.take();
    this.#reachedCount = 0;
    this.#views.clear();
    const screen = this.#views.rectangle(-1, -1, 1, 1);
    this.#distances[this.#root] = 0;
    if (!through) this.#offer(this.#root, screen);
    for (let i = 0; through && i < through.windowCount; i++) {
      this.#offer(this.#root, this.#views.copy(through.views, through.windows[i]));
    }
    return screen;
  }

  /** Returns false if the budget ran out. */
  #spread(budget: number, through: Outlook | undefined): boolean {
    this.#restart(through);
    let left = budget;
    while (this.#queue.size > 0) {
      const cell = this.#queue.take();
      const fresh = this.#fresh[cell];
      this.#fresh[cell] = 0;
      for (const opening of this.graph.openings[cell]) {
        if (this.#projectionOf(opening) === NO_VIEW) continue;
        for (let slot = 0; fresh >> slot !== 0; slot++) {
          if (!((fresh >> slot) & 1)) continue;
          if (--left < 0) return false;
          this.#pass(opening, this.#narrow(this.#slots[cell * VIEWS_A_CELL + slot], opening), cell);
        }
      }
    }
    return true;
  }

  #narrow(view: View, opening: Opening): View {
    const portal = this.#projectionOf(opening);
    if (portal === NO_VIEW) return NO_VIEW;
    return portal === WHOLE_VIEW ? view : this.#views.intersect(portal, view);
  }

  #projectionOf(opening: Opening): View {
    if (this.#projections[opening.index] === UNPROJECTED)
      this.#projections[opening.index] = this.#project(opening);
    return this.#projections[opening.index];
  }

  #project({ door, plane, rims, polygon }: Opening): View {
    const eye = this.#eye;
    const height = heightOver(plane, eye);
    if (height < -DOORWAY) return NO_VIEW;
    // An eye in a shut door is in its leaf, which hides nothing from there.
    if (height <= DOORWAY && isWithin(rims, eye)) return WHOLE_VIEW;
    return door.isOpen && height > 0 ? this.#views.project(polygon, this.#matrix) : NO_VIEW;
  }

  #pass(opening: Opening, view: View, from: number): void {
    if (view === NO_VIEW || opening.to === this.#root) return;
    if (this.#viewCounts[opening.to] === 0) this.#measure(opening, from);
    this.#offer(opening.to, view);
    if (this.#isSeenThrough[opening.index]) return;
    this.#isSeenThrough[opening.index] = 1;
    this.#blockers[opening.to]++;
  }

  /** A cell is as far off as the farthest corner on the way to it, by squared distance. */
  #measure({ to, polygon }: Opening, from: number): void {
    const [distances, eye] = [this.#distances, this.#eye];
    distances[to] = distances[from];
    for (const point of polygon) {
      const x = point[0] - eye[0];
      const y = point[1] - eye[1];
      const z = point[2] - eye[2];
      distances[to] = Math.max(distances[to], x * x + y * y + z * z);
    }
  }

  /** Gives a cell a view, unless one that it has shows as much. */
  #offer(cell: number, offered: View): void {
    const [views, slots] = [this.#views, this.#slots];
    const first = cell * VIEWS_A_CELL;
    const count = this.#viewCounts[cell];
    if (count === 0) this.#reach(cell);

    let chosen = count;
    let leastGrowth = Infinity;
    for (let slot = 0; slot < count; slot++) {
      const held = slots[first + slot];
      if (views.contains(held, offered)) return;
      const growth =
        count === VIEWS_A_CELL ? views.areaAround(held, offered) - views.areaAround(held, held) : Infinity;
      if (growth >= leastGrowth) continue;
      leastGrowth = growth;
      chosen = slot;
    }
    slots[first + chosen] = chosen < count ? views.around(slots[first + chosen], offered) : offered;
    this.#viewCounts[cell] = Math.max(count, chosen + 1);
    this.#fresh[cell] |= 1 << chosen;
    this.#queue.add(cell, this.#distances[cell]);
  }

  #reach(cell: number): void {
    this.#reached[this.#reachedCount++] = cell;
    this.#blockers[cell] = 0;
    this.#fresh[cell] = 0;
    for (const { index } of this.graph.openings[cell]) {
      this.#projections[index] = UNPROJECTED;
      this.#isSeenThrough[index] = 0;
    }
  }

  /** Gives the whole screen to every cell that open portals lead to or, with `evenCutOff`, to every cell. */
  #showAll(evenCutOff: boolean): void {
    const screen = this.#restart();
    while (this.#queue.size > 0) {
      const cell = this.#queue.take();
      for (const opening of this.graph.openings[cell]) {
        if (opening.door.isOpen && this.#viewCounts[opening.to] === 0) this.#pass(opening, screen, cell);
      }
    }
    for (let cell = 0; evenCutOff && cell < this.graph.ids.length; cell++) {
      if (this.#viewCounts[cell] === 0) this.#distances[cell] = Infinity;
      this.#offer(cell, screen);
    }
  }

  /** Lists each cell once those that it is seen through are listed, the nearest first. */
  #list(): void {
    const [queue, blockers] = [this.#queue, this.#blockers];
    let count = 0;
    for (let next = 0; next < this.#reachedCount; next++) {
      // This starts from the root. Later, it breaks a ring of cells that are seen through one another.
      if (blockers[this.#reached[next]] >= 0) queue.add(this.#reached[next], 0);
      while (queue.size > 0) {
        const cell = queue.take();
        blockers[cell] = -1;
        if (cell !== OUTDOORS) this.cells[count++] = this.graph.ids[cell] as CellId;
        for (const { index, to } of this.graph.openings[cell]) {
          if (this.#isSeenThrough[index] && --blockers[to] === 0) queue.add(to, this.#distances[to]);
        }
      }
    }
    // Setting the length would give up the array's room.
    while (this.cells.length > count) this.cells.pop();
  }
}

function isWithin(rims: Opening['rims'], eye: Vec3): boolean {
  for (const rim of rims) if (heightOver(rim, eye) > DOORWAY) return false;
  return true;
}
