// Players edit one small patch through a network that delays and drops, on a host that refuses, fails and crashes.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { channelPair, hills, replayed } from '../../test/support/network.ts';
import { hashWorld, hostWorld, joinWorld } from '../index.ts';
import { stir, toUnit } from '../math/hash.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers().restoreAllMocks());

const SEEDS = Array.from({ length: Number(process.env.KARST_PROPERTY_RUNS ?? 8) }, (_, seed) => seed);
const PATCH = { min: [0, -16, 0], max: [16, 0, 16] };
const idOf = ({ radius }) => radius;

/** Edits that touch must come in the same order, unless both dig. */
function expectEquivalent(edits, truth) {
  const places = new Map(edits.map((edit, place) => [idOf(edit), place]));
  expect(edits.map(idOf).sort()).toEqual(truth.map(idOf).sort());
  const clash = (a, b) =>
    (a.op !== 'dig' || b.op !== 'dig') && Math.hypot(...a.center.map((at, i) => at - b.center[i])) < 5;
  const swapped = truth.filter((a, i) =>
    truth.slice(i + 1).some((b) => clash(a, b) && places.get(idOf(a)) > places.get(idOf(b))),
  );
  expect(swapped).toEqual([]);
}

test.each(SEEDS)('all end as a plain replay of the saved log, with seed %i', async (seed) => {
  let draws = 0;
  const random = () => toUnit(stir(seed, draws++));
  const pick = (items) => items[Math.floor(random() * items.length)];
  vi.spyOn(Math, 'random').mockImplementation(random);
  let [serial, isCalm, disk] = [0, true, []];
  /** Its radius tells it from all others. */
  const anyEdit = () => ({
    ...pick([{ op: 'dig' }, { op: 'fill', material: 'soil' }, { op: 'paint', material: 'rock' }]),
    shape: 'sphere',
    center: [random() * pick([16, 60]), 4 * random() - 2, 16 * random()],
    radius: 2 + ++serial / 10_000,
  });

  const start = () => {
    const world = replayed(disk);
    const flush = async () => {
      const edits = world.edits;
      await new Promise((resolve) => setTimeout(resolve, 20 * random()));
      if (!isCalm && random() < 0.1) throw new Error('disk full');
      // A crash may fall between the write and its confirmation.
      if (host.world === world) disk = edits;
      await new Promise((resolve) => setTimeout(resolve, 20 * random()));
    };
    const rule = ({ edit, isUndo }) => (isUndo ? random() < 0.8 : edit.center[2] < 14) || 'no';
    return hostWorld({ world, flush }, { rule, limits: { editsPerSecond: 12 }, onError() {} });
  };
  let host = start();
  const links = [];
  const connect = () => {
    const link = channelPair(() => 60 * random() * random());
    links.push(link);
    host.accept(link.far);
    return link.near;
  };
  const joining = Promise.all([0, 1, 2].map(() => joinWorld(connect)));
  await vi.advanceTimersByTimeAsync(500);
  const clients = await joining;

  const outcomes = new Map();
  const [undoneByHost, undone] = [new Set(), []];
  isCalm = false;
  for (let step = 0; step < 300; step++) {
    const [client, dice] = [pick(clients), random()];
    if (dice < 0.7) {
      const edit = anyEdit();
      outcomes.set(idOf(edit), undefined);
      client.edit(edit).then(({ ok }) => outcomes.set(idOf(edit), ok));
    } else if (dice < 0.8) client.undo().then(({ ok }) => ok && undone.push(client));
    else if (dice < 0.85) host.world.edit(anyEdit());
    else if (dice < 0.88) undoneByHost.add(idOf(host.world.undo()?.edit ?? {}));
    else if (dice < 0.94) pick(links.slice(-3)).cut(random() < 0.5);
    else if (dice < 0.95 && seed % 2 === 1) {
      for (const link of links) link.cut();
      host = start();
    }
    await vi.advanceTimersByTimeAsync(80 * random() * random());
  }
  isCalm = true;
  await vi.advanceTimersByTimeAsync(20_000);
  const late = joinWorld(connect);
  await vi.advanceTimersByTimeAsync(500);

  expect(host.world.edits).toEqual(disk);
  const digest = hashWorld(replayed(disk, hills), PATCH);
  for (const client of [...clients, await late]) {
    expect([client.status, client.pendingCount]).toEqual(['connected', 0]);
    expectEquivalent(client.world.edits, disk);
    expect(hashWorld(client.world, PATCH)).toBe(digest);
  }

  const saved = new Set(disk.map(idOf));
  expect(saved.size, 'none is applied twice').toBe(disk.length);
  expect([...outcomes].filter(([id, ok]) => ok === undefined || (!ok && saved.has(id)))).toEqual([]);
  const missing = [...outcomes].filter(([id, ok]) => ok && !saved.has(id) && !undoneByHost.has(id));
  expect(missing.length, 'only an undo takes a confirmed edit away').toBeLessThanOrEqual(undone.length);
  expect(disk.length).toBeGreaterThan(60);
});
