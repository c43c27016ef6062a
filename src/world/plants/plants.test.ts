import { describe, expect, test } from 'vitest';
import { field } from '../../field/builders.ts';
import { boxAround, levelDistance } from '../../math/space.ts';
import { heightOp, heightOps } from '../heights/catalogue.ts';
import { op, ops } from '../ops/catalogue.ts';
import { presets } from '../recipes/presets.ts';
import { defineWorld, openWorld } from '../world.ts';
import { LAYERS, PLANT_LAYERS } from './layers.ts';
import { BARE, PLANT, plantTileSize, TURF } from './tiles.ts';

const terrainOf = (rise, ...more) =>
  ops.terrain({ height: [heightOp(() => ({ rise, maxDisplacement: 500 })), ...more] });
const level = terrainOf(field.constant(0));
const everywhere = (count) => ({ forest: count, edge: count, open: count });
const MIXED = [
  { name: 'oak', height: [8, 12], ...everywhere(200) },
  { name: 'hazel', height: [1, 2], ...everywhere(300) },
  { name: 'daisy', height: [0.2, 0.4], ...everywhere(2000) },
];
const square = (x, z, half) => boxAround([x, 0, z], [half, 1000, half]);
const byId = (plants) => plants.toSorted((a, b) => (a.id < b.id ? -1 : 1));

function samplesOf({ box, heights, growth }) {
  const step = TURF.size / (TURF.samples - 1);
  return Array.from(heights, (y, at) => ({
    position: [box.min[0] + (at % TURF.samples) * step, y, box.min[2] + Math.floor(at / TURF.samples) * step],
    growth: growth[at],
  }));
}

describe.each([0, -1e7])('on rolling ground %d m out', (far) => {
  const recipe = { ops: [terrainOf(field.fbm2({ wavelength: 90 }).mul(12))], plants: { species: MIXED } };
  const open = (seed = 1) => openWorld(recipe, { seed }).plants;

  test('a plant is the same whatever box it is asked for by, and whatever was asked before', () => {
    const whole = open().within(square(far, far, 30));
    const other = open();
    const quarters = [-15, 15].flatMap((z) =>
      [15, -15].flatMap((x) => other.within(square(far + x, far + z, 15))),
    );
    expect(new Set(whole.map(({ species }) => species)).size).toBe(3);
    expect(new Set(whole.map(({ id }) => id)).size).toBe(whole.length);
    expect(byId(quarters)).toEqual(byId(whole));
    expect(byId(open(2).within(square(far, far, 30)))).not.toEqual(byId(whole));
  });

  test('the tiles of all levels hold each plant once, and higher levels a quarter as many', () => {
    const plants = open();
    const box = square(far + 150, far + 150, 100);
    const levels = Array.from({ length: LAYERS.tree.levels }, (_, level) => {
      const size = plantTileSize('tree', level);
      const columns = [...new Set([box.min[0], box.max[0]].map((metres) => Math.floor(metres / size)))];
      return columns
        .flatMap((x) => columns.map((z) => plants.tile({ layer: 'tree', level, x, z })))
        .flatMap(({ box: { min }, plants: packed }) =>
          Array.from({ length: packed.length / PLANT.stride }, (_, index) => {
            const [x, y, z, height] = packed.subarray(index * PLANT.stride);
            return [min[0] + x, y, min[2] + z, height];
          }),
        )
        .filter(([x, , z]) => [x, z].every((metres) => metres >= box.min[0] && metres <= box.max[0]));
    });
    const expected = plants.within(box, 'tree').map(({ position, height }) => [...position, height]);
    expect(levels.flat().sort()).toEqual(expected.sort());
    expect(levels[0].length / expected.length).toBeCloseTo(3 / 4, 1);
    expect(levels[1].length / expected.length).toBeCloseTo(3 / 16, 1);
  });
});

test('forest covers about its share, and each species has its count there and in the open', () => {
  const species = [
    { name: 'spruce', height: [10, 20], forest: 200 },
    { name: 'oak', height: [10, 20], open: 30 },
  ];
  const world = openWorld({ ops: [level], plants: { forest: { share: 0.3, size: 300 }, species } });
  const probes = Array.from({ length: 10_000 }, (_, i) => [
    (i % 100) * 12 - 594,
    0,
    Math.floor(i / 100) * 12 - 594,
  ]);
  const wooded = world.ground.canopiesAt(probes).filter((canopy) => canopy > 0.5).length / probes.length;
  expect(Math.abs(wooded - 0.3)).toBeLessThan(0.08);

  const trees = world.plants.within(square(0, 0, 600));
  const canopiesOf = (name) =>
    world.ground.canopiesAt(trees.filter((tree) => tree.species === name).map(({ position }) => position));
  expect(Math.min(...canopiesOf('spruce'))).toBeGreaterThan(0.3);
  expect(Math.max(...canopiesOf('oak'))).toBeLessThan(0.5);
  expect(canopiesOf('spruce').length / (200 * 144 * wooded)).toBeCloseTo(0.9, 0.6);
  expect(canopiesOf('oak').length / (30 * 144 * (1 - wooded))).toBeCloseTo(0.9, 0.6);
});

test('species keep to their altitudes, slopes and ground, out of the water and under the tree line', () => {
  // The slope is x ÷ 500.
  const terrain = { ...terrainOf(field.x.max(0).square().div(1000)), rockLine: 330 };
  const bush = (name, more) => ({ name, height: [1, 2], slope: [0, 10], ...everywhere(120), ...more });
  const species = [
    bush('any', { ground: ['grass', 'soil', 'sand', 'rock'] }),
    bush('belt', { altitude: [40, 90] }),
    bush('steep', { slope: [0.5, 0.7] }),
    bush('stony', { ground: ['rock'] }),
    bush('tree', { height: [8, 9] }),
  ];
  const { plants } = openWorld({ water: 5, ops: [terrain], plants: { forest: { treeLine: 200 }, species } });
  const all = plants.within({ min: [0, -10, 0], max: [700, 600, 200] });
  const spanOf = (name, axis) => {
    const values = all.filter((plant) => plant.species === name).map(({ position }) => position[axis]);
    return [Math.min(...values), Math.max(...values)];
  };
  const between = (low, high) => expect.toSatisfy((value) => value > low && value < high);
  expect(spanOf('any', 1)).toEqual([between(5, 6), between(480, 491)]);
  expect(spanOf('belt', 1)).toEqual([between(40, 46), between(84, 90)]);
  expect(spanOf('steep', 0)).toEqual([between(249, 255), between(345, 351)]);
  expect(spanOf('stony', 1)).toEqual([between(200, 350), between(480, 491)]);
  expect(spanOf('tree', 1)).toEqual([between(5, 10), between(170, 200)]);
});

test('a species keeps to its biomes', () => {
  const biomes = heightOps.biomes({
    size: 100,
    blend: 4,
    biomes: [{ name: 'wet', moisture: [0.5, 1] }, { name: 'dry' }],
  });
  const species = [{ ...MIXED[0], biomes: ['dry'] }];
  const world = openWorld({ ops: [terrainOf(field.constant(0), biomes)], plants: { species } });
  const found = world.plants
    .within(square(0, 0, 300))
    .map(({ position: [x, , z] }) => world.ground.biomeAt(x, z));
  expect(found.length / (200 * 36)).toBeLessThan(0.85);
  expect(found.filter((name) => name === 'dry').length / found.length).toBeGreaterThan(0.97);
});

test('plants and grass stand on ground that ops have moved, and not over or in what they have carved', () => {
  const hills = terrainOf(field.fbm2({ wavelength: 120 }).mul(20).add(12));
  const stack = [
    hills,
    op(({ density }) => ({ density: density.add(field.fbm3({ wavelength: 24, octaves: 2 }).mul(7)) })),
    ops.rooms({ radius: [10, 16] }),
    ops.carve(),
  ];
  const world = openWorld({ band: [-20, 30], ops: stack, plants: { species: MIXED } });
  const blades = [0, 1, -2]
    .flatMap((x) => samplesOf(world.plants.turf({ x, z: 0 })))
    .filter(({ growth }, at) => growth > 0 && at % 31 === 0);
  for (const standing of [world.plants.within(square(0, 0, 60)).filter((_, at) => at % 5 === 0), blades]) {
    const rises = standing.map(({ position: [x, y, z] }) => y - world.ground.heightAt(x, z));
    expect(rises.filter((rise) => rise > 1).length).toBeGreaterThan(20);
    const misplaced = standing.filter(({ position: [x, y, z] }) => {
      const hit = world.groundBelow([x, y + 0.25, z], 1);
      return !hit || Math.abs(hit.point[1] - y) > 0.1 || y < world.ground.heightAt(x, z) - 8.1;
    });
    expect(misplaced.length / standing.length).toBeLessThan(0.005);
  }
});

test('no blade grows under water, even on a painted lawn', () => {
  const world = openWorld({ ops: [level], water: 1, plants: { forest: { share: 0 }, species: MIXED } });
  world.edit({ op: 'paint', shape: 'sphere', center: [112, 0, 112], radius: 12, material: 'grass' });
  expect(world.plants.turf({ x: 3, z: 3 })).toBeNull();
});

test('digging or burying its foot kills a plant and no other, paint kills grass, and undoing brings all back', () => {
  const world = openWorld({ ops: [level], plants: { forest: { share: 0 }, species: MIXED } });
  const ask = () => [world.plants.within(square(116, 116, 16)), world.plants.turf({ x: 3, z: 3 })];
  const [plants, turf] = ask();
  const centers = [
    [104, 0, 104],
    [120, 0, 120],
    [104, 0, 120],
  ];
  world.edit({ op: 'dig', shape: 'sphere', center: centers[0], radius: 6 });
  world.edit({ op: 'fill', shape: 'sphere', center: centers[1], radius: 6 });
  world.edit({ op: 'paint', shape: 'sphere', center: centers[2], radius: 6, material: 'rock' });
  const depthIn = (some, { position }) =>
    6 - Math.min(...some.map((center) => levelDistance(center, position)));

  const [left, worn] = ask();
  const spared = plants.filter((plant) => depthIn(centers.slice(0, 2), plant) < 0.05);
  expect(plants.length - spared.length).toBeGreaterThan(30);
  expect(left).toEqual(spared);
  for (const sample of samplesOf(worn)) {
    const depth = depthIn(centers, sample);
    if (Math.abs(depth) > 0.6) expect(sample.growth === BARE).toBe(depth > 0);
  }
  while (world.undo());
  expect(ask()).toEqual([plants, turf]);
});

describe('in the valley', () => {
  const crowded = { forest: { share: 0 }, species: MIXED };
  const world = openWorld({ ...presets.valley, plants: crowded }, { seed: 1 });

  test('the spawn and the mouths are clear, however thickly things grow', () => {
    const spawn = world.spawn();
    for (const place of [spawn, world.landmarks({ kind: 'mouth', near: spawn, radius: 1500 })[1].position]) {
      for (const layer of ['tree', 'shrub']) {
        const distances = world.plants
          .within(square(place[0], place[2], 60), layer)
          .map(({ position }) => levelDistance(position, place));
        expect(distances.length).toBeGreaterThan(20);
        expect(Math.min(...distances)).toBeGreaterThan(15);
      }
    }
  });

  test('outside its exact part, a tile is left as the height stack would have it', () => {
    const spawn = world.spawn();
    const size = plantTileSize('shrub', 0);
    const [x, , z] = spawn.map((metres) => Math.floor(metres / size));
    const [whole, near, none] = [undefined, square(spawn[0], spawn[2], 18), square(1e6, 0, 1)].map(
      (exact) => world.plants.tile({ layer: 'shrub', level: 0, x, z, exact }).plants.length,
    );
    expect(near).toBeLessThan(none);
    expect(whole).toBeLessThanOrEqual(near);
  });

  test('nothing grows in a house or on a lane', () => {
    const [house] = world.houses({ near: world.spawn(), radius: 1500 });
    const [x, , z] = house.position;
    const { lanes } = world.hamlets.over(square(x, z, 0))[0];
    const built = [house.position, ...lanes.flat()];
    const gapOf = ({ position }) => Math.min(...built.map((point) => levelDistance(point, position)));
    const gaps = PLANT_LAYERS.map((layer) =>
      Math.min(...world.plants.within(square(x, z, 40), layer).map(gapOf)),
    );
    expect(gaps.map((gap, index) => gap > [10, 3.5, 1.8][index] && gap < 40)).toEqual([true, true, true]);

    const blades = samplesOf(
      world.plants.turf({ x: Math.floor(x / TURF.size), z: Math.floor(z / TURF.size) }),
    ).filter(({ growth }) => growth > 0);
    expect(Math.min(...blades.map(gapOf))).toBeGreaterThan(1.2);
    expect(Math.min(...blades.map(gapOf))).toBeLessThan(4);
  });

  test('the meadow is open and flowers, the forest has trees all round, and no shot is inside one', () => {
    const valley = openWorld(presets.valley, { seed: 2 });
    const around = (name, metres, layer) => {
      const [x, , z] = valley.shot(name).from;
      return valley.plants.within(square(x, z, metres), layer).length;
    };
    expect(around('meadow', 25, 'tree')).toBeLessThan(8);
    expect(around('meadow', 10, 'herb')).toBeGreaterThan(100);
    expect(around('forest', 25, 'tree')).toBeGreaterThan(25);
    for (const name of ['spawn', 'forest', 'shore', 'hamlet', 'mouth'])
      expect(around(name, 2, 'tree'), name).toBe(0);
  });
});

test('mistakes are refused by name', () => {
  const withSpecies =
    (...species) =>
    () =>
      defineWorld({ ops: [level], plants: { species } });
  const [oak] = MIXED;
  const world = openWorld({ ops: [level], plants: { forest: { share: 0 }, species: MIXED } });
  for (const [act, message] of [
    [() => defineWorld({ density: field.y, plants: {} }), /recipe\.plants needs a "terrain" op/],
    [withSpecies(oak, oak), /plants\.species\[1\] has the same name/],
    [withSpecies({ ...oak, forest: 500 }), /500 to a hectare; there is room for 277 in the tree layer/],
    [withSpecies({ ...oak, biomes: ['moor'] }), /unknown biome "moor"; the terrain has no biomes/],
    [withSpecies({ ...oak, ground: ['gras'] }), /did you mean "grass"/],
    [() => world.plants.within(square(0, 0, 2000)), /sites of the herb layer, and the limit/],
    [() => world.plants.within(square(0, 0, 1), 'trees'), /did you mean "tree"/],
    [() => world.plants.within({ min: [0, 0, 0] }), /box\.max/],
    [() => world.shot('forest'), /has no forest near its spawn/],
  ]) {
    expect(act).toThrow(message);
  }
});
