import type { Vec3 } from '../math/space.ts';
import type { Ground } from '../world/assembly/ground.ts';
import type { PackedMap } from './pack-map.ts';

/** What a map's land is like, going by a spread of its samples. */
export interface Relief {
  /** Row after row, from its first corner to its last. */
  readonly probes: readonly Vec3[];
  /** The mean rise over run. */
  readonly slope: number;
  /** The height that this share of the land lies below. */
  quantile(share: number): number;
}

const PROBES_A_SIDE = 65;

export function reliefOf(ground: Ground, { size, spacing }: PackedMap): Relief {
  const [xs, zs] = size.map((count, axis) => {
    const length = Math.min(count, PROBES_A_SIDE);
    return Array.from(
      { length },
      (_, index) => Math.round((index * (count - 1)) / (length - 1)) * spacing[axis],
    );
  });
  const places = zs.flatMap((z) => xs.map((x): Vec3 => [x, 0, z]));
  const [heights, west, north] = [
    [0, 0],
    [spacing[0], 0],
    [0, spacing[1]],
  ].map(([dx, dz]) => ground.heightsAt(places.map(([x, , z]) => [Math.abs(x - dx), 0, Math.abs(z - dz)])));
  const slopes = heights.map((height, at) =>
    Math.sqrt(((height - west[at]) / spacing[0]) ** 2 + ((height - north[at]) / spacing[1]) ** 2),
  );
  const sorted = heights.toSorted();
  return {
    probes: places.map(([x, , z], at) => [x, heights[at], z]),
    slope: slopes.reduce((sum, slope) => sum + slope) / slopes.length,
    quantile: (share) => sorted[Math.round(share * (sorted.length - 1))],
  };
}
