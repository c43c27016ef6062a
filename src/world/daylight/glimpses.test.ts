import { expect, test } from 'vitest';
import { latticeHash } from '../../field/lattice.ts';
import { Glimpses } from './glimpses.ts';
import { columnAt, FIRST, LAST, SIDE } from './probes.ts';
import { COMPASS } from './surroundings.ts';

/** Specks of rock under a high roof, which has holes down to all heights. */
function createScene(salt) {
  const roll = (sides, ...at) => (latticeHash(salt, ...at) >>> 8) % sides;
  const roofAt = (x, z) => (roll(24, x, 500, z) === 0 ? roll(80, x, 501, z) - 60 : 200);
  const rimAt = (x, z) => roofAt(x, z) + roll(4, x, 502, z);
  const isAir = (x, y, z) => roll(60, x, y, z) !== 0;
  const airFrom = (x, y, z) => {
    let bits = 0;
    for (let up = 0; up < SIDE; up++) if (isAir(x, y + up, z)) bits |= 1 << up;
    return bits;
  };
  return { roofAt, rimAt, isAir, airFrom, isCast: (x, y, z) => x > 1 && roll(3, x, y + 1000, z) === 0 };
}

/** One ray at a time, until eight have come out. Gives the light, and the most steps that a ray went past the chunk. */
function castEach({ rimAt, isAir }, start, length) {
  let [free, farthest] = [0, 0];
  for (const [dx, dy, dz] of [0, 1, -1].flatMap((rise) => COMPASS.map(([x, z]) => [x, rise, z]))) {
    for (let step = 1; step <= length && free < 8; step++) {
      const [x, y, z] = [start[0] + step * dx, start[1] + step * dy, start[2] + step * dz];
      farthest = Math.max(farthest, x - LAST, z - LAST, FIRST - Math.min(x, y, z));
      if (y >= rimAt(x, z)) free++;
      if (y >= rimAt(x, z) || !isAir(x, y, z)) break;
    }
  }
  return { light: Math.max(free - 3, 0) / 5, farthest };
}

test.each([7, 16, 40])('shared walks of %i steps give what single rays do', (length) => {
  const scene = createScene(length);
  const probes = new Int32Array(SIDE * SIDE);
  const starts = Array.from({ length: SIDE ** 3 }, (_, i) =>
    [1, SIDE, SIDE * SIDE].map((stride) => FIRST + (Math.floor(i / stride) % SIDE)),
  ).filter((start) => scene.isCast(...start));
  for (const [x, y, z] of starts) probes[columnAt(x, z)] |= 1 << (y - FIRST);

  const glimpses = new Glimpses(scene, probes, length);
  const expected = starts.map((start) => castEach(scene, start, length));
  const lights = starts.map(([x, y, z]) => glimpses.lightOf(columnAt(x, z), y));
  expect(lights).toEqual(expected.map(({ light }) => light));
  expect(new Set(lights).size).toBe(6);
  expect(glimpses.farthest).toBeGreaterThanOrEqual(Math.max(...expected.map(({ farthest }) => farthest)));
});
