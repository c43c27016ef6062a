import { expect, test } from 'vitest';
import { bundle, ENTRIES } from '../../scripts/bundle-sizes.js';

// The limits are a little above today's sizes, so that growth is a decision.
test.each([
  { entry: 'all', page: 150, worker: 109 },
  { entry: 'world', page: 109, worker: 0 },
  { entry: 'field', page: 33, worker: 0 },
])('the bundle of $entry is at most $page KB, with no three.js', async ({ entry, ...limits }) => {
  const { page, worker, modules } = await bundle(ENTRIES[entry]);
  expect(page).toBeLessThanOrEqual(limits.page);
  expect(worker).toBeLessThanOrEqual(limits.worker);
  expect(modules).toContainEqual(expect.stringMatching(/dist.field.compile\.js/));
  expect(modules.filter((file) => /(node_modules|dist).three\b/.test(file))).toEqual([]);
});
