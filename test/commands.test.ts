import { readdir, readFile } from 'node:fs/promises';
import { get } from 'node:http';
import path from 'node:path';
import { decode } from 'fast-png';
import { defineWorld, field, hashWorld, openWorld } from 'karst';
import { describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { folderWith, karst, startStudio } from './support/command.ts';
import { colorCount } from './support/pictures.ts';
import { hills } from './support/recipes.ts';

test('hash prints the digest of the world, seed and box that it is given', async () => {
  const cwd = await folderWith({ 'hills.json': hills });
  const hash = hashWorld(openWorld(hills, { seed: 7 }), { min: [-16, -32, -16], max: [16, 32, 16] });
  const command = 'hash hills.json --seed 7 --box -16,-32,-16,16,32,16';
  expect(await karst(command, { cwd })).toMatchObject({ code: 0, stdout: `${hash}\n` });
  expect(JSON.parse((await karst(`${command} --json`, { cwd })).stdout)).toMatchObject({ hash });
});

test('diff-transcript gives the first difference, and exits with 1 if there is any', async () => {
  const frame = (...turns) => ['frame\t0', ...turns, 'end', ''].join('\n');
  const cwd = await folderWith({ 'a.txt': frame('landscape', 'sky'), 'b.txt': frame('landscape') });
  expect(await karst('diff-transcript a.txt a.txt', { cwd })).toMatchObject({ code: 0 });
  const stdout = 'frame 0, turn 1\n< sky\n> (ended)\n';
  expect(await karst('diff-transcript a.txt b.txt', { cwd })).toMatchObject({ code: 1, stdout });
});

describe.skipIf(lacksChromium)('render', () => {
  test('writes the same picture every time, and reports its cost', { timeout: 180_000 }, async () => {
    // Endless ground would be meshed to the horizon, twice.
    const ball = defineWorld({ density: field.sphere({ center: [-60, 10, -5], radius: 30 }) });
    const cwd = await folderWith({ 'ball.json': ball });
    const command = 'render ball.json --from -10,40,-5 --to -60,20,-5 --size 75x41 --hour 9 --quality low';
    const first = await karst(`${command} -o a.png --frames 2 --json --transcript a.txt`, { cwd });
    await karst(`${command} -o b.png`, { cwd });

    expect(first.code).toBe(0);
    expect(first.stderr).toContain('100%');
    const report = JSON.parse(first.stdout);
    expect(report).toMatchObject({ from: [-10, 40, -5], draws: 2, adapter: expect.stringMatching(/\w/) });
    expect(report.triangles).toBeGreaterThan(1000);
    expect(report.frameMs).toBeGreaterThan(report.cpuMs);

    const [a, b] = await Promise.all(['a.png', 'b.png'].map((name) => readFile(path.join(cwd, name))));
    expect(a.equals(b)).toBe(true);
    expect(decode(a)).toMatchObject({ width: 75, height: 41 });
    expect(colorCount(decode(a))).toBeGreaterThan(200);

    const transcript = await readFile(path.join(cwd, 'a.txt'), 'utf8');
    expect(transcript.match(/^frame\t\d\npose\toutdoors.*\nlandscape\nsky\nground\t/gm)).toHaveLength(3);
  });

  test.runIf(process.platform === 'linux')('says what to install when there is no driver', async () => {
    const env = { VK_DRIVER_FILES: '/nowhere.json' };
    const { code, stderr } = await karst('render', { cwd: await folderWith(), env });
    expect(code).toBe(1);
    expect(stderr).toMatch(/karst: found no GPU.*install Chromium.*\n$/);
  });
});

describe('view', () => {
  /** Unlike `fetch`, this sends the path and the host exactly as given. */
  const statusOf = (url, options) =>
    new Promise((resolve) => get(url, options, (response) => resolve(response.resume().statusCode)));

  test('serves the studio and the recipe on loopback, and nothing else', async () => {
    const url = await startStudio('hills.json --seed 7 --port 0', {
      cwd: await folderWith({ 'hills.json': hills }),
    });
    expect(new URL(url).hostname).toBe('127.0.0.1');
    expect(await (await fetch(url)).text()).toContain('<canvas');
    expect(await (await fetch(`${url}launch.json`)).json()).toEqual({
      world: 'hills.json',
      recipe: hills,
      seed: '7',
      revision: expect.any(String),
    });

    for (const path of ['/../index.js', '/%2e%2e/index.js', '/..%2f..%2fpackage.json', '/hills.json', '/%']) {
      expect(await statusOf(url, { path }), path).toBe(404);
    }
    expect(await statusOf(url, { headers: { host: 'elsewhere.test' } })).toBe(403);
  });

  test('moves off its usual port when that is busy, but not off one that was asked for', async () => {
    const first = await startStudio('view');
    expect(await startStudio('view')).not.toBe(first);
    const { code, stderr } = await karst(`view --port ${new URL(first).port}`);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^karst: cannot listen on port \d+: address already in use.*\n$/);
  });
});

test.each([
  ['rendr valley', /no command.*"rendr".*did you mean "render"/],
  ['help rendr', /no command "rendr".*did you mean "render"/],
  ['--seed 7 render', /command comes before its options: karst render --seed/],
  ['hash valey', /valey.*valley/],
  ['hash missing.json', /missing\.json: no such file/],
  ['hash broken.json', /broken\.json: .*JSON/],
  ['view missing.ts', /missing\.ts: no such file/],
  ['hash --box 0,0,0,1,1', /--box.*x0,y0,z0,x1,y1,z1/],
  ['hash --box 5,0,0,1,1,1', /first corner/],
  ['hash --sed 7', /unknown option.*--seed/],
  ['view --port 70000', /--port.*65535/],
  ['render --size 640', /--size.*WIDTHxHEIGHT/],
  ['render --size 0x100', /--size.*8192/],
  ['render --from 1,,3 --to 0,0,0', /--from.*x,y,z/],
  ['render --from 0,Infinity,0 --to 0,0,0', /--from.*x,y,z/],
  ['render --from 1,2,3', /both --from and --to/],
  ['render --from 1,2,3 --to 1,2,3', /same point/],
  ['render --shot spawn --from 1,2,3', /cannot be used with/],
  ['render --shot nowhere', /nowhere/],
  ['render --hour NaN', /--hour.*0 to 24/],
  ['render --frames 1.5', /--frames.*whole number/],
  ['render -o no/such/folder.png', /cannot write no\/such\/folder\.png/],
  ['render -o broken.json', /must end in \.png/],
])('karst %s prints one line and fails', async (command, message) => {
  const cwd = await folderWith({ 'broken.json': '{\n"density":\n' });
  const { code, stdout, stderr } = await karst(command, { cwd });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^karst: .+\n$/);
  expect(stderr).toMatch(message);
  expect(await readdir(cwd)).toEqual(['broken.json']);
});
