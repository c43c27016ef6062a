import { type Box, boxContains, boxesTouch, type Vec3 } from '../../math/space.ts';
import type { Hamlets } from './hamlets.ts';
import { type House, pointInPlan } from './house.ts';
import { LAYOUTS } from './layout.ts';

/** The part of a house that lies under its plot, which keeps daylight from the ground beneath. */
export interface Footing {
  readonly bounds: Box;
  contains(point: Vec3): boolean;
}

/** Those whose bounds touch a box. */
export function footingsIn(hamlets: Hamlets | undefined, box: Box): Footing[] {
  return (hamlets?.reaching(box) ?? []).map(footingOf).filter(({ bounds }) => boxesTouch(bounds, box));
}

function footingOf(house: House): Footing {
  const { min, max } = house.bounds;
  const bounds: Box = { min, max: [max[0], house.position[1], max[2]] };
  return {
    bounds,
    contains(point) {
      if (!boxContains(bounds, ...point)) return false;
      const inPlan = pointInPlan(house, point);
      return LAYOUTS[house.plan].wings.some((wing) => boxContains(wing.box, ...inPlan));
    },
  };
}
