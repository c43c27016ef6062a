// A seam is needed only where the finer side's surface reaches the border. Its mesh tells where that is.
import { CHUNK_CELLS, NEIGHBOURS, ON_FACE, type Surface } from '../../mesh/chunk.ts';

/** For each of a cube's 27 parts, at `x + 3y + 9z`: the bits of the neighbours that share it. */
const SHARERS = Array.from({ length: 27 }, (_, part) => {
  const sides = [(part % 3) - 1, (Math.floor(part / 3) % 3) - 1, Math.floor(part / 9) - 1];
  const shares = (offset: readonly number[]): boolean =>
    offset.every((side, axis) => side === 0 || side === sides[axis]);
  return NEIGHBOURS.reduce((bits, offset, i) => (shares(offset) ? bits | (1 << i) : bits), 0);
});

/** Bit `i` is set when the surface of a chunk `size` metres wide meets the neighbour at `NEIGHBOURS[i]`. */
export function bordersReachedBy({ positions }: Pick<Surface, 'positions'>, size: number): number {
  const margin = (ON_FACE * size) / CHUNK_CELLS;
  const sideOf = (at: number): number => (at < margin ? 0 : at > size - margin ? 2 : 1);
  let borders = 0;
  for (let i = 0; i < positions.length; i += 3) {
    borders |= SHARERS[sideOf(positions[i]) + 3 * sideOf(positions[i + 1]) + 9 * sideOf(positions[i + 2])];
  }
  return borders;
}
