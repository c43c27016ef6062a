// What cells of each size can resolve. A simplified chunk leaves out the rest, which could only alias.
import { CHUNK_CELLS, chunkSize } from '../../mesh/chunk.ts';

/**
 * Metres along the widest cell that shows each feature. No seal over the strata is thinner than the first, and a
 * mouth is about as wide as the second. In a column with cells up to the third, it gets finer chunks of its own.
 */
const WIDEST_CELL = { strata: 2, routes: 8, mouths: 16 };

/** A route's outcrops, and the passages that show from outside, lie within this many metres of the landscape. */
export const ROUTE_RELIEF = 16;

/** The crag over a mouth ends within this many metres of it. */
export const CRAG_RADIUS = 60;

/** The coarsest level whose simplified chunks show a feature. Level 0 shows everything. */
export function coarsestLevelWith(feature: keyof typeof WIDEST_CELL, voxelSize: number): number {
  let level = 0;
  while (chunkSize(level + 1, voxelSize) <= WIDEST_CELL[feature] * CHUNK_CELLS) level++;
  return level;
}
