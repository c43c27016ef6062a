import { type Box, boxContains, type Vec3 } from '../../math/space.ts';
import type { Hamlets } from './hamlets.ts';
import { pointInPlan } from './house.ts';
import { LAYOUTS } from './layout.ts';

/**
 * Tells whether a point of a box is in the part of a house that lies under its plot, which keeps daylight from the
 * ground beneath. It is undefined where no house touches the box.
 */
export function footingsIn(hamlets: Hamlets | undefined, box: Box): ((point: Vec3) => boolean) | undefined {
  const houses = hamlets?.reaching(box) ?? [];
  if (houses.length === 0) return undefined;
  return (point) =>
    houses.some((house) => {
      if (point[1] > house.position[1] || !boxContains(house.bounds, ...point)) return false;
      const inPlan = pointInPlan(house, point);
      return LAYOUTS[house.plan].wings.some((wing) => boxContains(wing.box, ...inPlan));
    });
}
