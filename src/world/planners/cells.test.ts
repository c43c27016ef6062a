import { expect, test } from 'vitest';
import { countSurvivors } from '../../../test/support/collect.ts';
import { type ListItem, touches } from '../../field/list.ts';
import { boxAround } from '../../math/space.ts';
import { crowdedCellSource } from './cells.ts';

const GRID = { spacing: 1000, overhang: 0 };

/** A stair of 400 items, from the surface down. */
const stairIn = (x: number, z: number): ListItem[] =>
  Array.from({ length: 400 }, (_, id) => ({
    id,
    center: [1000 * x + (id % 7), -2 * id, 1000 * z],
    extent: [3, 3, 3],
  }));

test('crowded cells give the items that touch a box, also after they have forgotten them', () => {
  const source = crowdedCellSource(GRID, stairIn);
  for (let turn = 0; turn < 120; turn++) {
    const [x, z] = [(turn % 10) - 5, turn % 3];
    const box = boxAround([1000 * x, -((97 * turn) % 800), 1000 * z], [5, 3 * turn, 5]);
    const expected = stairIn(x, z).filter((item) => touches(item, box));
    expect(expected).not.toEqual([]);
    expect(source.near(box)).toEqual(expected);
  }
});

test('crowded cells let go of the items that a long way through them has left behind', async () => {
  const made: WeakRef<ListItem>[] = [];
  const source = crowdedCellSource(GRID, (x, z) => {
    const items = stairIn(x, z);
    made.push(...items.map((item) => new WeakRef(item)));
    return items;
  });
  for (let x = 0; x < 32; x++) source.near(boxAround([1000 * x, -400, 0], [5, 500, 5]));
  expect(await countSurvivors(made)).toBeLessThan(5000);
  expect(source.near(boxAround([0, -400, 0], [5, 500, 5]))).toHaveLength(400);
});
