import { expect, test, vi } from 'vitest';

test("the example's ball rests on the ground in Rapier, and falls into the hole that is dug", async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('../examples/rapier.ts');
  const heights = log.mock.calls.map(([line]) => Number(line.match(/at (\S+) m/)[1]));
  // The ball's radius is 0.5 m, and the hole is 4 m deep from its centre.
  expect(heights).toEqual([expect.closeTo(0.5, 1), expect.closeTo(-3, 1)]);
});
