// Where a fill may go: it shuts nobody in, and is not wasted on a room, which takes none.
import {
  CHARACTER_DEFAULTS,
  type EditShape,
  type House,
  housePlan,
  pointInPlan,
  type Vec3,
  type World,
} from 'karst';
import { Box3, Vector3 } from 'three/webgpu';
import { cellarFloorOf } from './aim.ts';

interface Ball {
  readonly shape: 'sphere';
  readonly center: Vec3;
  readonly radius: number;
}

const BODY = CHARACTER_DEFAULTS;
/** More than the distance from a house's middle to its walls, in metres. */
const HOUSE_RADIUS = 12;
/** Metres under a cellar's floor at which a fill ends. That is near enough to lay its flagstones again. */
const BEDDING = 0.1;

/** What a player with these feet may fill of a ball, or why nothing. */
export function planFill(world: World, ball: Ball, feet: Vec3, others: readonly Vec3[]): EditShape | string {
  const shape = shapeOutsideRooms(world, ball);
  if (!shape) return 'Rooms cannot be filled.';
  if (others.some((other) => riseOver(ball, other) > 0)) return 'Someone is standing there.';
  const rise = riseOver(ball, feet);
  const isUnderfoot = ball.center[1] < feet[1] + BODY.stepHeight;
  const lift = shape.shape === 'box' ? Math.min(rise, shape.center[1] + shape.size[1] / 2 - feet[1]) : rise;
  return lift <= 0 || (isUnderfoot && hasHeadroom(world, feet, lift)) ? shape : 'Too close to fill.';
}

/** From under a cellar, a fill stops level with its floor. */
function shapeOutsideRooms(world: World, ball: Ball): EditShape | undefined {
  const { center, radius } = ball;
  const house = world
    .houses({ near: center, radius: radius + HOUSE_RADIUS })
    .find((each) => entersRoom(each, ball));
  if (!house) return ball;
  const [x, y, z] = center;
  const [bottom, top] = [y - radius, cellarFloorOf(house) - BEDDING];
  if (y >= top) return undefined;
  return { shape: 'box', center: [x, (bottom + top) / 2, z], size: [2 * radius, top - bottom, 2 * radius] };
}

/** The metres that a body must rise to be clear of a ball, or 0 if it is clear already. */
function riseOver({ center, radius }: Ball, [x, y, z]: Vec3): number {
  const squared = (radius + BODY.radius) ** 2 - (x - center[0]) ** 2 - (z - center[2]) ** 2;
  if (squared <= 0) return 0;
  const half = Math.sqrt(squared);
  const isBelow = y + BODY.height - BODY.radius < center[1] - half;
  return isBelow ? 0 : Math.max(center[1] + half - BODY.radius - y, 0);
}

function hasHeadroom(world: World, [x, y, z]: Vec3, metres: number): boolean {
  const head: Vec3 = [x, y + BODY.height - BODY.radius, z];
  return !world.sweepCapsule({ from: head, to: head, radius: BODY.radius }, [0, 1, 0], metres);
}

function entersRoom(house: House, { center, radius }: Ball): boolean {
  const point = new Vector3(...pointInPlan(house, center));
  return housePlan(house.plan).rooms.some(
    ({ box }) => new Box3(new Vector3(...box.min), new Vector3(...box.max)).distanceToPoint(point) < radius,
  );
}
