// Contours a single cell. Its points are the 27 of a 3×3×3 lattice: 8 corners, which always hold a sample,
// and the middles of its edges and faces, which hold one only where a neighbour is finer.
import type { Vec3 } from '../math/space.ts';

/** `x + 3y + 9z`, where each coordinate is 0, 1 or 2 half-cells. */
export type Point = number;

/** A set of points, one bit each. */
export type PointSet = number;

/** Two adjacent samples, the lower first. */
export type Edge = readonly [low: Point, high: Point];

/** The samples around a face or a quarter of one, counter-clockwise seen from outside the cell. */
export type Facet = readonly Point[];

const POINT_STRIDES = [1, 3, 9];
const CENTRE: Point = 13;

/** Where each point lies, in half-cells from the lowest corner. */
export const POINTS: readonly Vec3[] = Array.from({ length: 27 }, (_, point) => [
  point % 3,
  Math.floor(point / 3) % 3,
  Math.floor(point / 9),
]);

/** X fastest, then Y, then Z. */
export const CORNERS: readonly Point[] = [0, 2, 6, 8, 18, 20, 24, 26];

export const contains = (set: PointSet, point: Point): boolean => ((set >> point) & 1) === 1;

/** The index of the lowest bit that is set. */
export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** The set of points that pass a test. */
export function pointsWhere(test: (position: Vec3, point: Point) => boolean): PointSet {
  return POINTS.reduce((set, position, point) => (test(position, point) ? set | (1 << point) : set), 0);
}

export function axisOf([low, high]: Edge): number {
  return high - low < 3 ? 0 : high - low < 9 ? 1 : 2;
}

/** The boundary of a cell that has samples at `middles`, besides its corners. */
export function facetsOf(middles: PointSet): Facet[] {
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) => {
      const middle = CENTRE + side * POINT_STRIDES[axis];
      const u = POINT_STRIDES[(axis + 1) % 3];
      const v = POINT_STRIDES[(axis + 2) % 3] * side;
      const rim = [u, u + v, v, v - u, -u, -u - v, -v, u - v].map((offset) => middle + offset);
      if (contains(middles, middle))
        return [0, 2, 4, 6].map((i) => [middle, rim[i], rim[i + 1], rim[(i + 2) % 8]]);
      return [rim.filter((point) => CORNERS.includes(point) || contains(middles, point))];
    }),
  );
}

/**
 * The closed loops in which the surface meets a cell's boundary, each as the edges that it crosses,
 * counter-clockwise seen from the air.
 *
 * On each facet, one segment cuts off each run of air samples. That depends on the facet alone, so the cell
 * beyond it draws the same segments backwards, and the mesh is closed. Rock joins across ambiguous facets,
 * which keeps thin walls whole.
 */
export function traceLoops(facets: readonly Facet[], rock: PointSet): Edge[][] {
  const successors = new Map<number, number>();
  for (const facet of facets) {
    const start = facet.findIndex((point) => contains(rock, point));
    if (start < 0) continue;
    let intoAir = 0;
    for (let i = start; i < start + facet.length; i++) {
      const from = facet[i % facet.length];
      const to = facet[(i + 1) % facet.length];
      if (contains(rock, from) === contains(rock, to)) continue;
      const crossing = (Math.min(from, to) << 5) | Math.max(from, to);
      if (contains(rock, from)) intoAir = crossing;
      else successors.set(crossing, intoAir);
    }
  }

  const loops: Edge[][] = [];
  for (const first of successors.keys()) {
    const loop: Edge[] = [];
    for (let crossing = first; successors.has(crossing); ) {
      loop.push([crossing >> 5, crossing & 31]);
      const next = successors.get(crossing) as number;
      successors.delete(crossing);
      crossing = next;
    }
    // Two crossings on one split edge enclose nothing: the cells on either side meet each other there.
    if (loop.length > 2) loops.push(loop);
  }
  return loops;
}
