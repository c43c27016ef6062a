import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { channelPair, replayed } from '../../test/support/network.ts';
import { dig, fill } from '../../test/support/random-edits.ts';
import { field, hostWorld, joinWorld, openWorld, presets } from '../index.ts';
import { VERSIONS } from './protocol.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.restoreAllMocks().useRealTimers());

const pass = (ms = 100) => vi.advanceTimersByTimeAsync(ms);
const xsOf = ({ world }) => world.edits.map(({ center }) => center[0]);
const digAt = (x) => dig([x, 0, 0], 1);
const fillAt = (x) => fill([x, 0, 0], 1);
const OK = { ok: true };
const refused = (reason) => ({ ok: false, reason: expect.stringMatching(reason) });
const messagesOf = (end, type) =>
  end.sent.filter((text) => text.startsWith(`{"type":"${type}"`)).map((text) => JSON.parse(text));

/** Lets time pass until a promise has settled. */
async function awaited(promise, ms = 100) {
  promise.catch(() => {});
  await pass(ms);
  return promise;
}

function setUp({ world = replayed([]), flush = undefined, ...options } = {}) {
  const errors = [];
  const game = {
    errors,
    host: hostWorld({ world, flush }, { onError: (error) => errors.push(error.message), ...options }),
    async join(identity = undefined, { tamper = (text) => text, ms = 100 } = {}) {
      const seen = { links: [], refusals: [], statuses: [], isOffline: false };
      const connect = () => {
        if (seen.isOffline) throw new Error('offline');
        const link = channelPair();
        const send = link.far.send.bind(link.far);
        link.far.send = (text) => send(tamper(text));
        seen.links.unshift(link);
        game.host.accept(link.far, identity);
        return link.near;
      };
      const joining = joinWorld(connect, {
        onRefused: (refusal) => seen.refusals.push(refusal),
        onStatus: (status, error) => seen.statuses.push([status, error?.code]),
        onError: (error) => errors.push(error.message),
      });
      return Object.assign(await awaited(joining, ms), { seen });
    },
    /** A client that says only what the test tells it to. */
    raw(hello = {}) {
      const { near, far } = channelPair();
      game.host.accept(far);
      const say = (message) => near.send(typeof message === 'string' ? message : JSON.stringify(message));
      if (hello) say({ type: 'hello', ...VERSIONS, checkpoints: [], ...hello });
      return { say, near, far, bye: () => messagesOf(far, 'bye')[0] };
    },
  };
  return game;
}

describe('an edit', () => {
  test('shows at once, and reaches nobody until it is saved, with all that came meanwhile in one save', async () => {
    const saves = [];
    const { join } = setUp({ flush: () => new Promise((resolve) => saves.push(resolve)) });
    const [ann, bob] = [await join(), await join()];
    const first = ann.edit(digAt(1));
    expect(xsOf(ann)).toEqual([1]);
    await pass();
    for (const x of [2, 3, 4]) ann.world.edit(digAt(x));
    await pass();
    expect([xsOf(bob), ann.pendingCount, saves.length]).toEqual([[], 4, 1]);

    saves[0]();
    expect(await awaited(first)).toEqual(OK);
    expect(xsOf(bob)).toEqual([1]);
    saves[1]();
    await awaited(ann.settled());
    expect([xsOf(bob), ann.pendingCount, saves.length]).toEqual([[1, 2, 3, 4], 0, 2]);
  });

  test.each([
    ['gives a reason', ({ identity }) => `not you, ${identity}`, /^not you, ann$/, []],
    ['says no', () => false, /does not allow/, []],
    ['says nothing', () => {}, /does not allow/, []],
    ['throws', () => JSON.parse('a secret'), /^the host's rule failed$/, [/a secret/]],
    ['is asynchronous', async () => true, /rule failed/, [/returned a promise/]],
  ])('is rolled back when the rule %s', async (_, rule, reason, expected) => {
    const { host, join, errors } = setUp({ rule });
    const ann = await join('ann');
    expect(await awaited(ann.edit(digAt(1)))).toEqual(refused(reason));
    expect(ann.seen.refusals).toEqual([{ edit: digAt(1), isUndo: false, reason: refused(reason).reason }]);
    expect([xsOf(ann), xsOf(host), ann.status]).toEqual([[], [], 'connected']);
    expect(errors).toEqual(expected.map((error) => expect.stringMatching(error)));
  });

  test("that cannot be saved is taken back, while the host's own waits for the disk", async () => {
    let [isFull, disk] = [false, []];
    const flush = () => {
      if (isFull) throw new Error('disk full');
      disk = xsOf(host);
    };
    const { host, join, errors } = setUp({ flush });
    const [ann, bob] = [await join(), await join()];
    await awaited(ann.edit(digAt(1)));
    await awaited(bob.edit(digAt(2)));
    isFull = true;
    host.world.edit(digAt(3));
    const outcomes = await awaited(Promise.all([ann.undo(), bob.edit(digAt(4))]), 3000);
    expect(outcomes).toEqual([refused(/could not save/), refused(/could not save/)]);
    expect([ann, bob, host].map(xsOf)).toEqual([
      [1, 2],
      [1, 2],
      [1, 2, 3],
    ]);
    expect(errors).toEqual([expect.stringMatching(/cannot save: disk full/)]);

    isFull = false;
    await pass(1100);
    for (const xs of [disk, xsOf(ann), xsOf(bob)]) expect(xs).toEqual([1, 2, 3]);
    isFull = true;
    await expect(host.close()).rejects.toThrow(/disk full/);
  });

  test.each([
    ['far from it', digAt(50), fillAt(1), ['+1', '+50']],
    ['that digs too', digAt(2), digAt(1), ['+1', '+2']],
    [
      'whose blurred edge meets it',
      { ...fillAt(3.5), op: 'paint', material: 'rock' },
      fillAt(1),
      ['+1', '-1', '+3.5', '+1'],
    ],
    ['whose order matters', digAt(2), fillAt(1), ['+1', '-1', '+2', '+1']],
  ])('is made again only if it must be, under an earlier one %s', async (_, theirs, own, expected) => {
    const { host, join } = setUp();
    const ann = await join();
    const changes = [];
    ann.world.onEdit(({ edit, isUndo }) => changes.push(`${isUndo ? '-' : '+'}${edit.center[0]}`));
    host.world.edit(theirs);
    await awaited(ann.edit(own));
    expect(changes).toEqual(expected);
  });

  test('is made again under a crowd of earlier ones, which would take longer to compare it with', async () => {
    const { host, join } = setUp();
    const ann = await join();
    for (let x = 100; x < 200; x++) host.world.edit(digAt(x));
    await awaited(ann.edit(digAt(1)));
    expect(xsOf(ann)).toEqual(xsOf(host));
  });

  test('that fells has its plant looked for by its maker and by the host, before the rule, and never again', async () => {
    const world = replayed([], { ops: [{ op: 'terrain' }], plants: presets.valley.plants });
    const [{ id }] = world.plants.within({ min: [-50, -1000, -50], max: [50, 1000, 50] }, 'tree');
    const rule = vi.fn(() => true);
    const { host, join, raw } = setUp({ world, rule });
    const [ann, bob] = [await join(), await join()];
    const looks = [host, ann, bob].map(({ world }) => vi.spyOn(world.plants, 'wasGenerated'));
    await awaited(bob.edit(digAt(1)));
    expect(await awaited(ann.edit({ op: 'fell', id }))).toEqual(OK);
    await awaited(bob.undo());
    expect(bob.world.edits).toEqual([{ op: 'fell', id }]);
    expect(looks.map(({ mock }) => mock.calls.length)).toEqual([1, 1, 0]);

    const ids = Array.from({ length: 200 }, (_, x) => `tree/${x},0`);
    const absent = { op: 'fell', id: ids.find((each) => !world.plants.wasGenerated(each)) };
    expect(() => ann.edit(absent)).toThrow(/no such plant/);
    raw().say({ type: 'edit', seq: 1, edit: absent });
    await pass();
    expect([rule.mock.calls.length, world.editCount]).toEqual([3, 1]);
  });

  test('survives listeners that throw, and those that edit in their turn', async () => {
    const { host, join, errors } = setUp();
    const ann = await join();
    host.world.onEdit(({ edit }) => edit.center[0] === 1 && host.world.edit(digAt(2)));
    ann.world.onEdit(({ edit }) => edit.center[0] === 2 && ann.world.edit(digAt(3)));
    ann.world.onEdit(({ edit }) => edit.center[0] === 2 && JSON.parse('broken'));
    await awaited(ann.edit(digAt(1)));
    expect([xsOf(host), xsOf(ann), errors.length]).toEqual([[1, 2, 3], [1, 2, 3], 1]);
  });
});

describe('undo', () => {
  test("takes back a player's own edits, newest first, from under those of others", async () => {
    const proposals = [];
    const { host, join } = setUp({ rule: (proposal) => proposals.push(proposal) > 0 });
    const [ann, bob] = [await join('ann'), await join('bob')];
    for (const [x, player] of [ann, ann, bob].entries()) await awaited(player.edit(digAt(x)));
    ann.edit(digAt(3));
    expect(await awaited(Promise.all([ann.undo(), ann.undo()]))).toEqual([OK, OK]);
    for (const each of [host, ann, bob]) expect(xsOf(each)).toEqual([0, 2]);
    expect(proposals.at(-1)).toEqual({ edit: digAt(1), isUndo: true, identity: 'ann', player: ann.id });

    host.world.undo();
    await pass();
    expect([xsOf(ann), await bob.undo()]).toEqual([[0], refused(/no edit to undo/)]);
  });

  test("cannot reach another's edit, or one that lies too deep", async () => {
    const { host, join, raw } = setUp({ limits: { undoDepth: 1 } });
    const ann = await join();
    await awaited(ann.edit(digAt(1)));
    raw().say({ type: 'undo', seq: 1, target: 1 });
    await pass();
    for (const x of [2, 3]) host.world.edit(digAt(x));
    expect(await awaited(ann.undo())).toEqual(refused(/more than 1 newer/));
    expect(xsOf(host)).toEqual([1, 2, 3]);
  });

  test("throws on a client's world, as does an edit that could not be shared, and changes nothing", async () => {
    const { host, join } = setUp({ world: replayed([digAt(1)]) });
    const ann = await join();
    expect(() => ann.world.undo()).toThrow(/client's undo/);
    host.kick(ann.id);
    await pass(10_000);
    expect(() => ann.world.edit(digAt(2))).toThrow(/has left/);
    expect([xsOf(ann), ann.seen.statuses]).toEqual([[1], [['closed', 'kicked']]]);
    ann.close();
    expect(ann.world.undo().edit).toEqual(digAt(1));
    expect([await ann.undo(), xsOf(ann)]).toEqual([refused(/no edit/), []]);
  });
});

describe('catching up', () => {
  test('sends a long recipe and a long log in pieces, and after a reconnect only what was missed', async () => {
    const $schema = 'é🌲"\\'.repeat(100_000);
    const edits = Array.from({ length: 3000 }, (_, x) => digAt(x));
    const { host, join } = setUp({ world: replayed(edits, { $schema, density: field.y }) });
    const ann = await join();
    expect(ann.world.recipe.$schema === $schema).toBe(true);
    expect(Math.max(...ann.seen.links[0].far.sent.map((text) => Buffer.byteLength(text)))).toBeLessThan(
      2 ** 16,
    );

    ann.seen.links[0].cut();
    host.world.undo();
    host.world.edit(digAt(-1));
    await pass(500);
    expect(xsOf(ann)).toEqual(xsOf(host));
    expect(ann.seen.links[0].far.sent.join('').length).toBeLessThan(500);
    expect(ann.seen.statuses).toEqual([
      ['reconnecting', 'lost'],
      ['connected', undefined],
    ]);
  });

  test.each([false, true])('settles edits in flight exactly once (host restarts: %s)', async (restarts) => {
    const game = setUp({ rule: ({ edit }) => edit.op === 'dig' });
    const ann = await game.join();
    await awaited(ann.edit(digAt(1)));
    const [link] = ann.seen.links;
    link.far.isMute = true;
    const answered = [ann.edit(fillAt(2)), ann.edit(digAt(1)), ann.edit(digAt(1))];
    await pass();
    const lost = ann.edit(digAt(1));
    link.cut(false);
    ann.seen.isOffline = true;
    await pass(2000);
    const offline = ann.edit(digAt(3));
    if (restarts) game.host = hostWorld({ world: replayed(game.host.world.edits) });
    ann.seen.isOffline = false;

    const outcomes = await awaited(Promise.all([...answered, lost, offline]), 6000);
    expect(outcomes).toEqual([refused(restarts ? /restarted/ : /does not allow/), OK, OK, OK, OK]);
    for (const each of [ann, game.host]) expect(xsOf(each)).toEqual([1, 1, 1, 1, 3]);
    expect(game.host.players).toHaveLength(1);
  });

  test('starts when the host falls silent, and ends for good if it has another world', async () => {
    const game = setUp();
    const ann = await game.join();
    ann.seen.links[0].far.isMute = true;
    game.host = hostWorld({ world: openWorld(ann.world.recipe, { seed: 8 }) });
    ann.seen.links[0].near.isMute = true;
    expect(await awaited(ann.edit(digAt(1)), 17_000)).toEqual(refused(/ended before the host answered/));
    expect([xsOf(ann), xsOf(game.host)]).toEqual([[], []]);
    expect(ann.seen.statuses).toEqual([
      ['reconnecting', 'lost'],
      ['closed', 'world'],
    ]);
  });

  test.each([
    ['"protocol":1', '"protocol":2', 'version', /host has protocol version 2, and the client 1/],
    [/"generator":\d+/, '"generator":99', 'version', /host has generator version 99/],
    ['"seed":"7"', '"seed":"8"', 'digest', /other ground/],
    ['"radius":1', '"radius":2', 'digest', /edits differs/],
    ['"type":"edits"', '"type"', 'protocol', /bad message/],
  ])('fails clearly when %s arrives as %s', async (text, other, code, message) => {
    const { join } = setUp({ world: replayed([digAt(1)]) });
    const error = await join('', { tamper: (sent) => sent.replace(text, other) }).then(
      () => 'joined',
      (error) => error,
    );
    expect(error).toMatchObject({ name: 'CoopError', code, message: expect.stringMatching(message) });
  });
});

test('players see the latest of where the others are, until they leave', async () => {
  const { host, join } = setUp();
  const ann = await join('a secret');
  for (let x = 0; x <= 100; x++) ann.setPresence({ position: [x, 0, 0], name: 'Ann' });
  host.setPresence({ position: [0, 9, 0] });
  const bob = await join();
  await pass();
  expect(Object.fromEntries(bob.players)).toEqual({
    0: { position: [0, 9, 0] },
    [ann.id]: { position: [100, 0, 0], name: 'Ann' },
  });
  expect([...ann.players.keys()]).toEqual([0]);
  expect(messagesOf(ann.seen.links[0].near, 'presence')).toHaveLength(2);
  expect(bob.seen.links[0].far.sent.join()).not.toContain('secret');
  expect(() => ann.setPresence({ position: [0, 0, 0], data: 'x'.repeat(2000) })).toThrow(/at most 1024/);

  ann.close();
  await pass();
  expect([...bob.players.keys()]).toEqual([0]);
});

describe('limits', () => {
  test.each([
    [{ editsPerSecond: 100 }, digAt(0)],
    [{ volumePerSecond: 100 * 5 ** 3 }, dig([0, 0, 0], 2)],
    // It holds next to nothing, but all in its box is meshed again.
    [
      { volumePerSecond: 100 * 10 ** 3 },
      { op: 'dig', shape: 'capsule', from: [0, 0, 0], to: [9, 9, 9], radius: 0.001 },
    ],
  ])('%j slows a player, who loses nothing, and nobody else', async (limits, edit) => {
    const { host, join } = setUp({ limits });
    const [ann, bob] = [await join(), await join()];
    const outcomes = Array.from({ length: 600 }, () => ann.edit(edit));
    await pass(1000);
    expect(Math.abs(host.world.editCount - 200)).toBeLessThan(5);
    expect(await awaited(bob.edit(digAt(-1)), 20)).toEqual(OK);
    expect(await awaited(Promise.all(outcomes), 4200)).toEqual(outcomes.map(() => OK));
  });

  test.each([
    ['much ground', { volumePerSecond: 60_000 }, 20, 0],
    ['many newer edits', {}, 1, 2500],
  ])('space out undos that have everyone go over %s again', async (_, limits, radius, newer) => {
    const { host, join } = setUp({ limits });
    const ann = await join();
    for (let x = 0; x < 3; x++) ann.edit(dig([x, 0, 0], radius));
    await pass(5000);
    for (let x = 0; x < newer; x++) host.world.edit(digAt(x));
    const outcomes = Promise.all([ann.undo(), ann.undo(), ann.undo()]);
    await pass();
    expect(ann.pendingCount).toBe(newer ? 1 : 2);
    expect(await awaited(outcomes, 1500)).toEqual([OK, OK, OK]);
  });

  test("give one player only a share of the host's time", async () => {
    let spent = 0;
    const rule = () => {
      spent += 50;
      return true;
    };
    const { host, join } = setUp({ rule });
    const ann = await join();
    const now = performance.now.bind(performance);
    vi.spyOn(performance, 'now').mockImplementation(() => now() + spent);
    for (let x = 0; x < 100; x++) ann.edit(digAt(x));
    await pass(1000);
    expect(host.world.editCount).toBe(10);
  });

  test('refuse an edit that is too large, or one too many, and a player too many', async () => {
    const { join } = setUp({ limits: { edits: 1, players: 1 } });
    const ann = await join();
    const sheet = { op: 'dig', shape: 'box', center: [0, 0, 0], size: [500, 0.01, 500] };
    const outcomes = [dig([0, 0, 0], 30), sheet, digAt(1), digAt(2)].map((edit) => ann.edit(edit));
    expect(await awaited(Promise.all(outcomes))).toEqual([
      refused(/holds 113098 m³/),
      refused(/spans 500 m/),
      OK,
      refused(/no more/),
    ]);
    await expect(join()).rejects.toMatchObject({ code: 'full' });
  });

  const here = { type: 'presence', presence: { position: [0, 0, 0] } };
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
  test.each([
    ['is not JSON', ['{'], 'protocol'],
    ['is null', ['null'], 'protocol'],
    ['is too long', [{ ...here, padding: 'x'.repeat(3000) }], 'protocol'],
    ['has a bad position', [{ ...here, presence: { position: [0, null, 0] } }], 'protocol'],
    ['says hello twice', [{ type: 'hello', ...VERSIONS, checkpoints: [] }], 'protocol'],
    ['answers no ping', [{ type: 'pong', nonce: 1 }], 'protocol'],
    ['never stops', many(600, () => here), 'flood'],
    ['waits for no verdict', many(400, (seq) => ({ type: 'edit', seq, edit: null })), 'flood'],
  ])('drop a client whose talk %s, and no other', async (_, messages, code) => {
    const { join, raw, errors } = setUp({ limits: { messagesPerSecond: 100 } });
    const [ann, bad] = [await join(), raw()];
    for (const message of messages) bad.say(message);
    expect(await awaited(ann.edit(digAt(1)))).toEqual(OK);
    expect([bad.bye().code, bad.far.isClosed, errors]).toEqual([code, true, []]);
  });

  test('refuse a bad edit, and a client of another version', async () => {
    const { host, raw } = setUp();
    const [client, old] = [raw(), raw({ generator: 0 })];
    client.say({ type: 'edit', seq: 1, edit: dig([0, 1e300, 0], 1) });
    await pass();
    expect(messagesOf(client.far, 'verdicts')[1].refusals).toEqual([
      [1, expect.stringMatching(/^edit.center/)],
    ]);
    expect([host.world.editCount, old.bye().code]).toEqual([0, 'version']);
  });

  test('drop those who are silent, who take no seat before they say hello', async () => {
    const { host, join, raw } = setUp({ limits: { players: 2, silenceSeconds: 5 } });
    const silent = [raw(null), raw(null), raw()];
    const ann = await join();
    await pass(7000);
    expect(silent.map(({ bye }) => bye().code)).toEqual(['slow', 'slow', 'slow']);
    expect([host.players.length, ann.seen.statuses]).toEqual([1, []]);
  });

  test('send only so much to a client that does not read, and drop it when too much waits', async () => {
    const world = replayed([], { $schema: 'x'.repeat(3e6), density: field.y });
    const { host, join, raw } = setUp({ world, limits: { backlogBytes: 2000 } });
    const [ann, slow] = [await join(), raw()];
    await awaited(ann.edit(digAt(0)));
    expect(slow.bye()).toBeUndefined();
    for (let x = 1; x < 20; x++) await awaited(ann.edit(digAt(x)), 20);
    expect(slow.bye().reason).toMatch(/too far behind/);
    expect(slow.far.sent.join('').length).toBeLessThan(1.2e6);
    expect([xsOf(ann), ann.seen.statuses]).toEqual([xsOf(host), []]);
  });
});

test('mistakes in a call are named', async () => {
  expect(() => hostWorld(replayed([]))).toThrow(/needs a save, or \{ world, flush \}/);
  expect(() => setUp({ rules: () => false })).toThrow(/unknown key "rules"/);
  expect(() => setUp({ limits: { player: 3 } })).toThrow(/unknown key "player"/);
  expect(() => setUp().host.accept({})).toThrow(/^channel is an object/);
  await expect(joinWorld('ws://127.0.0.1')).rejects.toThrow(/channel is "ws:/);
  expect(vi.getTimerCount()).toBe(0);
});

test('a closing host saves and confirms what it has, and leaves no timer', async () => {
  const { host, join } = setUp({ flush: () => new Promise((resolve) => setTimeout(resolve, 50)) });
  const ann = await join();
  const outcomes = [ann.edit(digAt(1))];
  await pass(20);
  outcomes.push(ann.edit(digAt(2)));
  await pass(20);
  await awaited(host.close(), 120);
  expect(await Promise.all(outcomes)).toEqual([OK, OK]);
  expect(ann.seen.statuses).toEqual([['reconnecting', 'closed']]);
  ann.close();
  await pass();
  expect(vi.getTimerCount()).toBe(0);
});
