// Refuses a GLB that is too large: by an estimate before any work, and by a count if that missed something.
import { KarstError } from '../math/error.ts';
import type { Box } from '../math/space.ts';
import type { World } from '../world/world.ts';
import { describeBytes } from './describe-bytes.ts';
import { type Estimate, estimateOf } from './estimate.ts';
import type { Order } from './order.ts';
import { countOf, spanOf } from './spans.ts';

/** The format ends at 4 GiB, but neither browsers nor Node read a file of over 2 GiB in one piece. */
const MOST_BYTES = 2e9;
/** The document, and the copies of it that are made on the way to a file. */
const MEMORY_PER_BYTE = 5;
const MOST_CHUNKS = 1_000_000;
const MOST_PLANT_NODES = 200_000;
/** Square metres that are searched for houses and plants, at most. */
const MOST_AREA = 400e6;

/** Quick estimates, by the places sampled along each side. One is trusted if it is so many times over a limit, or under them all. */
const GLANCES = [
  { side: 2, clearly: 8 },
  { side: 4, clearly: 4 },
];
/** A box of so few chunks is exported about as soon as it is estimated. */
const FEW_CHUNKS = 1000;
/** Chunks of wider voxels count as if of these, since they hold no fewer plants for that. */
const USUAL_VOXEL = 0.5;

/** How many times too large an export is, by the limit that it passes most. */
function excessOf({ bytes, chunks, plants }: Estimate, { instancing, host }: Order): number {
  const mostBytes = Math.min(MOST_BYTES, host.memory() / MEMORY_PER_BYTE);
  return Math.max(bytes / mostBytes, chunks / MOST_CHUNKS, instancing ? 0 : plants / MOST_PLANT_NODES);
}

/** It looks no closer than it must, to tell whether the export fits. */
function quickestEstimate(world: World, order: Order): Estimate {
  for (const { side, clearly } of GLANCES) {
    const estimate = estimateOf(world, order, side, clearly * MOST_BYTES);
    const excess = excessOf(estimate, order);
    // A glance that finds nothing may only have missed it.
    if (excess > clearly || (excess > 0 && excess < 1 / clearly)) return estimate;
  }
  return estimateOf(world, order);
}

export function checkAhead(world: World, order: Order): void {
  if (countOf(spanOf(order.box, 0, Math.min(world.voxelSize, USUAL_VOXEL))) <= FEW_CHUNKS) return;
  checkSize(quickestEstimate(world, order), order, 'about');

  const areaOf = ({ min, max }: Box): number => (max[0] - min[0]) * (max[2] - min[2]);
  const area = Math.max(
    order.built ? areaOf(order.built) : 0,
    ...order.planted.map(({ box }) => areaOf(box)),
  );
  if (area > MOST_AREA && !order.focus) {
    throw new KarstError(
      `the box covers ${Math.round(area / 1e6)} km², and a GLB takes houses and plants from ${MOST_AREA / 1e6} km² at most; ${order.host.advice}`,
    );
  }
}

export function checkSize(
  { bytes = 0, chunks = 0, plants = 0 }: Partial<Estimate>,
  { instancing, host }: Order,
  hedge: 'about' | 'over',
): void {
  const size = `the GLB would take ${hedge} ${describeBytes(bytes)}`;
  if (bytes > MOST_BYTES)
    throw new KarstError(
      `${size} uncompressed, and the limit is ${describeBytes(MOST_BYTES)}; ${host.advice}`,
    );
  if (MEMORY_PER_BYTE * bytes > host.memory()) {
    const [needed, present] = [MEMORY_PER_BYTE * bytes, host.memory()].map(describeBytes);
    throw new KarstError(
      `${size}, and ${needed} of memory to make, where there is ${present}; ${host.advice}`,
    );
  }
  if (chunks > MOST_CHUNKS)
    throw new KarstError(
      `${hedge} ${chunks} chunks would be meshed, and the limit is ${MOST_CHUNKS}; ${host.advice}`,
    );
  if (!instancing && plants > MOST_PLANT_NODES) {
    throw new KarstError(
      `${hedge} ${plants} plants would each be a node, and the limit is ${MOST_PLANT_NODES}; use instancing, or --plants tree,shrub`,
    );
  }
}
