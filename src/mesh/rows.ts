// The signs of the chunk that is being meshed, a row of cells to an integer.
import { CHUNK_CELLS } from './chunk.ts';
import { coarse } from './lattice.ts';
import { packRock, rockFrom } from './rock-bits.ts';

/** Samples along each side, without the halo. */
export const SIDE = CHUNK_CELLS + 1;

/** For the row at `y + SIDE · z`: bit `x` is set when the sample at the left, or right, of cell `x` is rock. */
export const leftRock = new Int32Array(SIDE * SIDE);
export const rightRock = new Int32Array(SIDE * SIDE);

export function packRows(): void {
  const rock = packRock(coarse.values);
  for (let z = 0, row = 0; z < SIDE; z++) {
    for (let y = 0; y < SIDE; y++, row++) {
      const first = coarse.indexOf(0, y, z);
      leftRock[row] = rockFrom(rock, first);
      rightRock[row] = rockFrom(rock, first + 1);
    }
  }
}
