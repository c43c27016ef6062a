// Rays against the solids of houses, and their shut doors.

import { AXES, boxContains, boxOver, perAxis, type Vec3 } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';
import type { Cellars } from '../houses/cellars.ts';
import { type Doors, doorwaysOf } from '../houses/doors.ts';
import { faced } from '../houses/frame.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import { type House, pointInPlan } from '../houses/house.ts';
import type { Solid } from '../houses/solids.ts';
import { pointOn, type Ray } from './ray.ts';

/** What can change in a world's houses. */
export interface HouseStates {
  readonly doors: Doors;
  readonly cellars: Cellars;
}

export interface HouseHit {
  readonly distance: number;
  readonly normal: Vec3;
  readonly house: House;
}

/** Metres of a ray that are tested at a time, so that it plans no hamlet beyond what it hits. */
const LEG = 250;

/** Where a ray enters a convex solid: at zero, and facing back along it, if it starts inside. */
function entryInto(
  solid: Solid,
  origin: Vec3,
  direction: Vec3,
  length: number,
): Omit<HouseHit, 'house'> | undefined {
  const { min, max, descends } = solid;
  let [enters, leaves] = [0, length];
  let normal = perAxis((axis) => 0 - direction[axis]);
  const clip = (x: number, y: number, z: number, offset: number): void => {
    const over = x * origin[0] + y * origin[1] + z * origin[2] - offset;
    const closing = x * direction[0] + y * direction[1] + z * direction[2];
    if (closing === 0) leaves = over > 0 ? -1 : leaves;
    else if (closing > 0) leaves = Math.min(leaves, -over / closing);
    else if (-over / closing >= enters) [enters, normal] = [-over / closing, [x, y, z]];
  };
  for (const axis of AXES) {
    const [x, y, z] = [Number(axis === 0), Number(axis === 1), Number(axis === 2)];
    clip(x, y, z, max[axis]);
    clip(0 - x, 0 - y, 0 - z, -min[axis]);
    if (enters >= leaves) return undefined;
  }
  if (descends) {
    const [rise, run] = [max[1] - min[1], descends[0] ? max[0] - min[0] : max[2] - min[2]];
    const slant = lengthOf(rise, run);
    const [x, y, z] = [(descends[0] * rise) / slant, run / slant, (descends[1] * rise) / slant];
    clip(x, y, z, (x * (min[0] + max[0]) + y * (min[1] + max[1]) + z * (min[2] + max[2])) / 2);
  }
  return enters < leaves ? { distance: enters, normal } : undefined;
}

export function isInSolids(house: House, solids: readonly Solid[], point: Vec3): boolean {
  const [x, y, z] = pointInPlan(house, point);
  return solids.some(
    (solid) => boxContains(solid, x, y, z) && entryInto(solid, [x, y, z], [0, 0, 0], 1) !== undefined,
  );
}

export function castAtHouses(
  hamlets: Hamlets,
  { doors, cellars }: HouseStates,
  ray: Ray,
): HouseHit | undefined {
  const { origin, direction } = ray;
  let hit: HouseHit | undefined;
  for (let from = 0; from < ray.length && !hit; from += LEG) {
    const end = Math.min(from + LEG, ray.length);
    const box = boxOver([pointOn(ray, from), pointOn(ray, end)]);
    for (const house of hamlets.reaching(box)) {
      if (!entryInto(house.bounds, origin, direction, end)) continue;
      const start = pointInPlan(house, origin);
      const way = pointInPlan({ position: [0, 0, 0], facing: house.facing }, direction);
      const shut = doorwaysOf(house.plan).filter(({ name }) => !doors.isOpen(house, name));
      for (const solid of [...cellars.solidsOf(house), ...shut.map(({ leaf }) => leaf)]) {
        const entry = entryInto(solid, start, way, hit?.distance ?? end);
        if (entry) hit = { distance: entry.distance, normal: faced(entry.normal, house.facing), house };
      }
    }
  }
  return hit;
}
