// Poses in and around the hamlet that is nearest to the spawn.
import { advance, headingBetween, levelDistance, pointBetween, type Vec3 } from '../../math/space.ts';
import { type Heading, headingOf, turn } from '../../math/turns.ts';
import { PLAYER } from '../footing.ts';
import type { Ground } from '../ground.ts';
import type { Pose } from '../shots.ts';
import { bestOf, grandeur } from '../skyline.ts';
import { middleOf } from './frame.ts';
import type { Hamlet } from './hamlet.ts';
import { type House, pointOfHouse } from './house.ts';
import { GREEN_RADIUS } from './lanes.ts';
import { LAYOUTS, STAIR_RUN } from './layout.ts';

/** The cosine of the angle to the afternoon sun. */
const towardsSun = ([x, z]: Heading): number => 0.3 * z - 0.95 * x;

const posed = (house: House, from: Vec3, to: Vec3): Pose => ({
  from: pointOfHouse(house, from),
  to: pointOfHouse(house, to),
});

/** Across the green, towards the most house fronts, with mountains behind them if there are any. */
export function hamletShot({ position, houses }: Hamlet, ground: Ground): Pose {
  const views = Array.from({ length: 24 }, (_, index) => {
    const heading = headingOf(index / 24);
    const [x, , z] = advance(position, heading, -GREEN_RADIUS / 4);
    const from: Vec3 = [x, ground.heightAt(x, z) + PLAYER.eyeHeight, z];
    const inSight = houses.slice(0, 12).map((house) => {
      const towards = headingBetween(from, house.position);
      const ahead = towards[0] * heading[0] + towards[1] * heading[1];
      const front = towards[0] * house.facing[0] + towards[1] * house.facing[1];
      return ahead > 0.78 ? (9 - 4 * front) / Math.max(levelDistance(from, house.position), 24) : 0;
    });
    const sunlit = -towardsSun(heading) / 2;
    const score = inSight.reduce((sum, each) => sum + each) + grandeur(ground, from, heading) / 2 + sunlit;
    return { from, to: advance(position, heading, GREEN_RADIUS, 3), score };
  });
  const { from, to } = bestOf(views, ({ score }) => score) ?? views[0];
  return { from, to };
}

/** From inside a door, towards the fire, in the house whose windows best catch the afternoon sun. */
export function roomShot({ houses }: Hamlet): Pose {
  const sunniness = ({ plan, facing }: House): number => {
    const { apertures, hearths } = LAYOUTS[plan];
    const windows = apertures.filter(({ kind, room }) => kind === 'window' && room === hearths[0].room);
    return Math.max(...windows.map(({ frame }) => towardsSun(turn(frame.facing, [facing[1], -facing[0]]))));
  };
  const house = bestOf(houses.slice(0, 8), sunniness) ?? houses[0];
  const { apertures, hearths } = LAYOUTS[house.plan];
  const [{ room, frame: fire }] = hearths;
  const door = apertures.find((each) => each.room === room && each.kind === 'door') ?? apertures[0];
  const from = door.frame.at(0, PLAYER.eyeHeight, -door.depth - 1);
  return posed(house, from, pointBetween(fire.at(0, 1, 0), middleOf(room.box), 0.3));
}

/** From beside the foot of a cellar's stairs, across it. */
export function cellarShot({ houses: [house] }: Hamlet): Pose {
  const { flights, cellar } = LAYOUTS[house.plan];
  const { frame, drop } = flights.find(({ lower }) => lower === cellar) ?? flights[0];
  const { min, max } = frame.measure(cellar.box);
  const far = -min[0] > max[0] ? min[0] : max[0];
  const from = frame.at(0.25 * Math.sign(far), PLAYER.eyeHeight - drop, STAIR_RUN + 0.5);
  return posed(house, from, frame.at(far, 0.8 - drop, (min[2] + max[2]) / 2 - 0.4));
}
