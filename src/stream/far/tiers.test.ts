import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TIER_FADE, tierOf } from './tiers.ts';

const triple = (min, max) => fc.tuple(...[0, 1, 2].map(() => fc.integer({ min, max })));

/** Every whole point of a box. With whole corners and a whole eye, the nearest and the farthest are among them. */
function* pointsIn(min, size) {
  for (let x = 0; x <= size[0]; x++) {
    for (let y = 0; y <= size[1]; y++)
      for (let z = 0; z <= size[2]; z++) yield [min[0] + x, min[1] + y, min[2] + z];
  }
}

test('a box has the one tier that all its points have, and otherwise both', () => {
  const metres = 10;
  const seen = new Set();
  fc.assert(
    fc.property(triple(-20, 12), triple(0, 12), fc.constantFrom(0, 1e7), (corner, size, place) => {
      const tiers = new Set(
        Array.from(pointsIn(corner, size), ([x, y, z]) => {
          const distance = metres * Math.sqrt(x * x + y * y + z * z);
          return distance <= TIER_FADE.from ? 'near' : distance >= TIER_FADE.to ? 'far' : 'both';
        }),
      );
      const min = corner.map((at) => place + metres * at);
      const tier = tierOf({ min, max: min.map((at, axis) => at + metres * size[axis]) }, [
        place,
        place,
        place,
      ]);
      expect(tier).toBe(tiers.size === 1 ? [...tiers][0] : 'both');
      seen.add(tier);
    }),
    { numRuns: 400 },
  );
  expect([...seen].sort()).toEqual(['both', 'far', 'near']);
  expect(TIER_FADE).toEqual({ from: 200 - 60, to: 200 + 60 });
});
