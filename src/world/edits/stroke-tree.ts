// Finds the strokes near a box. It is an octree of their centres, whose nodes know how far their strokes reach.
import { type Box, boxesTouch, perAxis, type Vec3 } from '../../math/space.ts';
import type { Entry } from './entry.ts';

const BUCKET = 16;
/** Metres from the middle of the smallest node to its faces, and of the root, which holds the whole world. */
const [LEAST_HALF, ROOT_HALF] = [1, 2 ** 30];

export class StrokeTree {
  readonly #middle: Vec3;
  readonly #half: number;
  /** A leaf's strokes, oldest first. */
  #strokes: Entry[] = [];
  #children: StrokeTree[] | undefined;
  /** Holds the influence of every stroke that was ever here. */
  readonly #bounds = {
    min: [Infinity, Infinity, Infinity],
    max: [-Infinity, -Infinity, -Infinity],
  } satisfies Box;
  /** The order of the newest stroke here, or -1. */
  #newest = -1;

  constructor(middle: Vec3 = [0, 0, 0], half = ROOT_HALF) {
    this.#middle = middle;
    this.#half = half;
  }

  /** Adds a stroke that is no older than any of the rest. */
  push(stroke: Entry): void {
    const { min, max } = this.#bounds;
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], stroke.influence.min[axis]);
      max[axis] = Math.max(max[axis], stroke.influence.max[axis]);
    }
    this.#newest = stroke.order;
    if (this.#children) {
      this.#childFor(stroke).push(stroke);
    } else if (this.#strokes.push(stroke) > BUCKET && this.#half > LEAST_HALF) {
      this.#children = [];
      for (const each of this.#strokes.splice(0)) this.#childFor(each).push(each);
    }
  }

  /** Removes the newest stroke. */
  pop(stroke: Entry): void {
    if (this.#children) {
      this.#childFor(stroke).pop(stroke);
      this.#children = this.#children.filter((child) => child.#newest >= 0);
      this.#newest = Math.max(-1, ...this.#children.map((child) => child.#newest));
    } else {
      this.#strokes.pop();
      this.#newest = this.#strokes.at(-1)?.order ?? -1;
    }
  }

  /** The order of the newest stroke whose influence touches the box, if that is above `known`; otherwise `known`. */
  newestIn(box: Box, known = -1): number {
    if (this.#newest <= known || !boxesTouch(this.#bounds, box)) return known;
    if (this.#children) {
      for (const child of this.#children) known = child.newestIn(box, known);
      return known;
    }
    return Math.max(
      known,
      this.#strokes.findLast(({ influence }) => boxesTouch(influence, box))?.order ?? -1,
    );
  }

  /** Adds to `orders` those above `after` whose strokes touch the box. It stops once there are more than `most`. */
  collect(box: Box, after: number, most: number, orders: number[]): void {
    if (this.#newest <= after || orders.length > most || !boxesTouch(this.#bounds, box)) return;
    if (this.#children) for (const child of this.#children) child.collect(box, after, most, orders);
    for (let i = this.#strokes.length - 1; i >= 0 && orders.length <= most; i--) {
      const { order, influence } = this.#strokes[i];
      if (order <= after) return;
      if (boxesTouch(influence, box)) orders.push(order);
    }
  }

  #childFor({ center }: Entry): StrokeTree {
    const children = this.#children as StrokeTree[];
    const [middle, half] = [this.#middle, this.#half / 2];
    for (const child of children) {
      const at = child.#middle;
      const isBeside = (axis: number): boolean => center[axis] < middle[axis] === at[axis] < middle[axis];
      if (isBeside(0) && isBeside(1) && isBeside(2)) return child;
    }
    const at = perAxis((axis) => middle[axis] + (center[axis] < middle[axis] ? -half : half));
    return children[children.push(new StrokeTree(at, half)) - 1];
  }
}
