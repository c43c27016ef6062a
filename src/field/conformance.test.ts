import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pointsOf, scenes } from '../../test/support/random-fields.ts';
import { field } from './builders.ts';
import { compileField } from './compile.ts';
import { interpret } from './interpret.ts';

const numRuns = Number(process.env.KARST_PROPERTY_RUNS ?? 400);

const EVALUATORS = {
  interpreter: (graph, options, grid) => {
    const valueAt = interpret(graph, options);
    return pointsOf(grid).map((point) => valueAt(...point));
  },
  point: (graph, options, grid) => {
    const compiled = compileField(graph, options);
    return pointsOf(grid).map((point) => compiled.density(...point));
  },
  points: (graph, options, grid) => {
    const points = pointsOf(grid);
    const density = new Float32Array(points.length);
    compileField(graph, options).samplePoints(points.flat(), { density });
    return [...density];
  },
  grid: (graph, options, grid) => [...compileField(graph, options).sampleGrid(grid)],
  'unpruned grid': (graph, options, grid) => [
    ...compileField(graph, { ...options, prune: false }).sampleGrid(grid),
  ],
  'grid from JSON': (graph, options, grid) => [
    ...compileField(JSON.parse(JSON.stringify(graph)), options).sampleGrid(grid),
  ],
};

test('on random graphs every evaluator gives the same finite bits, within the bounds', () => {
  fc.assert(
    fc.property(scenes, ({ graph, options, grid }) => {
      const expected = EVALUATORS.interpreter(graph, options, grid);
      expect(expected.every(Number.isFinite)).toBe(true);
      for (const [name, evaluate] of Object.entries(EVALUATORS).slice(1)) {
        expect(evaluate(graph, options, grid), name).toEqual(expected);
      }
      const [low, high] = compileField(graph, options).bounds({
        min: grid.origin,
        max: pointsOf(grid).at(-1),
      });
      expect(Math.min(...expected)).toBeGreaterThanOrEqual(low);
      expect(Math.max(...expected)).toBeLessThanOrEqual(high);
    }),
    { numRuns },
  );
});

test('dense samples of random graphs never leave their bounds, and pruning changes none', () => {
  fc.assert(
    fc.property(scenes, fc.constantFrom(0.02, 0.2, 1), ({ graph, options, grid: { origin } }, step) => {
      const grid = { origin, step, size: [17, 17, 17] };
      const compiled = compileField(graph, options);
      const samples = compileField(graph, { ...options, prune: false }).sampleGrid(grid);
      const [low, high] = compiled.bounds({ min: origin, max: origin.map((start) => start + 16 * step) });
      expect(samples.findIndex((value) => !(low <= value && value <= high))).toBe(-1);
      expect(compiled.sampleGrid(grid).findIndex((value, i) => !Object.is(value, samples[i]))).toBe(-1);
    }),
    { numRuns },
  );
});

test('boxes that stand one above another have the bounds and samples that each has alone', () => {
  fc.assert(
    fc.property(scenes, ({ graph, options, grid: { origin, step } }) => {
      const used = compileField(graph, options);
      for (const [across, up] of [
        [0, 0],
        [0, 3],
        [5, 3],
        [0, -40],
        [0, -40],
      ]) {
        const min = [origin[0] + across * step, origin[1] + up * step, origin[2]];
        const ask = (compiled) => [
          compiled.bounds({ min, max: min.map((start) => start + 2 * step) }).map((end) => end + 0),
          compiled.sampleGrid({ origin: min, step, size: [3, 3, 3] }),
        ];
        expect(ask(used)).toEqual(ask(compileField(graph, options)));
      }
    }),
    { numRuns: numRuns / 4 },
  );
});

test('a sample is the same in every window that holds it', () => {
  const sizes = fc.tuple(...Array(3).fill(fc.constantFrom(1, 2, 5, 33, 40, 41, 83)));
  fc.assert(
    fc.property(scenes, sizes, fc.array(fc.nat(), { minLength: 40, maxLength: 40 }), (scene, size, picks) => {
      const { origin, step } = scene.grid;
      const samples = compileField(scene.graph, scene.options).sampleGrid({ origin, step, size });
      const valueAt = interpret(scene.graph, scene.options);
      for (const i of [0, samples.length - 1, ...picks.map((pick) => pick % samples.length)]) {
        const index = [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / (size[0] * size[1]))];
        expect(samples[i]).toBe(valueAt(...index.map((n, axis) => origin[axis] + n * step)));
      }
    }),
    { numRuns: numRuns / 8 },
  );
});

describe.each(Object.entries(EVALUATORS))('the %s evaluator', (_, evaluate) => {
  const at = (graph, origin, tables = {}) =>
    evaluate(graph, { tables }, { origin, step: 1, size: [1, 1, 1] })[0];
  const { x, y, z } = field;

  test.each([
    ['arithmetic', x.add(y).mul(z).sub(1).div(2), [1, 2, 3], 4],
    ['division by zero', x.div(y), [1, 0, 0], 0],
    ['the root of a negative', x.sqrt(), [-4, 0, 0], 0],
    ['floor and fract', x.floor().mul(10).add(x.fract()), [-1.25, 0, 0], -19.25],
    ['clamp', x.clamp(-1, 2), [7, 0, 0], 2],
    ['smoothstep', x.smoothstep(2, 6), [3, 0, 0], 0.15625],
    ['a falling smoothstep', x.smoothstep(6, 2), [3, 0, 0], 0.84375],
    ['mix', x.mix(y, z), [10, 20, 0.25], 12.5],
    ['a smooth minimum of equals', x.smoothMin(y, 3), [1, 1, 0], 0.5],
    ['a smooth maximum out of reach', x.smoothMax(y, 3), [1, 5, 0], 5],
    ['a warp', x.square().warp({ x: y }), [1, 2, 0], 9],
    ['a warp of a warp', x.warp({ x: y }).warp({ x: 10, y: 100 }), [1, 2, 0], 113],
    ['a sphere', field.sphere({ center: [1, 1, 1], radius: 2 }), [4, 5, 1], 3],
    ["a box's corner", field.box({ size: [2, 4, 6] }), [4, 6, 0], 5],
    ["a box's inside", field.box({ size: [2, 4, 6] }), [0, 1.5, 0], -0.5],
    ["a capsule's side", field.capsule({ from: [0, 0, 0], to: [6, 8, 0], radius: 1 }), [7, 1, 0], 4],
    ["a capsule's end", field.capsule({ from: [0, 0, 0], to: [0, 8, 0], radius: 1 }), [0, 12, 3], 4],
    ['a capsule of no length', field.capsule({ from: [1, 0, 0], to: [1, 0, 0], radius: 1 }), [1, 3, 4], 4],
    ['a far sphere', field.sphere({ center: [1e7, 0, -1e7], radius: 0.01 }), [1e7 + 0.03, 0, -1e7], 0.02],
    ['a far coordinate', x.sub(1e7), [1e7 + 0.001, 0, 0], 0.001],
  ])('knows %s', (_, graph, point, expected) => {
    expect(at(graph, point)).toBeCloseTo(expected, 5);
  });

  test('saturates where it would overflow', () => {
    const huge = x.mul(1e36).square();
    expect(at(huge, [5, 0, 0])).toBe(Math.fround(1e36));
    expect(at(huge.sub(huge), [5, 0, 0])).toBe(0);
  });

  test("passes through a raster's samples, follows a plane between them, and holds its edge beyond", () => {
    const values = Array.from({ length: 20 }, (_, i) => 3 * (i % 5) + 100 * Math.floor(i / 5));
    const map = { origin: [10, 20], spacing: [2, 4], size: [5, 4], values };
    expect(at(field.raster('map'), [16, 0, 28], { map })).toBe(209);
    expect(at(field.raster('map'), [13, 0, 25], { map })).toBeCloseTo(129.5, 4);
    expect(at(field.raster('map'), [9e8, 0, -9e8], { map })).toBe(12);
  });

  test('folds a list in the order of its ids, and stops at its reach', () => {
    const list = field.list({ table: 'items', reach: 9, blend: 6, distance: (item) => item.value(0) });
    const items = [3, 0, 1].map((distance, id) => ({
      id,
      center: [0, 0, 0],
      extent: [5, 5, 5],
      values: [distance],
    }));
    const inOrder = items.reduce((union, { values }) => union.smoothMin(values[0], 6), field.constant(9));
    expect(at(list, [0, 0, 0], { items: items.toReversed() })).toBe(at(inOrder, [0, 0, 0]));
    expect(at(list, [0, 0, 0], { items: items.map((item) => ({ ...item, id: -item.id })) })).not.toBe(
      at(inOrder, [0, 0, 0]),
    );
    expect(at(list, [30, 0, 0], { items })).toBe(9);
  });
});
