import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stir, toUnit } from '../math/hash.ts';
import { field } from './builders.ts';
import { compileField } from './compile.ts';
import { interpret } from './interpret.ts';

const rasterOf = (size, spacing, valueAt) => ({
  origin: [0, 0],
  spacing: [spacing, 1.25 * spacing],
  size,
  values: Float32Array.from({ length: size[0] * size[1] }, (_, at) =>
    valueAt(at % size[0], Math.floor(at / size[0])),
  ),
});
const compiled = (map, graph = field.raster('map')) => compileField(graph, { tables: { map } });

/** The last two overshoot the most: a checkerboard of 2 × 2 squares, and lone spikes. */
const LANDS = [
  (x, z) => 300 * Math.sin(x / 5) * Math.cos(z / 7),
  (x, z) => 100 * toUnit(stir(x, z)),
  (x, z) => (((x >> 1) + (z >> 1)) % 2) * 50,
  (x, z) => (stir(x, z) % 97 === 0 ? -900 : 0),
];

test('bounds hold over any window of any raster', () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 60, max: 140 }));
  const share = fc.integer({ min: -200, max: 1100 }).map((count) => count / 1000);
  const scenes = fc.record({
    size: fc.tuple(side, side),
    spacing: fc.constantFrom(0.01, 1, 74, 5000),
    land: fc.constantFrom(...LANDS),
    lift: fc.constantFrom(0, -400, 8000),
    windows: fc.array(fc.tuple(share, share, fc.constantFrom(0, 0.1, 0.9, 2, 5, 14, 30, 200)), {
      minLength: 8,
    }),
  });
  fc.assert(
    fc.property(scenes, ({ size, spacing, land, lift, windows }) => {
      const surface = compiled(rasterOf(size, spacing, (x, z) => lift + land(x, z)));
      for (const [x, z, cells] of windows) {
        const min = [x * size[0] * spacing, 0, z * size[1] * spacing];
        const step = Math.max(cells, 1e-6) * (spacing / 63);
        const [low, high] = surface.bounds({ min, max: [min[0] + 63 * step, 0, min[2] + 63 * step] });
        const values = surface.sampleGrid({ origin: min, step, size: [64, 1, 64] }).sort();
        expect(values[0]).toBeGreaterThanOrEqual(low);
        expect(values.at(-1)).toBeLessThanOrEqual(high);
      }
    }),
    { numRuns: 50 },
  );
});

test.each([16, 200, 700, 3000])('bounds over %i m of smooth land are close to its range', (metres) => {
  const surface = compiled(rasterOf([300, 300], 74, (x, z) => 10 * x + LANDS[0](x, z)));
  const min = [9000, 0, 7000];
  const [low, high] = surface.bounds({ min, max: [9000 + metres, 0, 7000 + metres] });
  const values = surface.sampleGrid({ origin: min, step: metres / 63, size: [64, 1, 64] }).sort();
  expect(high - low).toBeLessThan(1.6 * (values.at(-1) - values[0]));
});

test('the rows that a warp reaches are read, in whatever order they are first asked for', () => {
  const map = rasterOf([5, 900], 3, LANDS[1]);
  const graph = field.raster('map').warp({ z: field.fbm2({ wavelength: 400, octaves: 1 }).mul(300) });
  const [surface, exact] = [compiled(map, graph), interpret(graph, { tables: { map } })];
  for (let turn = 0; turn < 200; turn++) {
    const z = 4000 * toUnit(stir(1, turn)) - 300;
    expect(surface.sampleGrid({ origin: [7, 0, z], step: 1, size: [1, 1, 1] })[0]).toBe(exact(7, 0, z));
  }
});
