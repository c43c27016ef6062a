// Cuts meshes at a box. Two meshes that share an edge cut it at the very same point, so what was closed stays closed.
import { AXES, type Axis, type Box, boxContains, boxOfPoints, lerp, perAxis } from '../math/space.ts';
import type { Surface } from '../mesh/chunk.ts';

export interface Clip {
  readonly box: Box;
  /** New vertices are rounded to multiples of this power of two, which the float32s of every mesh can hold. */
  readonly quantum: number;
}

/** What is left of a mesh. Its own vertices keep their indices, and those of the cut come after them. */
export class Clipped {
  /** In world metres: x, y, z, x, y, z… */
  readonly points: number[] = [];
  readonly indices: ArrayLike<number>;

  /** Each new vertex lies a share of the way between two earlier ones. */
  readonly #cuts: { from: number; to: number; share: number }[] = [];
  readonly #cutsByEdge = new Map<string, number>();

  constructor({ origin, positions, indices }: Omit<Surface, 'normals'>, clip: Clip | undefined) {
    for (let at = 0; at < positions.length; at++) this.points.push(origin[at % 3] + positions[at]);
    this.indices = clip ? this.#trianglesIn(clip, indices) : indices;
  }

  /** Extends an attribute of the mesh, which has `size` numbers a vertex, to the new vertices. */
  carry(values: ArrayLike<number>, size: number): Float32Array {
    const all = new Float32Array(values.length + size * this.#cuts.length);
    all.set(values);
    let at = values.length;
    for (const { from, to, share } of this.#cuts) {
      for (let part = 0; part < size; part++)
        all[at++] = lerp(all[size * from + part], all[size * to + part], share);
    }
    return all;
  }

  #trianglesIn({ box: given, quantum }: Clip, indices: Surface['indices']): ArrayLike<number> {
    const { points } = this;
    const [min, max] = [given.min, given.max].map((corner) =>
      perAxis((axis) => round(corner[axis], quantum)),
    );
    const box = { min, max };
    const extent = boxOfPoints(points, 0, points.length / 3);
    if (boxContains(box, ...extent.min) && boxContains(box, ...extent.max)) return indices;

    const isInside = (vertex: number): boolean =>
      boxContains(box, points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]);
    const kept: number[] = [];
    for (let at = 0; at < indices.length; at += 3) {
      let polygon = [indices[at], indices[at + 1], indices[at + 2]];
      if (!polygon.every(isInside)) {
        for (const axis of AXES) {
          polygon = this.#partBeyond(polygon, axis, min[axis], 1, quantum);
          polygon = this.#partBeyond(polygon, axis, max[axis], -1, quantum);
        }
      }
      for (let corner = 2; corner < polygon.length; corner++)
        kept.push(polygon[0], polygon[corner - 1], polygon[corner]);
    }
    return kept;
  }

  /** Sutherland and Hodgman's step: the part of a polygon on the `side` of a plane, or in it. */
  #partBeyond(polygon: number[], axis: Axis, plane: number, side: 1 | -1, quantum: number): number[] {
    const depthOf = (vertex: number): number => side * (this.points[3 * vertex + axis] - plane);
    if (polygon.every((vertex) => depthOf(vertex) >= 0)) return polygon;
    const part: number[] = [];
    polygon.forEach((from, corner) => {
      const to = polygon[(corner + 1) % polygon.length];
      if (depthOf(from) >= 0) part.push(from);
      if (depthOf(from) > 0 && depthOf(to) < 0) part.push(this.#cut(from, to, axis, plane, quantum));
      if (depthOf(from) < 0 && depthOf(to) > 0) part.push(this.#cut(to, from, axis, plane, quantum));
    });
    // Rounding can bring two corners together.
    return part.filter((vertex, corner) => !this.#coincide(vertex, part[(corner + 1) % part.length]));
  }

  /** It always measures from the inner end, so that every mesh does the same sums. */
  #cut(from: number, to: number, axis: Axis, plane: number, quantum: number): number {
    const edge = `${from} ${to} ${axis} ${plane}`;
    const known = this.#cutsByEdge.get(edge);
    if (known !== undefined) return known;

    const { points } = this;
    const share = (plane - points[3 * from + axis]) / (points[3 * to + axis] - points[3 * from + axis]);
    const vertex = points.length / 3;
    for (const each of AXES)
      points.push(
        each === axis ? plane : round(lerp(points[3 * from + each], points[3 * to + each], share), quantum),
      );
    this.#cuts.push({ from, to, share });
    this.#cutsByEdge.set(edge, vertex);
    return vertex;
  }

  #coincide(a: number, b: number): boolean {
    return AXES.every((axis) => this.points[3 * a + axis] === this.points[3 * b + axis]);
  }
}

export const round = (metres: number, quantum: number): number => Math.round(metres / quantum) * quantum;
