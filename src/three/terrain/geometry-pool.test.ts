import { PerspectiveCamera } from 'three/webgpu';
import { expect, test } from 'vitest';
import { sightOf } from '../../../test/support/sight.ts';
import { tile } from '../../../test/support/tiles.ts';
import { Collector } from './collect.ts';
import { GeometryPool } from './geometry-pool.ts';

test('a new chunk takes a freed place, and only that is marked for upload', () => {
  const pool = new GeometryPool(64);
  const [, middle] = [0, 2, 4].map((x) => pool.add(tile([x, 0, 0])));
  const { index, attributes } = pool.geometry;
  for (const buffer of [index, ...Object.values(attributes)]) buffer.clearUpdateRanges();

  pool.remove(middle);
  expect(() => pool.remove(middle)).toThrow('not in the pool');
  pool.add(tile([6, 0, 0]));
  expect(index.updateRanges).toEqual([{ start: 6, count: 6 }]);
  for (const { updateRanges, itemSize } of Object.values(attributes)) {
    expect(updateRanges).toEqual([{ start: 4 * itemSize, count: 4 * itemSize }]);
  }
});

test('visible chunks are listed nearest first, whatever order they arrived in', () => {
  const pool = new GeometryPool(64);
  const at = (x, z) => pool.add(tile([x, 0, z]));
  const [far, behind, right, aside, left, near] = [
    at(0, -30),
    at(0, 5),
    at(1, -9),
    at(50, -9),
    at(-3, -9),
    at(0, -2),
  ];
  const chunks = [far, behind, right, aside, left, near];
  for (const order of [chunks, chunks.toReversed()]) {
    const seen = [];
    new Collector({ shown: order }).collect(sightOf(new PerspectiveCamera()), Infinity, seen);
    expect(seen).toEqual([near, left, right, far]);
  }
});
