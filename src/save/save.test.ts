import { expect, test } from 'vitest';
import { field } from '../index.ts';
import { openStored } from './save.ts';

test('a world is not saved while an edit that was undone is on its way to the store', async () => {
  const held = [];
  const writes = [];
  const store = {
    label: 'the store',
    delayMs: 0,
    read: async () => undefined,
    create: async () => {},
    write(kept, edits) {
      held.splice(kept, Infinity, ...edits);
      return new Promise((finish) => writes.push(finish));
    },
    close: async () => {},
  };
  const save = await openStored(async () => store, { recipe: { density: field.y } });
  save.world.edit({ op: 'dig', shape: 'sphere', center: [0, 0, 0], radius: 1 });
  await expect.poll(() => held).toHaveLength(1);

  save.world.undo();
  expect(save.isSaved).toBe(false);

  writes[0]();
  await expect.poll(() => writes).toHaveLength(2);
  writes[1]();
  await save.close();
  expect([save.isSaved, held]).toEqual([true, []]);
});
