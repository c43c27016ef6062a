import { NodeMaterial } from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { tile } from '../../../test/support/tiles.ts';
import { GeometryPool } from '../geometry-pool.ts';
import { TieredChunks } from './tiered-chunks.ts';

/** The distances of the chunks that each tier's program is given. */
function drawnWith(viewDistance, distances) {
  const pool = new GeometryPool(64);
  const createMaterial = (name) => Object.assign(new NodeMaterial(), { name });
  const tiered = new TieredChunks({ pool, capacity: 8, viewDistance, createMaterial });
  const spies = tiered.batches.map((batch) => [batch.material.name, vi.spyOn(batch, 'setChunks')]);
  tiered.show(
    distances.map((z) => pool.add(tile([0, 0, z]))),
    [0, 0, 0],
  );
  return Object.fromEntries(
    spies.map(([name, spy]) => [name, spy.mock.lastCall[0].map(({ origin }) => origin[2])]),
  );
}

test('only chunks beyond the fade get the far program, and a short view builds none', () => {
  expect(drawnWith(1000, [10, 200, 259, 261, 900])).toEqual({ both: [10, 200, 259], far: [261, 900] });
  expect(drawnWith(200, [10, 200, 261])).toEqual({ both: [10, 200, 261] });
});
