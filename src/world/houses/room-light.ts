// The share of the sky's light in a room: straight from its windows and doorways, and off its walls.
import { boxContains, boxOver, middleOf, sizeOf, type Vec3 } from '../../math/space.ts';
import type { Level } from '../../visibility/portals/cell-graph.ts';
import type { PlanName } from './blueprints.ts';
import { SIDES } from './frame.ts';
import type { Hamlets } from './hamlets.ts';
import { pointInPlan } from './house.ts';
import { LAYOUTS, type Room } from './layout.ts';
import { levelOfPlan } from './level.ts';

type Air = Pick<Room, 'id' | 'box'>;

/** A point in a room, in the frame of its plan. */
export interface Indoors {
  readonly plan: PlanName;
  readonly room: Air;
  readonly point: Vec3;
}

/** Indoors, the sky's share stays below this, which also tells a material what rain can reach. */
export const BRIGHTEST_INDOORS = 0.9;
/** A thing in a room is lit from all sides, so it takes the mean of what faces that look these ways would get. */
export const ALL_SIDES = Object.values(SIDES).map(([x, z]): Vec3 => [x, 0, z]);

/** Eyes adapt indoors, so an opening gives this many times the light that it should. */
const ADAPTATION = 4.5;
/** How bright another room looks through a doorway, where the open air is 1. */
const BORROWED = 0.12;

export function indoorsAt(hamlets: Hamlets | undefined, at: Vec3): Indoors | undefined {
  for (const house of hamlets?.touching({ min: at, max: at }) ?? []) {
    const [plan, point] = [house.plan, pointInPlan(house, at)];
    const room = LAYOUTS[plan].rooms.find(({ box }) => boxContains(box, ...point));
    if (room) return { plan, room, point };
  }
  return undefined;
}

export function daylightIndoors({ plan, room, point }: Indoors): number {
  const skyOn = skyIn(levelOfPlan(plan), room);
  const sum = ALL_SIDES.reduce((light, side) => light + skyOn(point, side), 0);
  return Math.min(sum / ALL_SIDES.length, BRIGHTEST_INDOORS);
}

/** Square metres of floor, ceiling and walls. */
export function surfaceOf({ box }: Air): number {
  const [width, height, depth] = sizeOf(box);
  return 2 * (width * depth + height * (width + depth));
}

/** What a face in a room gets, if nothing stands near it. */
export function skyIn(level: Level, room: Air): (position: Vec3, normal: Vec3) => number {
  const openings = level.portals
    .filter(({ cells }) => cells.includes(room.id))
    .map(({ cells, polygon, door }) => {
      const box = boxOver(polygon);
      const size = sizeOf(box);
      const isFromBelow = size[1] === 0 && cells[0] === room.id;
      // A door may be shut, so it counts for less than a window.
      const brightness = isFromBelow ? 0 : cells.includes(null) ? (door ? 0.35 : 1) : BORROWED;
      const area = size.reduce((product, side) => product * (side || 1), 1);
      return { middle: middleOf(box), axis: size.indexOf(0), area, power: ADAPTATION * brightness * area };
    });
  const bounced = openings.reduce((sum, { power }) => sum + (1.5 * power) / surfaceOf(room), 0.04);

  return (position, normal) => {
    let light = bounced;
    for (const { middle, axis, area, power } of openings) {
      // This runs for each vertex of a plan, so it makes no vectors.
      const x = middle[0] - position[0];
      const y = middle[1] - position[1];
      const z = middle[2] - position[2];
      const squared = x * x + y * y + z * z;
      const metres = Math.sqrt(squared) || 1;
      const seen = Math.abs(middle[axis] - position[axis]) / metres;
      const faced = Math.max((x * normal[0] + y * normal[1] + z * normal[2]) / metres, 0);
      light += (power * (0.15 + 0.85 * seen) * (0.1 + 0.9 * faced)) / (Math.PI * squared + area);
    }
    return light;
  };
}
