// Finds the edits near a box. It is an octree of their centres, whose nodes know how far their edits reach.
import type { Box } from '../../math/space.ts';
import type { Entry } from './entry.ts';

const BUCKET = 32;
/** Metres from the middle of the smallest node to its faces. */
const LEAST_HALF = 1;
/** A leaf keeps these numbers of each entry side by side, so that a search need not visit the entry itself. */
const [ORDER, MIN, MAX, CENTER, REACH, STRIDE] = [0, 1, 4, 7, 10, 11];

/** Is given a box as its least corner and then its greatest, in an array that it must not keep. */
export type ShapeTest = (box: Float64Array) => boolean;
const shape = new Float64Array(6);

export class StrokeTree {
  /** It doubles until it holds every centre, so the tree is only as deep as its edits are spread. */
  #root: TreeNode | undefined;

  /** Adds an entry that is no older than any of the rest. */
  push({ order, center, influence: { min, max }, reach = 0 }: Entry & { readonly reach?: number }): void {
    const record = [
      order,
      min[0],
      min[1],
      min[2],
      max[0],
      max[1],
      max[2],
      center[0],
      center[1],
      center[2],
      reach,
    ];
    this.#root ??= new TreeNode(center.map(Math.round), LEAST_HALF);
    while (!this.#root.holds(center)) this.#root = this.#root.doubledTowards(center);
    this.#root.push(record, 0);
  }

  /** Removes the newest entry. */
  pop({ center }: Entry): void {
    this.#root?.pop(center);
  }

  /** The order of the newest entry whose influence touches the box, if that is above `known`; otherwise `known`. */
  newestIn(box: Box, known = -1): number {
    return this.#root ? this.#root.newestIn(box, known) : known;
  }

  /** Adds to `orders` those above `after` whose entries touch the box. It stops once there are more than `most`. */
  collect(box: Box, after: number, most: number, orders: number[]): void {
    this.#root?.collect(box, after, most, orders);
  }

  /** Adds to `orders` those whose entries touch the box, and whose shapes' boxes, grown by a margin, pass. */
  sift(box: Box, margin: number, passes: ShapeTest, orders: number[]): void {
    this.#root?.sift(box, margin, passes, orders);
  }
}

class TreeNode {
  readonly #middle: readonly number[];
  readonly #half: number;
  /** A leaf's, oldest first. */
  #records: number[] = [];
  /** By octant. */
  #children: (TreeNode | undefined)[] | undefined;
  /** Laid out as a record: the order of the newest entry here, or -1, and a box around all that ever were. */
  #summary = [-1, Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

  constructor(middle: readonly number[], half: number) {
    this.#middle = middle;
    this.#half = half;
  }

  holds(point: readonly number[]): boolean {
    return this.#middle.every((at, axis) => point[axis] >= at - this.#half && point[axis] < at + this.#half);
  }

  doubledTowards(point: readonly number[]): TreeNode {
    const middle = this.#middle.map((at, axis) => at + (point[axis] < at ? -this.#half : this.#half));
    const parent = new TreeNode(middle, 2 * this.#half);
    parent.#summary = [...this.#summary];
    parent.#children = new Array(8).fill(undefined).with(parent.#octantOf(this.#middle, 0), this);
    return parent;
  }

  push(records: readonly number[], at: number): void {
    const summary = this.#summary;
    summary[ORDER] = records[at + ORDER];
    for (let axis = 0; axis < 3; axis++) {
      summary[MIN + axis] = Math.min(summary[MIN + axis], records[at + MIN + axis]);
      summary[MAX + axis] = Math.max(summary[MAX + axis], records[at + MAX + axis]);
    }
    if (this.#children) {
      this.#pushDown(records, at);
      return;
    }
    const own = this.#records;
    for (let i = 0; i < STRIDE; i++) own.push(records[at + i]);
    if (own.length <= BUCKET * STRIDE || this.#half <= LEAST_HALF) return;
    this.#children = new Array(8).fill(undefined);
    this.#records = [];
    for (let each = 0; each < own.length; each += STRIDE) this.#pushDown(own, each);
  }

  pop(center: readonly number[]): void {
    if (this.#children) {
      this.#children[this.#octantOf(center, 0)]?.pop(center);
      this.#children = this.#children.map((child) =>
        child && child.#summary[ORDER] >= 0 ? child : undefined,
      );
      this.#summary[ORDER] = Math.max(...this.#children.map((child) => (child ? child.#summary[ORDER] : -1)));
    } else {
      this.#records.length -= STRIDE;
      this.#summary[ORDER] = this.#records.at(ORDER - STRIDE) ?? -1;
    }
  }

  newestIn(box: Box, known: number): number {
    if (this.#summary[ORDER] <= known || !touches(this.#summary, 0, box)) return known;
    if (this.#children) for (const child of this.#children) if (child) known = child.newestIn(box, known);
    const records = this.#records;
    for (let at = records.length - STRIDE; at >= 0 && records[at + ORDER] > known; at -= STRIDE) {
      if (touches(records, at, box)) return records[at + ORDER];
    }
    return known;
  }

  collect(box: Box, after: number, most: number, orders: number[]): void {
    if (this.#summary[ORDER] <= after || orders.length > most || !touches(this.#summary, 0, box)) return;
    if (this.#children) for (const child of this.#children) child?.collect(box, after, most, orders);
    const records = this.#records;
    for (
      let at = records.length - STRIDE;
      at >= 0 && records[at + ORDER] > after && orders.length <= most;
      at -= STRIDE
    ) {
      if (touches(records, at, box)) orders.push(records[at + ORDER] | 0);
    }
  }

  sift(box: Box, margin: number, passes: ShapeTest, orders: number[]): void {
    if (!touches(this.#summary, 0, box)) return;
    if (this.#children) for (const child of this.#children) child?.sift(box, margin, passes, orders);
    const records = this.#records;
    for (let at = 0; at < records.length; at += STRIDE) {
      if (!touches(records, at, box)) continue;
      const inset = records[at + REACH] - margin;
      for (let axis = 0; axis < 3; axis++) {
        shape[axis] = records[at + MIN + axis] + inset;
        shape[3 + axis] = records[at + MAX + axis] - inset;
      }
      if (passes(shape)) orders.push(records[at + ORDER] | 0);
    }
  }

  #pushDown(records: readonly number[], at: number): void {
    const children = this.#children as (TreeNode | undefined)[];
    const [octant, half] = [this.#octantOf(records, at + CENTER), this.#half / 2];
    children[octant] ??= new TreeNode(
      this.#middle.map((middle, axis) => middle + ((octant >> axis) & 1 ? half : -half)),
      half,
    );
    children[octant].push(records, at);
  }

  #octantOf(numbers: readonly number[], at: number): number {
    const middle = this.#middle;
    return (
      (numbers[at] < middle[0] ? 0 : 1) +
      (numbers[at + 1] < middle[1] ? 0 : 2) +
      (numbers[at + 2] < middle[2] ? 0 : 4)
    );
  }
}

function touches(records: readonly number[], at: number, { min, max }: Box): boolean {
  return (
    records[at + MIN] <= max[0] &&
    records[at + MAX] >= min[0] &&
    records[at + MIN + 2] <= max[2] &&
    records[at + MAX + 2] >= min[2] &&
    records[at + MIN + 1] <= max[1] &&
    records[at + MAX + 1] >= min[1]
  );
}
