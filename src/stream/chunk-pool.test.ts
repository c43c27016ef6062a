import { expect, test } from 'vitest';
import { createPlanet } from '../../test/support/planet.ts';
import { KarstError } from '../math/error.ts';
import { ChunkPool } from './chunk-pool.ts';
import { buffersIn, type Order, type Reply, type StartWorker } from './jobs.ts';

const key = (x: number) => ({ x, y: 9, z: 0, level: 0 });

/** Workers that do nothing until a test speaks for them. */
function puppets() {
  const workers: { orders: Order[]; reply(reply: Reply): void; crash(error: Error): void; state: string }[] =
    [];
  const startWorker: StartWorker = (reply, crash) => {
    const worker = { orders: [] as Order[], reply, crash, state: 'idle' };
    workers.push(worker);
    return {
      send: (order) => worker.orders.push(order),
      setBusy: (busy) => Object.assign(worker, { state: busy ? 'busy' : 'idle' }),
      stop: () => Object.assign(worker, { state: 'stopped' }),
    };
  };
  return { workers, startWorker };
}

test('jobs run in order, and dropped ones never', async () => {
  const planet = createPlanet();
  const pool = new ChunkPool(planet, { workers: 0 });
  const jobs = Array.from({ length: 200 }, (_, x) => pool.submit(key(x)));
  for (const [x, job] of jobs.entries()) if (![0, 50, 199].includes(x)) job.drop();
  const meshes = await Promise.all(jobs.map(({ result }) => result));
  expect(planet.meshed.map(({ x }) => x)).toEqual([0, 50, 199]);
  expect([meshes[0], meshes[1], meshes[50]]).toEqual([planet.meshChunk(key(0)), undefined, null]);
  expect(pool.pending).toBe(0);
});

test('workers hold many jobs each, and the one that answers gets the next', () => {
  const { workers, startWorker } = puppets();
  const pool = new ChunkPool(createPlanet(), { workers: 2, startWorker });
  for (let x = 0; x < 1000; x++) pool.submit(key(x));
  const ahead = workers[0].orders.length;
  expect(ahead).toBeGreaterThan(30);
  workers[1].reply({ type: 'done', id: 1, result: null });
  expect(workers.map(({ orders }) => orders.length)).toEqual([ahead, ahead + 1]);
});

test('a worker is busy only while it has jobs', () => {
  const { workers, startWorker } = puppets();
  const pool = new ChunkPool(createPlanet(), { workers: 3, startWorker });
  const [first] = [0, 1, 2].map((x) => pool.submit(key(x)));
  first.drop();
  workers[1].reply({ type: 'done', id: 1, result: null });
  expect(workers.map(({ state }) => state)).toEqual(['idle', 'idle', 'busy']);
});

test('a job that throws fails alone', async () => {
  const meshChunk = ({ x }: { x: number }) => {
    if (x === 0) throw new KarstError('no such chunk');
    return null;
  };
  const pool = new ChunkPool({ ...createPlanet(), meshChunk }, { workers: 0 });
  const [bad, good] = [0, 1].map((x) => pool.submit(key(x)).result);
  await expect(bad).rejects.toStrictEqual(new KarstError('no such chunk'));
  await expect(good).resolves.toBeNull();
});

test('a crash fails every job, sent, waiting or later, and stops the other workers', async () => {
  const { workers, startWorker } = puppets();
  const pool = new ChunkPool(createPlanet(), { workers: 2, startWorker });
  const jobs = Array.from({ length: 300 }, (_, x) => pool.submit(key(x)));
  workers[0].crash(new Error('out of memory'));
  jobs.push(pool.submit(key(0)));
  const messages = await Promise.all(jobs.map(({ result }) => result.catch(({ message }) => message)));
  expect(new Set(messages)).toEqual(new Set(['A chunk worker failed: out of memory']));
  expect(workers.map(({ state }) => state)).toEqual(['stopped', 'stopped']);
});

test('a worker that cannot be started fails the jobs', async () => {
  const startWorker = () => {
    throw new Error('refused');
  };
  await expect(new ChunkPool(createPlanet(), { startWorker }).submit(key(0)).result).rejects.toThrow(
    'refused',
  );
});

test('every buffer in a result is found, once', () => {
  const [ground, water] = [new Float32Array(4), new Uint8Array(4)];
  const found = buffersIn({ ground, half: ground.subarray(2), sheets: [null, { water }], origin: [0, 0, 0] });
  expect([...found].map(({ byteLength }) => byteLength)).toEqual([16, 4]);
});
