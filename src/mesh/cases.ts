// The marching cubes table, derived by tracing each corner pattern.
import { CORNERS, type Edge, facetsOf, POINTS, traceLoops } from './cell.ts';

interface Triangulation {
  readonly cost: number;
  readonly vertices: readonly Edge[];
}

/** The squared length of a diagonal. One in a face is barred, since the next cell could draw it too. */
function diagonalCost(a: Edge, b: Edge): number {
  let cost = 0;
  for (let axis = 0; axis < 3; axis++) {
    const from = (POINTS[a[0]][axis] + POINTS[a[1]][axis]) / 2;
    const to = (POINTS[b[0]][axis] + POINTS[b[1]][axis]) / 2;
    if (from === to && from !== 1) return Infinity;
    cost += (to - from) * (to - from);
  }
  return cost;
}

/** The cheapest way to fill the part of a loop from `first` to `last`. No loop has over seven vertices. */
function triangulate(loop: readonly Edge[], first: number, last: number): Triangulation {
  if (last - first < 2) return { cost: 0, vertices: [] };
  const chord = last - first === loop.length - 1 ? 0 : diagonalCost(loop[first], loop[last]);
  let best: Triangulation = { cost: Infinity, vertices: [] };
  for (let apex = first + 1; apex < last; apex++) {
    const before = triangulate(loop, first, apex);
    const after = triangulate(loop, apex, last);
    const cost = chord + before.cost + after.cost;
    if (cost >= best.cost) continue;
    best = { cost, vertices: before.vertices.concat([loop[first], loop[apex], loop[last]], after.vertices) };
  }
  return best;
}

const CUBE = facetsOf(0);

/** For each pattern, in which bit `i` says that `CORNERS[i]` is rock: three crossed edges a triangle. */
export const CASES: readonly (readonly Edge[])[] = Array.from({ length: 256 }, (_, pattern) => {
  const rock = CORNERS.reduce((set, corner, i) => set | (((pattern >> i) & 1) << corner), 0);
  return traceLoops(CUBE, rock).flatMap((loop) => triangulate(loop, 0, loop.length - 1).vertices);
});
