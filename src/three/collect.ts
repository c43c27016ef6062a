import { gapTo, type Sight } from '../visibility/sight.ts';
import type { PooledChunk } from './mesh-pool.ts';

/** Lists the chunks in sight within `reach` metres, nearest first, so that hidden ground fails the depth test unshaded. */
export function collectVisible(chunks: Iterable<PooledChunk>, sight: Sight, reach = Infinity): PooledChunk[] {
  const visible: { chunk: PooledChunk; distance: number }[] = [];
  for (const chunk of chunks) {
    const distance = gapTo(chunk.box, sight.eye);
    if (distance <= reach && sight.mayShow(chunk.box)) visible.push({ chunk, distance });
  }
  // Ties are broken by place, so that the picture does not depend on which worker finished first.
  visible.sort((a, b) => a.distance - b.distance || comparePlaces(a.chunk, b.chunk));
  return visible.map(({ chunk }) => chunk);
}

function comparePlaces({ origin: a }: PooledChunk, { origin: b }: PooledChunk): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
