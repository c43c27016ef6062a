import type { ChunkKey } from '../../mesh/chunk.ts';
import { columnAt, FIRST, LAST, type Probes, type Roofs, STEPS, WHOLE_COLUMN } from './probes.ts';

/** The eight level directions, as steps along X and Z. Those along an axis come first. */
export const COMPASS: readonly (readonly [x: number, z: number])[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

/** A probe is walled in when, in every direction, a roof within this many steps rises over a line this steep. */
export const WALL = { steps: 6, slope: 2 };

/** Nothing is read from farther away than this many chunks. */
const RADIUS = 8;
const WIDTH = 2 * RADIUS + 1;

const isOwn = (step: number): boolean => step >= FIRST && step <= LAST;

/** The probes in and around a chunk, in steps from its lowest corner. Others' are fetched when first read. */
export class Surroundings {
  readonly #probes: Probes;
  readonly #key: ChunkKey;
  readonly #roofs: (Roofs | undefined)[] = new Array(WIDTH * WIDTH);
  readonly #air: (Int32Array | undefined)[] = new Array(WIDTH * WIDTH * WIDTH);
  readonly #rims = new Map<number, number>();

  constructor(probes: Probes, key: ChunkKey) {
    this.#probes = probes;
    this.#key = key;
  }

  /** The height of the lowest probe in a column that has only air above it. */
  roofAt(x: number, z: number): number {
    const isHome = isOwn(x) && isOwn(z);
    const chunkX = isHome ? 0 : x >> 4;
    const chunkZ = isHome ? 0 : z >> 4;
    const { heights, floor } = this.#roofsOver(chunkX, chunkZ);
    return heights[columnAt(x - STEPS * chunkX, z - STEPS * chunkZ)] + STEPS * (floor - this.#key.y);
  }

  /** The least `roofAt` within some steps of the chunk's own probes, or less. */
  lowestRoofWithin(steps: number): number {
    let lowest = Infinity;
    for (let z = (FIRST - steps) >> 4; z <= (LAST + steps) >> 4; z++) {
      for (let x = (FIRST - steps) >> 4; x <= (LAST + steps) >> 4; x++) {
        const roofs = this.#roofsOver(x, z);
        lowest = Math.min(lowest, roofs.lowest + STEPS * (roofs.floor - this.#key.y));
      }
    }
    return lowest;
  }

  /** The height from which a column's probes are in the open: under no roof, and not walled in. */
  rimAt(x: number, z: number): number {
    const name = x + STEPS * WIDTH * z;
    let rim = this.#rims.get(name);
    if (rim === undefined) {
      rim = this.#findRim(x, z);
      this.#rims.set(name, rim);
    }
    return rim;
  }

  /** Bits for the probes in air, in a column as tall as a chunk's whose lowest probe is at `x, y, z`. */
  airFrom(x: number, y: number, z: number): number {
    if (y === FIRST && isOwn(x) && isOwn(z)) return this.#airIn(0, 0, 0)[columnAt(x, z)];
    const column = columnAt(x & 15, z & 15);
    const skipped = (y - FIRST) & 15;
    const row = (y - FIRST) >> 4;
    const lower = this.#airIn(x >> 4, row, z >> 4)[column] >> skipped;
    return skipped === 0
      ? lower
      : (lower | (this.#airIn(x >> 4, row + 1, z >> 4)[column] << (STEPS - skipped))) & WHOLE_COLUMN;
  }

  isAir(x: number, y: number, z: number): boolean {
    if (isOwn(x) && isOwn(y) && isOwn(z))
      return ((this.#airIn(0, 0, 0)[columnAt(x, z)] >> (y - FIRST)) & 1) === 1;
    return ((this.#airIn(x >> 4, y >> 4, z >> 4)[columnAt(x & 15, z & 15)] >> ((y & 15) - FIRST)) & 1) === 1;
  }

  #findRim(x: number, z: number): number {
    const roof = this.roofAt(x, z);
    // One open direction settles it, so those that lead into the chunk go first, which spares its neighbours.
    const inward = x < STEPS / 2 ? (z < STEPS / 2 ? 0 : 3) : z < STEPS / 2 ? 1 : 2;
    let rim = Infinity;
    for (let turn = 0; turn < COMPASS.length && rim > roof; turn++) {
      const [dx, dz] = COMPASS[(turn & 4) + ((turn + inward) & 3)];
      let wall = roof;
      for (let n = 1; n <= WALL.steps && wall < rim; n++) {
        wall = Math.max(wall, this.roofAt(x + n * dx, z + n * dz) - WALL.slope * n);
      }
      rim = Math.min(rim, wall);
    }
    return rim;
  }

  #roofsOver(x: number, z: number): Roofs {
    const key = this.#key;
    const slot = x + RADIUS + WIDTH * (z + RADIUS);
    this.#roofs[slot] ??= this.#probes.roofsOver(key.x + x, key.y, key.z + z, key.level);
    return this.#roofs[slot];
  }

  #airIn(x: number, y: number, z: number): Int32Array {
    const key = this.#key;
    const slot = x + RADIUS + WIDTH * (y + RADIUS + WIDTH * (z + RADIUS));
    this.#air[slot] ??= this.#probes.airIn(key.x + x, key.y + y, key.z + z, key.level).columns;
    return this.#air[slot];
  }
}
