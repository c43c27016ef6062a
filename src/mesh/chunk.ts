import { checkRange } from '../math/options.ts';
import { type Box, type Grid, type Vec3, WORLD_LIMIT } from '../math/space.ts';

/** Cells along each side of a chunk, at every level. */
export const CHUNK_CELLS = 32;

/** A vertex within this share of a cell of a face lies on it. The mesher keeps all others twice as far away. */
export const ON_FACE = 1 / 2048;

/** Names the cube that covers `[x, x + 1] · chunkSize(level)` metres, and likewise in Y and Z. */
export interface ChunkKey {
  /** Its place along X, in chunks of its level. */
  readonly x: number;
  /** Its place along Y. */
  readonly y: number;
  /** Its place along Z. */
  readonly z: number;
  /** 0 is full detail; each level above doubles the size of a cell. */
  readonly level: number;
}

/** A chunk, and the seams that it must close. */
export interface ChunkRequest extends ChunkKey {
  /** Bit `i` is set when the neighbour at `NEIGHBOURS[i]` is meshed one level finer. Defaults to 0. */
  readonly finer?: number;
  /**
   * Whether to leave out what this level's cells are too wide for: first the strata, and then the routes down to
   * them. That is much faster, and keeps caves from breaking through the landscape. Defaults to false.
   */
  readonly simplified?: boolean;
  /** For a simplified chunk with no routes, or no strata: bit `x + 2y + 4z` is set when one with them touches that corner. */
  readonly finerCorners?: number;
}

/** Indexed triangles between rock and air, counter-clockwise seen from the air. */
export interface Surface {
  /** The chunk's lowest corner in world metres, rounded down to the grid that its vertices lie on. */
  origin: Vec3;
  /** Three numbers a vertex: metres from `origin`. */
  positions: Float32Array;
  /** Three numbers a vertex: a unit vector that points into the air. */
  normals: Float32Array;
  /** Three vertices a triangle. */
  indices: Uint16Array | Uint32Array;
}

/** Anything that can fill a grid with densities: negative in rock, zero or more in air. */
export interface GridSource {
  sampleGrid(grid: Grid, out: Float32Array): Float32Array;
}

/** Offsets to the 6 chunks that share a face and the 12 that share only an edge. `17 - i` is opposite `i`. */
export const NEIGHBOURS: readonly Vec3[] = [-1, 0, 1]
  .flatMap((z) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x): Vec3 => [x, y, z])))
  .filter((offset) => offset.includes(0) && offset.some((along) => along !== 0));

/** Offsets to a chunk's children, in their widths. */
export const OCTANTS = Array.from({ length: 8 }, (_, i): Vec3 => [i & 1, (i >> 1) & 1, i >> 2]);

/** Metres along the side of a chunk. */
export function chunkSize(level: number, voxelSize: number): number {
  return CHUNK_CELLS * voxelSize * (1 << level);
}

/** The cube that a chunk covers, in world metres. */
export function chunkBox({ x, y, z, level }: ChunkKey, voxelSize: number): Box {
  const size = chunkSize(level, voxelSize);
  return { min: [x * size, y * size, z * size], max: [(x + 1) * size, (y + 1) * size, (z + 1) * size] };
}

export const MAX_LEVEL = 20;

/** Keys run from minus this to one under it: a chunk short of the world's end, which leaves room for the halo. */
export function keyLimit(level: number, voxelSize: number): number {
  return Math.floor(WORLD_LIMIT / chunkSize(level, voxelSize)) - 1;
}

export function checkChunk(request: ChunkRequest, voxelSize: number): void {
  checkRange('chunk.level', request?.level, 0, MAX_LEVEL, true);
  checkRange('chunk.finer', request.finer ?? 0, 0, (1 << NEIGHBOURS.length) - 1, true);
  checkRange('chunk.finerCorners', request.finerCorners ?? 0, 0, 255, true);
  const limit = keyLimit(request.level, voxelSize);
  for (const axis of ['x', 'y', 'z'] as const)
    checkRange(`chunk.${axis}`, request[axis], -limit, limit - 1, true);
}
