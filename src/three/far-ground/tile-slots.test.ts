import { expect, test } from 'vitest';
import { TileSlots } from './tile-slots.ts';

test('a new tile takes the slot that has been unused longest, and never one in use', () => {
  const slots = new TileSlots(3);
  expect(['a', 'b', 'c', 'd'].map((name) => slots.claim(name))).toEqual([0, 1, 2, undefined]);

  slots.beginRound();
  expect([slots.use('a'), slots.use('d')]).toEqual([true, false]);
  expect(['d', 'e', 'f'].map((name) => slots.claim(name))).toEqual([1, 2, undefined]);
  expect(['a', 'b', 'c', 'd'].map((name) => slots.slotOf(name))).toEqual([0, undefined, undefined, 1]);
});
