import { describe, expect, test } from 'vitest';
import { SMALL_MAP } from '../../../test/support/maps.js';
import { rockOf } from '../../../test/support/walker.ts';
import {
  archetypes,
  chunkBox,
  defineWorld,
  field,
  heightOp,
  heightOps,
  MATERIALS,
  op,
  openWorld,
  ops,
} from '../../index.ts';
import { HEIGHT_OPS } from '../heights/catalogue.ts';
import { OPS } from './catalogue.ts';

const GRID = { origin: [-60, 0, -60], step: 1, size: [120, 64, 120] };
const samplesOf = (stack, seed = 3) => openWorld({ ops: stack }, { seed }).sampleGrid(GRID);

/** How many samples turn from rock to air, and from air to rock. */
function changesBy(before, added, after = []) {
  const [was, is] = [samplesOf([...before, ...after]), samplesOf([...before, ...added, ...after])];
  const count = (isChange) => was.reduce((sum, value, index) => sum + isChange(value < 0, is[index] < 0), 0);
  return { carves: count((a, b) => a && !b), fills: count((a, b) => !a && b) };
}

const PLANNED = [ops.rock(), ops.rooms({ chance: 1 })];
const CAVES = [...PLANNED, ops.carve()];
const HILLS = [
  ops.terrain({ height: [heightOps.landform({ base: 0, mountains: 120, wavelength: 130, lowlands: 0 })] }),
];
const BALL = op(() => ({ density: field.sphere({ center: [0, 20, 0], radius: 40 }) }));

/** For each op: what comes before it, the op, what comes after, and what it does to rock. */
const CASES = {
  rock: [[ops.air()], ops.rock(), [], 'fills'],
  air: [[ops.rock()], ops.air(), [], 'carves'],
  terrain: [[ops.air()], HILLS[0], [], 'fills'],
  custom: [[ops.air()], BALL, [], 'fills'],
  crystals: [[ops.air()], ops.crystals(), [], 'fills'],
  roughen: [PLANNED, ops.roughen(), [ops.carve()], 'both'],
  overhangs: [HILLS, ops.overhangs(), [], 'fills'],
  merge: [CAVES, ops.merge({ how: 'subtract', ops: [BALL] }), [], 'carves'],
  mask: [CAVES, ops.mask({ weight: field.x, ops: [ops.air()] }), [], 'carves'],
  perRoom: [CAVES, ops.perRoom({ pool: [{ ops: [ops.shelves()] }] }), [], 'fills'],
  chasms: [CAVES, ops.chasms({ chance: 1 }), [], 'carves'],
  terraces: [CAVES, ops.terraces(), [], 'both'],
};
for (const name of ['pits', 'chimneys', 'worms'])
  CASES[name] = [PLANNED, ops[name](), [ops.carve()], 'carves'];
for (const name of ['rooms', 'hall', 'maze', 'shafts'])
  CASES[name] = [[ops.rock()], [ops[name](), ops.carve()], [], 'carves'];
for (const name of ['pillars', 'islands'])
  CASES[name] = [[ops.air()], [ops[name](), ops.fill()], [], 'fills'];
for (const name of ['roughness', 'grooves', 'cliffs', 'scallops', 'domes']) {
  CASES[name] = [CAVES, ops[name](), [], 'carves'];
}
for (const name of ['ribs', 'shelves', 'arches', 'columns', 'pinches', 'floorFill', 'bridges', 'blades']) {
  CASES[name] = [CAVES, ops[name](), [], 'fills'];
}

describe('density ops', () => {
  test('each has a case here', () => {
    expect([...Object.keys(CASES), 'carve', 'fill', 'paint'].sort()).toEqual(Object.keys(OPS).sort());
  });

  test.each(Object.entries(CASES))(
    '%s changes the rock, and only as it should',
    (_, [before, added, after, effect]) => {
      const { carves, fills } = changesBy(before, [added].flat(), after);
      expect(effect === 'fills' ? fills : carves).toBeGreaterThan(20);
      if (effect === 'both') expect(fills).toBeGreaterThan(20);
      else expect(effect === 'fills' ? carves : fills).toBe(0);
    },
  );

  test('each style of roughness, and each way to merge, is its own', () => {
    const stacks = [
      ...['fbm', 'ridged', 'mixed', 'cellular'].map((style) => [...CAVES, ops.roughness({ style })]),
      ...['union', 'subtract', 'intersect', 'add', 'replace'].map((how) => [
        ...CAVES,
        ops.merge({ how, ops: [BALL] }),
      ]),
    ];
    const rockCounts = stacks.map((stack) => samplesOf(stack).filter((value) => value < 0).length);
    expect(new Set(rockCounts).size).toBe(stacks.length);
  });

  test('paint covers where it is told to', () => {
    const world = openWorld({
      density: field.y.sub(8),
      ops: [ops.paint({ material: 'snow', where: field.x.sub(8) })],
    });
    const { positions, materials } = world.meshChunk({ x: 0, y: 0, z: 0, level: 0 });
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      const snow = 255 * Math.min(Math.max(positions[3 * vertex] - 8, 0), 1);
      expect(Math.abs(materials[8 * vertex + MATERIALS.indexOf('snow')] - snow)).toBeLessThanOrEqual(1);
    }
  });

  test('carving in the open world bares limestone, which later ops can paint over', () => {
    const materialsOf = (stack) => {
      const { materials } =
        openWorld({ ops: [ops.rock(), ...stack] }).meshChunk({ x: 0, y: 1, z: 0, level: 1 }) ?? {};
      return MATERIALS.filter((_, index) => materials.some((weight, i) => i % 8 === index && weight > 0));
    };
    expect(materialsOf(archetypes.crystal())).toEqual(['limestone', 'crystal']);
    expect(materialsOf([...archetypes.crystal(), ops.paint({ material: 'snow' })])).toEqual(['snow']);
  });

  test('a room draws at most one entry of the pool, and some draw none', () => {
    const pool = ['snow', 'sand'].map((material) => ({ ops: [ops.paint({ material })] }));
    const rooms = ops.rooms({ spacing: 150, chance: 1, hubRadius: 10, dripstone: 0 });
    const world = openWorld({
      strata: { layers: [{ name: 'a', ops: [rooms, ops.carve(), ops.perRoom({ pool })] }] },
    });
    const floors = world.landmarks({ kind: 'room', radius: 500 }).map(({ position }) => {
      const [x, y, z] = position.map((metres) => Math.floor(metres / 16));
      const { materials } = world.meshChunk({ x, y, z, level: 0 }) ?? { materials: [] };
      return ['snow', 'sand'].filter((name) =>
        materials.some((weight, i) => i % 8 === MATERIALS.indexOf(name) && weight > 0),
      );
    });
    expect(new Set(floors.map(String))).toEqual(new Set(['', 'snow', 'sand']));
  });

  test('inserting an op does not move what the others make', () => {
    const [plain, longer] = [CAVES, [ops.air(), ops.pillars(), ops.fill(), ...CAVES]].map((stack) =>
      samplesOf(stack),
    );
    expect(longer.findIndex((value, index) => value !== plain[index])).toBe(-1);
  });

  test('a maze in a mountain leaves the ground away from it exactly as it was', () => {
    const land = ops.terrain({ height: [heightOps.landform({ base: 150 })] });
    const [plain, mined] = [[land], [land, ...archetypes.maze()]].map((stack) => openWorld({ ops: stack }));
    const high = { origin: [0, 80, 0], step: 8, size: [20, 30, 20] };
    expect(mined.sampleGrid(high)).toEqual(plain.sampleGrid(high));
    expect(mined.sampleGrid(GRID).some((value) => value > 0)).toBe(true);
  });

  test('overhangs put air under rock', () => {
    const samples = samplesOf([...HILLS, ops.overhangs({ reach: 12 })]);
    const isRoofed = (value, index) =>
      value >= 0 && Math.floor(index / 120) % 64 < 63 && samples[index + 120] < 0;
    expect(samples.filter(isRoofed).length).toBeGreaterThan(100);
  });
});

test.each([
  [
    'maze',
    50,
    (world) =>
      [-3, 0, 2].flatMap((x) =>
        [-2, 3].flatMap((z) =>
          [-1, 0, 1].map((storey) => [11 * x, world.strata[0].footing + 12 * storey + 2, 11 * z]),
        ),
      ),
  ],
  [
    'tunnels',
    125,
    (world) =>
      world.landmarks({ kind: 'room', radius: 95 }).map(({ position: [x, y, z] }) => [x, y + 2.5, z]),
  ],
])('the air of %s is one network, joined to the landing', (name, reach, targetsIn) => {
  const stack = [
    name === 'maze' ? ops.maze({ loops: 0 }) : ops.rooms({ loops: 0, dripstone: 0 }),
    ops.carve(),
  ];
  const world = openWorld({ strata: { layers: [{ name, ops: stack, footing: 0.4 }] } }, { seed: 5 });
  const isRock = rockOf(world);
  // Cells here are a metre wide: two of the walker's.
  const cellOf = (point) => point.map(Math.round);
  const frontier = [cellOf(world.spawn().with(1, world.spawn()[1] + 2))];
  const reached = new Set(frontier.map(String));
  for (const cell of frontier) {
    for (let side = 0; side < 6; side++) {
      const next = cell.with(side >> 1, cell[side >> 1] + (side & 1 ? 1 : -1));
      if (Math.max(Math.abs(next[0]), Math.abs(next[2])) > reach || isRock(...next.map((n) => 2 * n)))
        continue;
      if (reached.size < reached.add(String(next)).size) frontier.push(next);
    }
  }
  const targets = targetsIn(world);
  expect(targets.length).toBeGreaterThan(4);
  expect(targets.filter((point) => !reached.has(String(cellOf(point))))).toEqual([]);
});

test('a wide maze still meets every landing', () => {
  const layers = [{ name: 'a', ops: [ops.maze({ spacing: 90 }), ops.carve()] }];
  const world = openWorld({ ops: [ops.terrain()], strata: { layers } }, { seed: 1 });
  for (const {
    position: [x, y, z],
  } of world.landmarks({ kind: 'landing', radius: 2000 })) {
    const [nodeX, nodeZ] = [x, z].map((metres) => 90 * Math.round(metres / 90));
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      expect(world.density(x, y + 2, z + share * (nodeZ - z))).toBeGreaterThan(0);
      expect(world.density(x + share * (nodeX - x), y + 2, nodeZ)).toBeGreaterThan(0);
    }
  }
});

describe('height ops', () => {
  const LAND = heightOps.landform({ base: 0, mountains: 400, wavelength: 900 });
  const MAP = { origin: [-1000, 0, -1000], step: 10, size: [200, 1, 200] };
  const groundOf = (height) => openWorld({ ops: [ops.terrain({ height })], water: 20 }, { seed: 4 }).ground;
  const lifted = (metres) => [heightOp(() => ({ rise: field.constant(metres) }))];
  const SETTINGS = {
    heightmap: SMALL_MAP,
    custom: { rise: field.fbm2({ wavelength: 50 }).mul(30), maxDisplacement: 5 },
    biomes: {
      size: 200,
      biomes: [
        { name: 'low', moisture: [0, 0.5] },
        { name: 'high', height: lifted(30) },
      ],
    },
  };

  test.each(Object.keys(HEIGHT_OPS))('%s moves the ground, by no more than it declares', (name) => {
    const [before, after] = [groundOf([LAND]), groundOf([LAND, heightOps[name](SETTINGS[name])])];
    const was = before.sampleGrid(MAP);
    const most = after
      .sampleGrid(MAP)
      .reduce((found, height, index) => Math.max(found, Math.abs(height - was[index])), 0);
    expect(most).toBeGreaterThan(0.3);
    expect(most).toBeLessThanOrEqual(after.maxDisplacement - before.maxDisplacement + 0.001);
  });

  test('biomes blend heights with no step, and say which is where', () => {
    const ground = groundOf([heightOps.biomes(SETTINGS.biomes)]);
    const line = ground.sampleGrid({ origin: [-5000, 0, 0], step: 1, size: [10_000, 1, 1] });
    expect(Math.max(...line.slice(1).map((height, x) => Math.abs(height - line[x])))).toBeLessThan(2);
    const named = (height) =>
      new Set(
        [...line.keys()]
          .filter((x) => x % 20 === 0 && line[x] === height)
          .map((x) => ground.biomeAt(x - 5000, 0)),
      );
    expect([named(0), named(30)]).toEqual([new Set(['low']), new Set(['high'])]);
  });

  test('one of your own reads the height so far', () => {
    const doubled = groundOf([...lifted(7), heightOp(({ height }) => ({ rise: height }))]);
    expect(doubled.heightAt(123, 456)).toBe(14);
  });
});

test('an op of your own is data, and is bounded and pruned like any other', () => {
  const bubbles = op(({ shape, altitude }) => ({
    shape: shape.min(field.fbm3({ wavelength: 20 }).mul(10).add(altitude.abs()).sub(4)),
  }));
  const recipe = JSON.parse(JSON.stringify(defineWorld({ ops: [ops.rock(), bubbles, ops.carve()] })));
  const world = openWorld(recipe);
  expect(world.meshChunk({ x: 0, y: 0, z: 0, level: 0 }).indices.length).toBeGreaterThan(100);
  expect(world.classify(chunkBox({ x: 0, y: 3, z: 0, level: 0 }, 0.5))).toBe('solid');
});

test('every range of every op is refused when reversed', () => {
  const isRange = (value) => Array.isArray(value) && value.length === 2 && value[0] < value[1];
  const ranges = [
    ...Object.keys(OPS).map((name) => [ops[name], OPS[name]]),
    ...Object.keys(HEIGHT_OPS).map((name) => [heightOps[name], HEIGHT_OPS[name]]),
  ].flatMap(([build, { settings }]) =>
    Object.entries(settings).flatMap(([key, schema]) => {
      const { data } = schema.safeParse(undefined);
      return isRange(data) ? () => build({ [key]: data.toReversed() }) : [];
    }),
  );
  expect(ranges.length).toBeGreaterThan(15);
  for (const attempt of ranges) expect(attempt).toThrow(/its low end must come first/);
});
