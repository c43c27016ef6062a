// What the crosshair is on.
import { type House, type HouseDoor, housePlan, type RayHit, type Vec3, type World } from 'karst';
import { Vector3 } from 'three/webgpu';

export interface Aim {
  /** Ground, a house, or the trunk of a plant. */
  readonly hit: RayHit | null;
  readonly door: HouseDoor | undefined;
}

/** Rays pass through plants, so trunks are found by a small ball, thrown no farther than this. In metres. */
const PROBE = { radius: 0.04, distance: 10 };
/** Doors are looked for this many metres along the gaze, and as many around there. */
const ARM = 1.4;
/** Metres. */
const ON_FLOOR = 0.05;

export function takeAim(world: World, eye: Vec3, facing: Vec3, reach: number): Aim {
  const surface = world.raycast(eye, facing, reach);
  const clear = surface?.distance ?? reach;
  const ball = { from: eye, to: eye, radius: PROBE.radius };
  const trunk = world.plants && world.sweepCapsule(ball, facing, Math.min(clear, PROBE.distance));
  const hand = new Vector3(...eye).addScaledVector(new Vector3(...facing), Math.min(clear, ARM));
  return { hit: trunk?.plant ? trunk : surface, door: world.doors.nearest(hand.toArray(), ARM) };
}

/** Of a house, only the cellar's floor gives way. */
export function isDiggable({ house, point }: RayHit): boolean {
  return !house || point[1] < cellarFloorOf(house) + ON_FLOOR;
}

/** Its height in the world. */
export function cellarFloorOf({ plan, position }: House): number {
  return position[1] + Math.min(...housePlan(plan).rooms.map(({ box }) => box.min[1]));
}
