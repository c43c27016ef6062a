import { NodeMaterial } from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { tile } from '../../../test/support/tiles.ts';
import { GeometryPool } from '../terrain/geometry-pool.ts';
import { TieredChunks } from './tiered-chunks.ts';

/** The distances of the chunks that each tier's program is given. */
function drawnWith(settings, distances) {
  const pool = new GeometryPool(64);
  const createMaterial = (name) => Object.assign(new NodeMaterial(), { name });
  const tiered = new TieredChunks({ pool, capacity: 8, createMaterial, ...settings });
  const spies = tiered.batches.map((batch) => [batch.material.name, vi.spyOn(batch, 'setChunks')]);
  tiered.show(
    distances.map((z) => pool.add(tile([0, 0, z]))),
    [0, 0, 0],
  );
  return Object.fromEntries(
    spies.map(([name, spy]) => [name, spy.mock.lastCall[0].map(({ origin }) => origin[2])]),
  );
}

test('each chunk gets the program of its tier, unless the view is short or has only one', () => {
  const distances = [10, 130, 141, 259, 261, 900];
  expect(drawnWith({ viewDistance: 1000 }, distances)).toEqual({
    near: [10, 130],
    both: [141, 259],
    far: [261, 900],
  });
  expect(drawnWith({ viewDistance: 200 }, distances)).toEqual({ both: distances });
  expect(drawnWith({ viewDistance: 1000, onlyTier: 'far' }, distances)).toEqual({ far: distances });
});
