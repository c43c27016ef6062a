// How tiles get baked: resumed, refused, and spread over a queue. What they hold is in tiles.test.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, symlink, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Redis } from 'ioredis';
import { defineWorld, field, GENERATOR_VERSION, openWorld } from 'karst';
import { bakeTiles, startBakeWorker } from 'karst/node';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from './support/command.ts';
import { lacksRedis, startRedis } from './support/redis.js';
import { digestsOf } from './support/tileset.ts';

const recipe = defineWorld({ density: field.fbm2({ wavelength: 60, octaves: 2 }).add(field.y).sub(8) });
const world = openWorld(recipe, { seed: 1 });
const box = { min: [-500, 0, -3], max: [0, 16, -1] };
const speck = { min: [1, 0, 1], max: [3, 16, 3] };
const EXPORT = 'export world.json --seed 1 --box -500,0,-3,0,16,-1 --format 3dtiles -o out --json';

const until = (isSo) => vi.waitUntil(isSo, { timeout: 60_000, interval: 10 });

/** Runs the command until it ends or the test does. */
function start(commandLine, { cwd, bin = 'dist/cli/main.js' } = {}) {
  const child = spawn(process.execPath, [path.resolve(bin), ...commandLine.split(' ')], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  const run = { stdout: '', stderr: '', kill: (signal) => child.kill(signal), ended: once(child, 'close') };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      run[name] += text;
    });
  }
  return run;
}

/** A local bake that nothing disturbed. */
let reference = {};
beforeAll(async () => {
  const scratch = await mkdtemp(path.join(tmpdir(), 'karst-'));
  const folder = path.join(scratch, 'out');
  await bakeTiles(world, folder, { box, workers: 0 });
  reference = { folder, digests: digestsOf(folder) };
  return () => rm(scratch, { recursive: true });
});

describe('on this machine', () => {
  test('a killed bake leaves the old output, and resumes past half-written files to the same bytes', async () => {
    const cwd = await folderWith({ 'world.json': recipe });
    const [out, partial] = ['out', 'out.partial'].map((name) => path.join(cwd, name));
    await cp(reference.folder, out, { recursive: true });
    await writeFile(path.join(out, 'land/0/-1/7_7.glb'), 'a tile of an older bake');
    const before = digestsOf(out);

    const killed = start(`${EXPORT} --workers 2`, { cwd });
    await until(() => /Baking: \d\d%, \d+ s left/.test(killed.stderr));
    killed.kill('SIGSTOP');
    await expect(bakeTiles(world, out, { box })).rejects.toThrow(/another bake is writing/);
    killed.kill('SIGKILL');
    await killed.ended;
    expect(digestsOf(out)).toEqual(before);

    const staged = readdirSync(partial, { recursive: true });
    const report = staged.find((name) => /reports\/land\/1\/.*json/.test(name));
    await truncate(path.join(partial, report.replace('reports', 'tileset').replace('.json', '.glb')), 100);
    await truncate(
      path.join(
        partial,
        staged.find((name) => /reports\/land\/2\/.*json/.test(name)),
      ),
      20,
    );
    expect((await bakeTiles(world, out, { box, workers: 0 })).resumed).toBeGreaterThan(2);
    expect(digestsOf(out)).toEqual(reference.digests);
    expect(readdirSync(cwd).sort()).toEqual(['out', 'world.json']);
  });

  test('tiles of another seed, recipe, edit or option are never taken up', async () => {
    const out = path.join(await folderWith(), 'out');
    const controller = new AbortController();
    const stopping = { signal: controller.signal, onProgress: (share) => share > 0 && controller.abort() };
    await expect(bakeTiles(world, out, { box: speck, workers: 0, ...stopping })).rejects.toThrow(/aborted/);
    expect(existsSync(out)).toBe(false);

    await cp(`${out}.partial`, `${out}.kept`, { recursive: true });

    const edited = openWorld(recipe, { seed: 1 });
    edited.edit({ op: 'paint', material: 'snow', shape: 'sphere', center: [2, 8, 2], radius: 2 });
    for (const [other, options, resumed] of [
      [openWorld(recipe, { seed: 2 }), {}, 0],
      [openWorld({ ...recipe, voxelSize: 0.25 }, { seed: 1 }), {}, 0],
      [edited, {}, 0],
      [world, { meshopt: true }, 0],
      [world, {}, 2],
    ]) {
      await cp(`${out}.kept`, `${out}.partial`, { recursive: true });
      expect(await bakeTiles(other, out, { box: speck, workers: 0, ...options })).toMatchObject({
        tiles: 2,
        resumed,
      });
    }
  });

  test.skipIf(process.platform !== 'linux')(
    'a full disk is an error that keeps the output and the work',
    async () => {
      const out = path.join(await folderWith(), 'out');
      await cp(reference.folder, out, { recursive: true });
      const lastFile = () =>
        path.join(
          `${out}.partial`,
          readdirSync(`${out}.partial`).find((name) => name.length === 64),
          'tileset/tileset.json',
        );
      const onProgress = (share) => share > 0 && symlinkSync('/dev/full', lastFile());
      await expect(bakeTiles(world, out, { box: speck, workers: 0, onProgress })).rejects.toThrow(
        `cannot write ${out}: no space left on device`,
      );
      expect(digestsOf(out)).toEqual(reference.digests);
      await rm(lastFile());
      expect(await bakeTiles(world, out, { box: speck, workers: 0 })).toMatchObject({ resumed: 2 });
    },
  );

  test('a bake killed between its two renames gives the old output back', async () => {
    const out = path.join(await folderWith(), 'out');
    await cp(reference.folder, out, { recursive: true });
    await mkdir(`${out}.partial`);
    renameSync(out, `${out}.partial/previous`);
    const sky = { min: [0, 100, 0], max: [9, 109, 9] };
    await expect(bakeTiles(world, out, { box: sky, workers: 0 })).rejects.toThrow(
      /the box holds none of ground/,
    );
    expect(digestsOf(out)).toEqual(reference.digests);
    expect(existsSync(`${out}.partial`)).toBe(false);
  });

  test.each([
    ['a file', { out: 'mine' }, /is a file/],
    ['a folder of other things', { 'out/notes.txt': 'mine' }, /holds notes.txt/],
    [
      "another program's tileset",
      { 'out/tileset.json': '{"asset":{"version":"1.1"}}' },
      /is not a tileset that Karst baked/,
    ],
    ['a tileset with something added', { 'out/land/0/notes.txt': 'mine' }, /holds land\/0\/notes.txt/, true],
    [
      'a folder with the name of the work in progress',
      { 'out.partial/notes.txt': 'mine' },
      /move that folder away/,
    ],
  ])('%s is left as it is', async (_, files, message, isOurs) => {
    const cwd = await folderWith();
    if (isOurs) await cp(reference.folder, path.join(cwd, 'out'), { recursive: true });
    for (const [name, text] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(cwd, name)), { recursive: true });
      await writeFile(path.join(cwd, name), text);
    }
    const before = digestsOf(cwd);
    await expect(bakeTiles(world, path.join(cwd, 'out'), { box })).rejects.toThrow(message);
    expect(digestsOf(cwd)).toEqual(before);
  });

  test.each([
    [{ box: { min: [-5e5, 0, -5e5], max: [5e5, 9, 5e5] } }, /about 980,000,000 tiles and \d+ TB/],
    [{ box: { min: [0, -1e8, 0], max: [9, 1e8, 9] } }, /a side of 200000 km/],
    [{ box, location: { longitude: 10, latitude: 91 } }, /location.latitude is 91/],
    [{ box, only: ['grond'] }, /ground/],
    [{ box, workers: -1 }, /workers is -1/],
    [{ box, wait: 5 }, /wait needs a queue/],
    [{ box, queue: 'redis://:hush/hush@127.0.0.1' }, /^the queue must be a URL(?!.*hush)/],
  ])('%j is refused, and nothing is written', async (options, message) => {
    const cwd = await folderWith();
    await expect(bakeTiles(world, path.join(cwd, 'out'), options)).rejects.toThrow(message);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe.skipIf(lacksRedis)('on a queue', () => {
  async function openQueue() {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    return redis;
  }

  const fails = (promise, how, why = '') =>
    expect(promise).rejects.toThrow(
      new RegExp(`^${how} the queue at redis://127.0.0.1:\\d+: (?!.*sesame).*${why}`),
    );

  // One test, since each worker takes seconds to warm up.
  test('the bytes are those of a local bake when a worker is killed, two bakes share one, or Redis dies', async () => {
    const { url: queue, password, stop } = await openQueue();
    const cwd = await folderWith({ 'world.json': recipe });
    const digestsIn = (name) => digestsOf(path.join(cwd, name));
    const client = new Redis(queue);
    onTestFinished(() => client.disconnect());
    const victim = start(`bake-worker --queue ${queue} --workers 1`);
    const bake = start(`${EXPORT} --queue ${queue}`, { cwd });
    await until(() => /Baking: \d\d%/.test(bake.stderr));
    // The first worker holds jobs for certain, since it has had the queue to itself.
    victim.kill('SIGSTOP');
    const [active] = await client.keys('bull:*:active');
    expect(await client.llen(active)).toBeGreaterThan(0);
    expect((await client.keys('bull:*-*-*-*-*-*-*')).length).toBeLessThan(8);
    // Were the bake killed now, its order would expire.
    expect(await client.ttl((await client.keys('karst:*:order'))[0])).toBeGreaterThan(0);
    const survivor = await startBakeWorker({ queue, workers: 1 });
    victim.kill('SIGKILL');

    expect(await bake.ended).toEqual([0, null]);
    expect(digestsIn('out')).toEqual(reference.digests);
    expect(survivor.jobs).toBeGreaterThan(0);
    const isLeftOver = (key) => !/:(meta|id|events|marker|stalled|stalled-check)$/.test(key);
    await until(async () => !(await client.keys('*')).some(isLeftOver));
    client.disconnect();
    for (const { stdout, stderr } of [victim, bake]) expect(stdout + stderr).not.toContain(password);

    // Its seed is long enough for the order to travel in pieces.
    const edited = openWorld(recipe, { seed: 'x'.repeat(1.2e6) });
    edited.edit({ op: 'dig', shape: 'sphere', center: [2, 8, 2], radius: 0.9 });
    await Promise.all([
      bakeTiles(world, path.join(cwd, 'plain'), { box: speck, queue }),
      bakeTiles(edited, path.join(cwd, 'edited'), { box: speck, queue }),
    ]);
    await bakeTiles(edited, path.join(cwd, 'local'), { box: speck, workers: 0 });
    expect(digestsIn('edited')).toEqual(digestsIn('local'));
    expect(digestsIn('plain')).not.toEqual(digestsIn('local'));

    const cut = path.join(cwd, 'cut');
    const cutShort = bakeTiles(world, cut, { box, queue, onProgress: (share) => share > 0 && stop() });
    await Promise.all([fails(cutShort, 'lost'), fails(survivor.closed, 'lost')]);
    expect((await bakeTiles(world, cut, { box, workers: 0 })).resumed).toBeGreaterThan(0);
    expect(digestsIn('cut')).toEqual(reference.digests);
  });

  test('a worker of another version refuses the jobs, and both sides say so', async () => {
    const { url: queue } = await openQueue();
    const cwd = await folderWith();
    cpSync('dist', path.join(cwd, 'dist'), {
      recursive: true,
      filter: (file) => !/studio$|\.d\.ts$/.test(file),
    });
    await cp('package.json', path.join(cwd, 'package.json'));
    await symlink(path.resolve('node_modules'), path.join(cwd, 'node_modules'), 'junction');
    await writeFile(path.join(cwd, 'dist/world/version.js'), 'export const GENERATOR_VERSION = 999;');
    const stranger = start(`bake-worker --queue ${queue} --json`, {
      bin: path.join(cwd, 'dist/cli/main.js'),
    });
    await until(() => stranger.stderr.includes('Taking jobs'));

    const notices = [];
    const options = { box: speck, queue, wait: 3, onNotice: (message) => notices.push(message) };
    await expect(bakeTiles(world, path.join(cwd, 'out'), options)).rejects.toThrow(
      new RegExp(`no worker .* generator version 999 .* generator version ${GENERATOR_VERSION} `),
    );
    expect(notices).toEqual([
      expect.stringMatching(/refuses the jobs: it has generator version 999/),
      expect.stringMatching(/^Waiting/),
    ]);
    stranger.kill('SIGTERM');
    expect(await stranger.ended).toEqual([0, null]);
    expect(stranger.stderr).toMatch(/Refusing the jobs of a bake/);
    expect(JSON.parse(stranger.stdout).jobs).toBe(0);
  });

  test('a queue that refuses, is silent or is gone is an error, with no password in it', async () => {
    const { url: queue, server, stop } = await openQueue();
    const cwd = await folderWith();
    const bake = (options) => bakeTiles(world, path.join(cwd, 'out'), { box, queue, ...options });

    await fails(bake({ queue: queue.replace('open', 'shut') }), 'cannot reach', 'WRONGPASS');
    let isSilent = false;
    const onProgress = () => {
      isSilent = server.kill('SIGSTOP');
    };
    // It must not blame the lack of a worker.
    const cutShort = fails(
      bakeTiles(world, path.join(cwd, 'cut'), { box, queue, wait: 1, onProgress }),
      'lost',
    );
    await until(() => isSilent);
    await fails(bake(), 'cannot reach', 'does not answer');
    await Promise.all([stop(), cutShort]);
    await fails(bake(), 'cannot reach', 'connection refused');
    await fails(startBakeWorker({ queue }), 'cannot reach', 'connection refused');
    expect(readdirSync(cwd)).toEqual([]);
  });
});
