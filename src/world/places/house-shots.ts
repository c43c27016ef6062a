// Poses in and around the hamlet that is nearest to the spawn.

import { advance, headingBetween, middleOf, pointBetween, type Vec3 } from '../../math/space.ts';
import { type Heading, headingOf, turn } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';
import { type House, pointOfHouse } from '../houses/house.ts';
import { LAYOUTS, STAIR_RUN } from '../houses/layout.ts';
import type { Hamlet } from '../houses/siting/hamlet.ts';
import { bestOf } from './choices.ts';
import { PLAYER } from './footing.ts';
import { nearestFirst } from './landmarks.ts';
import type { Pose } from './shots.ts';
import { grandeur } from './skyline.ts';

/** A picture is judged in this many columns, with each house as a post of this radius. */
const COLUMNS = 48;
const HOUSE_RADIUS = 5.5;
/** More than an eye's height, since a bank may have raised the lane. */
const EYE_OVER_LANE = 2.4;

/** The cosine of the angle to the afternoon sun. */
const towardsSun = ([x, z]: Heading): number => 0.3 * z - 0.95 * x;

const posed = (house: House, from: Vec3, to: Vec3): Pose => ({
  from: pointOfHouse(house, from),
  to: pointOfHouse(house, to),
});

/** The share of the picture's width that each house fills, nearest first, if no nearer one hides it. */
function housesInView(houses: readonly House[], from: Vec3, [x, z]: Heading): number[] {
  const columns = new Set<number>();
  return nearestFirst(houses, from, 90).map(({ position }) => {
    const [dx, dz] = [position[0] - from[0], position[2] - from[2]];
    const [ahead, aside] = [dx * x + dz * z, dz * x - dx * z];
    const before = columns.size;
    for (let column = -COLUMNS / 2; column < COLUMNS / 2; column++) {
      if (ahead > 0 && Math.abs((2 * column * ahead) / COLUMNS - aside) < HOUSE_RADIUS) columns.add(column);
    }
    return (columns.size - before) / COLUMNS;
  });
}

/** From a lane, the way that shows the most houses, sunlit and with mountains behind them if it can be. */
export function hamletShot({ position, houses, lanes }: Hamlet, ground: Ground): Pose {
  const views = lanes.slice(0, 20).flatMap(([, [x, , z]]) => {
    const from: Vec3 = [x, ground.heightAt(x, z) + EYE_OVER_LANE, z];
    return [-0.08, -0.04, 0, 0.04, 0.08].map((turns) => {
      const heading = turn(headingBetween(from, position), headingOf(turns));
      // Several houses beat one, and one that fills the picture counts against it.
      const interest = housesInView(houses, from, heading).reduce(
        (sum, share) => sum + Math.sqrt(share) - 4 * share * share,
        0,
      );
      const [aheadX, , aheadZ] = advance(from, heading, 25);
      const to: Vec3 = [aheadX, ground.heightAt(aheadX, aheadZ) + 4, aheadZ];
      return { from, to, score: interest + grandeur(ground, from, heading) / 2 - towardsSun(heading) / 3 };
    });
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
