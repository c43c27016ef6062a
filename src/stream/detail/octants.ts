// How the eight children of a chunk lie against its neighbours.
import { NEIGHBOURS, OCTANTS } from '../../mesh/chunk.ts';

export const octantOf = (x: number, y: number, z: number): number =>
  (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);

/** For each octant and neighbour: which neighbour of the parent holds it (-1: the parent), in which octant. */
export const NEIGHBOUR_PATHS = OCTANTS.map((octant) =>
  NEIGHBOURS.map((offset) => {
    const [x, y, z] = offset.map((along, axis) => octant[axis] + along);
    const via = NEIGHBOURS.findIndex((to) => to[0] === x >> 1 && to[1] === y >> 1 && to[2] === z >> 1);
    return { via, octant: octantOf(x, y, z) };
  }),
);

/** For each neighbour, the octants that touch it. */
export const TOUCHING_OCTANTS = NEIGHBOURS.map((offset) =>
  [...OCTANTS.keys()].filter((i) =>
    offset.every((side, axis) => side === 0 || side === 2 * OCTANTS[i][axis] - 1),
  ),
);

/** For each neighbour across an edge, the bits of the two faces beside it. */
const FACES_BESIDE = NEIGHBOURS.map((edge) =>
  NEIGHBOURS.reduce((bits, face, i) => {
    const isBeside = face !== edge && face.every((side, axis) => side === 0 || side === edge[axis]);
    return isBeside ? bits | (1 << i) : bits;
  }, 0),
);

/** A finer face splits its edges anyway. Clearing their bits leaves one id for one mesh. */
export function withoutImpliedEdges(finer: number): number {
  return finer && FACES_BESIDE.reduce((kept, faces, i) => (finer & faces ? kept & ~(1 << i) : kept), finer);
}
