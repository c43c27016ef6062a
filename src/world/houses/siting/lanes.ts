// Grows lanes outwards from a ring round the green, wherever the ground lets them.
import { advance, levelDistance, pointBetween, type Vec3 } from '../../../math/space.ts';
import { type Heading, headingOf, turn } from '../../../math/turns.ts';
import type { Dice } from '../../planners/dice.ts';

export const GREEN_RADIUS = 11;
const RING_SIDES = 8;
const STRIDE = 14;
/** Lanes fork this many strides apart, which leaves room for two rows of houses between them. */
const STRIDES_TO_FORK = 3;
/** A lane ends before it comes this near to another, in metres. */
const ELBOW_ROOM = 17;
const STEEPEST = 0.22;
const FIFTHS = [0, 0.25, 0.5, 0.75, 1];

/** One straight stretch. Its heights are zero. */
export interface Stretch {
  readonly from: Vec3;
  readonly to: Vec3;
  /** The stretch that leads to it. Those of the ring have none. */
  readonly parent?: Stretch;
}

/** What a hamlet's planner knows of the land. */
export interface Land {
  heightAt(x: number, z: number): number;
  /** Whether something of this radius may lie on the ground at a point, whose height is the ground's. */
  allows(point: Vec3, radius: number): boolean;
}

interface Tip {
  readonly at: Vec3;
  readonly heading: Heading;
  readonly parent: Stretch;
  readonly strides: number;
  readonly dice: Dice;
}

function isPassable(land: Land, from: Vec3, to: Vec3): boolean {
  const points = FIFTHS.map((share) => pointBetween(from, to, share));
  const mostRise = (STEEPEST * levelDistance(from, to)) / (points.length - 1);
  return points
    .map(([x, , z]) => land.heightAt(x, z))
    .every(
      (height, index, heights) =>
        land.allows([points[index][0], height, points[index][2]], 2) &&
        (index === 0 || Math.abs(height - heights[index - 1]) <= mostRise),
    );
}

/** Gives the ring and then the rest, from the middle outwards; nothing if the ring finds no place. */
export function growLanes(land: Land, center: Vec3, metres: number, dice: Dice): Stretch[] {
  const start = dice.unit('ring');
  const spoke = (index: number): Heading => headingOf(start + (index % RING_SIDES) / RING_SIDES);
  const corner = (index: number): Vec3 => advance(center, spoke(index), GREEN_RADIUS);
  const lanes: Stretch[] = Array.from({ length: RING_SIDES }, (_, side) => ({
    from: corner(side),
    to: corner(side + 1),
  }));
  if (!lanes.every(({ from, to }) => isPassable(land, from, to))) return [];

  const tips: Tip[] = [0, 3, 5].map((index) => ({
    at: corner(index),
    heading: spoke(index),
    parent: lanes[index],
    strides: 0,
    dice: dice.at(index),
  }));
  for (const { at, heading, parent, strides, dice: own } of tips) {
    if (STRIDE * lanes.length > metres) break;
    const bend = own.at(strides).signed('bend') / 50;
    const isOpen = (way: Heading): boolean => {
      const to = advance(at, way, STRIDE);
      const isCrowded = lanes.some(
        (lane) =>
          lane.parent && lane.to !== at && lane.from !== at && levelDistance(lane.to, to) < ELBOW_ROOM,
      );
      return !isCrowded && levelDistance(to, center) > GREEN_RADIUS + STRIDE / 2 && isPassable(land, at, to);
    };
    const way = [bend, 0.07, -0.07].map((turns) => turn(heading, headingOf(turns))).find(isOpen);
    if (!way) continue;

    const lane = { from: at, to: advance(at, way, STRIDE), parent };
    lanes.push(lane);
    const next = { at: lane.to, heading: way, parent: lane, strides: strides + 1, dice: own };
    tips.push(next);
    if (next.strides % STRIDES_TO_FORK > 0) continue;
    for (const side of [-1, 1]) {
      tips.push({ ...next, heading: turn(way, [0, side]), strides: 0, dice: own.at(strides, side) });
    }
  }
  return lanes;
}
