import { type Box, perAxis } from '../../math/space.ts';
import { BLOCKS, type ChunkAir, firstCornerOf } from '../../mesh/air.ts';
import type { PooledChunk } from './mesh-pool.ts';

/** The triangles of an eighth of a chunk. */
export interface ChunkPart {
  readonly box: Box;
  /** The same as the whole chunk, but for its indices. */
  readonly chunk: PooledChunk;
}

/** With fewer corners than this, culling a chunk's parts would cost more than drawing them. */
const FEWEST_CORNERS = 3 * 3000;

/** The parts of a chunk that is worth culling part by part: a dense one, in which rock can hide air. */
export function partsOf(chunk: PooledChunk, air: ChunkAir | undefined): ChunkPart[] | undefined {
  const { origin, box, indices } = chunk;
  if (!air?.hasRoof || indices.count < FEWEST_CORNERS) return undefined;
  return Array.from({ length: BLOCKS }, (_, block): ChunkPart => {
    const first = firstCornerOf(air, block);
    const side = (axis: number, upper: number): number =>
      origin[axis] + (((block >> axis) & 1) + upper) * air.blockSize;
    return {
      box: {
        min: perAxis((axis) => Math.max(box.min[axis], side(axis, 0))),
        max: perAxis((axis) => Math.min(box.max[axis], side(axis, 1))),
      },
      chunk: {
        ...chunk,
        indices: { start: indices.start + first, count: firstCornerOf(air, block + 1) - first },
      },
    };
  }).filter((part) => part.chunk.indices.count > 0);
}
