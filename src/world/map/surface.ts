// Finds the first rock under each pixel of a map, from the density alone.
import { type Grid, lerp } from '../../math/space.ts';
import type { World } from '../world.ts';

/** Samples along each side of the blocks in which the world is read. */
const BLOCK = 32;

/** Told the share of the work that is done, from 0 to 1. */
export type Progress = (share: number) => void;

/**
 * For each point of a level grid, the height of the first rock at or below it, or −Infinity if there is none
 * down to `bottom`.
 */
export function firstSurface(world: World, grid: Grid, bottom: number, onProgress: Progress): Float32Array {
  if (grid.step >= world.voxelSize) return scanTiles(world, grid, bottom, onProgress);

  // A grid has one step for all axes, so a close-up would otherwise be searched in needlessly thin layers.
  const scale = grid.step / world.voxelSize;
  const [width, , depth] = grid.size;
  const [columns, rows] = [width, depth].map((side) => Math.floor((side - 1) * scale) + 2);
  const coarseGrid: Grid = { origin: grid.origin, step: world.voxelSize, size: [columns, 1, rows] };
  const coarse = scanTiles(world, coarseGrid, bottom, onProgress);
  return new Float32Array(width * depth).map((_, index) => {
    const [x, z] = [(index % width) * scale, Math.floor(index / width) * scale];
    const corner = Math.floor(z) * columns + Math.floor(x);
    const along = (start: number): number => lerp(coarse[start], coarse[start + 1], x - Math.floor(x));
    const height = lerp(along(corner), along(corner + columns), z - Math.floor(z));
    return Number.isFinite(height) ? height : -Infinity;
  });
}

function scanTiles(world: World, grid: Grid, bottom: number, onProgress: Progress): Float32Array {
  const { origin, step } = grid;
  const [width, , depth] = grid.size;
  const heights = new Float32Array(width * depth);
  const samples = new Float32Array(BLOCK * BLOCK * BLOCK);
  for (let row = 0; row < depth; row += BLOCK) {
    for (let column = 0; column < width; column += BLOCK) {
      const [columns, rows] = [Math.min(BLOCK, width - column), Math.min(BLOCK, depth - row)];
      const corner = [origin[0] + column * step, origin[1], origin[2] + row * step] as const;
      const tile = scanTile(world, { origin: corner, step, size: [columns, 1, rows] }, bottom, samples);
      for (let z = 0; z < rows; z++) {
        heights.set(tile.subarray(z * columns, (z + 1) * columns), (row + z) * width + column);
      }
    }
    onProgress(Math.min(row + BLOCK, depth) / depth);
  }
  return heights;
}

function scanTile(world: World, tile: Grid, bottom: number, samples: Float32Array): Float32Array {
  const { origin, step } = tile;
  const [[left, top, near], [width, , depth]] = [origin, tile.size];
  const [right, far] = [left + (width - 1) * step, near + (depth - 1) * step];
  const heights = new Float32Array(width * depth).fill(-Infinity);
  let unfound = heights.length;

  // Layers count down from the top. Neighbouring spans share one, so every crossing lies inside some span.
  const search = (first: number, last: number): void => {
    const [high, low] = [top - first * step, top - last * step];
    if (unfound === 0 || world.classify({ min: [left, low, near], max: [right, high, far] }) === 'air')
      return;
    const layers = last - first + 1;
    if (layers > BLOCK) {
      const middle = Math.floor((first + last) / 2);
      search(first, middle);
      search(middle, last);
      return;
    }
    world.sampleGrid({ origin: [left, low, near], step, size: [width, layers, depth] }, samples);
    for (let index = 0; index < heights.length; index++) {
      if (heights[index] > -Infinity) continue;
      const foot = Math.floor(index / width) * layers * width + (index % width);
      let layer = layers - 1;
      while (layer >= 0 && samples[foot + layer * width] >= 0) layer--;
      if (layer < 0) continue;
      const rock = samples[foot + layer * width];
      const crossing = layer === layers - 1 ? 0 : rock / (rock - samples[foot + (layer + 1) * width]);
      heights[index] = low + (layer + crossing) * step;
      unfound--;
    }
  };
  search(0, Math.floor((top - bottom) / step) + 1);
  return heights;
}
