import { describe, expect, test } from 'vitest';
import { field } from './builders.ts';
import { compileField } from './compile.ts';

const SEEDS = [0, 1, -1, 2 ** 31, 2 ** 32 + 1, 2 ** 53 - 1, '', 'mossy-hollow', '谷', 'x'.repeat(5000)];

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const spread = (values, middle = mean(values)) =>
  Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
const correlation = (a, b) =>
  (mean(a.map((value, i) => value * b[i])) - mean(a) * mean(b)) / (spread(a) * spread(b));

/** About one sample to a lattice cell, so that samples are nearly independent. */
const scatter = (graph, seed, origin = [0, 0, 0]) =>
  compileField(graph, { seed }).sampleGrid({ origin, step: 13.37, size: [100, 3, 100] });

/** The typical second difference of samples 1 cm apart: what shows as terraces when precision runs out. */
function roughness(graph, seed, start) {
  const compiled = compileField(graph, { seed });
  const bends = Array.from({ length: 600 }, (_, i) => {
    const [a, b, c] = [-0.01, 0, 0.01].map((by) =>
      compiled.density(start + i * 1.7 + by, start + by, i - start + by),
    );
    return Math.abs(a - 2 * b + c);
  });
  return bends.toSorted((a, b) => a - b)[300];
}

describe.each([
  ['fbm2', -1, { octaves: 1 }],
  ['fbm3', -1, { octaves: 1 }],
  ['fbm3', -1, { octaves: 6 }],
  ['ridged2', 0, {}],
  ['ridged3', 0, {}],
  ['cellular2', 0, {}],
  ['cellular3', 0, {}],
])('%s from %d, with %j', (kind, least, options) => {
  const noise = field[kind]({ wavelength: 10, ...options });

  test('uses most of its range, and seldom meets its ends', () => {
    const values = scatter(noise, 5);
    const sorted = values.toSorted();
    expect(sorted[0]).toBeGreaterThanOrEqual(least);
    expect(sorted.at(-1)).toBeLessThanOrEqual(1);
    expect(sorted.at(-1) - sorted[0]).toBeGreaterThan(0.75 * (1 - least));
    expect(values.filter((value) => value === least || value === 1).length / values.length).toBeLessThan(
      0.01,
    );
  });

  test('is unrelated between seeds and between salts', () => {
    const worlds = [
      ...SEEDS.map((seed) => scatter(noise, seed)),
      scatter(field[kind]({ wavelength: 10, ...options, salt: 'other' }), 0),
    ];
    worlds.forEach((world, index) => {
      for (const other of worlds.slice(0, index))
        expect(Math.abs(correlation(world, other))).toBeLessThan(0.15);
    });
  });

  test('is as smooth for any seed, and at 10,000 km, warped or not, as at the origin', () => {
    const warped = noise.warp({ x: field.fbm3({ wavelength: 40, octaves: 1, salt: 'warp' }).mul(5) });
    for (const graph of [noise, warped]) {
      const reference = roughness(graph, 0, 0);
      for (const [seed, start] of [...SEEDS.map((seed) => [seed, 0]), [0, 1e7], [0, -1e7]]) {
        const ratio = roughness(graph, seed, start) / reference;
        expect(ratio).toBeGreaterThan(0.6);
        expect(ratio).toBeLessThan(1.6);
      }
    }
  });
});

test('noise does not repeat from cell to cell, or mirror about the origin', () => {
  const compiled = compileField(field.fbm3({ wavelength: 1, octaves: 1 }), { seed: 9 });
  const cells = (origin) => compiled.sampleGrid({ origin, step: 1, size: [31, 31, 31] });
  const here = cells([-15, -15, -15]);
  for (const axis of [0, 1, 2]) {
    for (const by of [2, 3, 4, 8, 256, 65_536]) {
      expect(Math.abs(correlation(here, cells([-15, -15, -15].with(axis, by - 15))))).toBeLessThan(0.03);
    }
  }
  expect(Math.abs(correlation(here, here.toReversed()))).toBeLessThan(0.03);
});

test('a number and its digits are one seed, as are the two spellings of an accent', () => {
  const noise = field.fbm3({ wavelength: 10 });
  expect(scatter(noise, 7)).toEqual(scatter(noise, '7'));
  expect(scatter(noise, 'caf\u00e9')).toEqual(scatter(noise, 'cafe\u0301'));
});
