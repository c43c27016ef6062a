// `serveWorld` and `karst serve`, on real sockets. Every server here is the test's own, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { get } from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { defineWorld, field, hostWorld, joinWorld, openWorld } from 'karst';
import { loadWorld, serveStudio, serveWorld } from 'karst/node';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { folderWith, karst } from './support/command.ts';
import { dig } from './support/random-edits.ts';
import { folderOfScans, plain } from './support/scans.ts';

const flat = defineWorld({ density: field.y });
const digAt = (x) => dig([x, 0, 0], 1);
const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

async function closing(opening) {
  const opened = await opening;
  onTestFinished(() => opened.close());
  return opened;
}
const serve = (options = {}) => closing(serveWorld({ world: openWorld(flat) }, options));
const join = (socketUrl) => closing(joinWorld(() => new WebSocket(socketUrl)));

const page = (url, headers = {}) =>
  new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume())));
const socket = (url, headers = {}) =>
  new Promise((resolve) => {
    const client = new WebSocket(url, { headers });
    client.on('open', () => resolve(200)).on('open', () => client.close());
    client.on('error', ({ message }) => resolve(Number(message.slice(-3))));
  });

/** The statuses of the page, its launch file and its socket. */
function statuses(url, headers = {}) {
  const launch = url.replace(/\/(\?|$)/, '/launch.json$1');
  const pages = [url, launch].map(async (each) => (await page(each, headers)).statusCode);
  return Promise.all([...pages, socket(url, headers)]);
}
const [OPEN, SHUT] = [200, 403].map((status) => [status, status, status]);

test('a MessagePort is a channel as it comes', async () => {
  const world = openWorld(flat);
  const host = await closing(hostWorld({ world }));
  const { port1, port2 } = new MessageChannel();
  host.accept(port1);
  const client = await closing(joinWorld(port2));
  expect(await client.edit(digAt(1))).toEqual({ ok: true });
  expect(world.edits).toEqual([digAt(1)]);
  await host.close();
  await soon(() => expect(client.status).toBe('closed'));
});

describe('serveWorld', () => {
  test('is on loopback, and answers no other name or site', async () => {
    const { url } = await serve({ launch: { world: 'ours' } });
    const { hostname, port, origin, search } = new URL(url);
    expect([hostname, search]).toEqual(['127.0.0.1', '']);
    expect(await (await fetch(`${url}launch.json`)).json()).toEqual({ world: 'ours', shared: true });
    expect(await statuses(url, { origin })).toEqual(OPEN);
    expect(await statuses(url, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toEqual(
      OPEN,
    );
    for (const headers of [
      { host: `elsewhere.test:${port}`, origin: `http://elsewhere.test:${port}` },
      { host: `localhost.elsewhere.test:${port}` },
      { origin: 'http://elsewhere.test' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ]) {
      expect(await statuses(url, headers), JSON.stringify(headers)).toEqual(SHUT);
    }
    const viewer = await closing(serveStudio({}));
    expect((await page(viewer.url, { origin: 'http://elsewhere.test' })).statusCode).toBe(403);
  });

  test('given an address, requires the token of its link, which no Referer will carry', async () => {
    const [{ url, socketUrl }, other] = [
      await serve({ host: '127.0.0.1' }),
      await serve({ host: '127.0.0.1' }),
    ];
    const [bare, token] = url.split('?token=');
    expect(token).toMatch(/^[\w-]{22}$/);
    expect(await statuses(url)).toEqual(OPEN);
    for (const query of ['', '?token=', `?token=${token.slice(1)}`, new URL(other.url).search]) {
      expect(await statuses(bare + query), query).toEqual(SHUT);
    }
    expect(await statuses(url, { host: 'elsewhere.test' })).toEqual(SHUT);
    expect(await statuses(url, { origin: 'http://elsewhere.test' })).toEqual(SHUT);
    expect((await page(url)).headers['referrer-policy']).toBe('no-referrer');
    expect((await join(socketUrl)).status).toBe('connected');
    await expect(join(bare)).rejects.toThrow(/cannot reach the host: .*403/);
  });

  test('behind a proxy answers to its name, and still requires the token', async () => {
    const { url } = await serve({ allowHosts: ['Play.test'] });
    expect(await statuses(url, { host: 'play.test', origin: 'https://play.test' })).toEqual(OPEN);
    expect(await statuses(url, { origin: 'https://play.test' })).toEqual(OPEN);
    expect(await statuses(url.split('?')[0], { host: 'play.test' })).toEqual(SHUT);
    await expect(serve({ allowHosts: ['https://play.test'] })).rejects.toThrow(/no scheme or port/);
    await expect(serve({ token: 'short' })).rejects.toThrow(/at least 16/);
  });

  test('cuts off an oversized message unread, and goes on', async () => {
    const { socketUrl, host } = await serve({ rule: ({ identity }) => identity.address === '127.0.0.1' });
    const [ann, bad] = [await join(socketUrl), new WebSocket(socketUrl)];
    await once(bad, 'open');
    bad.send('x'.repeat(100_000));
    expect((await once(bad, 'close'))[0]).toBe(1009);
    expect(await ann.edit(digAt(1))).toEqual({ ok: true });
    expect(host.world.editCount).toBe(1);
  });
});

test('karst serve keeps what it confirmed through a kill, and its players carry on after a restart', async () => {
  const cwd = await folderOfScans({
    'flat.json': JSON.stringify(flat),
    'other.json': JSON.stringify({ ...flat, voxelSize: 1 }),
    'scans/rock_diff.png': plain(0.5, 0.4, 0.3),
  });
  const start = async (args) => {
    const command = [path.resolve('dist/cli/main.js'), 'serve', ...args.split(' '), '--json'];
    const child = spawn(process.execPath, command, {
      cwd,
      env: { ...process.env, KARST_TOKEN: 'x'.repeat(16) },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const stderr = child.stderr.toArray().then(String);
    const [line] = await once(createInterface(child.stdout), 'line');
    return { child, stderr, ...JSON.parse(line) };
  };

  const first = await start('flat.json --seed 7 --host 127.0.0.1 --port 0 --assets scans');
  expect(path.basename(first.save)).toBe('flat-7.karst');
  const { materials } = await (await fetch(first.url.replace('/?', '/launch.json?'))).json();
  expect((await page(new URL(materials.rock.files[0], first.url))).statusCode).toBe(200);
  const [ann, bob] = [await join(first.socketUrl), await join(first.socketUrl)];
  expect(await ann.edit(digAt(1))).toEqual({ ok: true });
  const inFlight = ann.edit(digAt(2));
  first.child.kill('SIGKILL');
  await once(first.child, 'exit');

  const second = await start(`other.json --save flat-7.karst --port ${new URL(first.url).port}`);
  expect(await inFlight).toEqual({ ok: true });
  await soon(() => expect(bob.world.edits).toEqual([digAt(1), digAt(2)]));
  second.child.kill('SIGINT');
  expect(await once(second.child, 'exit')).toEqual([0, null]);
  expect(await second.stderr).toMatch(/^karst: flat-7.karst keeps the recipe that it was made with.*\n$/);
  expect(readdirSync(cwd).sort()).toEqual(['flat-7.karst', 'flat.json', 'other.json', 'scans']);
  expect((await loadWorld(first.save)).edits).toEqual([digAt(1), digAt(2)]);
});

test.each([
  ['--host maze', 'maze is a world, not an address; put it before --host'],
  ['plain --allow-host a:1', '"a:1" is not a host\'s name; give one with no scheme or port'],
])('karst serve %s names the mistake, and leaves no save', async (args, message) => {
  const cwd = await folderWith();
  expect(await karst(`serve ${args}`, { cwd })).toEqual({
    code: 1,
    stdout: '',
    stderr: `karst: ${message}\n`,
  });
  expect(readdirSync(cwd)).toEqual([]);
});
