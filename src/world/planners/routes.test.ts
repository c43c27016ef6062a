import { describe, expect, test } from 'vitest';
import { turnedUp } from '../../../test/support/turned-up.ts';
import { walkFrom } from '../../../test/support/walker.ts';
import { archetypes, openWorld, ops, presets } from '../../index.ts';
import { levelDistance, pointBetween } from '../../math/space.ts';

const SEEDS = Array.from({ length: Number(process.env.KARST_ROUTE_SEEDS ?? 2) }, (_, index) => index + 1);
const SOME_SEEDS = SEEDS.filter((seed) => seed % 2 === 1);
const FAR = [100_000, 0, -100_000];

/** The passages and landings of the route that a landmark is part of, from the top down. */
function routeOf(world, { id, position }) {
  const cell = id.slice(id.lastIndexOf(':'));
  const [passages, landings] = ['passage', 'landing'].map((kind) =>
    world
      .landmarks({ kind, near: position, radius: 400 })
      .filter((landmark) => landmark.id.endsWith(cell))
      .sort((a, b) => b.position[1] - a.position[1]),
  );
  return { passages, landings };
}

/** The 4 m cubes that lie within about 4 m of some lines. */
function corridorAlong(lines) {
  const cubes = new Set();
  const cubeOf = (point, by = [0, 0, 0]) =>
    String(point.map((metres, axis) => Math.floor(metres / 4) + by[axis]));
  for (const line of lines) {
    for (let leg = 1; leg < line.length; leg++) {
      const steps = Math.ceil(levelDistance(line[leg - 1], line[leg]) / 3) + 1;
      for (let step = 0; step <= steps; step++) {
        const point = pointBetween(line[leg - 1], line[leg], step / steps);
        for (let i = 0; i < 27; i++)
          cubes.add(cubeOf(point, [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1]));
      }
    }
  }
  return (point) => cubes.has(cubeOf(point));
}

/** The strata whose landings a player cannot reach from `feet`. */
function unreached(world, feet, landmark) {
  const { passages, landings } = routeOf(world, landmark);
  expect(landings.map(({ stratum }) => stratum)).toEqual(world.strata.map(({ name }) => name));
  const wasReached = walkFrom(
    world,
    feet,
    corridorAlong([[feet, landmark.position], ...passages.map(({ path }) => path)]),
  );
  return landings.filter(({ position }) => !wasReached(position)).map(({ stratum }) => stratum);
}

function beforeMouth(world, { path: [mouth, inside] }) {
  const [x, , z] = pointBetween(mouth, inside, -3);
  return [x, world.ground.heightAt(x, z), z];
}

describe.each(SEEDS)('in the valley of seed %d, a player walks dry-shod to the lowest stratum', (seed) => {
  const world = openWorld(presets.valley, { seed });

  test('from the spawn', () => {
    const [mouth] = world.landmarks({ kind: 'mouth', near: world.spawn(), radius: 50 });
    expect(world.strata.length).toBeGreaterThanOrEqual(4);
    expect(unreached(world, world.spawn(), mouth)).toEqual([]);
  });

  test('from a mouth 100 km out', () => {
    const [mouth] = world.landmarks({ kind: 'mouth', near: FAR, radius: 2000 });
    expect(unreached(world, beforeMouth(world, mouth), mouth)).toEqual([]);
  });
});

test.each(SOME_SEEDS)('so too with every option turned up, at seed %d', (seed) => {
  const world = openWorld(turnedUp('valley', { keepLand: true }), { seed });
  const [mouth] = world.landmarks({ kind: 'mouth', near: world.spawn(), radius: 50 });
  expect(unreached(world, world.spawn(), mouth)).toEqual([]);
});

test('overhangs and chasms leave the way up to every mouth clear', () => {
  const rough = [
    ...archetypes.surface(),
    ops.overhangs({ reach: 25, slope: 0 }),
    ops.chasms({ chance: 1, spacing: 30 }),
  ];
  const world = openWorld({ ops: rough, strata: { layers: [{ name: 'a', ops: [] }] } }, { seed: 1 });
  const mouths = world.landmarks({ kind: 'mouth', radius: 1500 });
  expect(mouths.length).toBeGreaterThan(4);
  for (const mouth of mouths) expect(unreached(world, beforeMouth(world, mouth), mouth)).toEqual([]);
});

describe.each(['switchback', 'meander', 'helix', 'steps'])('a %s passage', (passage) => {
  const layers = [
    { name: 'thin', ops: archetypes.plain(), height: 24, footing: 0, passage },
    { name: 'void', ops: [{ op: 'air' }], height: 128, footing: 1, passage },
    { name: 'sea', ops: [{ op: 'air' }], height: 64, water: 0.7, passage },
    { name: 'floor', ops: [] },
  ];

  test.each(SOME_SEEDS)('crosses a void and dives through a sea, at seed %d', (seed) => {
    const world = openWorld({ strata: { layers } }, { seed });
    expect(unreached(world, world.spawn(), world.landmarks({ kind: 'landing' })[0])).toEqual([]);
  });

  test('is never steeper than 15°, and stays in its own cell', () => {
    const world = openWorld({
      strata: { layers: [...layers, { name: 'deep', ops: [], height: 512, footing: 0 }] },
    });
    const passages = world.landmarks({ kind: 'passage', radius: 3000 });
    expect(passages.length).toBeGreaterThan(100);
    for (const { path } of passages) {
      const treads = path.filter((point, index) => index === 0 || levelDistance(point, path[index - 1]) > 0);
      const window = passage === 'steps' ? 20 : 1;
      for (let end = window; end < treads.length; end++) {
        const stretch = treads.slice(end - window, end + 1);
        const run = stretch
          .slice(1)
          .reduce((sum, point, index) => sum + levelDistance(point, stretch[index]), 0);
        expect((stretch[0][1] - stretch.at(-1)[1]) / run).toBeLessThanOrEqual(0.268);
      }
      expect(Math.max(...path.map((point) => levelDistance(point, path[0])))).toBeLessThan(140);
    }
  });
});

test('mouths recur about every kilometre, near the origin and far from it', () => {
  for (const near of [[0, 0, 0], FAR, [1e7, 0, 1e7]]) {
    const mouths = openWorld(presets.valley, { seed: 'mossy-hollow' }).landmarks({
      kind: 'mouth',
      near,
      radius: 4000,
    });
    expect(mouths.length / (Math.PI * 16)).toBeGreaterThan(0.8);
    expect(mouths.length / (Math.PI * 16)).toBeLessThan(1.2);
  }
});
