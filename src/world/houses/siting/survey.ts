import { lerp } from '../../../math/space.ts';
import type { Ground } from '../../assembly/ground.ts';
import { cached } from '../../planners/cells.ts';

const STEP = 2;
const CELLS = 32;
const SIDE = CELLS + 1;

/**
 * The ground's height, between samples that are taken a tile at a time. A planner asks about thousands of small
 * places, and each call on the field itself would cost about as much as a tile.
 */
export function surveyOf(ground: Ground): (x: number, z: number) => number {
  const tileAt = cached(
    (x, z) =>
      ground.sampleGrid({
        origin: [x * CELLS * STEP, 0, z * CELLS * STEP],
        step: STEP,
        size: [SIDE, 1, SIDE],
      }),
    32,
  );
  return (x, z) => {
    const column = Math.floor(x / STEP);
    const row = Math.floor(z / STEP);
    const heights = tileAt(Math.floor(column / CELLS), Math.floor(row / CELLS));
    const first = (column & (CELLS - 1)) + SIDE * (row & (CELLS - 1));
    const along = x / STEP - column;
    const near = lerp(heights[first], heights[first + 1], along);
    return lerp(near, lerp(heights[first + SIDE], heights[first + SIDE + 1], along), z / STEP - row);
  };
}
