// Daylight is worked out at probes, which stand at every second corner of a level's cells. This finds which of
// them are in air, and which have the sky straight above.
import type { FieldReader } from '../../field/compile.ts';
import { type Box, clamp, perAxis, type Vec3 } from '../../math/space.ts';
import { lowestBit } from '../../mesh/cell.ts';
import { CHUNK_CELLS, type ChunkKey, chunkSize } from '../../mesh/chunk.ts';
import { packRock, rockFrom } from '../../mesh/rock-bits.ts';
import { type Derived, EditCache } from '../edits/edit-cache.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { type Footing, footingsIn } from '../houses/footings.ts';
import type { Hamlets } from '../houses/hamlets.ts';

/** Steps between probes along a chunk's side. */
export const STEPS = CHUNK_CELLS / 2;
/** A chunk's probes run from `FIRST` to `LAST` along each axis, so that it has those around any point in it. */
export const FIRST = -1;
export const LAST = STEPS + 2;
export const SIDE = LAST - FIRST + 1;
/** A bit for each probe in one of a chunk's columns, from the bottom up. */
export const WHOLE_COLUMN = (1 << SIDE) - 1;

export const columnAt = (x: number, z: number): number => x - FIRST + SIDE * (z - FIRST);

/** The probes of a column that are at or above a height, when the lowest is at `bottom`. */
export const bitsFrom = (height: number, bottom: number): number =>
  (-1 << clamp(height - bottom, 0, SIDE)) & WHOLE_COLUMN;

/** The least box, in steps, around the probes whose bits are set at `columnAt`. It is undefined if there are none. */
export function boxOfProbes(probes: Int32Array): Box | undefined {
  let [left, right, near, far, rows] = [LAST, FIRST, LAST, FIRST, 0];
  for (let z = FIRST; z <= LAST; z++) {
    for (let x = FIRST; x <= LAST; x++) {
      if (probes[columnAt(x, z)] === 0) continue;
      rows |= probes[columnAt(x, z)];
      left = Math.min(left, x);
      right = Math.max(right, x);
      near = Math.min(near, z);
      far = z;
    }
  }
  if (rows === 0) return undefined;
  return { min: [left, FIRST + lowestBit(rows), near], max: [right, FIRST + 31 - Math.clz32(rows), far] };
}

/**
 * Chunks look for roofs from one height for each band of this many, so that a column of them shares one search. That
 * height is at least `SKY_CLEARANCE` chunks above the band. The bands are placed so that one holds most landscapes.
 */
const BAND = { chunks: 64, first: -16 };
const SKY_CLEARANCE = 16;
/** The search ends this many chunks under its band, which is farther than light is followed. */
const FLOOR_CLEARANCE = 8;
/** In metres. Probes that are farther apart may all miss the footings of a house. */
const WIDEST_STEP_IN_FOOTINGS = 2;

/** The density that the chunks of a level read, where none of them reaches below a height. */
export type DensityAbove = (level: number, height: number) => { field: FieldReader; output: string };

/** What probes need to know of a world. */
export interface ProbedWorld {
  readonly voxelSize: number;
  readonly edits: EditLog;
  readonly densityAbove: DensityAbove;
  readonly hamlets: Hamlets | undefined;
}

export interface Air extends Derived {
  /** At `columnAt`: the bits of the probes that are in air. */
  readonly columns: Int32Array;
}

export interface Roofs extends Derived {
  /** The row of chunks that `heights` count from. */
  readonly floor: number;
  /** At `columnAt`: the steps up to the lowest probe that has only air above it. */
  readonly heights: Int16Array;
  readonly lowest: number;
}

const samples = new Float32Array(SIDE * SIDE * SIDE);
const [ALL_ROCK, ALL_AIR] = [0, WHOLE_COLUMN].map((bits) => new Int32Array(SIDE * SIDE).fill(bits));

/** Turns rows of samples into columns of bits, by flipping a column from each height at which its sign changes. */
function airInSamples(): Int32Array {
  const rock = packRock(samples);
  const columns = new Int32Array(SIDE * SIDE);
  for (let z = 0; z < SIDE; z++) {
    for (let y = 0, below = 0; y < SIDE; y++) {
      const air = ~rockFrom(rock, SIDE * (y + SIDE * z)) & WHOLE_COLUMN;
      for (let changed = air ^ below; changed !== 0; changed &= changed - 1)
        columns[lowestBit(changed) + SIDE * z] ^= bitsFrom(y, 0);
      below = air;
    }
  }
  return columns;
}

/** Makes rock of the probes in a footing. `origin` is the first probe, and `step` the metres to the next. */
function closeFooting(columns: Int32Array, origin: Vec3, step: number, footing: Footing): void {
  const { min, max } = footing.bounds;
  const first = perAxis((axis) => Math.max(Math.floor((min[axis] - origin[axis]) / step), 0));
  const last = perAxis((axis) => Math.min(Math.ceil((max[axis] - origin[axis]) / step), SIDE - 1));
  const rows = bitsFrom(first[1], 0) & ~bitsFrom(last[1] + 1, 0);
  for (let z = first[2]; z <= last[2]; z++) {
    for (let x = first[0]; x <= last[0]; x++) {
      for (let air = columns[x + SIDE * z] & rows; air !== 0; air &= air - 1) {
        const y = lowestBit(air);
        if (footing.contains([origin[0] + step * x, origin[1] + step * y, origin[2] + step * z]))
          columns[x + SIDE * z] &= ~(1 << y);
      }
    }
  }
}

export class Probes {
  readonly #densityAbove: DensityAbove;
  readonly #voxelSize: number;
  readonly #hamlets: Hamlets | undefined;
  readonly #air: EditCache<Air>;
  readonly #roofs: EditCache<Roofs>;

  constructor({ densityAbove, edits, voxelSize, hamlets }: ProbedWorld) {
    this.#hamlets = hamlets;
    this.#densityAbove = densityAbove;
    this.#voxelSize = voxelSize;
    this.#air = new EditCache(edits, 4096);
    this.#roofs = new EditCache(edits, 2048);
  }

  airIn(x: number, y: number, z: number, level: number): Air {
    return this.#air.get(`${x} ${y} ${z} ${level}`, () => this.#sample({ x, y, z, level }));
  }

  /** For the column that a chunk stands in. */
  roofsOver(x: number, y: number, z: number, level: number): Roofs {
    const bottom = BAND.first + BAND.chunks * Math.floor((y - BAND.first) / BAND.chunks);
    return this.#roofs.get(`${x} ${bottom} ${z} ${level}`, () =>
      this.#findRoofs({ x, y: bottom, z, level }, y),
    );
  }

  /** Around the probes of a chunk, and of those above it up to the row `top`. */
  boxOf({ x, y, z, level }: ChunkKey, top = y): Box {
    const step = chunkSize(level, this.#voxelSize) / STEPS;
    const corner = (row: number, probe: number): Vec3 => [
      (x * STEPS + probe) * step,
      (row * STEPS + probe) * step,
      (z * STEPS + probe) * step,
    ];
    return { min: corner(y, FIRST), max: corner(top, LAST) };
  }

  #sample(key: ChunkKey): Air {
    const size = chunkSize(key.level, this.#voxelSize);
    const source = this.boxOf(key);
    const { field, output } = this.#densityAbove(key.level, key.y * size);
    const [low, high] = field.bounds(source, output);
    if (high < 0) return { source, columns: ALL_ROCK };
    const step = size / STEPS;
    const footings = step <= WIDEST_STEP_IN_FOOTINGS ? footingsIn(this.#hamlets, source) : [];
    if (low >= 0 && footings.length === 0) return { source, columns: ALL_AIR };

    field.sampleGrid({ origin: source.min, step, size: [SIDE, SIDE, SIDE] }, samples, output);
    const columns = airInSamples();
    for (const footing of footings) closeFooting(columns, source.min, step, footing);
    return { source, columns };
  }

  /**
   * Comes down from the sky in strides that bounds prove empty, and samples where they cannot.
   *
   * @param likely A row near which the roofs may lie. It changes the cost and not the result.
   */
  #findRoofs(band: ChunkKey, likely: number): Roofs {
    const { x, z, level } = band;
    const [floor, sky] = [band.y - FLOOR_CLEARANCE, band.y + BAND.chunks + SKY_CLEARANCE];
    const { field, output } = this.#densityAbove(level, Infinity);
    const isEmpty = (bottom: number, end: number): boolean =>
      field.bounds(this.boxOf({ ...band, y: bottom }, end - 1), output)[0] >= 0;
    let rise = 1;
    while (likely + rise < sky && !isEmpty(likely + rise, sky)) rise *= 2;

    const heights = new Int16Array(SIDE * SIDE);
    let [row, stride, open] = [Math.min(likely + rise, sky), 1, SIDE * SIDE];
    let lowest = Infinity;
    while (open > 0 && row > floor) {
      stride = Math.min(stride, row - floor);
      if (stride > 1) {
        if (isEmpty(row - stride, row)) {
          row -= stride;
          stride *= 2;
        } else stride >>= 2;
        continue;
      }
      const { columns } = this.airIn(x, --row, z, level);
      stride = 2;
      for (let column = 0; column < heights.length; column++) {
        const rock = ~columns[column] & WHOLE_COLUMN;
        if (rock === 0) continue;
        stride = 1;
        if (heights[column] !== 0) continue;
        heights[column] = Math.max((row - floor) * STEPS + FIRST + 32 - Math.clz32(rock), 1);
        lowest = Math.min(lowest, heights[column]);
        open--;
      }
    }
    return { source: this.boxOf({ ...band, y: row }, sky), floor, heights, lowest: open > 0 ? 0 : lowest };
  }
}
