// The height of the first ground under each of many points, edits included. All of them step down together, since the
// field is a hundred times cheaper to read in batches than along one ray after another.
import { boxOfPoints, clamp, lerp } from '../../math/space.ts';
import type { World } from '../../world/world.ts';

/** Density is only roughly a distance, so a step goes this share of it. */
const CAUTION = 0.5;
/** Steps between two tries to prove the air below empty. */
const STEPS_PER_PROOF = 24;
/** A surface is closed in on until it lies within this share of a voxel, and then interpolated. */
const PRECISION = 1 / 8;

/** The search under one point. The ground lies between its last sample in air and its first in rock. */
interface Probe {
  readonly x: number;
  readonly z: number;
  /** The next height to sample. */
  y: number;
  air: { y: number; density: number } | undefined;
  rock: { y: number; density: number } | undefined;
}

/**
 * For each place, the first surface from `top` down: `top` itself if that is in rock, and −Infinity if there is none
 * down to `bottom`. The places should lie close together.
 *
 * @param stride The longest step. Near any surface, and through edits, a step is one voxel.
 */
export function topSurface(
  world: World,
  places: readonly (readonly [x: number, z: number])[],
  [bottom, top]: readonly [number, number],
  stride: number,
): number[] {
  const { voxelSize, editLog } = world;
  const probes = places.map(([x, z]): Probe => ({ x, z, y: top, air: undefined, rock: undefined }));
  const points = new Float64Array(3 * probes.length);
  const densities = new Float32Array(probes.length);

  const stepFrom = ({ x, y, z }: Probe, density: number): number => {
    const step = clamp(CAUTION * density, voxelSize, stride);
    const isEdited =
      step > voxelSize && editLog.head && editLog.newestIn({ min: [x, y - step, z], max: [x, y, z] });
    return isEdited ? voxelSize : step;
  };
  /** Takes in a sample, and says whether another is needed. */
  const advance = (probe: Probe, at: number): boolean => {
    const [y, density] = [probe.y, densities[at]];
    probe[density < 0 ? 'rock' : 'air'] = { y, density };
    const { air, rock } = probe;
    if (!air) return false;
    probe.y = rock ? (air.y + rock.y) / 2 : Math.max(y - stepFrom(probe, density), bottom);
    return rock ? air.y - rock.y > PRECISION * voxelSize : y > bottom;
  };

  for (let open = probes, steps = 0; open.length > 0; steps++) {
    if (steps % STEPS_PER_PROOF === 0)
      skipAir(
        world,
        open.filter(({ rock }) => !rock),
        bottom,
        stride,
      );
    open.forEach(({ x, y, z }, at) => {
      points[3 * at] = x;
      points[3 * at + 1] = y;
      points[3 * at + 2] = z;
    });
    world.field.samplePoints(points.subarray(0, 3 * open.length), { density: densities });
    open = open.filter(advance);
  }
  return probes.map(({ air, rock }) => {
    if (!air || !rock) return rock ? top : -Infinity;
    return lerp(rock.y, air.y, rock.density / (rock.density - air.density));
  });
}

/** Lowers probes through what bounds prove to be air. */
function skipAir(world: World, probes: readonly Probe[], bottom: number, stride: number): void {
  if (probes.length === 0) return;
  const { min, max } = boxOfPoints(
    probes.flatMap(({ x, y, z }) => [x, y, z]),
    0,
    probes.length,
  );
  let [doubted, proved] = [bottom, max[1]];
  while (proved - doubted > 2 * stride) {
    const middle = (doubted + proved) / 2;
    const [least] = world.field.bounds({ min: [min[0], middle, min[2]], max: [max[0], proved, max[2]] });
    if (least >= 0) proved = middle;
    else doubted = middle;
  }
  for (const probe of probes) probe.y = Math.min(probe.y, proved);
}
