import { Vector3, type Vector4 } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import { housePlan } from '../../world/houses/plan.ts';
import { ALL_SIDES, type Indoors, indoorsAt } from '../../world/houses/room-light.ts';
import type { World } from '../../world/world.ts';
import { indoors, type Lighting } from '../houses/baked-light.ts';

const lightings = new WeakMap<Indoors['room'], Lighting>();

/** Writes the shares of the sky's light and the sun's that reach a point, and the strengths of candles and fire. */
export function localLight(out: Vector4, world: World, point: Vec3): Vector4 {
  const inside = indoorsAt(world.hamlets, point);
  if (!inside) {
    const daylight = world.daylight(...point);
    return out.set(daylight, daylight ** 3, 0, 0);
  }
  const lighting = lightings.get(inside.room) ?? indoors(housePlan(inside.plan), inside.room);
  lightings.set(inside.room, lighting);
  const [mean, light] = [new Vector3(), new Vector3()];
  for (const side of ALL_SIDES) {
    lighting(light, new Vector3(...inside.point), new Vector3(...side), 0);
    mean.addScaledVector(light, 1 / ALL_SIDES.length);
  }
  // Shadow maps keep the sun out of rooms.
  return out.set(mean.x, 1, mean.y, mean.z);
}
