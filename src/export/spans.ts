// Finds the finest chunks of a box that may hold ground or water, by halving it. It asks only about what the box
// covers: a cube around a tall, thin box would have the caves of all its width planned.
import { AXES, type Box, perAxis, type Vec3 } from '../math/space.ts';
import { type ChunkKey, chunkSize } from '../mesh/chunk.ts';
import type { World } from '../world/world.ts';

/** The chunks of one level from `first` up to, and without, `end`. */
export interface Span {
  readonly first: Vec3;
  readonly end: Vec3;
  readonly level: number;
}

/** The chunks that share some volume with a box. */
export function spanOf({ min, max }: Box, level: number, voxelSize: number): Span {
  const size = chunkSize(level, voxelSize);
  return {
    first: perAxis((axis) => Math.floor(min[axis] / size)),
    end: perAxis((axis) => Math.ceil(max[axis] / size)),
    level,
  };
}

export const widthsOf = ({ first, end }: Span): Vec3 => perAxis((axis) => end[axis] - first[axis]);

export function countOf(span: Span): number {
  const [x, y, z] = widthsOf(span);
  return x * y * z;
}

export function keysOf({ first, end, level }: Span): ChunkKey[] {
  const keys: ChunkKey[] = [];
  for (let z = first[2]; z < end[2]; z++) {
    for (let y = first[1]; y < end[1]; y++) {
      for (let x = first[0]; x < end[0]; x++) keys.push({ x, y, z, level });
    }
  }
  return keys;
}

/** Its halves along its longest side, less those that are proved to hold nothing. */
export function halvesOf(world: World, span: Span): Span[] {
  const { first, end } = span;
  const widths = widthsOf(span);
  const longest = widths.indexOf(Math.max(...widths));
  const cut = (corner: Vec3): Vec3 =>
    perAxis((axis) => (axis === longest ? first[axis] + Math.floor(widths[axis] / 2) : corner[axis]));
  return [
    { ...span, end: cut(end) },
    { ...span, first: cut(first) },
  ].filter((half) => mayHoldSurface(world, half));
}

/** All the chunks of a span that may hold something, and a few more. Workers prove those empty sooner than this could. */
export function* chunksIn(world: World, span: Span): Generator<ChunkKey> {
  const widths = widthsOf(span);
  if (AXES.every((axis) => widths[axis] <= 3)) yield* keysOf(span);
  else for (const half of halvesOf(world, span)) yield* chunksIn(world, half);
}

function mayHoldSurface(world: World, { first, end, level }: Span): boolean {
  const size = chunkSize(level, world.voxelSize);
  const [min, max] = [first, end].map((corner) => perAxis((axis) => corner[axis] * size));
  const verdict = world.classify({ min, max });
  const crossesWater = [world.recipe, ...world.strata].some(
    ({ water }) => water !== undefined && water > min[1] && water <= max[1],
  );
  return verdict === 'mixed' || (verdict === 'air' && crossesWater);
}
