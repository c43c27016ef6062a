import { expect, test } from 'vitest';
import { field } from '../../field/builders.ts';
import { heightOps } from '../heights/catalogue.ts';
import { op, ops } from '../ops/catalogue.ts';
import { archetypes } from '../recipes/archetypes.ts';
import { presets } from '../recipes/presets.ts';
import { openWorld } from '../world.ts';

const hills = ops.terrain({ height: [heightOps.landform({ mountains: 120, wavelength: 600 })] });
const onHills = (...more) => ({ ops: [hills, ...more] });
const changing = (change) => op(({ density }) => ({ density: change(density) }));
const lumps = (metres) =>
  changing((density) =>
    density.add(
      field
        .fbm3({ wavelength: 40, octaves: 1 })
        .clamp(-0.2, 0.2)
        .mul(5 * metres),
    ),
  );

const columnAt = ([x, , z], level) => ({
  x: Math.floor(x / (16 << level)),
  z: Math.floor(z / (16 << level)),
  level,
});
const isPlain = (recipe, point, level) => openWorld(recipe).surveyColumn(columnAt(point, level)).isPlain;

/** Samples what a plain column promises, from the world's own density. */
function keepsItsPromise(world, { x, z, level }) {
  const cell = 0.5 * 2 ** level;
  for (let i = 0; i < 81; i++) {
    const [atX, atZ] = [(32 * x + 4 * (i % 9)) * cell, (32 * z + 4 * Math.floor(i / 9)) * cell];
    const height = world.ground.heightAt(atX, atZ);
    const densityAt = (cells) => world.density(atX, height + cells * cell, atZ);
    if (densityAt(-0.25) >= 0 || [0.251, 1, 3, 12].some((cells) => densityAt(cells) < 0)) return false;
  }
  return true;
}

test.each([
  ['valley', presets.valley, 3],
  ['surface', presets.surface, 7],
  ['chasms', onHills(ops.chasms({ spacing: 300, size: [14, 20] })), 3],
])(
  'in %s, many columns are plain, and each that is has its surface within a quarter of a cell',
  (_, recipe, level) => {
    const world = openWorld(recipe, { seed: 4 });
    const columns = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
      columnAt([(i % 2) * 1e7 + 700 * i, 0, -300 * i], level),
    );
    const plain = columns.filter((column) => world.surveyColumn(column).isPlain);
    expect(plain.length).toBeGreaterThanOrEqual(4);
    for (const column of plain) expect(keepsItsPromise(world, column)).toBe(true);
  },
);

test("an op of one's own keeps columns from being plain until their cells are four times as wide as its effect", () => {
  expect([3, 4, 5].map((level) => isPlain(onHills(lumps(1.5)), [0, 0, 0], level))).toEqual([
    false,
    true,
    true,
  ]);
  expect([3, 4, 5].map((level) => isPlain(onHills(lumps(3.5)), [0, 0, 0], level))).toEqual([
    false,
    false,
    true,
  ]);
});

test('what floats over the ground, or is cut from it, counts only in its own columns', () => {
  const ball = field.sphere({ center: [60, 2000, 60], radius: 30 });
  const pit = field.box({ center: [60, 0, 60], size: [30, 4000, 30] });
  for (const change of [(density) => density.min(ball), (density) => density.max(pit.neg())]) {
    expect([60, 900].map((x) => isPlain(onHills(changing(change)), [x, 0, 60], 3))).toEqual([false, true]);
  }
  expect(isPlain(onHills(ops.merge({ ops: archetypes.islands() })), [0, 0, 0], 5)).toBe(false);
  expect(isPlain(onHills(changing(() => field.constant(1))), [0, 0, 0], 8)).toBe(false);
});

test('a mouth is left to voxels at the levels whose chunks show it', () => {
  const world = openWorld(presets.valley, { seed: 4 });
  const [{ position }] = world.landmarks({ kind: 'mouth' });
  expect([3, 4, 6].map((level) => world.surveyColumn(columnAt(position, level)).isPlain)).toEqual([
    false,
    false,
    true,
  ]);
});

test('a survey gives the range of the heights, and a world with no height stack has none', () => {
  const world = openWorld(onHills());
  const heights = Array.from({ length: 33 * 33 }, (_, i) =>
    world.ground.heightAt(-128 + 4 * (i % 33), 4 * Math.floor(i / 33)),
  );
  expect(world.surveyColumn({ x: -1, z: 0, level: 3 }).heights).toEqual([
    Math.min(...heights),
    Math.max(...heights),
  ]);
  expect(() => openWorld({ density: field.y }).surveyColumn({ x: 0, z: 0, level: 3 })).toThrow(
    'no height stack',
  );
  expect(() => world.surveyColumn({ x: 0.5, z: 0, level: 3 })).toThrow('x is 0.5');
});
