// A character in generated worlds: through houses, down cave routes and among trees.
import { describe, expect, test } from 'vitest';
import { dig } from '../../../test/support/random-edits.ts';
import { follow, play } from '../../../test/support/walking.ts';
import {
  Character,
  ChunkStream,
  HOUSE_PLANS,
  heightOps,
  openWorld,
  ops,
  pointInPlan,
  pointOfHouse,
  presets,
} from '../../index.ts';
import { advance, boxAround, boxContains, grownBy, levelDistance } from '../../math/space.ts';
import { LAYOUTS, STAIR_RUN, wellOf } from '../houses/layout.ts';
import { solidsOf } from '../houses/solids.ts';

const SEEDS = Array.from({ length: Number(process.env.KARST_ROUTE_SEEDS ?? 2) }, (_, index) => index + 1);
const LAND = [ops.terrain({ height: [heightOps.landform({ mountains: 60 })] })];

/** A way over one floor of a plan, round its solids and stairwells, to the nearest free place to `to`. */
function wayOverFloor(plan, from, to) {
  const floor = from[1];
  const wells = LAYOUTS[plan].flights.map(wellOf).filter(({ max }) => Math.abs(max[1] - floor) < 0.1);
  const blocks = solidsOf(plan)
    .filter(({ min, max }) => max[1] > floor + 0.1 && min[1] < floor + 1.8)
    .map((solid) => grownBy(solid, [0.27, 9, 0.27]))
    .concat(wells.map((well) => grownBy(well, [0.25, 9, 0.25])));
  const cells = [{ x: Math.round(from[0] * 10), z: Math.round(from[2] * 10), way: [] }];
  const seen = new Set();
  for (const { x, z, way } of cells) {
    if (levelDistance([x / 10, 0, z / 10], to) < 0.15) return way;
    for (const [dx, dz] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const [key, point] = [1000 * (x + dx) + z + dz, [(x + dx) / 10, floor, (z + dz) / 10]];
      if (seen.has(key) || Math.max(Math.abs(x), Math.abs(z)) > 75) continue;
      seen.add(key);
      if (way.length < 2 || !blocks.some((block) => boxContains(block, ...point)))
        cells.push({ x: x + dx, z: z + dz, way: [...way, point] });
    }
  }
  throw new Error(`the ${plan} has no way from ${from} to ${to}`);
}

describe.each(SEEDS)('in the houses of seed %d', (seed) => {
  const near = [(seed - 1) * 1e7, 0, 0];
  const world = openWorld({ ops: LAND, hamlets: { spacing: 600, houses: [24, 24] } }, { seed });
  const houses = world.houses({ near, radius: 700 });

  /** A character before a house's front door, and a way to send it to places of the plan. */
  function visit(plan) {
    const house = houses.find((each) => each.plan === plan);
    const door = LAYOUTS[plan].apertures[0].frame;
    const character = new Character(world, { position: pointOfHouse(house, door.at(0, -0.5, 2.5)) });
    const onStep = () => {
      if (character.state !== 'grounded')
        throw new Error(`it left the ground at ${pointInPlan(house, character.position)}`);
    };
    const go = (...points) => {
      follow(
        character,
        points.map((point) => pointOfHouse(house, point)),
        { onStep, speed: seed % 2 ? 3 : 4 },
      );
      return pointInPlan(house, character.position);
    };
    return { house, door, character, go };
  }

  test.each(HOUSE_PLANS)('it walks into the %s, up and down all its stairs, and out', (plan) => {
    const { house, door, go } = visit(plan);
    world.doors.setOpen(house, 'front', true);
    const arrive = (...points) =>
      expect(go(...points)).toEqual(points.at(-1).map((metres) => expect.closeTo(metres, 0.2)));
    let at = door.at(0, 0, -0.8);
    arrive(at);
    for (const { frame, drop, lower } of LAYOUTS[plan].flights) {
      const [top, foot] = [frame.at(0, 0, -0.35), frame.at(0, -drop, STAIR_RUN + 0.55)];
      const [start, end] = lower.id === 'cellar' ? [top, foot] : [foot, top];
      arrive(...wayOverFloor(plan, at, start), start, end);
      arrive(start);
      at = start;
    }
    arrive(...wayOverFloor(plan, at, door.at(0, 0, -0.8)), door.at(0, -0.5, 2.5));
  });

  test('a shut door stops it and a ray, and one that shuts on it puts it aside', () => {
    const { house, door, character, go } = visit('cabin');
    const fromDoor = (point) => point[2] - door.origin[2];
    const look = () =>
      world.raycast(pointOfHouse(house, door.at(0, 1, 2)), advance([0, 0, 0], house.facing, -1));
    world.doors.setOpen(house, 'front', false);
    expect([fromDoor(go(door.at(0, 0, -1))), look().distance]).toEqual([
      expect.closeTo(0.3),
      expect.closeTo(2),
    ]);
    world.doors.setOpen(house, 'front', true);
    expect([Math.abs(fromDoor(go(door.origin))) < 0.15, look().distance > 2.5]).toEqual([true, true]);
    world.doors.setOpen(house, 'front', false);
    character.step(0.1);
    expect(Math.abs(fromDoor(go()))).toBeCloseTo(0.33, 1);

    const stairs = pointOfHouse(house, LAYOUTS.cabin.flights[0].frame.at(0, 0.1, 1.5));
    world.doors.setOpen(house, 'cellar', false);
    character.teleport(stairs);
    expect(play(character, 1).at(-1)[1]).toBeCloseTo(stairs[1] - 0.06, 1);
    world.doors.setOpen(house, 'cellar', true);
    expect(play(character, 1).at(-1)[1]).toBeLessThan(stairs[1] - 1);
  });

  test('put wholly inside a roof, it comes out', () => {
    const { house, character } = visit('cottage');
    character.teleport(pointOfHouse(house, [0, 3.5, 0.8]));
    expect(world.raycast(advance(character.position, [0, 0], 0, 0.9), [0, 1, 0])?.distance).not.toBe(0);
  });
});

test.each(SEEDS.filter((seed) => seed % 2 === 1))(
  'in the valley of seed %d, it walks from the spawn to the lowest stratum',
  (seed) => {
    const world = openWorld(presets.valley, { seed });
    const character = new Character(world);
    const [mouth] = world.landmarks({ kind: 'mouth', near: character.position, radius: 50 });
    const passages = world
      .landmarks({ kind: 'passage', near: mouth.position, radius: 400 })
      .filter(({ id }) => id.endsWith(mouth.id.slice(mouth.id.lastIndexOf(':'))))
      .sort((a, b) => b.position[1] - a.position[1]);
    const way = [mouth.position, ...passages.flatMap(({ path }) => path)];
    expect(follow(character, way, { speed: 8, rate: 20, near: 0.5 })).toBeUndefined();
    expect(character.position[1]).toBeCloseTo(way.at(-1)[1], -0.5);
    expect(character.position[1]).toBeLessThan(world.strata.at(-1).top);
  },
);

test('with the workers stalled, a spawn and a teleport of 10,000 km stand on the ground', () => {
  const world = openWorld(presets.surface, { seed: 3 });
  const stalled = { send() {}, stop() {} };
  const stream = new ChunkStream(world, { startWorker: () => stalled });
  const character = new Character(world);
  const places = [0, 1, 2, 3].map((index) => world.groundBelow([1e7 + 300 * index, 2000, -1e7]));
  const dry = places.find(({ point, normal }) => normal[1] > 0.8 && world.waterDepth(...point) === 0);
  for (const feet of [world.spawn(), dry.point]) {
    if (feet === dry.point) character.teleport(feet);
    stream.update(character.position);
    expect(character.state).toBe('grounded');
    expect(play(character, 1).at(-1)).toEqual(feet.map((metres) => expect.closeTo(metres, 0.7)));
  }
  expect(stream.drawn.size).toBe(0);
  stream.dispose();
});

describe.each([
  ['oak', [12, 14], 0.034],
  ['palm', [12, 14], 0.015],
  ['boulder', [0.9, 1.1], 0.8],
])('a standing %s', (name, height, girth) => {
  const world = openWorld({
    ops: LAND,
    plants: { species: [{ name, height, forest: 30, open: 30, edge: 30 }] },
  });
  const [plant] = world.plants.within(boxAround([1e7, 0, 0], [40, 500, 40]));
  const walkAtIt = () => {
    const [x, y, z] = plant.position;
    const character = new Character(world, { position: world.groundBelow([x - 3, y + 9, z]).point });
    let nearest = Infinity;
    const onStep = () => (nearest = Math.min(nearest, levelDistance(character.position, plant.position)));
    follow(character, [plant.position], { onStep });
    return nearest;
  };

  test('stops a character and a sweep, and no longer once it is felled or dug up', () => {
    expect(walkAtIt() - 0.3).toBeGreaterThan(0.9 * girth * plant.height);
    const from = advance(plant.position, [0, 1], 3, 0.8);
    expect(world.sweepCapsule({ from, to: from, radius: 0.05 }, [0, 0, -1], 5)).toMatchObject({ plant });
    for (const edit of [{ op: 'fell', id: plant.id }, dig(plant.position, 0.2)]) {
      world.edit(edit);
      expect(walkAtIt()).toBeLessThan(0.15);
      world.undo();
      expect(walkAtIt()).toBeGreaterThan(0.4);
    }
  });
});
