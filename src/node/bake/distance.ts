// How far one surface strays from another.
import { AXES, type Axis, boxOfPoints, clamp, type Vec3 } from '../../math/space.ts';
import type { Mesh } from './meshes.ts';

export interface Points extends Pick<Mesh, 'origin' | 'positions'> {
  /** None of them counts as farther than this. */
  readonly atMost?: number;
}

/** Triangles in a leaf of the tree. */
const RUN = 4;
/** Triangles are sorted by their places in a grid of this many cells a side. */
const GRID = 64;
/** For each number below `GRID`, its bits with two zeros after each: a third of a Morton code. */
const SPREAD = Array.from({ length: GRID }, (_, cell) => Number.parseInt(cell.toString(2), 8));

/**
 * The greatest distance from a vertex of `from` to the triangles of `to`, or `atLeast` if that is more.
 *
 * Only the greatest matters, so each search ends at the first triangle within the record so far. It starts
 * at the vertex's own place on a curve through the triangles, and seldom has to look further.
 */
export function farthestVertex(from: readonly Points[], to: readonly Mesh[], atLeast = 0): number {
  const base = to[0].origin;
  const tree = new TriangleTree(cornersOf(to, base));
  let record = atLeast * atLeast;
  for (const { origin, positions, atMost = Infinity } of from) {
    const limit = atMost * atMost;
    const [x, y, z] = origin.map((metres, axis) => metres - base[axis]);
    for (let at = 0; at < positions.length && record < limit; at += 3) {
      const found = tree.search(x + positions[at], y + positions[at + 1], z + positions[at + 2], record);
      if (found > record) record = Math.min(found, limit);
    }
  }
  return Math.sqrt(record);
}

/** Nine numbers a triangle, from `base`. */
function cornersOf(meshes: readonly Mesh[], base: Vec3): Float32Array {
  const corners = new Float32Array(3 * meshes.reduce((sum, { indices }) => sum + indices.length, 0));
  let end = 0;
  for (const { origin, positions, indices } of meshes) {
    const [x, y, z] = origin.map((metres, axis) => metres - base[axis]);
    for (let i = 0; i < indices.length; i++) {
      corners[end++] = x + positions[3 * indices[i]];
      corners[end++] = y + positions[3 * indices[i] + 1];
      corners[end++] = z + positions[3 * indices[i] + 2];
    }
  }
  return corners;
}

/** Triangles in the order of a Z curve through their first corners. */
class Curve {
  /** Where each triangle starts among the corners. */
  readonly order: Uint32Array;

  readonly #low: Vec3;
  readonly #cellsPerMetre: number;
  /** For each cell, the place in `order` of its first triangle, or of the next one after it. */
  readonly #starts = new Uint32Array(GRID * GRID * GRID);

  constructor(corners: Float32Array) {
    const { min, max } = boxOfPoints(corners, 0, corners.length / 3);
    this.#low = min;
    this.#cellsPerMetre = GRID / (Math.max(...AXES.map((axis) => max[axis] - min[axis])) || 1);
    const starts = this.#starts;
    const codes = new Uint32Array(corners.length / 9);
    for (let i = 0; i < codes.length; i++) {
      codes[i] = this.#codeOf(corners[9 * i], corners[9 * i + 1], corners[9 * i + 2]);
      starts[codes[i]]++;
    }
    for (let code = 1; code < starts.length; code++) starts[code] += starts[code - 1];
    this.order = new Uint32Array(codes.length);
    for (let i = 0; i < codes.length; i++) this.order[--starts[codes[i]]] = 9 * i;
  }

  placeOf(x: number, y: number, z: number): number {
    return Math.min(this.#starts[this.#codeOf(x, y, z)], this.order.length - 1);
  }

  #codeOf(x: number, y: number, z: number): number {
    return this.#bitsOf(x, 0) | (this.#bitsOf(z, 2) << 1) | (this.#bitsOf(y, 1) << 2);
  }

  #bitsOf(metres: number, axis: Axis): number {
    return SPREAD[clamp((metres - this.#low[axis]) * this.#cellsPerMetre, 0, GRID - 1) | 0];
  }
}

/** A complete binary tree of boxes over runs of triangles. Node 1 is the root. All distances are squared. */
class TriangleTree {
  readonly #corners: Float32Array;
  readonly #curve: Curve;
  readonly #firstLeaf: number;
  /** For each node, its lowest corner and the negative of its highest, so that both merge by `min`. */
  readonly #boxes: Float32Array;

  #nearest = Infinity;

  constructor(corners: Float32Array) {
    this.#curve = new Curve(corners);
    const { order } = this.#curve;
    let firstLeaf = 1;
    while (firstLeaf * RUN < order.length) firstLeaf *= 2;
    const boxes = new Float32Array(12 * firstLeaf).fill(Infinity);
    for (let i = 0; i < order.length; i++) {
      const box = 6 * (firstLeaf + Math.floor(i / RUN));
      for (let axis = 0; axis < 3; axis++) {
        for (let at = order[i] + axis; at < order[i] + 9; at += 3) {
          if (corners[at] < boxes[box + axis]) boxes[box + axis] = corners[at];
          if (-corners[at] < boxes[box + axis + 3]) boxes[box + axis + 3] = -corners[at];
        }
      }
    }
    for (let node = firstLeaf - 1; node > 0; node--) {
      for (let side = 0; side < 6; side++)
        boxes[6 * node + side] = Math.min(boxes[12 * node + side], boxes[12 * node + 6 + side]);
    }
    this.#corners = corners;
    this.#boxes = boxes;
    this.#firstLeaf = firstLeaf;
  }

  /** The distance to the nearest triangle, or to any that is within `enough`. */
  search(x: number, y: number, z: number, enough: number): number {
    this.#nearest = Infinity;
    let node = this.#firstLeaf + Math.floor(this.#curve.placeOf(x, y, z) / RUN);
    this.#visit(node, x, y, z, enough);
    for (; node > 1 && this.#nearest > enough; node >>= 1)
      if (this.#toBox(node ^ 1, x, y, z) < this.#nearest) this.#visit(node ^ 1, x, y, z, enough);
    return this.#nearest;
  }

  #visit(node: number, x: number, y: number, z: number, enough: number): void {
    if (node >= this.#firstLeaf) {
      const { order } = this.#curve;
      const first = RUN * (node - this.#firstLeaf);
      const end = Math.min(first + RUN, order.length);
      for (let i = first; i < end && this.#nearest > enough; i++) {
        this.#nearest = Math.min(this.#nearest, toTriangle(this.#corners, order[i], x, y, z));
      }
      return;
    }
    const toLeft = this.#toBox(2 * node, x, y, z);
    const toRight = this.#toBox(2 * node + 1, x, y, z);
    const nearer = 2 * node + (toLeft <= toRight ? 0 : 1);
    if (Math.min(toLeft, toRight) < this.#nearest) this.#visit(nearer, x, y, z, enough);
    if (this.#nearest > enough && Math.max(toLeft, toRight) < this.#nearest)
      this.#visit(nearer ^ 1, x, y, z, enough);
  }

  #toBox(node: number, x: number, y: number, z: number): number {
    const boxes = this.#boxes;
    const dx = Math.max(boxes[6 * node] - x, x + boxes[6 * node + 3], 0);
    const dy = Math.max(boxes[6 * node + 1] - y, y + boxes[6 * node + 4], 0);
    const dz = Math.max(boxes[6 * node + 2] - z, z + boxes[6 * node + 5], 0);
    return dx * dx + dy * dy + dz * dz;
  }
}

/** The squared distance from a point p to a triangle, whose edges from its first corner are u and v. */
function toTriangle(corners: Float32Array, at: number, x: number, y: number, z: number): number {
  const px = x - corners[at];
  const py = y - corners[at + 1];
  const pz = z - corners[at + 2];
  const ux = corners[at + 3] - corners[at];
  const uy = corners[at + 4] - corners[at + 1];
  const uz = corners[at + 5] - corners[at + 2];
  const vx = corners[at + 6] - corners[at];
  const vy = corners[at + 7] - corners[at + 1];
  const vz = corners[at + 8] - corners[at + 2];
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const pu = px * ux + py * uy + pz * uz;
  const pv = px * vx + py * vy + pz * vz;
  const pp = px * px + py * py + pz * pz;
  const determinant = uu * vv - uv * uv;
  const s = (vv * pu - uv * pv) / determinant;
  const t = (uu * pv - uv * pu) / determinant;
  if (s >= 0 && t >= 0 && s + t <= 1) return pp - s * pu - t * pv;
  return Math.min(
    toEdge(pp, pu, uu),
    toEdge(pp, pv, vv),
    toEdge(pp - 2 * pu + uu, pv - pu - uv + uu, uu - 2 * uv + vv),
  );
}

/** The squared distance from a point p to an edge e that starts at the origin, from their dot products. */
function toEdge(pp: number, pe: number, ee: number): number {
  const share = ee > 0 ? clamp(pe / ee, 0, 1) : 0;
  return pp - share * (2 * pe - share * ee);
}
