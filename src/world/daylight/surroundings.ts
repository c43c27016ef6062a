import type { ChunkKey } from '../../mesh/chunk.ts';
import { bitsFrom, columnAt, FIRST, LAST, type Probes, SIDE, STEPS, WHOLE_COLUMN } from './probes.ts';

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
const RADIUS = 10;
const WIDTH = 2 * RADIUS + 1;
const slotOf = (x: number, z: number): number => x + RADIUS + WIDTH * (z + RADIUS);

/** Above any roof, and still a small integer. */
const NO_RIM = 1 << 20;

const isOwn = (step: number): boolean => step >= FIRST && step <= LAST;

/** Whether some of the same probes are rock in every column. */
function hasRockInEach(air: Int32Array, probes: number): boolean {
  for (let column = 0; column < air.length; column++) if ((~air[column] & probes) === 0) return false;
  return true;
}

/** What is known of one column of chunks. Heights are at `columnAt`, and count in steps from `base`. */
interface Tile {
  readonly base: number;
  readonly roofs: Int16Array;
  readonly lowest: number;
  /** Negative until found. */
  rims: Int16Array | undefined;
}

/** The probes in and around a chunk, in steps from its lowest corner. Others' are fetched when first read. */
export class Surroundings {
  readonly #probes: Probes;
  readonly #key: ChunkKey;
  readonly #tiles: (Tile | undefined)[] = new Array(WIDTH * WIDTH);
  /** For each column of chunks, and then each row. */
  readonly #air: (Int32Array | undefined)[][] = new Array(WIDTH * WIDTH);

  constructor(probes: Probes, key: ChunkKey) {
    this.#probes = probes;
    this.#key = key;
  }

  /** At `columnAt`: the bits of the chunk's own probes that are in air. */
  get ownAir(): Int32Array {
    return this.#airIn(0, 0, 0);
  }

  /** The height of the lowest probe in a column that has only air above it. */
  roofAt(x: number, z: number): number {
    const isHome = isOwn(x) && isOwn(z);
    const chunkX = isHome ? 0 : x >> 4;
    const chunkZ = isHome ? 0 : z >> 4;
    const { roofs, base } = this.#tileAt(chunkX, chunkZ);
    return base + roofs[columnAt(x - STEPS * chunkX, z - STEPS * chunkZ)];
  }

  /**
   * Whether every roof within some steps of the chunk's own probes, and a little farther, is above a height.
   *
   * @param likelyRock A row of chunks that reaches that height or lies over it. Rock there spares the search for roofs.
   */
  isRoofedAbove(height: number, steps: number, likelyRock: number): boolean {
    const high = bitsFrom(height, FIRST + STEPS * likelyRock);
    for (let z = (FIRST - steps) >> 4; z <= (LAST + steps) >> 4; z++) {
      for (let x = (FIRST - steps) >> 4; x <= (LAST + steps) >> 4; x++) {
        if (hasRockInEach(this.#airIn(x, likelyRock, z), high)) continue;
        const { base, lowest } = this.#tileAt(x, z);
        if (base + lowest <= height) return false;
      }
    }
    return true;
  }

  /** The height from which a column's probes are in the open: under no roof, and not walled in. */
  rimAt(x: number, z: number): number {
    const isHome = isOwn(x) && isOwn(z);
    const tile = isHome ? this.#tileAt(0, 0) : this.#tileAt(x >> 4, z >> 4);
    const column = isHome ? columnAt(x, z) : columnAt(x & 15, z & 15);
    tile.rims ??= new Int16Array(SIDE * SIDE).fill(-1);
    if (tile.rims[column] < 0) tile.rims[column] = this.#findRim(x, z) - tile.base;
    return tile.base + tile.rims[column];
  }

  /** Bits for the probes in air, in a column as tall as a chunk's whose lowest probe is at `x, y, z`. */
  airFrom(x: number, y: number, z: number): number {
    const isHome = isOwn(x) && isOwn(z);
    const chunkX = isHome ? 0 : x >> 4;
    const chunkZ = isHome ? 0 : z >> 4;
    const column = columnAt(x - STEPS * chunkX, z - STEPS * chunkZ);
    const skipped = (y - FIRST) & 15;
    const row = (y - FIRST) >> 4;
    const lower = this.#airIn(chunkX, row, chunkZ)[column] >> skipped;
    return skipped === 0
      ? lower
      : (lower | (this.#airIn(chunkX, row + 1, chunkZ)[column] << (STEPS - skipped))) & WHOLE_COLUMN;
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
    let rim = NO_RIM;
    for (let turn = 0; turn < COMPASS.length && rim > roof; turn++) {
      const { 0: dx, 1: dz } = COMPASS[(turn & 4) + ((turn + inward) & 3)];
      let wall = roof;
      for (let n = 1; n <= WALL.steps && wall < rim; n++) {
        wall = Math.max(wall, this.roofAt(x + n * dx, z + n * dz) - WALL.slope * n);
      }
      rim = Math.min(rim, wall);
    }
    return rim;
  }

  #tileAt(x: number, z: number): Tile {
    return this.#tiles[slotOf(x, z)] ?? this.#fetchTile(x, z);
  }

  #fetchTile(x: number, z: number): Tile {
    const key = this.#key;
    const { floor, heights, lowest } = this.#probes.roofsOver(key.x + x, key.y, key.z + z, key.level);
    const tile = { base: (STEPS * (floor - key.y)) | 0, roofs: heights, lowest, rims: undefined };
    this.#tiles[slotOf(x, z)] = tile;
    return tile;
  }

  #airIn(x: number, y: number, z: number): Int32Array {
    return this.#air[slotOf(x, z)]?.[y + RADIUS] ?? this.#fetchAir(x, y, z);
  }

  #fetchAir(x: number, y: number, z: number): Int32Array {
    const key = this.#key;
    const { columns } = this.#probes.airIn(key.x + x, key.y + y, key.z + z, key.level);
    this.#air[slotOf(x, z)] ??= new Array(WIDTH);
    this.#air[slotOf(x, z)][y + RADIUS] = columns;
    return columns;
  }
}
