import { describe, expect, test } from 'vitest';
import {
  defineWorld,
  HOUSE_PLANS,
  heightOps,
  housePlan,
  MATERIALS,
  openWorld,
  ops,
  pointInPlan,
  pointOfHouse,
  presets,
} from '../../index.ts';
import {
  advance,
  boxContains,
  grownBy,
  lerp,
  levelDistance,
  middleOf,
  pointBetween,
} from '../../math/space.ts';
import { createCellGraph } from '../../visibility/portals/cell-graph.ts';
import { castAtHouses } from '../queries/house-rays.ts';
import { LAYOUTS } from './layout.ts';

const hills = ops.terrain({ height: [heightOps.landform({ mountains: 120, wavelength: 900 })] });
const valley = openWorld(presets.valley, { seed: 2 });
const town = openWorld(presets.town, { seed: 1 });
const rugged = openWorld({ ops: [hills, ops.rooms(), ops.carve()], water: 24, hamlets: { spacing: 400 } });

function groundAround(world, { bounds }) {
  const [from, to] = [bounds.min, bounds.max.with(1, bounds.min[1] + 4)].map((corner) =>
    corner.map((at) => Math.floor(at / 16)),
  );
  const meshes = [];
  for (let z = from[2]; z <= to[2]; z++) {
    for (let y = from[1] - Number(bounds.min[1] % 16 < 1); y <= to[1]; y++) {
      for (let x = from[0]; x <= to[0]; x++) meshes.push(world.meshChunk({ x, y, z, level: 0 }));
    }
  }
  return meshes.filter(Boolean);
}

describe.each([
  ['valley', valley, valley.spawn()],
  ['town', town, [0, 0, 0]],
  ['caved hills, 10,000 km out', rugged, [1e7, 0, -1e7]],
])('in %s', (_, world, near) => {
  const houses = world.houses({ near, radius: 700 });
  const oneOfEach = HOUSE_PLANS.flatMap((plan) => houses.find((house) => house.plan === plan) ?? []);

  test('no house stands on another, and its bounds hold it', () => {
    expect(oneOfEach).toHaveLength(HOUSE_PLANS.length);
    for (const house of oneOfEach) {
      const { positions } = housePlan(house.plan).shell;
      const corners = Array.from({ length: positions.length / 3 }, (_, i) =>
        pointOfHouse(house, positions.subarray(3 * i, 3 * i + 3)),
      );
      expect(
        corners.filter((corner) => !boxContains(grownBy(house.bounds, [0, 1e-6, 0]), ...corner)),
      ).toEqual([]);
    }
    for (const house of houses) {
      const { min, max } = LAYOUTS[house.plan].footprint;
      const points = Array.from({ length: 25 }, (_, i) =>
        pointOfHouse(house, [
          lerp(min[0], max[0], (i % 5) / 4),
          0,
          lerp(min[2], max[2], Math.floor(i / 5) / 4),
        ]),
      );
      const isUnder = (other) =>
        points.some((point) =>
          boxContains(grownBy(LAYOUTS[other.plan].footprint, [2, 9, 2]), ...pointInPlan(other, point)),
        );
      expect(
        houses.filter((other) => levelDistance(other.position, house.position) < 25 && isUnder(other)),
      ).toEqual([house]);
    }
  });

  test('plots are level, cellars are dry and lie on rock, and doors can be walked up to', () => {
    for (const house of houses.slice(0, 30)) {
      const { footprint, cellar, apertures } = LAYOUTS[house.plan];
      const { min, max } = grownBy(footprint, [0.9, 0, 0.9]);
      for (const x of [min[0], max[0]]) {
        for (const z of [min[2], max[2]])
          expect(world.density(...pointOfHouse(house, [x, 0, z]))).toBeCloseTo(0, 3);
      }
      const floor = pointOfHouse(house, middleOf(cellar.box).with(1, cellar.box.min[1]));
      expect(world.density(...floor)).toBeGreaterThan(0);
      expect(world.waterLevel(...floor)).toBeNull();

      expect(world.density(floor[0], floor[1] - 0.5, floor[2])).toBeLessThan(0);

      const door = pointOfHouse(house, apertures[0].frame.at(0, 2, 1.5));
      const heights = [0, 1, 2, 3, 4].map(
        (metres) => world.groundBelow(advance(door, house.facing, metres)).point[1],
      );
      for (let i = 1; i < heights.length; i++)
        expect(Math.abs(heights[i] - heights[i - 1])).toBeLessThan(0.7);
    }
  });

  test('the meshed ground stays out of every room, meets the walls, and is soil before the door', () => {
    for (const house of oneOfEach) {
      const { wings, apertures, footprint } = LAYOUTS[house.plan];
      const graph = createCellGraph(housePlan(house.plan).level);
      const path = apertures[0].frame.at(0, -0.5, 1.6);
      const [inRooms, atWalls, soils] = [[], [], []];
      for (const { origin, positions, indices, materials } of groundAround(world, house)) {
        const vertices = Array.from({ length: positions.length / 3 }, (_, i) =>
          pointInPlan(
            house,
            origin.map((at, axis) => at + positions[3 * i + axis]),
          ),
        );
        vertices.forEach((point, i) => {
          const isWithin = (by) => wings.some(({ box }) => boxContains(grownBy(box, [by, 1, by]), ...point));
          if (isWithin(0.6) && !isWithin(0.08)) atWalls.push(point[1]);
          if (Math.hypot(...point.map((at, axis) => at - path[axis])) < 0.4)
            soils.push(materials[8 * i + MATERIALS.indexOf('soil')]);
        });
        for (let i = 0; i < indices.length; i += 3) {
          const [a, b, c] = [0, 1, 2].map((corner) => vertices[indices[i + corner]]);
          if (!boxContains(footprint, ...a) || a[1] > -1e-3) continue;
          const middle = pointBetween(pointBetween(a, b, 0.5), c, 1 / 3);
          inRooms.push(
            ...[a, middle, pointBetween(a, b, 0.5), pointBetween(b, c, 0.5)].filter((point) =>
              graph.cellAt(point),
            ),
          );
        }
      }
      expect(inRooms).toEqual([]);
      expect(atWalls.length).toBeGreaterThan(30);
      expect(Math.max(...atWalls.map(Math.abs))).toBeLessThan(0.1);
      expect(Math.min(...soils)).toBeGreaterThan(200);
    }
  });

  test('rays stop at roofs, floors and walls, and pass through doorways', () => {
    for (const house of oneOfEach) {
      const { apertures } = LAYOUTS[house.plan];
      const cast = (from, direction) =>
        castAtHouses(world.hamlets, world, { origin: pointOfHouse(house, from), direction, length: 2000 });
      world.doors.setOpen(house, 'front', true);
      const door = apertures[0].frame;
      const inward = [-house.facing[0], 0, -house.facing[1]];
      expect(cast(door.at(0, 1.5, -0.2), [0, -1, 0])).toMatchObject({ distance: expect.closeTo(1.5), house });
      expect(cast(door.at(0.8, 1.5, 1), inward).distance).toBeCloseTo(1);
      expect(cast(door.at(0.8, 1.5, 1), inward).normal).toEqual(inward.map((part) => expect.closeTo(-part)));
      expect(cast(door.at(0, 1.5, 1), inward)?.distance ?? Infinity).toBeGreaterThan(2);
      const roof = cast([-1.3, 900, -0.7], [0, -1, 0]);
      expect(900 - roof.distance).toBeGreaterThan(4);
      expect(roof.normal[1]).toBeCloseTo(0.72, 0.8);
    }
  });
});

test('a house is the same however it is found, and with no pruning the ground is too', () => {
  const houses = valley.houses({ near: valley.spawn(), radius: 1200 });
  const fresh = openWorld(presets.valley, { seed: 2, prune: false });
  for (const house of houses.toReversed())
    expect(fresh.houses({ near: house.position, radius: 1 })).toEqual([house]);
  expect(new Set(houses.map(({ id }) => id)).size).toBe(houses.length);
  const grid = { origin: houses[0].position.map((at) => Math.floor(at) - 12), step: 1, size: [24, 24, 24] };
  expect(fresh.sampleGrid(grid)).toEqual(valley.sampleGrid(grid));
});

test('far ground can draw the columns that houses stand in, once their cells are 8 m wide', () => {
  const [x, , z] = town.houses({ near: town.spawn() })[0].position;
  for (const level of [4, 5, 7]) {
    const column = { x: Math.floor(x / (16 << level)), z: Math.floor(z / (16 << level)), level };
    expect(town.surveyColumn(column).isPlain).toBe(true);
  }
});

test.each([3, 19])(
  'at seed %s the town has 200 houses, and the valley has some a short walk from its spawn',
  (seed) => {
    const [market, dale] = [presets.town, presets.valley].map((recipe) => openWorld(recipe, { seed }));
    expect(market.houses({ near: market.spawn(), radius: 350 }).length).toBeGreaterThanOrEqual(200);
    const houses = dale.houses({ near: dale.spawn(), radius: 230 });
    expect(levelDistance(houses[0].position, dale.spawn())).toBeGreaterThan(14);
    const [mouth] = dale.landmarks({ kind: 'mouth', near: dale.spawn() });
    for (const { position } of houses) expect(levelDistance(position, mouth.position)).toBeGreaterThan(20);

    for (const world of [market, dale]) {
      const cells = ['hamlet', 'room', 'cellar'].map((name) => {
        const { from } = world.shot(name);
        const [house] = world.houses({ near: from, radius: 100 });
        const { level, solids } = housePlan(house.plan);
        const eye = pointInPlan(house, from);
        expect(solids.filter((solid) => boxContains(solid, ...eye))).toEqual([]);
        expect(world.density(...from)).toBeGreaterThan(0.2);
        return createCellGraph(level).cellAt(eye);
      });
      expect(cells).toEqual([null, expect.stringMatching(/kitchen|taproom|living room/), 'cellar']);
    }
  },
);

test('settings choose the plans and the numbers, and mistakes are named', () => {
  const world = openWorld({ ops: [hills], hamlets: { plans: ['cabin'], houses: [3, 3], chance: 0 } });
  expect(world.houses({ radius: 3000 }).map(({ plan }) => plan)).toEqual(['cabin', 'cabin', 'cabin']);
  expect(
    world
      .landmarks({ radius: 3000 })
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['hamlet', 'house', 'house', 'house']);
  expect(openWorld({ ops: [hills] }).houses()).toEqual([]);

  const wrong =
    (hamlets, stack = [hills]) =>
    () =>
      defineWorld({ ops: stack, hamlets });
  expect(wrong({ plans: ['castle'] })).toThrow(/recipe\.hamlets\.plans\[0\]/);
  expect(wrong({ houses: [2.5, 4] })).toThrow(/whole number/);
  expect(wrong({ houses: [900, 1000] })).toThrow(
    /recipe\.hamlets has a spacing of 1000; 1000 houses need at least/,
  );
  expect(wrong({}, [ops.islands(), ops.fill()])).toThrow(/recipe\.hamlets needs a "terrain" op/);
  expect(() => world.houses({ radius: 1e6 })).toThrow(/query\.radius/);
});
