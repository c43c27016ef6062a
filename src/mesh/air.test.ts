import { expect, test } from 'vitest';
import { field } from '../field/builders.ts';
import { compileField } from '../field/compile.ts';
import { BLOCK_CELLS, BLOCKS, chartAir, EXTENTS_PER_BODY, FACES, firstCornerOf } from './air.ts';
import { extractSurface } from './surface.ts';

const SIDE = BLOCK_CELLS + 1;
const sponge = compileField(field.fbm3({ wavelength: 9, octaves: 2 }).sub(0.2), { seed: 3 });
const key = { x: 0, y: 0, z: 0, level: 0 };
const cornerOf = (block) => [0, 1, 2].map((axis) => ((block >> axis) & 1) * BLOCK_CELLS);

/** The samples of each body in a block, by a plain flood fill. */
function bodiesIn(block) {
  const values = sponge.sampleGrid({ origin: cornerOf(block), step: 1, size: [SIDE, SIDE, SIDE] });
  const bodies = [];
  const take = (at, body) => {
    const index = at[0] + SIDE * (at[1] + SIDE * at[2]);
    if (at.some((along) => along < 0 || along >= SIDE) || values[index] < 0) return;
    values[index] = -1;
    body.push(at);
  };
  for (let index = 0; index < values.length; index++) {
    const body = [];
    take([index % SIDE, Math.floor(index / SIDE) % SIDE, Math.floor(index / SIDE ** 2)], body);
    for (const at of body)
      for (let face = 0; face < FACES; face++)
        take(at.with(face >> 1, at[face >> 1] + (face & 1 ? 1 : -1)), body);
    if (body.length > 0) bodies.push(body);
  }
  return bodies;
}

test('finds the bodies that a flood fill does, and their extents', () => {
  const { firstBody, extents } = chartAir(extractSurface(sponge, key, 1));
  const around = (samples) => [
    ...[0, 1, 2].map((axis) => Math.min(SIDE, ...samples.map((at) => at[axis]))),
    ...[0, 1, 2].map((axis) => Math.max(0, ...samples.map((at) => at[axis]))),
  ];
  const expected = Array.from({ length: BLOCKS }, (_, block) => bodiesIn(block));
  expect(firstBody.slice(1).map((end, block) => end - firstBody[block])).toEqual(
    expected.map(({ length }) => length),
  );
  expect(firstBody[BLOCKS]).toBeGreaterThan(5 * BLOCKS);
  expect([...extents]).toEqual(
    expected
      .flat()
      .flatMap((body) =>
        Array.from({ length: EXTENTS_PER_BODY }, (_, face) =>
          around(body.filter((at) => face === FACES || at[face >> 1] === (face & 1) * BLOCK_CELLS)),
        ).flat(),
      ),
  );
});

test.each([0, 2 ** 18 - 1])('keeps every triangle, within a cell of its own body, with seams %d', (finer) => {
  const surface = extractSurface(sponge, { ...key, level: 1, finer }, 0.5);
  const triangles = () =>
    Array.from({ length: surface.indices.length / 3 }, (_, i) =>
      surface.indices.subarray(3 * i, 3 * i + 3).join(),
    );
  const before = triangles().sort();
  const air = chartAir(surface, finer);
  expect(triangles().sort()).toEqual(before);

  let strays = 0;
  for (let block = 0, body = 0; block < BLOCKS; block++) {
    for (let corner = firstCornerOf(air, block); corner < firstCornerOf(air, block + 1); corner++) {
      while (air.firstCorner[body + 1] <= corner) body++;
      const extent = air.extents.subarray(6 * (EXTENTS_PER_BODY * body + FACES));
      cornerOf(block).forEach((origin, axis) => {
        const at = surface.positions[3 * surface.indices[corner] + axis] - origin;
        if (at < Math.max(extent[axis] - 1, 0) || at > Math.min(extent[axis + 3] + 1, BLOCK_CELLS)) strays++;
      });
    }
  }
  expect(strays).toBe(0);
});

test('calls a chunk airy if one body fills a face, and no cave lies apart from it', () => {
  const cave = (y) => field.sphere({ center: [16, y, 16], radius: 5 }).mul(-1);
  const shapes = [
    field.sphere({ center: [16, 16, 16], radius: 12 }),
    field.y.sub(20).max(cave(18)),
    field.y.sub(20).max(cave(8)),
    cave(16),
  ];
  const isAiry = (shape) => chartAir(extractSurface(compileField(shape), key, 1)).isAiry;
  expect(shapes.map(isAiry)).toEqual([true, true, false, false]);
});
