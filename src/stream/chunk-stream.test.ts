import { describe, expect, onTestFinished, test } from 'vitest';
import { createPlanet, dryContents, PLANET_RADIUS } from '../../test/support/planet.ts';
import { countCracks } from '../../test/support/weld.ts';
import { KarstError } from '../math/error.ts';
import type { Vec3 } from '../math/space.ts';
import { type ChunkKey, chunkBox } from '../mesh/chunk.ts';
import { ChunkStream, type ChunkStreamOptions, type StreamedWorld } from './chunk-stream.ts';
import { type StartWorker, serveJobs } from './jobs.ts';
import { type DrawnChunks, diffChunks } from './residency/drawn.ts';

const tick = () => new Promise((resolve) => setImmediate(resolve));

/** A place just above the planet, `angle` radians along a tilted orbit. */
function orbit(angle: number): Vec3 {
  const radius = PLANET_RADIUS + 3;
  return [0.6 * radius * Math.sin(angle), radius * Math.cos(angle), 0.8 * radius * Math.sin(angle)];
}

function open(world: StreamedWorld, options: ChunkStreamOptions = {}): ChunkStream {
  const stream = new ChunkStream(world, { workers: 0, viewDistance: 400, detail: 1, ...options });
  onTestFinished(() => stream.dispose());
  return stream;
}

async function settle(stream: ChunkStream, eye: Vec3): Promise<void> {
  stream.update(eye);
  await stream.ready();
}

/** Workers that answer out of order: the nth takes 7n tasks to deliver a reply. */
function unevenWorkers(world: StreamedWorld): StartWorker {
  let started = 0;
  return (onReply) => {
    const lag = 7 * started++;
    const { receive, stop } = serveJobs(
      () => world,
      async (reply) => {
        for (let i = 0; i < lag; i++) await tick();
        onReply(reply);
      },
    );
    return { send: receive, stop };
  };
}

function distance(eye: Vec3, key: ChunkKey): number {
  const { min, max } = chunkBox(key, 0.5);
  return Math.hypot(...eye.map((at, axis) => Math.max(0, min[axis] - at, at - max[axis])));
}

/** A world with nothing to mesh, for tests of scheduling alone: ground that is flat and has no end. */
function createPlain() {
  const meshed: ChunkKey[] = [];
  const world: StreamedWorld = {
    ...createPlanet(),
    surveyChunk: ({ y }) => dryContents(y === 0),
    meshChunk(request) {
      meshed.push(request);
      const [positions, normals, bytes] = [new Float32Array(999), new Float32Array(999), new Uint8Array()];
      return {
        origin: [0, 0, 0],
        positions,
        normals,
        indices: new Uint16Array(),
        materials: bytes,
        daylight: bytes,
      };
    },
  };
  return { world, meshed };
}

const keysOf = (drawn: DrawnChunks): ChunkKey[] => [...drawn.values()].map(({ key }) => key);

describe('the drawn set', () => {
  test('is closed at every moment of a flight and of teleports', async () => {
    const planet = createPlanet();
    const stream = open(planet, { workers: 3, startWorker: unevenWorkers(planet) });
    const seen = new Set([stream.drawn]);
    async function watch(ticks: number): Promise<void> {
      for (let i = 0; i < ticks && stream.progress < 1; i++, seen.add(stream.drawn)) await tick();
    }

    for (let angle = 0; angle < 1.2; angle += 0.04) {
      stream.update(orbit(angle));
      await watch(25);
    }
    for (const [angle, ticks] of [
      [3, 10],
      [4.4, 10],
      [2.3, Infinity],
    ]) {
      stream.update(orbit(angle));
      await watch(ticks);
    }

    const [, ...sets] = seen;
    expect(sets.length).toBeGreaterThan(10);
    expect(new Set(keysOf(stream.drawn).map(({ level }) => level)).size).toBeGreaterThan(3);
    for (const drawn of sets) {
      expect(drawn.size).toBeGreaterThan(0);
      expect(countCracks([...drawn.values()].map(({ mesh }) => mesh))).toBe(0);
    }
  });

  test('covers the view once, as finely as asked', async () => {
    const stream = open(createPlain().world, { viewDistance: 3000, detail: 2 });
    const eye: Vec3 = [-1e7, 7, 4321];
    await settle(stream, eye);
    const keys = keysOf(stream.drawn);
    expect(keys.filter((key) => key.level > 0 && distance(eye, key) < 2 * 16 * 2 ** key.level)).toEqual([]);
    expect(keys.filter((key) => key.level < 6 && distance(eye, key) > 7 * 16 * 2 ** key.level)).toEqual([]);
    for (let i = 1; i <= 200; i++) {
      const point: Vec3 = [eye[0] + 15 * i * Math.cos(i), 5, eye[2] + 15 * i * Math.sin(i)];
      expect(keys.filter((key) => distance(point, key) === 0)).toHaveLength(1);
    }
  });

  test('depends on the path of the eye, but not on timing or workers', async () => {
    const { world } = createPlain();
    const patient = open(world, { viewDistance: 1500 });
    const hasty = open(world, {
      viewDistance: 1500,
      workers: 5,
      startWorker: unevenWorkers(world),
      budgetBytes: 0,
    });
    for (let i = 0; i < 30; i++) {
      const eye: Vec3 = [i * i, 9 + (i % 7), -31 * i];
      await settle(patient, eye);
      hasty.update(eye);
      await tick();
    }
    await hasty.ready();
    expect([...hasty.drawn.keys()].sort()).toEqual([...patient.drawn.keys()].sort());
  });

  test('can be mirrored from its differences', async () => {
    const stream = open(createPlain().world);
    const mirror = new Set<string>();
    for (const x of [0, 50, 5000]) {
      const before = stream.drawn;
      await settle(stream, [x, 9, 0]);
      const { entered, left } = diffChunks(before, stream.drawn);
      expect(left.every(({ id }) => mirror.delete(id))).toBe(true);
      expect(entered.every(({ id }) => !mirror.has(id) && mirror.add(id))).toBe(true);
      expect(mirror).toEqual(new Set(stream.drawn.keys()));
    }
  });
});

describe('work', () => {
  test('gives coarse ground first, and wastes little on the way to full detail', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world, { viewDistance: 4000, detail: 3 });
    const eye: Vec3 = [100, 9, 100];
    stream.update(eye);
    while (stream.drawn.size === 0) await tick();
    expect(new Set(keysOf(stream.drawn).map(({ level }) => level))).toEqual(new Set([7]));

    const progress = [stream.progress];
    for (; stream.progress < 1; progress.push(stream.progress)) await tick();
    expect(meshed.length).toBeLessThan(1.5 * stream.drawn.size);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(new Set(progress).size).toBeGreaterThan(4);
  });

  test('for a place that the eye has left is dropped', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world, { viewDistance: 2000, detail: 2 });
    stream.update([0, 9, 0]);
    while (meshed.length < 3) await tick();
    expect(stream.stats.pending).toBeGreaterThan(10);
    meshed.length = 0;
    await settle(stream, [1e6, 9, 0]);
    expect(meshed.filter(({ x }) => x < 100)).toEqual([]);
  });

  test('still shows when the eye outpaces it', async () => {
    const stream = open(createPlain().world);
    for (let x = 0; x < 500; x++) {
      stream.update([1000 * x, 9, 0]);
      await tick();
    }
    expect(keysOf(stream.drawn).some((key) => chunkBox(key, 0.5).min[0] > 350_000)).toBe(true);
  });

  test('is not repeated for an eye that sways, or that comes back', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world);
    await settle(stream, [31, 9, 31]);
    const drawn = stream.drawn;
    for (const at of [33, 31, 33]) await settle(stream, [at, 9, at]);
    expect(stream.drawn).toBe(drawn);

    for (const x of [70, 31]) await settle(stream, [x, 9, 31]);
    meshed.length = 0;
    for (const x of [70, 31]) await settle(stream, [x, 9, 31]);
    expect(meshed).toEqual([]);
  });

  test('fills the budget on a long flight, and no more', async () => {
    const budgetBytes = 3e6;
    const stream = open(createPlain().world, { budgetBytes });
    let peak = 0;
    for (let x = 0; x < 3000; x += 40) {
      await settle(stream, [x, 9, 0]);
      peak = Math.max(peak, stream.stats.residentBytes);
    }
    expect(stream.stats.meshed * 8000).toBeGreaterThan(3 * budgetBytes);
    expect(peak).toBeLessThanOrEqual(budgetBytes);
    expect(peak).toBeGreaterThan(0.99 * budgetBytes);
  });

  test('is nil in an empty sky', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world);
    await settle(stream, [0, 1e5, 0]);
    expect([stream.progress, stream.drawn.size, meshed.length]).toEqual([1, 0, 0]);
  });
});

describe('anchors', () => {
  const finestAt = (stream: ChunkStream, at: Vec3) =>
    keysOf(stream.drawn).some((key) => key.level === 0 && distance(at, key) === 0);

  test('keep their places meshed, each to its own distance, until they are released', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world, { viewDistance: 1000, budgetBytes: 0 });
    const [home, friend, errand]: Vec3[] = [
      [0, 9, 0],
      [700, 9, 0],
      [-1e6, 9, 50],
    ];
    await settle(stream, home);
    const alone = [...stream.drawn.keys()].sort();

    const anchors = [stream.addAnchor(friend), stream.addAnchor(errand, 40)];
    await anchors[1].ready();
    expect([home, friend, errand].map((at) => finestAt(stream, at))).toEqual([true, true, true]);
    const around = keysOf(stream.drawn).filter((key) => distance(errand, key) < 1e5);
    expect(Math.max(...around.map((key) => distance(errand, key)))).toBeLessThan(100);

    meshed.length = 0;
    anchors[0].move([701, 9, 1]);
    await stream.ready();
    expect(meshed).toEqual([]);

    for (const anchor of anchors) anchor.release();
    await stream.ready();
    expect([...stream.drawn.keys()].sort()).toEqual(alone);
  });

  test('join without a crack', async () => {
    const stream = open(createPlanet());
    await Promise.all([0, 0.5, 2].map((angle) => stream.addAnchor(orbit(angle)).ready()));
    expect(countCracks([...stream.drawn.values()].map(({ mesh }) => mesh))).toBe(0);
  });

  test('refuse bad input, and use after release', async () => {
    const stream = open(createPlain().world);
    expect(() => stream.addAnchor([0, 0, 0], 401)).toThrow('distance is 401');
    expect(() => stream.addAnchor([0, Infinity, 0])).toThrow('position is [0, Infinity, 0]');
    const anchor = stream.addAnchor([0, 9, 0]);
    const ready = anchor.ready();
    anchor.release();
    await expect(ready).rejects.toThrow('released');
    expect(() => anchor.move([0, 0, 0])).toThrow('released');
  });
});

describe('failure', () => {
  test.each(['meshChunk', 'surveyChunk'])('in %s rejects ready and makes update throw', async (method) => {
    const broken = () => {
      throw new Error('out of rock');
    };
    const stream = open({ ...createPlain().world, [method]: broken });
    await expect(settle(stream, [0, 0, 0])).rejects.toThrow('out of rock');
    await expect(stream.ready()).rejects.toThrow('out of rock');
    expect(() => stream.update([0, 0, 0])).toThrow('out of rock');
  });

  test('dispose rejects ready and stops all work', async () => {
    const { world, meshed } = createPlain();
    const stream = open(world);
    const ready = settle(stream, [0, 9, 0]);
    while (meshed.length === 0) await tick();
    const count = meshed.length;
    stream.dispose();
    await expect(ready).rejects.toThrow('disposed');
    for (let i = 0; i < 5; i++) await tick();
    expect([meshed.length, stream.stats.residentBytes, stream.stats.pending]).toEqual([count, 0, 0]);
  });

  test('bad input is refused by name', async () => {
    const { world } = createPlain();
    expect(() => open(world, { detail: 0 })).toThrow(
      new KarstError('detail is 0; it must be a number from 1 to 8'),
    );
    expect(() => open(world, { workers: 1.5 })).toThrow('workers is 1.5; it must be a whole number');
    expect(() => open(world, { viewDistance: Infinity })).toThrow('viewDistance is Infinity');
    expect(() => open(world, { budgetBytes: -1 })).toThrow('budgetBytes is -1');
    expect(() => open(world, { caveDistance: 0 })).toThrow('caveDistance is 0');
    expect(() => open(world).update([0, Number.NaN, 0])).toThrow('eye is [0, NaN, 0]');
    await expect(open(world).ready()).rejects.toThrow('call update(eye)');
  });
});
