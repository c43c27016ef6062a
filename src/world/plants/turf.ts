// The ground that blades of grass stand on.

import type { CompiledField } from '../../field/compile.ts';
import { clamp, type Grid } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';
import type { RealGround } from './real-ground.ts';
import { BARE, TURF, type TurfTile } from './tiles.ts';

const STEP = TURF.size / (TURF.samples - 1);
/** Slopes, as rise over run, over which grass gives way to rock. */
const SHEDDING = [0.62, 0.85];

/** Null if no grass grows there. The stack has `height` and `lushness`. */
export function layTurf(
  tileX: number,
  tileZ: number,
  stack: CompiledField,
  real: RealGround,
): TurfTile | null {
  const [left, near, side] = [tileX * TURF.size, tileZ * TURF.size, TURF.samples];
  // A rim of samples lets neighbouring tiles agree about the slope along their edge.
  const wide = side + 2;
  const grid: Grid = { origin: [left - STEP, 0, near - STEP], step: STEP, size: [wide, 1, wide] };
  const [rim, lushness] = ['height', 'lushness'].map((output) => stack.sampleGrid(grid, undefined, output));
  const points = new Float64Array(3 * rim.length);
  rim.forEach((height, index) => {
    points[3 * index] = left + ((index % wide) - 1) * STEP;
    points[3 * index + 1] = height;
    points[3 * index + 2] = near + (Math.floor(index / wide) - 1) * STEP;
  });
  const { unmoved, moved } = real.land(points, [...rim.keys()]);
  const standing = real.intact(points, real.unbuilt(points, [...unmoved, ...moved], 0));
  const richness = new Float32Array(rim.length);
  real.grassAt(points, standing).forEach((weight, at) => {
    richness[standing[at]] = clamp(1.1 * weight - 0.1, 0, 1) * lushness[standing[at]];
    rim[standing[at]] = points[3 * standing[at] + 1];
  });

  const [heights, growth] = [new Float32Array(side * side), new Float32Array(side * side)];
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < heights.length; index++) {
    const at = (index % side) + 1 + wide * (Math.floor(index / side) + 1);

    const slope = lengthOf(rim[at + 1] - rim[at - 1], rim[at + wide] - rim[at - wide]) / (2 * STEP);
    const grown = richness[at] * clamp((SHEDDING[1] - slope) / (SHEDDING[1] - SHEDDING[0]), 0, 1);
    heights[index] = rim[at];
    growth[index] = grown > 0 ? grown : BARE;
    if (grown > 0) [low, high] = [Math.min(low, rim[at]), Math.max(high, rim[at])];
  }
  if (low > high) return null;
  return {
    box: { min: [left, low, near], max: [left + TURF.size, high, near + TURF.size] },
    heights,
    growth,
  };
}
