import { hash } from 'node:crypto';
import { ChunkPool, ChunkStream, diffChunks, field, openWorld, ops, presets } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { dig, fill } from './support/random-edits.ts';
import { heightsUnder } from './support/surfaces.ts';
import { countCracks } from './support/weld.ts';

const tick = () => new Promise((resolve) => setImmediate(resolve));
const meshesOf = (drawn) => [...drawn.values()].map(({ mesh }) => mesh);
const digestsOf = (drawn) =>
  meshesOf(drawn)
    .map(({ origin, positions, daylight }) => `${origin} ${hash('md5', positions)} ${hash('md5', daylight)}`)
    .sort();
/** A ball whose top is at the origin, where eight chunks of every level meet. */
const planet = () => openWorld({ density: field.sphere({ center: [0, -60, 0], radius: 60 }) });

async function settled(world, eye, options) {
  const stream = new ChunkStream(world, { workers: 0, viewDistance: 200, detail: 1, ...options });
  onTestFinished(() => stream.dispose());
  stream.update(eye);
  await stream.ready();
  return stream;
}

test.each([
  [0, 8],
  [1, 4],
])('digs that outpace %d workers leave no crack and no backlog', async (workers, sets) => {
  const world = planet();
  const stream = await settled(world, [0, 2, 0], { workers });
  const { residentBytes } = stream.stats;
  const seen = new Set([stream.drawn]);
  let mostPending = 0;
  for (let i = 0; seen.size < sets; i++) {
    // On the corner, and where levels meet. Each undo leaves a history that the workers have not got.
    const x = (i % 2) * 32;
    world.edit(dig([x + Math.sin(i), -x / 3 - (i % 97) / 40, Math.cos(1.7 * i)], 1 + (i % 31) / 20));
    if (i % 5 === 0) world.undo();
    await (workers ? new Promise((resolve) => setTimeout(resolve, 8)) : tick());
    seen.add(stream.drawn);
    mostPending = Math.max(mostPending, stream.stats.pending);
  }
  expect([...seen].map((drawn) => countCracks(meshesOf(drawn)))).toEqual([...seen].map(() => 0));
  expect(mostPending).toBeLessThan(24);

  await stream.ready();
  const fresh = await settled(world, [0, 2, 0]);
  expect(digestsOf(stream.drawn)).toEqual(digestsOf(fresh.drawn));
  expect(stream.stats.residentBytes).toBeLessThan(1.5 * residentBytes);
});

test('at 60 digs a second on a corner, with one chunk meshed a frame, each set is closed and the lag steady', async () => {
  const world = openWorld({ density: field.sphere({ center: [0, -7, 0], radius: 7 }) });
  const stream = await settled(world, [0, 2, 0]);
  const [seen, lags, backlogs] = [new Set(), [], []];
  for (let frame = 1; frame <= 90; frame++) {
    world.edit(dig([0, -frame / 30, 0], 1));
    await tick();
    seen.add(stream.drawn);
    lags.push(frame - stream.revision);
    backlogs.push(stream.stats.pending);
  }
  expect(Math.max(...lags)).toBeLessThan(45);
  expect(Math.max(...backlogs)).toBeLessThanOrEqual(8);
  expect([...seen].map((drawn) => countCracks(meshesOf(drawn)))).toEqual([...seen].map(() => 0));
});

test('edits that are only made again, as under an undo in co-op, mesh nothing unless their order changes', async () => {
  const world = planet();
  world.edit({ ...dig([8, -8, 8], 1), op: 'paint', material: 'rock' });
  for (const edit of [dig([-8, -8, -8], 2), fill([-8, -8, -8], 1)]) world.edit(edit);
  const stream = await settled(world, [0, 2, 0]);
  const [, hole, lump] = world.edits;
  const remake = (edits) => {
    world.editTogether(() => {
      while (world.undo());
      for (const edit of edits) world.makeChecked(edit);
    });
    return stream.ready();
  };
  const before = stream.drawn;
  await remake([hole, lump]);
  expect(diffChunks(before, stream.drawn).left).toHaveLength(1);
  await remake([lump, hole]);
  expect(digestsOf(stream.drawn)).toEqual(digestsOf((await settled(world, [0, 2, 0])).drawn));
});

test('a dig meshes only its own chunk again, and `ready` waits for it but not for later ones', async () => {
  const world = planet();
  const stream = await settled(world, [0, 2, 0]);
  const [before, { meshed }] = [stream.drawn, stream.stats];
  world.edit(dig([8, -8, 8], 1));
  await stream.ready();
  const { entered, left } = diffChunks(before, stream.drawn);
  expect([entered.length, left.length, stream.stats.meshed - meshed]).toEqual([1, 1, 1]);

  world.edit(dig([8, -24, 8], 2));
  let isReady = false;
  stream.ready().then(() => (isReady = true));
  for (; !isReady; await tick()) world.edit(dig([-8, -8, -8], 1));
  expect(heightsUnder(meshesOf(stream.drawn), 8.1, 8.2).slice(1, 5).map(Math.round)).toEqual([
    -7, -9, -22, -26,
  ]);
});

test('distant edits show through far ground, in the sky and down among the strata', async () => {
  const world = openWorld({
    ops: [ops.terrain({ height: [{ op: 'landform', base: 20, hills: 1, mountains: 0 }] })],
    strata: { ...presets.tunnels.strata, top: -10 },
  });
  const stream = await settled(world, [0, 120, 0], { viewDistance: 560, farGround: true });
  const heights = (x, z) => heightsUnder(meshesOf(stream.drawn), x + 0.1, z + 0.2);
  const before = stream.voxelColumns;
  expect([heights(-500, 0), heights(0, 500)]).toEqual([[], []]);

  world.edit({ op: 'dig', shape: 'box', center: [-500, -140, 0], size: [60, 400, 60] });
  world.edit(fill([0, 300, 500], 40));
  await stream.ready();
  expect(heights(-500, 0).map(Math.round)).toEqual([-340]);
  expect(heights(0, 500)[0]).toBeCloseTo(340, -1);

  while (world.undo());
  await stream.ready();
  expect(stream.voxelColumns).toEqual(before);
});

test('a pool alone meshes the edits made before each job', async () => {
  const world = planet();
  const pool = new ChunkPool(world, { workers: 0 });
  onTestFinished(() => pool.dispose());
  const key = { x: 0, y: -3, z: 0, level: 0 };
  world.edit(dig([8, -40, 8], 3));
  expect((await pool.submit(key).result).indices).toEqual(world.meshChunk(key).indices);
  world.undo();
  expect(await pool.submit(key).result).toBeNull();
});

test('daylight follows edits in other chunks, and dark ones are left alone until it can reach them', async () => {
  const world = planet();
  world.edit({ op: 'dig', shape: 'capsule', from: [-24, -24, 8], to: [24, -24, 8], radius: 3 });
  const stream = await settled(world, [0, -20, 8]);
  const { meshed } = stream.stats;
  world.edit(dig([8, -24, 8], 3.5));
  await stream.ready();
  expect(stream.stats.meshed - meshed).toBe(1);

  const lightOfNeighbour = () =>
    Math.max(
      ...[...stream.drawn.values()].find(({ mesh }) => `${mesh.origin}` === '-16,-32,0').mesh.daylight,
    );
  const shaft = { op: 'dig', shape: 'capsule', from: [8, -24, 8], to: [8, 2, 8], radius: 2.5 };
  for (const [change, isLit] of [
    [() => world.edit(shaft), true],
    [() => world.edit(fill([8, -8, 8], 5)), false],
    [() => world.undo(), true],
  ]) {
    change();
    await stream.ready();
    expect(lightOfNeighbour() > 0).toBe(isLit);
  }
  expect(digestsOf(stream.drawn)).toEqual(digestsOf((await settled(world, [0, -20, 8])).drawn));
});
