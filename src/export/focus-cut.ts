// The chunks of a box whose detail falls away from a point. They fill it once, and any two that touch, even at a
// corner, differ by one level at most. Unlike a stream's cut, it has no rim inside the box: where cells grow too wide
// for caves, the coarser chunks take their borders from the finer ones, and so wall the caves off.
import {
  AXES,
  type Box,
  clamp,
  distanceBetween,
  levelDistance,
  perAxis,
  sizeOf,
  type Vec3,
} from '../math/space.ts';
import {
  type ChunkKey,
  type ChunkRequest,
  chunkBox,
  chunkSize,
  MAX_LEVEL,
  NEIGHBOURS,
  OCTANTS,
} from '../mesh/chunk.ts';
import { nameOfChunk } from '../stream/detail/octree.ts';
import { coarsestLevelWith } from '../world/chunks/resolution.ts';
import type { World } from '../world/world.ts';
import { keysOf, spanOf } from './spans.ts';

export interface Focus {
  readonly point: Vec3;
  /** A chunk splits when the point is within this many of its widths. */
  readonly detail: number;
  /** Metres from the point, ignoring height, within which the strata are meshed. */
  readonly caveDistance: number;
}

const AROUND = keysOf({ first: [-1, -1, -1], end: [2, 2, 2], level: 0 }).map(
  ({ x, y, z }): Vec3 => [x, y, z],
);

const moved = ({ x, y, z, level }: ChunkKey, by: Vec3): ChunkKey => ({
  x: x + by[0],
  y: y + by[1],
  z: z + by[2],
  level,
});
const parentOf = ({ x, y, z, level }: ChunkKey): ChunkKey => ({
  x: x >> 1,
  y: y >> 1,
  z: z >> 1,
  level: level + 1,
});
const childrenOf = ({ x, y, z, level }: ChunkKey): ChunkKey[] =>
  OCTANTS.map((octant) => moved({ x: 2 * x, y: 2 * y, z: 2 * z, level: level - 1 }, octant));
const bitsOf = (offsets: readonly Vec3[], isSet: (offset: Vec3) => boolean): number =>
  offsets.reduce((bits, offset, bit) => (isSet(offset) ? bits | (1 << bit) : bits), 0);

/** It reads no field, so most of its chunks prove empty. */
export function cutAround({ voxelSize, strata }: World, box: Box, focus: Focus): ChunkRequest[] {
  const widest = Math.max(...sizeOf(box));
  let rootLevel = 0;
  while (rootLevel < MAX_LEVEL && chunkSize(rootLevel, voxelSize) < widest) rootLevel++;
  const caveLevel = coarsestLevelWith('strata', voxelSize);
  const wallLevels = strata.length > 0 ? [caveLevel + 1, coarsestLevelWith('routes', voxelSize) + 1] : [];

  const overlaps = (key: ChunkKey): boolean => {
    const { min, max } = chunkBox(key, voxelSize);
    return AXES.every((axis) => min[axis] < box.max[axis] && max[axis] > box.min[axis]);
  };
  const isTooCoarse = (key: ChunkKey): boolean => {
    const { min, max } = chunkBox(key, voxelSize);
    const nearest = perAxis((axis) => clamp(focus.point[axis], min[axis], max[axis]));
    if (distanceBetween(nearest, focus.point) < focus.detail * (max[0] - min[0])) return key.level > 0;
    const [low, high] = [Math.max(min[1], box.min[1]), Math.min(max[1], box.max[1])];
    const hasCaves = strata.some(({ top, bottom }) => low < top && high > bottom);
    return hasCaves && key.level > caveLevel && levelDistance(nearest, focus.point) < focus.caveDistance;
  };

  const splits = new Set<string>();
  const split = (key: ChunkKey): void => {
    if (key.level > rootLevel || splits.has(nameOfChunk(key))) return;
    splits.add(nameOfChunk(key));
    for (const beside of AROUND.map((offset) => moved(key, offset)))
      if (overlaps(beside)) split(parentOf(beside));
  };
  const refine = (key: ChunkKey): void => {
    if (!overlaps(key) || !isTooCoarse(key)) return;
    split(key);
    childrenOf(key).forEach(refine);
  };
  const leavesOf = (key: ChunkKey): ChunkRequest[] => {
    if (splits.has(nameOfChunk(key))) return childrenOf(key).filter(overlaps).flatMap(leavesOf);
    const isFiner = (offset: Vec3): boolean => splits.has(nameOfChunk(moved(key, offset)));
    const touchesFiner = (corner: Vec3): boolean =>
      OCTANTS.some((octant) => isFiner(perAxis((axis) => corner[axis] + octant[axis] - 1)));
    const finerCorners = wallLevels.includes(key.level) ? bitsOf(OCTANTS, touchesFiner) : 0;
    return [{ ...key, simplified: true, finer: bitsOf(NEIGHBOURS, isFiner), finerCorners }];
  };

  const roots = keysOf(spanOf(box, rootLevel, voxelSize));
  roots.forEach(refine);
  return roots.flatMap(leavesOf);
}
