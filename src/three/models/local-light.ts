import { Vector3, type Vector4 } from 'three/webgpu';
import { boxContains, type Vec3 } from '../../math/space.ts';
import { pointInPlan } from '../../world/houses/house.ts';
import { type HouseRoom, housePlan } from '../../world/houses/plan.ts';
import type { World } from '../../world/world.ts';
import { indoors, type Lighting } from '../houses/baked-light.ts';

/** A thing in a room is lit from all sides, so it takes the mean of what these would get. */
const SIDES = [new Vector3(1, 0, 0), new Vector3(-1, 0, 0), new Vector3(0, 0, 1), new Vector3(0, 0, -1)];
const lightings = new WeakMap<HouseRoom, Lighting>();

/** Writes the shares of the sky's light and the sun's that reach a point, and the strengths of candles and fire. */
export function localLight(out: Vector4, world: World, point: Vec3): Vector4 {
  for (const { houses } of world.hamlets?.over({ min: point, max: point }) ?? []) {
    for (const house of houses) {
      if (!boxContains(house.bounds, ...point)) continue;
      const plan = housePlan(house.plan);
      const local = pointInPlan(house, point);
      const room = plan.rooms.find(({ box }) => boxContains(box, ...local));
      if (!room) continue;
      const lighting = lightings.get(room) ?? indoors(plan, room);
      lightings.set(room, lighting);
      const [mean, light] = [new Vector3(), new Vector3()];
      for (const side of SIDES) {
        lighting(light, new Vector3(...local), side, 0);
        mean.addScaledVector(light, 1 / SIDES.length);
      }
      // Shadow maps keep the sun out of rooms.
      return out.set(mean.x, 1, mean.y, mean.z);
    }
  }
  const daylight = world.daylight(...point);
  return out.set(daylight, daylight ** 3, 0, 0);
}
