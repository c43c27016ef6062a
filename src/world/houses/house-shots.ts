// Poses in and around the hamlet that is nearest to the spawn.
import { advance, headingBetween, levelDistance, pointBetween, type Vec3 } from '../../math/space.ts';
import { headingOf } from '../../math/turns.ts';
import { PLAYER } from '../footing.ts';
import type { Ground } from '../ground.ts';
import type { Pose } from '../shots.ts';
import { bestOf, grandeur } from '../skyline.ts';
import { middleOf } from './frame.ts';
import type { Hamlet } from './hamlet.ts';
import { type House, pointOfHouse } from './house.ts';
import { GREEN_RADIUS } from './lanes.ts';
import { LAYOUTS, STAIR_RUN } from './layout.ts';

const posed = (house: House, from: Vec3, to: Vec3): Pose => ({
  from: pointOfHouse(house, from),
  to: pointOfHouse(house, to),
});

/** Across the green, towards the most houses, with mountains behind them if there are any. */
export function hamletShot({ position, houses }: Hamlet, ground: Ground): Pose {
  const views = Array.from({ length: 24 }, (_, index) => {
    const heading = headingOf(index / 24);
    const [x, , z] = advance(position, heading, -GREEN_RADIUS);
    const from: Vec3 = [x, ground.heightAt(x, z) + PLAYER.eyeHeight + 0.4, z];
    const inSight = houses.slice(0, 12).map((house) => {
      const towards = headingBetween(from, house.position);
      const ahead = towards[0] * heading[0] + towards[1] * heading[1];
      return ahead > 0.8 ? 8 / Math.max(levelDistance(from, house.position), 24) : 0;
    });
    // The afternoon sun stands towards -X and +Z.
    const sunlit = (heading[0] - heading[1]) / 4;
    const score = inSight.reduce((sum, each) => sum + each) + grandeur(ground, from, heading) / 2 + sunlit;
    return { from, to: advance(position, heading, GREEN_RADIUS, 3.2), score };
  });
  const { from, to } = bestOf(views, ({ score }) => score) ?? views[0];
  return { from, to };
}

/** From inside the front door of a house, towards its fire. */
export function roomShot({ houses }: Hamlet): Pose {
  const entersByFire = ({ plan }: House): boolean =>
    LAYOUTS[plan].hearths[0].room === LAYOUTS[plan].apertures[0].room;
  const house = houses.find(entersByFire) ?? houses[0];
  const { apertures, hearths } = LAYOUTS[house.plan];
  const [{ room, frame: fire }] = hearths;
  const door = apertures.find((each) => each.room === room && each.kind === 'door') ?? apertures[0];
  return posed(
    house,
    door.frame.at(0, PLAYER.eyeHeight, -1.45),
    pointBetween(fire.at(0, 1.15, 0), middleOf(room.box), 0.3),
  );
}

/** From the foot of a cellar's stairs, across it. */
export function cellarShot({ houses: [house] }: Hamlet): Pose {
  const { flights, cellar } = LAYOUTS[house.plan];
  const { frame, drop } = flights.find(({ lower }) => lower === cellar) ?? flights[0];
  const from = frame.at(0, PLAYER.eyeHeight - drop, STAIR_RUN + 0.45);
  const [x, y, z] = middleOf(cellar.box);
  return posed(house, from, advance([x, y - 0.3, z], headingBetween(from, [x, y, z]), 1.5));
}
