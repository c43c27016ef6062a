// All that can be bumped into is made of one convex piece: a triangle, thickened by a radius. The ground and
// buildings have no radius, and a trunk is a triangle with two corners alike.
import type { Box, Vec3 } from '../../math/space.ts';
import type { Struck } from './hit.ts';

/** Where a piece's numbers lie. Its box comes first, and its normal is zero if it has no area. */
export const PIECE = { min: 0, max: 3, corners: 6, normal: 15, radius: 18, stride: 19 } as const;

/** A box on the move. */
export interface Reach extends Box {
  readonly move: Vec3;
}

/** Around the whole of a reach. */
export function boxOfReach({ min, max, move: [x, y, z] }: Reach): Box {
  return {
    min: [min[0] + Math.min(x, 0), min[1] + Math.min(y, 0), min[2] + Math.min(z, 0)],
    max: [max[0] + Math.max(x, 0), max[1] + Math.max(y, 0), max[2] + Math.max(z, 0)],
  };
}

export type PieceVisitor = (data: Float64Array, at: number, owner: Struck | undefined) => void;

/** Calls `visit` with at least every piece that a reach touches. */
export interface PieceSource {
  visit(reach: Reach, visit: PieceVisitor): void;
}

interface Branch {
  readonly box: Float64Array;
  /** Its range of `#starts`. */
  readonly first: number;
  readonly end: number;
  readonly halves: readonly Branch[];
}

const MOST_IN_LEAF = 12;

/** A fixed set of pieces, in a tree of boxes. */
export class Pieces implements PieceSource {
  readonly #data: Float64Array;
  /** Where each piece starts, with those of a branch side by side. */
  readonly #starts: Uint32Array;
  readonly #root: Branch;
  readonly #owner: Struck | undefined;

  /**
   * @param corners Nine coordinates a triangle.
   * @param owner What a hit reports, unless this is ground.
   */
  constructor(corners: ArrayLike<number>, owner?: Struck, radius = 0) {
    const count = corners.length / 9;
    this.#owner = owner;
    this.#data = new Float64Array(count * PIECE.stride);
    this.#starts = new Uint32Array(count);
    for (let piece = 0; piece < count; piece++) {
      const at = piece * PIECE.stride;
      this.#starts[piece] = at;
      for (let i = 0; i < 9; i++) this.#data[at + PIECE.corners + i] = corners[9 * piece + i];
      this.#data[at + PIECE.radius] = radius;
      measure(this.#data, at);
    }
    this.#root = this.#branch(0, count);
  }

  visit(reach: Reach, visit: PieceVisitor, { box, first, end, halves } = this.#root): void {
    if (first === end || !meets(reach, box, 0)) return;
    for (const half of halves) this.visit(reach, visit, half);
    if (halves.length > 0) return;
    for (let index = first; index < end; index++) {
      const at = this.#starts[index];
      if (meets(reach, this.#data, at)) visit(this.#data, at, this.#owner);
    }
  }

  /** Splits pieces across the middle of the axis along which their centres spread most. */
  #branch(first: number, end: number): Branch {
    const [data, starts] = [this.#data, this.#starts];
    const box = new Float64Array(6);
    let [widest, spread, middle] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let [min, max, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let index = first; index < end; index++) {
        const from = data[starts[index] + PIECE.min + axis];
        const to = data[starts[index] + PIECE.max + axis];
        if (from < min) min = from;
        if (to > max) max = to;
        if (from + to < low) low = from + to;
        if (from + to > high) high = from + to;
      }
      box[PIECE.min + axis] = min;
      box[PIECE.max + axis] = max;
      if (high - low > spread) [widest, spread, middle] = [axis, high - low, (low + high) / 2];
    }
    if (end - first <= MOST_IN_LEAF) return { box, first, end, halves: [] };

    let split = first;
    for (let index = first; index < end; index++) {
      const at = starts[index];
      if (data[at + PIECE.min + widest] + data[at + PIECE.max + widest] >= middle) continue;
      starts[index] = starts[split];
      starts[split++] = at;
    }
    if (split === first || split === end) split = (first + end) >>> 1;
    return { box, first, end, halves: [this.#branch(first, split), this.#branch(split, end)] };
  }
}

/** Fills in a piece's box and normal. */
function measure(data: Float64Array, at: number): void {
  const [a, b, c] = [at + PIECE.corners, at + PIECE.corners + 3, at + PIECE.corners + 6];
  const radius = data[at + PIECE.radius];
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    data[at + PIECE.min + axis] = Math.min(data[a + axis], data[b + axis], data[c + axis]) - radius;
    data[at + PIECE.max + axis] = Math.max(data[a + axis], data[b + axis], data[c + axis]) + radius;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const across =
      (data[b + u] - data[a + u]) * (data[c + v] - data[a + v]) -
      (data[b + v] - data[a + v]) * (data[c + u] - data[a + u]);
    data[at + PIECE.normal + axis] = across;
    squared += across * across;
  }
  const scale = squared > 1e-24 ? 1 / Math.sqrt(squared) : 0;
  for (let axis = 0; axis < 3; axis++) data[at + PIECE.normal + axis] *= scale;
}

function meets({ min, max, move }: Reach, boxes: Float64Array, at: number): boolean {
  let enters = 0;
  let leaves = 1;
  for (let axis = 0; axis < 3; axis++) {
    const near = boxes[at + PIECE.min + axis] - max[axis];
    const far = boxes[at + PIECE.max + axis] - min[axis];
    const along = move[axis];
    if (near > 0) enters = along >= near ? Math.max(enters, near / along) : 2;
    else if (far < 0) enters = along <= far ? Math.max(enters, far / along) : 2;
    if (enters > 1) return false;
    if (along !== 0) leaves = Math.min(leaves, (along > 0 ? far : near) / along);
  }
  return enters <= leaves;
}
