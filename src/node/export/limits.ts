// Refuses a GLB that is too large: by an estimate before any work, and by a count if that missed something.
import { totalmem } from 'node:os';
import { KarstError } from '../../math/error.ts';
import type { Box } from '../../math/space.ts';
import type { World } from '../../world/world.ts';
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

const ADVICE = 'use --format 3dtiles, or --focus x,y,z, or a smaller box';

/** The places sampled along each side of the box: for a glance, and where that leaves a doubt. */
export const SAMPLES = { rough: 2, close: 10 };
/** A box of so few chunks is exported about as soon as it is estimated. */
const FEW_CHUNKS = 1000;
/** Chunks of wider voxels count as if of these, since they hold no fewer plants for that. */
const USUAL_VOXEL = 0.5;
/** A glance is trusted if it is this many times over a limit, or under them all. */
const CLEARLY = 8;

export function describeBytes(bytes: number): string {
  const units = ['kB', 'MB', 'GB', 'TB', 'PB', 'EB'];
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), units.length);
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${units[power - 1]}`;
}

const memoryLimit = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** How many times too large an export is, by the limit that it passes most. */
function excessOf({ bytes, chunks, plants }: Estimate, { instancing }: Order): number {
  const mostBytes = Math.min(MOST_BYTES, memoryLimit() / MEMORY_PER_BYTE);
  return Math.max(bytes / mostBytes, chunks / MOST_CHUNKS, instancing ? 0 : plants / MOST_PLANT_NODES);
}

export function checkAhead(world: World, order: Order): void {
  if (countOf(spanOf(order.box, 0, Math.min(world.voxelSize, USUAL_VOXEL))) <= FEW_CHUNKS) return;
  const rough = estimateOf(world, order, SAMPLES.rough, CLEARLY * MOST_BYTES);
  const excess = excessOf(rough, order);
  // A glance that finds nothing may only have missed it.
  const isClear = excess > CLEARLY || (excess > 0 && excess < 1 / CLEARLY);
  checkSize(isClear ? rough : estimateOf(world, order, SAMPLES.close), order, 'about');

  const areaOf = ({ min, max }: Box): number => (max[0] - min[0]) * (max[2] - min[2]);
  const area = Math.max(
    order.built ? areaOf(order.built) : 0,
    ...order.planted.map(({ box }) => areaOf(box)),
  );
  if (area > MOST_AREA && !order.focus) {
    throw new KarstError(
      `the box covers ${Math.round(area / 1e6)} km², and a GLB takes houses and plants from ${MOST_AREA / 1e6} km² at most; ${ADVICE}`,
    );
  }
}

export function checkSize(
  { bytes = 0, chunks = 0, plants = 0 }: Partial<Estimate>,
  { instancing }: Order,
  hedge: 'about' | 'over',
): void {
  const size = `the GLB would take ${hedge} ${describeBytes(bytes)}`;
  if (bytes > MOST_BYTES)
    throw new KarstError(`${size} uncompressed, and the limit is ${describeBytes(MOST_BYTES)}; ${ADVICE}`);
  if (MEMORY_PER_BYTE * bytes > memoryLimit()) {
    const [needed, present] = [MEMORY_PER_BYTE * bytes, memoryLimit()].map(describeBytes);
    throw new KarstError(`${size}, and ${needed} of memory to make, where there is ${present}; ${ADVICE}`);
  }
  if (chunks > MOST_CHUNKS)
    throw new KarstError(
      `${hedge} ${chunks} chunks would be meshed, and the limit is ${MOST_CHUNKS}; ${ADVICE}`,
    );
  if (!instancing && plants > MOST_PLANT_NODES) {
    throw new KarstError(
      `${hedge} ${plants} plants would each be a node, and the limit is ${MOST_PLANT_NODES}; use instancing, or --plants tree,shrub`,
    );
  }
}
