// Paints a level cut through the world: rock where it is cut, and elsewhere the floor or water seen from there.

import type { World } from '../world.ts';
import { type Color, colorAlong, type MapCanvas, mixColors } from './canvas.ts';
import { Hillshade } from './light.ts';
import { firstSurface, type Progress } from './surface.ts';

const ROCK: Color = [44, 40, 40];
const FLOOR: readonly Color[] = [
  [240, 228, 202],
  [200, 176, 142],
  [150, 122, 98],
];
const WATER_BELOW: readonly Color[] = [
  [160, 206, 222],
  [104, 168, 206],
];
const WATER_CUT: readonly Color[] = [
  [62, 134, 200],
  [34, 88, 164],
];

/** Metres below the cut to which floors are looked for. */
const SIGHT = 12;

export function paintSlice(canvas: MapCanvas, world: World, y: number, onProgress: Progress): void {
  const grid = canvas.gridAt(y);
  const floors = firstSurface(world, grid, y - SIGHT, onProgress).map((floor) => Math.max(floor, y - SIGHT));
  const densities = world.sampleGrid(grid);
  const waterLevels = world.sampleWater(grid);
  const hillshade = new Hillshade(floors, canvas);

  const openColor = (index: number): Color => {
    const [floor, level] = [floors[index], waterLevels[index]];
    if (y < level) return colorAlong(WATER_CUT, (level - floor) / SIGHT);
    if (floor < level) return colorAlong(WATER_BELOW, (2 * (level - floor)) / SIGHT);
    const color = colorAlong(FLOOR, (y - floor) / SIGHT);
    return mixColors(color, hillshade.lit(color, index), 0.5);
  };
  canvas.fill((index) => {
    // Density is roughly a distance, so it tells how much of a pixel is open. A wide pixel outreaches that.
    const openShare = 0.5 + densities[index] / Math.min(grid.step, 1);
    return openShare > 0 ? mixColors(ROCK, openColor(index), openShare) : ROCK;
  });
}
