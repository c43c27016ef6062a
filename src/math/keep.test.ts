import { expect, test } from 'vitest';
import { keep } from './keep.ts';

test('a full map forgets the key that was kept longest ago', () => {
  const map = new Map();
  expect([...'abacd'].map((key, index) => keep(map, key, index, 3))).toEqual([0, 1, 2, 3, 4]);
  expect(Object.fromEntries(map)).toEqual({ a: 2, c: 3, d: 4 });
});
