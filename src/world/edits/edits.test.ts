import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { anyEdit, dig, fill } from '../../../test/support/random-edits.ts';
import { weld } from '../../../test/support/weld.ts';
import {
  chunkBox,
  compileField,
  field,
  hashWorld,
  KarstError,
  MATERIALS,
  openWorld,
  presets,
} from '../../index.ts';
import { EditedField } from './edited-field.ts';

const hills = field.y.sub(field.fbm2({ wavelength: 30, octaves: 2 }).mul(4));
const flat = () => openWorld({ density: field.y });
const BALL = (4 / 3) * Math.PI;

function edited(recipe, edits) {
  const world = openWorld(recipe);
  for (const edit of edits) world.edit(edit);
  return world;
}

function pointsOf({ origin, step, size }) {
  return Array.from({ length: size[0] * size[1] * size[2] }, (_, i) =>
    [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / size[0] / size[1])].map(
      (index, axis) => origin[axis] + index * step,
    ),
  );
}

/** The chunks of a level that touch a point on the lattice of their corners. */
const meshesAround = (world, [x, y, z], level = 0) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    world.meshChunk({ x: x - (i & 1), y: y - ((i >> 1) & 1), z: z - (i >> 2), level, simplified: true }),
  );

describe('the density', () => {
  test.each([0, 1e7])('is that of the same shapes, joined in the graph, %d m out', (out) => {
    const grid = { origin: [out - 6, -6, -6], step: 0.75, size: [17, 17, 17] };
    const check = (edits) => {
      const joined = edits.reduce((density, { op, shape, ...options }) => {
        const distance = field[shape](options);
        return op === 'dig' ? density.max(distance.neg()) : density.min(distance);
      }, hills);
      const expected = compileField(joined).sampleGrid(grid);
      const found = edited({ density: hills }, edits).sampleGrid(grid);
      // Farther from the surface, an edit beyond its reach no longer counts.
      const near = (density) => Math.min(Math.max(density, -2), 2);
      expect(found.filter((value, i) => Math.abs(near(value) - near(expected[i])) > 1e-4)).toHaveLength(0);
    };
    fc.assert(fc.property(fc.array(anyEdit([out, 0, 0], 6), { maxLength: 24, size: 'max' }), check), {
      numRuns: 8,
    });
  });

  test('has the same bits at a point and in a grid, through crowds of edits and undos', () => {
    const grid = { origin: [-3, -3, -3], step: 0.5, size: [12, 12, 12] };
    const world = openWorld({ density: hills });
    const before = world.sampleGrid(grid);
    fc.sample(anyEdit([0, 0, 0], 4, 1.5), { numRuns: 240, seed: 1 }).forEach((edit, i) => {
      world.edit(edit);
      if (i % 20 !== 0) return;
      if (i % 60 === 0) for (let undos = 0; undos < 35; undos++) world.undo();
      const fresh = edited({ density: hills }, JSON.parse(JSON.stringify(world.edits)));
      const expected = Float32Array.from(pointsOf(grid), (point) => fresh.density(...point));
      expect(Buffer.from(world.sampleGrid(grid).buffer).equals(Buffer.from(expected.buffer))).toBe(true);
    });
    expect(world.editCount).toBeGreaterThan(100);
    while (world.undo());
    expect(world.sampleGrid(grid)).toEqual(before);
  });

  test('never falls under a dig, or rises under a fill', () => {
    const grid = { origin: [-12, -12, -12], step: 1.5, size: [17, 17, 17] };
    const world = openWorld({ density: hills.mul(3) });
    for (const edit of fc.sample(anyEdit([0, 0, 0], 8), { numRuns: 40, seed: 2 })) {
      const before = world.sampleGrid(grid);
      world.edit(edit);
      const sign = edit.op === 'dig' ? 1 : -1;
      expect(world.sampleGrid(grid).every((value, i) => sign * (value - before[i]) >= 0)).toBe(true);
    }
  });

  test('stays within its bounds, in boxes of every size, under few edits and under crowds', () => {
    const unedited = compileField(hills);
    for (const count of [1, 3, 12, 400]) {
      const edits = fc.sample(anyEdit([0, 0, 0], 4), { numRuns: count, seed: count });
      const bounded = new EditedField(unedited, edited({ density: hills }, edits).editLog, 0.5);
      pointsOf({ origin: [-7.1, -7, -6.9], step: 2.3, size: [6, 6, 6] }).forEach((min, i) => {
        const step = 0.05 * 3 ** (i % 4);
        const [low, high] = bounded.bounds({ min, max: min.map((at) => at + 4 * step) });
        const samples = bounded.sampleGrid({ origin: min, step, size: [5, 5, 5] });
        expect(samples.filter((value) => value < low || value > high)).toHaveLength(0);
      });
    }
  });

  test('keeps `classify` sound, and able to prove what edits made', () => {
    const verdicts = new Set();
    const world = edited({ density: hills }, fc.sample(anyEdit([0, 0, 0], 12, 5), { numRuns: 30, seed: 3 }));
    for (const min of pointsOf({ origin: [-12, -12, -12], step: 2, size: [12, 12, 12] })) {
      const verdict = world.classify({ min, max: min.map((at) => at + 2) });
      if (verdict === 'mixed') continue;
      const samples = world.sampleGrid({ origin: min, step: 0.25, size: [9, 9, 9] });
      expect(samples.every((value) => value < 0 === (verdict === 'solid'))).toBe(true);
      if (Math.abs(min[1]) > 6) verdicts.add(`${verdict} ${min[1] > 0 ? 'above' : 'below'}`);
    }
    expect(verdicts.size).toBe(4);
  });
});

describe('meshes', () => {
  test('gain no matter from a dig into chunks that were proved to be all rock or all air', () => {
    const world = openWorld({ density: field.sphere({ center: [8, 8, 8], radius: 16 }) });
    const keys = pointsOf({ origin: [-1, -1, -1], step: 1, size: [3, 4, 3] }).map(([x, y, z]) => ({
      x,
      y,
      z,
      level: 0,
    }));
    const solid = () => weld(keys.map((key) => world.meshChunk(key)));
    const [core, sky] = [0, 2].map((y) => ({ x: 0, y, z: 0, level: 0 }));
    expect([core, sky].map((key) => world.classify(chunkBox(key, 0.5)))).toEqual(['solid', 'air']);
    const before = solid().volume;
    // The first barely crosses a border, and the last runs from the sky to the core along an edge of chunks.
    const edits = [
      dig([-2.7, 8, 8], 3),
      dig([0, 32, 0], 6),
      { op: 'dig', shape: 'capsule', from: [0, 40, 0], to: [0, 4, 0], radius: 2 },
    ];
    const taken = edits.reduce((sum, edit) => sum + world.edit(edit).volume, 0);
    const { faults, volume } = solid();
    expect([faults, world.meshChunk(sky)]).toEqual([{}, null]);
    expect((before - volume) / taken).toBeCloseTo(1, 1);
  });

  test.each([0, 2, 5])('show a dig in deep rock and a fill in the sky, at level %d', (level) => {
    const [size, world] = [16 << level, openWorld(presets.valley, { seed: 1 })];
    const radius = size / 4;
    const rows = 4096 / size;
    world.edit(dig([0, -4096, 0], radius));
    world.edit(fill([0, 4096, 0], radius));
    for (const side of [-1, 1]) {
      const { faults, volume } = weld(meshesAround(world, [0, side * rows, 0], level));
      expect(faults).toEqual({});
      expect(volume / (side * BALL * radius ** 3)).toBeCloseTo(1, 1);
    }
  });

  test('close around a box on the lattice, where voxels are no power of two', () => {
    const world = openWorld({ density: field.y, voxelSize: 0.3 });
    for (const corner of [3, 7, 12, 19, 26]) {
      // Three of its faces lie on the borders of chunks.
      const at = corner * 32 * 0.3;
      world.edit({ op: 'fill', shape: 'box', center: [at - 1.5, at + 0.9, at - 2.1], size: [3, 1.8, 4.2] });
      world.edit({ op: 'dig', shape: 'box', center: [at - 1.5, -at + 0.9, at - 2.1], size: [3, 1.8, 4.2] });
      for (const side of [-1, 1]) {
        const { faults, triangles } = weld(meshesAround(world, [corner, side * corner, corner]));
        expect([faults.openEdges, triangles > 0]).toEqual([undefined, true]);
      }
    }
  });

  test('are as they were elsewhere, and after an undo', () => {
    const world = openWorld({ density: hills });
    const [here, there] = [0, 32].map((x) => ({ min: [x, -16, 0], max: [x + 16, 16, 16] }));
    const digests = () => [hashWorld(world, here), hashWorld(world, there)];
    const before = digests();
    world.edit(dig([8, 0, 8], 5));
    expect(digests().map((digest, i) => digest === before[i])).toEqual([false, true]);
    world.undo();
    expect(digests()).toEqual(before);
  });

  test('take the material of the newest fill or paint, and bare soil and rock in a pit', () => {
    const world = flat();
    world.edit({ ...fill([4, 0, 4], 3), material: 'basalt' });
    world.edit({ op: 'paint', shape: 'box', center: [4, 4, 4], size: [8, 4, 8], material: 'snow' });
    world.edit(dig([24, 0, 8], 6));
    const materialNear = (...point) => {
      const [x, y, z] = point.map((at) => Math.floor(at / 16));
      const { origin, positions, materials } = world.meshChunk({ x, y, z, level: 0 });
      const gaps = Array.from({ length: positions.length / 3 }, (_, i) =>
        Math.hypot(...point.map((at, axis) => origin[axis] + positions[3 * i + axis] - at)),
      );
      const vertex = gaps.indexOf(Math.min(...gaps));
      return MATERIALS[materials.subarray(8 * vertex, 8 * vertex + 8).indexOf(255)];
    };
    expect([
      materialNear(4, 3, 4),
      materialNear(6.8, 1, 4),
      materialNear(12, -0.1, 12),
      materialNear(29.9, -1, 8),
      materialNear(24, -6, 8),
    ]).toEqual(['snow', 'basalt', 'grass', 'soil', 'rock']);
  });

  test('of water, and columns of far ground, follow edits', () => {
    const world = openWorld(presets.valley, { seed: 1 });
    const [lake] = world.landmarks({ kind: 'lake', radius: 4000 });
    const [x, y, z] = [lake.position[0], world.recipe.water, lake.position[2]];
    const key = { x: Math.floor(x / 16), y: Math.ceil(y / 16) - 1, z: Math.floor(z / 16), level: 0 };
    const column = { x: Math.floor(x / 512), z: Math.floor(z / 512), level: 5 };
    const state = () => [world.meshWater(key) !== null, world.surveyColumn(column).isPlain];
    expect(state()).toEqual([true, true]);
    world.edit(fill([x, y, z], 30));
    expect(state()).toEqual([false, false]);
    world.undo();
    world.edit(dig([x, y - 300, z], 30));
    expect(state()).toEqual([true, true]);
    for (const edit of [dig([x, world.ground.heightAt(x, z), z], 20), fill([x + 0.3, 3000, z + 0.3], 0.2)]) {
      world.edit(edit);
      expect(state()).toEqual([true, false]);
      world.undo();
    }
  });
});

describe('what an edit moves', () => {
  test('is the rock that it took, or the air that it filled', () => {
    const world = flat();
    const volumeOf = (edit) => world.edit(edit).volume;
    expect(volumeOf(dig([0, 0, 0], 2)) / (4 * BALL)).toBeCloseTo(1, 1);
    expect(volumeOf(dig([0, 0, 0], 2))).toBe(0);
    expect(volumeOf(dig([0, 9, 0], 2))).toBe(0);
    expect(volumeOf(fill([0, 0, 0], 2))).toBeCloseTo(8 * BALL, 6);
    expect(volumeOf({ op: 'dig', shape: 'box', center: [0, -50, 0], size: [400, 0.01, 3] })).toBeCloseTo(
      12,
      6,
    );
    const tunnel = { op: 'dig', shape: 'capsule', from: [-100, -80, 100], to: [100, 80, 300], radius: 0.5 };
    expect(volumeOf(tunnel) / ((Math.PI / 8) * Math.hypot(200, 160, 200))).toBeCloseTo(1, 1);
  });

  test('is told by material, even after later edits and undos', () => {
    const world = flat();
    const heap = world.edit({ ...fill([0, 0, 0], 1), material: 'sand' });
    const pit = world.edit({ op: 'dig', shape: 'box', center: [0, -4, 0], size: [4, 12, 4] });
    while (world.undo());
    world.edit(dig([0, 0, 0], 20));
    expect(Object.keys(heap.moved)).toEqual(['sand']);
    const { grass, soil, sand, rock, ...others } = pit.moved;
    expect(others).toEqual({});
    expect([
      grass < 4,
      Math.abs(soil - 43) < 4,
      sand > BALL && sand < 2 * BALL,
      Math.abs(rock - 112) < 4,
    ]).toEqual([true, true, true, true]);
  });
});

test.each([
  [dig([0, Number.NaN, 0], 1), 'edit.center[1] is NaN'],
  [dig([0, 0, 0], Infinity), 'edit.radius is Infinity'],
  [dig([0, 0, 0], 257), 'edit.radius is 257'],
  [dig([0, 0, 0], 0), 'edit.radius is 0'],
  [{ op: 'dig', shape: 'box', center: [0, 0, 0], size: [1, -1, 1] }, 'edit.size[1] is -1'],
  [{ op: 'dig', shape: 'capsule', from: [0, 0, 0], to: [0, 1e6, 0], radius: 1 }, 'spans 1000002 m'],
  [{ ...dig([0, 0, 0], 1), op: 'digg' }, '"dig"'],
  [{ ...dig([0, 0, 0], 1), op: 'paint' }, 'edit.material is missing'],
  [{ op: 'dig', shape: 'sphere', centre: [0, 0, 0], radius: 1 }, 'unknown key "centre"'],
  [undefined, 'edit is missing'],
])('a bad edit is refused, and changes nothing: %#', (edit, message) => {
  const world = flat();
  expect(() => world.edit(edit)).toThrow(KarstError);
  expect(() => world.edit(edit)).toThrow(message);
  expect([world.editCount, world.density(0, -0.5, 0)]).toEqual([0, -0.5]);
});

test('an edit is copied, so that its caller may use its arrays again', () => {
  const [world, center] = [flat(), [0, -9, 0]];
  world.edit(dig(center, 1));
  center[0] = 50;
  expect(world.edits).toEqual([dig([0, -9, 0], 1)]);
});

test('every listener hears of every change in order, even if another edits or throws', () => {
  const [world, heard] = [flat(), []];
  const stop = world.onEdit(() => {
    stop();
    world.undo();
    throw new Error('a fault in the game');
  });
  world.onEdit(({ isUndo, box }) => heard.push([isUndo, box.max[0]]));
  expect(() => world.edit(dig([5, 0, 0], 1))).toThrow('a fault in the game');
  world.edit(dig([7, 0, 0], 1));
  expect(heard.join(' ')).toBe('false,6 true,6 false,8');
});

test('the spawn moves to firm ground when its own is dug away', () => {
  const world = openWorld({ density: hills });
  const first = world.spawn();
  world.edit(dig([first[0] + 50, 0, first[2]], 3));
  expect(world.spawn()).toEqual(first);
  world.edit(dig(first, 3));
  expect(world.groundBelow(world.spawn()).distance).toBeLessThan(0.01);
  expect(world.density(...world.spawn())).toBeGreaterThanOrEqual(0);
});
