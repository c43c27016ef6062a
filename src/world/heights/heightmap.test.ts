import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SMALL_MAP } from '../../../test/support/maps.js';
import { heightOps, openWorld, ops } from '../../index.ts';
import { MOST_LEVELS, packSamples, unpackSamples } from './packed-samples.ts';

const worldOf = (map, seed = 0) =>
  openWorld({ ops: [ops.terrain({ height: [heightOps.heightmap(map)] })] }, { seed });

describe('packed samples', () => {
  test('come back as they were', () => {
    const level = fc.oneof(fc.constantFrom(0, MOST_LEVELS), fc.nat(MOST_LEVELS));
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 30 }),
        fc.array(level, { minLength: 30, maxLength: 200 }),
        fc.nat(23),
        (columns, all, shift) => {
          const size = [columns, Math.floor(all.length / columns)];
          const levels = all.slice(0, size[0] * size[1]).map((each) => each >> shift);
          expect([...unpackSamples(packSamples(levels, size), size, { base: 0, step: 1 }, 'map')]).toEqual(
            levels,
          );
        },
      ),
    );
  });

  const { samples } = SMALL_MAP;
  test.each([
    ['cut short', { samples: samples.slice(0, -1) }],
    ['too long', { samples: `${samples}A` }],
    ['empty', { samples: '' }],
    ['with a foreign letter', { samples: `${samples.slice(0, 5)}é${samples.slice(6)}` }],
    ['of a far larger size', { size: [8000, 8000] }],
  ])('are refused when %s, and not quoted', (_, change) => {
    expect(() => worldOf({ ...SMALL_MAP, ...change })).toThrow(
      /^recipe.ops\[0\].height\[0\].samples is damaged, or is not of \d+ × \d+ samples; import it again$/,
    );
  });

  test('are refused unread past the limit', () => {
    expect(() => worldOf({ ...SMALL_MAP, size: [8194, 8193] })).toThrow(/at most 67125249 samples/);
  });
});

describe.each([
  { spacing: [0.01, 0.02], base: 3, step: 0.0001, origin: [0, 0] },
  { spacing: [30, 30], base: -430, step: 0.25, origin: [0, 0] },
  { spacing: [2000, 1000], base: 8000, step: 1, origin: [0, 0] },
  { spacing: [74, 93], base: 236, step: 0.5, origin: [1e7, -1e7] },
])('a map with %j', (scale) => {
  const { spacing, base, step, origin } = scale;
  const size = [23, 17];
  const levels = Array.from({ length: 23 * 17 }, (_, at) =>
    Math.round(400 + 300 * Math.sin((at % 23) / 3) + 90 * Math.cos(Math.floor(at / 23))),
  );
  const blend = 20 * spacing[0];
  const beyond = [
    heightOps.landform({ base, hills: 400 * step, detail: 0, mountains: 0, wavelength: Math.max(blend, 10) }),
  ];
  const world = worldOf({ ...scale, size, blend, beyond, samples: packSamples(levels, size) });

  test('passes through its samples, those on its edge too', () => {
    levels.forEach((level, at) => {
      if (at % 5 > 0) return;
      const [x, z] = [origin[0] + (at % 23) * spacing[0], origin[1] + Math.floor(at / 23) * spacing[1]];
      expect(world.groundBelow([x, base + 900, z]).point[1]).toBeCloseTo(base + step * level, 2);
    });
  });

  test('has no step or crease at its edge, and gives way wholly to the land beyond', () => {
    const stride = spacing[0] / 40;
    const from = [origin[0] - 1.2 * blend, 0, origin[1] + 5.3 * spacing[1]];
    const line = world.ground.sampleGrid({ origin: from, step: stride, size: [2800, 1, 1] });
    const bends = line.slice(2).map((height, at) => Math.abs(height - 2 * line[at + 1] + line[at]));
    // A crease where the map rises by 100 levels a cell would bend by 2.5.
    expect(Math.max(...bends) / step).toBeLessThan(0.5);
    const raised = worldOf({
      ...scale,
      size,
      blend,
      beyond,
      samples: packSamples(
        levels.map((level) => level + 99),
        size,
      ),
    });
    expect(raised.ground.heightAt(from[0], from[2])).toBe(line[0]);
  });

  test('is bounded soundly across its edges', () => {
    for (let turn = 0; turn < 60; turn++) {
      const width = spacing[0] * [0.3, 4, 40][turn % 3];
      const [x, z] = [0, 1].map(
        (axis) => origin[axis] + spacing[axis] * (((turn * (7 + 4 * axis)) % 60) - 20),
      );
      const [low, high] = world.ground.bounds(x, z, x + width, z + width);
      const heights = world.ground
        .sampleGrid({ origin: [x, 0, z], step: width / 31.01, size: [32, 1, 32] })
        .sort();
      expect([heights[0] >= low, heights.at(-1) <= high]).toEqual([true, true]);
    }
  });

  test('has the spawn on it', () => {
    const [x, , z] = world.spawn();
    for (const [axis, metres] of [x, z].entries()) {
      expect(metres).toBeGreaterThanOrEqual(origin[axis]);
      expect(metres).toBeLessThanOrEqual(origin[axis] + (size[axis] - 1) * spacing[axis]);
    }
  });
});

test('two maps that differ only in their scale or their samples are not taken for each other', () => {
  const other = packSamples(Array(30).fill(4), [6, 5]);
  const worlds = [{}, { base: 9 }, { samples: other }].map((change) => worldOf({ ...SMALL_MAP, ...change }));
  expect(worlds.map(({ ground }) => ground.heightAt(25, 38))).toEqual([56, 57, 9]);
});
