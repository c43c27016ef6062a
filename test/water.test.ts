import { chunkBox, heightOps, openWorld, ops, presets } from 'karst';
import { expect, test } from 'vitest';
import { heightsUnder } from './support/surfaces.ts';

/** Hollows with lakes in them, and a cave under everything that reaches above the water's level. */
const lakes = openWorld(
  {
    water: 20,
    band: [-10, 30],
    ops: [
      ops.terrain({ height: [heightOps.landform({ base: 24, hills: 40, mountains: 0, wavelength: 500 })] }),
      ops.hall({ height: 30 }),
      ops.carve(),
    ],
  },
  { seed: 2 },
);

function keyAt([x, y, z], level) {
  const size = 16 * 2 ** level;
  return { x: Math.floor(x / size), y: Math.ceil(y / size) - 1, z: Math.floor(z / size), level };
}

/** Points spread evenly over a chunk's square. */
function pointsOver(key, count = 200) {
  const { min, max } = chunkBox(key, 0.5);
  return Array.from({ length: count }, (_, i) =>
    [0, 2].map(
      (axis) => min[axis] + (max[axis] - min[axis]) * (((i + 1) * (axis ? 0.5698403 : 0.7548777)) % 1),
    ),
  );
}

/** Counts the points in open air at a height by whether the field and the sheet each have water there. */
function compare(world, keys, height) {
  const counts = { wet: 0, dry: 0, missing: 0, stray: 0 };
  for (const key of keys) {
    const sheets = [world.meshWater(key) ?? []].flat();
    for (const [x, z] of pointsOver(key, 60)) {
      if (world.density(x, height, z) < 0.3) continue;
      const isWet = world.waterLevel(x, height - 0.02, z) !== null;
      const heights = heightsUnder(sheets, x, z);
      for (const found of heights) expect(found).toBeCloseTo(height, 4);
      counts[isWet ? (heights.length === 1 ? 'wet' : 'missing') : heights.length > 0 ? 'stray' : 'dry']++;
    }
  }
  return counts;
}

const squareOf = (key, radius) =>
  Array.from({ length: (2 * radius + 1) ** 2 }, (_, i) => ({
    ...key,
    x: key.x + (i % (2 * radius + 1)) - radius,
    z: key.z + Math.floor(i / (2 * radius + 1)) - radius,
  }));

test('a sheet lies on lakes, and not in the caves beside and under them', () => {
  const counts = compare(lakes, squareOf(keyAt([0, 20, 0], 2), 4), 20);
  expect(counts).toMatchObject({ missing: 0, stray: 0 });
  expect(Math.min(counts.wet, counts.dry)).toBeGreaterThan(100);
});

test('a sheet lies on a flooded stratum, and not in the passage through it', () => {
  const world = openWorld(presets.valley, { seed: 3 });
  const index = world.strata.findIndex(({ water }) => water !== undefined);
  const { water } = world.strata[index];
  const { path } = world
    .landmarks({ kind: 'passage' })
    .find(({ stratum }) => stratum === world.strata[index + 1].name);
  const under = path.find(([, y]) => y < water - 2);
  const counts = compare(world, squareOf(keyAt([under[0], water, under[2]], 0), 2), water);
  expect(counts).toMatchObject({ missing: 0, stray: 0 });
  expect(counts.wet).toBeGreaterThan(30);
  expect(counts.dry).toBeGreaterThan(3);
});

const basins = openWorld(
  {
    water: 40,
    ops: [
      ops.terrain({ height: [heightOps.landform({ base: 30, hills: 60, mountains: 0, wavelength: 3000 })] }),
    ],
  },
  { seed: 2 },
);

test.each([3, 5, 7])('at level %i, a sheet covers all the ground that is meshed below it', (level) => {
  let drowned = 0;
  for (const key of squareOf(keyAt([0, 40, 0], level), 1)) {
    const [ground, sheet] = [basins.meshChunk(key), basins.meshWater(key)].map((mesh) =>
      mesh ? [mesh] : [],
    );
    for (const [x, z] of pointsOver(key, 100)) {
      if (!(heightsUnder(ground, x, z)[0] < 40)) continue;
      drowned++;
      expect(heightsUnder(sheet, x, z)).toHaveLength(1);
    }
  }
  expect(drowned).toBeGreaterThan(30);
});

test('deep water takes two triangles, in a chunk with no ground, and vertices know their depth', () => {
  const sheets = squareOf(keyAt([0, 40, 0], 3), 6)
    .map((key) => basins.meshWater(key))
    .filter(Boolean);
  for (const { origin, positions, depths, daylight } of sheets) {
    const bed = basins.ground.heightAt(origin[0] + positions[0], origin[2] + positions[2]);
    expect([depths[0], daylight[0]]).toEqual([expect.closeTo(Math.min(40 - bed, 8), 3), 255]);
  }
  const deep = sheets
    .map(({ origin }) => origin)
    .find(([x, , z]) => basins.ground.bounds(x, z, x + 16, z + 16)[1] < 30);
  const key = keyAt([deep[0], 40, deep[2]], 0);
  expect(basins.meshChunk(key)).toBe(null);
  expect(basins.surveyChunk(key)).toMatchObject({ ground: false, water: true });
  expect(basins.meshWater(key).indices).toHaveLength(6);
  expect(basins.meshWater({ ...key, y: key.y + 1 })).toBe(null);
});
