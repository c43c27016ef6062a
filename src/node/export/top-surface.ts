// The height of the first ground under each point of a level grid, edits included and houses left out.
import type { Vec3 } from '../../math/space.ts';
import { firstSurface } from '../../world/map/surface.ts';
import { MAX_RAY_LENGTH } from '../../world/queries/ray.ts';
import type { World } from '../../world/world.ts';

export interface Strip {
  /** The first point. All are at its height. */
  readonly corner: Vec3;
  readonly spacing: readonly [x: number, z: number];
  readonly width: number;
  readonly rows: number;
  readonly bottom: number;
}

/** Where there is none down to `bottom`, the height is below that. */
export function topSurface(world: World, { corner, spacing, width, rows, bottom }: Strip): Float32Array {
  const scan = (origin: Vec3, step: number, size: Vec3): Float32Array =>
    firstSurface(world, { origin, step, size }, bottom, () => {});
  // A grid is much the faster, but it has one step for all axes, and a wider one would miss thin roofs.
  if (spacing[0] === spacing[1] && spacing[0] <= world.voxelSize)
    return scan(corner, spacing[0], [width, 1, rows]);

  const depth = corner[1] - bottom;
  return new Float32Array(width * rows).map((_, at) => {
    const point: Vec3 = [
      corner[0] + (at % width) * spacing[0],
      corner[1],
      corner[2] + Math.floor(at / width) * spacing[1],
    ];
    const hit = world.groundBelow(point, depth);
    if (hit ? hit.house : depth > MAX_RAY_LENGTH) return scan(point, world.voxelSize, [1, 1, 1])[0];
    return hit?.point[1] ?? -Infinity;
  });
}
