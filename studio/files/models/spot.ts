// Where on the ground a model goes.
import type { Vec3, World } from 'karst';
import { type Camera, Vector3 } from 'three/webgpu';
import type { Prop } from './prop.ts';

/** Metres that are kept between the player and a model's side: at least, and when nothing near is looked at. */
const GAP = { least: 1, usual: 5 };
/** The gaze is followed this many metres, and this many more for each of the model's radius or the eye's height. */
const REACH = { metres: 12, factor: 4 };
/** Metres from a wall or a floor at which the search downwards starts. */
const CLEARANCE = 0.3;
/** Models are far from filling their circles, whose middles may come this share of their radii together. */
const OVERLAP = 0.8;

/** The ground in the crosshair; or else, if that is too near for a model of this radius or too far to see it, ahead. */
export function spotBefore(camera: Camera, world: World, radius: number): Vec3 {
  const eye = camera.position;
  const along = (direction: Vector3, metres: number): Vector3 | undefined => {
    const hit = world.raycast(eye.toArray(), direction.toArray(), metres);
    return hit
      ? new Vector3(...hit.normal).multiplyScalar(CLEARANCE).add(new Vector3(...hit.point))
      : undefined;
  };
  const height = world.groundBelow(eye.toArray())?.distance ?? 0;
  let point = along(camera.getWorldDirection(new Vector3()), REACH.metres + REACH.factor * (radius + height));
  if (!point || Math.hypot(point.x - eye.x, point.z - eye.z) < radius + GAP.least) {
    const ahead = new Vector3(0, 0, -1).applyAxisAngle(camera.up, camera.rotation.y);
    const metres = point ? radius + GAP.least : 2 * radius + GAP.usual;
    point = along(ahead, metres) ?? ahead.multiplyScalar(metres).add(eye);
  }
  return seatOf(world, point.toArray());
}

/** A spot, or else the first to the player's right of it where a model of this radius is clear of the others. */
export function clearOf(
  others: readonly Prop[],
  spot: Vec3,
  radius: number,
  camera: Camera,
  world: World,
): Vec3 {
  const right = new Vector3(1, 0, 0).applyAxisAngle(camera.up, camera.rotation.y);
  const point = new Vector3(...spot);
  // One may be put inside a building, or on top of it.
  const isInTheWay = (other: Prop): boolean =>
    !other.isBuilding && other.object.position.distanceTo(point) < (other.radius + radius) * OVERLAP;
  if (!others.some(isInTheWay)) return spot;
  while (others.some(isInTheWay)) point.addScaledVector(right, Math.max(radius, GAP.least));
  return seatOf(world, point.toArray());
}

/** The ground under a point, or the land over one that is buried. Over a void it is the point itself. */
export function seatOf(world: World, [x, y, z]: Vec3): Vec3 {
  const isBuried = world.density(x, y + CLEARANCE, z) < 0;
  const top = isBuried && world.ground ? Math.max(y, world.ground.heightAt(x, z)) : y;
  return world.groundBelow([x, top + CLEARANCE, z])?.point ?? [x, y, z];
}
