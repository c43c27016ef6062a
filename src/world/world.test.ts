import { describe, expect, test } from 'vitest';
import { weld } from '../../test/support/weld.ts';
import {
  archetypes,
  Character,
  ChunkPool,
  ChunkStream,
  defineWorld,
  drawMap,
  field,
  hashWorld,
  heightOp,
  heightOps,
  KarstError,
  MATERIALS,
  op,
  openWorld,
  ops,
  presetNamed,
  presets,
  SHOTS,
} from '../index.ts';
import { levelDistance, pointBetween } from '../math/space.ts';
import { cached } from './planners/cells.ts';

const keyAt = (point) => {
  const [x, y, z] = point.map((metres) => Math.floor(metres / 16));
  return { x, y, z, level: 0 };
};

describe.each(Object.keys(presets))('%s', (name) => {
  test('is JSON data that checking leaves as it is', () => {
    expect(defineWorld(JSON.parse(JSON.stringify(presets[name])))).toEqual(presets[name]);
  });

  test('spawns a player on dry, level ground, with room to stand', () => {
    for (const seed of [0, 1, 2, 'mossy-hollow', '谷', 2 ** 53 - 1]) {
      const world = openWorld(presets[name], { seed });
      const [x, y, z] = world.spawn();
      expect(world.density(x, y - 0.05, z)).toBeLessThan(0);
      expect(world.waterLevel(x, y + 0.01, z)).toBeNull();
      for (const [dx, dz] of [
        [0, 0],
        [0.35, 0],
        [-0.35, 0],
        [0, 0.35],
        [0, -0.35],
      ]) {
        expect(world.density(x + dx, y - 0.4, z + dz)).toBeLessThan(0);
        for (const up of [0.4, 1, 1.8]) expect(world.density(x + dx, y + up, z + dz)).toBeGreaterThan(0);
      }
    }
  });

  test('meshes a sound surface that lies on its field, with weights that sum to one', () => {
    const world = openWorld(presets[name], { seed: 1 });
    const home = keyAt(world.spawn());
    const meshes = Array.from({ length: 8 }, (_, i) =>
      world.meshChunk({ ...home, x: home.x - (i & 1), y: home.y - ((i >> 1) & 1), z: home.z - (i >> 2) }),
    ).filter(Boolean);
    const { faults, openEdges } = weld(meshes);
    expect(Object.keys(faults)).toEqual(['openEdges']);
    const isOutermost = (point) =>
      [home.x, home.y, home.z].some((at, axis) => Math.abs(point[axis] - 16 * at) === 16);
    expect(openEdges.flat().filter((point) => !isOutermost(point))).toEqual([]);
    const misses = meshes.flatMap(({ origin, positions, materials }) =>
      Array.from({ length: positions.length / 3 }, (_, vertex) => {
        expect(materials.subarray(8 * vertex, 8 * vertex + 8).reduce((sum, weight) => sum + weight)).toBe(
          255,
        );
        return Math.abs(world.density(...origin.map((at, axis) => at + positions[3 * vertex + axis])));
      }),
    );
    expect(misses.sort((a, b) => a - b)[Math.floor(0.9 * misses.length)]).toBeLessThan(0.1);
  });
});

test('a bare density spawns on its only shape, however far and small', () => {
  const [x, y, z] = openWorld({ density: field.box({ center: [700, 900, -300], size: [6, 2, 6] }) }).spawn();
  expect([Math.abs(x - 700) < 3, Math.abs(z + 300) < 3]).toEqual([true, true]);
  expect(y).toBeCloseTo(901, 2);
});

test('the valley is grass and daylight outside, and each stratum its own rock in the dark', () => {
  const world = openWorld({ ...presets.valley, plants: undefined }, { seed: 1 });
  const chiefAt = ([x, y, z]) => {
    const { materials, daylight } = world.meshChunk(keyAt([x, y - 0.3, z]));
    const totals = MATERIALS.map((_, index) =>
      materials.reduce((sum, weight, i) => sum + (i % 8 === index ? weight : 0), 0),
    );
    return [MATERIALS[totals.indexOf(Math.max(...totals))], Math.max(...daylight)];
  };
  expect(chiefAt(world.spawn())).toEqual(['grass', 255]);
  const landings = world.landmarks({ kind: 'landing', near: world.spawn() }).slice(0, world.strata.length);
  expect(landings.map(({ position }) => chiefAt(position))).toEqual(
    world.recipe.strata.layers.map(({ material }) => [material, 0]),
  );
});

test.each([0, 1, 2, 3, 4, 5, 'mossy-hollow', '谷'])(
  'every shot of the valley shows what it names, at seed %s',
  (seed) => {
    const world = openWorld(presets.valley, { seed });
    const { vista, shore, mouth, cave } = Object.fromEntries(SHOTS.map((name) => [name, world.shot(name)]));
    for (const { from, to } of [vista, shore, mouth, cave]) {
      expect(world.density(...from)).toBeGreaterThan(0.5);
      expect(world.waterLevel(...from)).toBeNull();
      expect(levelDistance(from, to)).toBeGreaterThan(3);
    }
    const isClear = ({ from, to }, share) =>
      Array.from({ length: 40 }, (_, i) => world.density(...pointBetween(from, to, (share * i) / 39))).every(
        (value) => value >= 0,
      );
    expect([isClear(vista, 0.5), isClear(shore, 1), isClear(mouth, 1), isClear(cave, 0.25)]).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect(world.waterLevel(shore.to[0], presets.valley.water - 0.5, shore.to[2])).toBe(presets.valley.water);
    expect(world.landmarks({ kind: 'mouth', near: mouth.to, radius: 10 })).toHaveLength(1);
    expect(cave.from[1]).toBeLessThan(world.strata[0].top);
  },
);

test('a landmark has one id and one place, however it is found', () => {
  const open = () => openWorld(presets.valley, { seed: 6 });
  const world = open();
  const all = world.landmarks({ radius: 1100 });
  expect(new Set(all.map(({ kind }) => kind)).size).toBe(7);
  expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);

  const near = [400, 0, -300];
  const byId = (landmarks) => Object.fromEntries(landmarks.map((landmark) => [landmark.id, landmark]));
  const found = open().landmarks({ near, radius: 500 });
  expect(byId(found)).toEqual(byId(all.filter(({ position }) => levelDistance(position, near) <= 500)));
});

test('no room is listed beyond the rim, where it is rock', () => {
  const world = openWorld({ strata: { ...presets.tunnels.strata, rim: 400 } });
  const distances = world
    .landmarks({ kind: 'room', radius: 600 })
    .map(({ position }) => levelDistance(position, [0, 0, 0]));
  expect(distances.length).toBeGreaterThan(100);
  expect(Math.max(...distances)).toBeLessThan(400);
});

test('the spawn stays near the origin, however far the height ops may move the ground', () => {
  const bumps = heightOp(() => ({ rise: field.fbm2({ wavelength: 30 }) }));
  const world = openWorld({ ops: [ops.terrain({ height: [heightOps.landform({ base: 3000 }), bumps] })] });
  expect(levelDistance(world.spawn(), [0, 0, 0])).toBeLessThan(1100);
});

test("a world's recipe cannot be changed under it", () => {
  expect(() => openWorld(presets.maze).recipe.strata.layers.pop()).toThrow(TypeError);
});

test("a planner's memory is bounded: it keeps one window of cells, and plans the rest again", () => {
  let plans = 0;
  const at = cached((x, z) => ({ x, z, plan: plans++ }), 8);
  const sweep = (left) => Array.from({ length: 64 }, (_, i) => at(left + (i % 8), (i >> 3) - 3));
  expect(sweep(-5)).toEqual(sweep(-5));
  expect(sweep(1000)[0]).toMatchObject({ x: 1000, z: -3 });
  sweep(-5);
  expect(plans).toBe(3 * 64);
});

describe('a mistake gets a message that names it', () => {
  const stratum = (settings) => defineWorld({ strata: { layers: [{ name: 'a', ops: [], ...settings }] } });
  const nested = (depth) =>
    Array(depth)
      .fill()
      .reduce((inner) => ({ op: 'merge', ops: [inner] }), { op: 'rock' });
  const plane = openWorld({ density: field.y });

  test.each([
    [() => defineWorld(), /recipe is missing; it must be an object/],
    [() => defineWorld({}), /a recipe needs a density, ops or strata/],
    [() => defineWorld({ densty: field.y }), /recipe has an unknown key "densty"; did you mean "density"/],
    [
      () => defineWorld({ density: field.y, voxelSize: -1 }),
      /recipe.voxelSize is -1; it must be a number from 0.01 to 64/,
    ],
    [() => defineWorld({ density: field.y, voxelSize: Infinity }), /voxelSize is Infinity/],
    [() => defineWorld({ density: (x) => x }), /recipe.density is a function; it must be a field/],
    [
      () => defineWorld({ density: field.y, band: [9, 1] }),
      /recipe.band is \[9, 1\]; its low end must come first/,
    ],
    [() => defineWorld({ density: field.raster('map') }), /reads a raster named "map"/],
    [() => defineWorld({ ops: [{ op: 'mazes' }] }), /recipe.ops\[0\].op is "mazes"; did you mean "maze"/],
    [() => defineWorld({ ops: [{ op: 'rooms', radius: [9, 4] }] }), /recipe.ops\[0\].radius is \[9, 4\]/],
    [() => defineWorld({ ops: [heightOps.landform()] }), /op is "landform"/],
    [() => defineWorld({ ops: [ops.maze] }), /recipe.ops\[0\] is a function/],
    [() => defineWorld({ ops: [ops.carve()] }), /recipe.ops\[0\] needs a shape/],
    [() => defineWorld({ ops: [ops.maze()] }), /recipe.ops ends with shapes that are never used/],
    [
      () => defineWorld({ ops: [ops.pillars({ spacing: 8, radius: [1, 90] }), ops.fill()] }),
      /must be at least 30/,
    ],
    [() => defineWorld({ ops: [nested(100_000)] }), /nested more than 32 deep/],
    [() => defineWorld({ ops: Array(65).fill(ops.rock()) }), /a list of 65; it must be a list of 0 to 64/],
    [() => defineWorld({ ops: archetypes.islands(), water: 3 }), /no "terrain" op/],
    [
      () => defineWorld({ ops: [ops.terrain({ height: [heightOps.beach()] })] }),
      /ops\[0\].height\[0\] is a beach/,
    ],
    [
      () => defineWorld({ ops: [ops.terrain({ height: [heightOp(() => ({ rise: field.y }))] })] }),
      /cannot read Y/,
    ],
    [() => op(({ density }) => density), /must return an object/],
    [() => op(), /an op needs a function/],
    [() => defineWorld({ ops: archetypes.plain() }), /ops\[1\] has only air to carve/],
    [() => defineWorld({ density: field.y, ops: [ops.terrain()] }), /would discard the density/],
    [() => stratum({ name: 'open' }), /the world above/],
    [
      () => defineWorld({ ...presets.maze, voxelSize: 8 }),
      /has seal 3; it must be at least the voxelSize, 8/,
    ],
    [() => openWorld(presets.tunnels).landmarks({ radius: 5000 }), /rooms are too many/],
    [() => plane.shot(), /there is no shot missing/],
    [() => defineWorld({ ops: [archetypes.maze()] }), /spread/],
    [() => ops.roughness({ style: 'rigid' }), /ops.roughness.style is "rigid"; did you mean "ridged"/],
    [() => stratum({ ops: [ops.arches()] }), /recipe.strata.layers\[0\].ops\[0\] needs "rooms"/],
    [() => stratum({ height: 16 }), /has height 16; with these seals it must be at least 22.5/],
    [() => stratum({ water: 0.95 }), /has water 0.95; .* at most 0.68/],
    [() => stratum({ water: 0.3, transition: 'gradient' }), /would let out/],
    [
      () => defineWorld({ strata: { layers: Array(2).fill({ name: 'a', ops: [] }) } }),
      /second stratum named "a"/,
    ],
    [() => presetNamed('vally'), /did you mean "valley"/],
    [() => openWorld(presets.plain, { seed: 1.5 }), /seed is 1.5/],
    [() => plane.meshChunk({ x: 0.5, y: 0, z: 0, level: 0 }), /chunk.x is 0.5/],
    [() => plane.meshChunk({ x: 0, y: 0, z: 0 }), /chunk.level is missing/],
    [() => plane.classify({ min: [0, 0, 0], max: [1, NaN, 1] }), /box.max is \[1, NaN, 1\]/],
    [() => plane.landmarks({ radius: 1e6 }), /query.radius is 1000000/],
    [() => plane.groundBelow('xyz'), /point is "xyz"/],
    [() => plane.raycast([0, 1, 0], 'xyz'), /direction is "xyz"/],
    [() => plane.edit({ op: 'dig', shape: 'sphere', center: [0, 0, 0], radius: 2n }), /radius is 2n/],
    [() => new Character(plane, { position: Array(3) }), /position is \[/],
    [() => new Character(plane).step(1, { velocity: Array(3) }), /velocity is \[/],
    [() => new ChunkStream(plane, null), /options is null; it must be an object/],
    [() => new ChunkPool(presets.plain), /not a recipe/],
    [() => hashWorld(presets.plain), /not a recipe/],
    [() => drawMap(presets.plain), /not a recipe/],
    [() => plane.shot('vist'), /did you mean "vista"/],
    [() => plane.shot('shore'), /has no lake/],
    [() => openWorld({ density: field.constant(1) }).spawn(), /no walkable ground/],
  ])('%#: %s', (attempt, message) => {
    expect(attempt).toThrow(KarstError);
    expect(attempt).toThrow(message);
  });
});
