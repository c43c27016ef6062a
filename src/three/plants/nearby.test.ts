import { expect, test } from 'vitest';
import { boxAround, gapTo } from '../../math/space.ts';
import { Nearby } from './nearby.ts';

test('a list holds every tile in reach, in order, and few others, as the eye moves', () => {
  const tiles = Array.from({ length: 1000 }, (_, i) => ({
    box: boxAround([(i * 37) % 1000, 0, 0], [1, 1, 1]),
  }));
  const nearby = new Nearby(tiles);
  for (let x = 0; x < 300; x += 2.5) {
    for (const metres of [32, 75]) {
      const within = (some, reach) => some.filter(({ box }) => gapTo(box, [x, 0, 0]) <= reach);
      const list = nearby.within(metres, [x, 0, 0]);
      expect(within(list, metres)).toEqual(within(tiles, metres));
      expect(within(list, metres + 48)).toHaveLength(list.length);
    }
  }
});
