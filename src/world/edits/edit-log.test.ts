import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyEdit } from '../../../test/support/random-edits.ts';
import { boxAround, boxesTouch } from '../../math/space.ts';
import { EditLog } from './edit-log.ts';
import { Stroke } from './stroke.ts';

test('the log finds the strokes that a look at each would, in crowds, far apart and through undos', () => {
  const places = [
    [0, 0, 0],
    [40, -9, 3],
    [-1e7, 0, 1e7],
  ];
  const edits = fc.sample(fc.oneof(...places.map((place) => anyEdit(place, 12, 1))), {
    numRuns: 1500,
    seed: 4,
  });
  const [log, standing] = [new EditLog(), []];
  let found = 0;
  edits.forEach((edit, i) => {
    standing.push(new Stroke(edit, standing.at(-1), 0.5));
    if (i % 400 === 399) standing.length = i === 399 ? 0 : standing.length - 150;
    log.moveTo(standing.at(-1));
    if (i % 7 !== 0) return;
    const box = boxAround(edit.center ?? edit.from, [i % 5, 1, i % 3]);
    const orders = standing.filter(({ influence }) => boxesTouch(influence, box)).map(({ order }) => order);
    const after = standing[standing.length >> 1];
    expect(log.near(box).map(({ order }) => order)).toEqual(orders);
    expect(log.near(box, after).map(({ order }) => order)).toEqual(
      orders.filter((order) => order > after.order),
    );
    expect(log.near(box, undefined, 5).length).toBe(Math.min(orders.length, 6));
    expect(log.newestIn(box)?.order).toBe(orders.at(-1));
    found += orders.length;
  });
  expect(found).toBeGreaterThan(2000);
});
