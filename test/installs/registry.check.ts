// Real installs of the last commit, into empty projects, with all else from the registry.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { openWorld, presets } from 'karst';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openPage } from '../support/browser.ts';
import { colorCount } from '../support/pictures.ts';
import { expectGround, expectGroundFromWorkers, framed, STRICT_POLICY, serveSite, visit } from './pages.ts';
import { addPage, createScratch, pack, run, serve } from './projects.ts';

const RECIPE = `import { defineWorld, field } from 'karst';
const metres: number = 30;
export default defineWorld({ density: field.fbm3({ wavelength: 90, octaves: 4 }).mul(metres).add(field.y) });
`;

const scratch = await createScratch();
let tarball: { file: string; size: number; files: { path: string }[] };
let browser: Browser;

beforeAll(async () => {
  const clone = scratch.at('clone');
  await run('.', 'git', 'clone', '.', clone);
  await run(clone, 'npm', 'ci', '--ignore-scripts');
  await mkdir(path.join(clone, 'dist'));
  await writeFile(path.join(clone, 'dist/stale.js'), '');
  tarball = await pack(clone);
  browser = await launchBrowser('WebGL 2');
});
afterAll(() => Promise.all([browser?.close(), scratch.remove()]));

async function projectWith(name, ...packages) {
  const project = scratch.at(name);
  await mkdir(project);
  await run(project, 'npm', 'init', '--yes');
  await run(project, 'npm', 'install', ...packages);
  return project;
}

test('a fresh clone packs a build, and nothing stale', () => {
  const files = tarball.files.map((file) => file.path);
  expect(files).toContain('dist/studio/index.html');
  expect(files).not.toContain('dist/stale.js');
  expect(tarball.size).toBeLessThanOrEqual(8e6);
});

describe.each(['tarball', 'git'])('the command, from %s', (source) => {
  let project: string;
  beforeAll(async () => {
    project = await projectWith(source, source === 'git' ? `git+${pathToFileURL('.')}` : tarball.file);
    await writeFile(path.join(project, 'world.ts'), RECIPE);
  });
  const karst = (line) => run(project, 'npx', '--no', '--', 'karst', ...line.split(' '));
  const read = (file) => readFile(path.join(project, file));

  test.each([
    ['', 'valley'],
    ['view world.ts', 'world.ts'],
  ])('"karst %s" serves the studio', async (line, world) => {
    const url = await serve(project, 'npx', '--no', '--', 'karst', ...line.split(' ').filter(Boolean));
    const { page, errors } = await openPage(browser, url, { width: 96, height: 64 });
    onTestFinished(() => page.close());
    await page.waitForFunction(() => document.querySelector('progress').value > 0, null, { timeout: 0 });
    expect(await page.locator('#world option:checked').textContent()).toContain(world);
    expect(errors).toEqual([]);
  });

  test('export', async () => {
    await karst('export valley --box -16,200,-16,16,280,16 -o land.glb');
    const { issues, info } = await validateBytes(await read('land.glb'));
    expect(issues.numErrors).toBe(0);
    expect(info.totalTriangleCount).toBeGreaterThan(1000);
  });

  test('map', async () => {
    await karst('map valley --size 64x64 -o map.png');
    expect(colorCount(decode(await read('map.png')))).toBeGreaterThan(100);
  });

  test('render asks for webgpu, and then draws', async () => {
    const render = () => karst('render world.ts --size 96x64 -o view.png');
    await expect(render()).rejects.toThrow('run: npm install webgpu');
    await run(project, 'npm', 'install', 'webgpu');
    await render();
    expect(colorCount(decode(await read('view.png')))).toBeGreaterThan(100);
  });
});

describe.each(['7', 'latest'])('Vite %s', (version) => {
  let project: string;
  beforeAll(async () => {
    project = await projectWith(`vite-${version}`, tarball.file, 'three', `vite@${version}`);
    await addPage(project, 'vite');
    await run(project, 'npx', 'vite', 'build', '--base', './');
  });
  const serveBuild = () =>
    serveSite(path.join(project, 'dist'), { base: '/games/karst/', policyOf: () => STRICT_POLICY });

  test('dev', async () => {
    const url = await serve(project, 'npx', 'vite', '--host', '127.0.0.1', '--port', '0');
    expectGroundFromWorkers(await visit(browser, url));
  });

  test('build, in an iframe, under a strict policy', async () => {
    expectGroundFromWorkers(await visit(browser, await framed(await serveBuild())));
  });

  test.runIf(version === 'latest')('build, with the default view, on WebGPU', async () => {
    const withWebGpu = await launchBrowser('WebGPU');
    onTestFinished(() => withWebGpu.close());
    expectGroundFromWorkers(await visit(withWebGpu, await serveBuild(), {}));
  });

  test.runIf(version === 'latest')('build, in a sandboxed iframe, which can have no workers', async () => {
    const url = await framed(await serveBuild(), 'sandbox="allow-scripts"');
    expectGround(await visit(browser, url));
  });
});

describe('Next.js, under a base path', () => {
  let project: string;
  beforeAll(async () => {
    project = await projectWith('next', tarball.file, 'three', 'next', 'react', 'react-dom');
    // npm marks a new project as CommonJS, which Next.js's own starter does not.
    await run(project, 'npm', 'pkg', 'delete', 'type');
    await addPage(project, 'next');
  });

  async function expectPageFrom(...command) {
    const origin = await serve(project, 'npx', 'next', ...command, '--hostname', '127.0.0.1', '--port', '0');
    const url = `${origin}/games`;
    expectGroundFromWorkers(await visit(browser, url));
    const spawn = openWorld(presets.valley, { seed: 'mossy-hollow' }).spawn();
    expect(await (await fetch(url)).text()).toContain(`<main data-spawn="${spawn}" data-indices="`);
  }

  describe.each(['--turbopack', '--webpack'])('%s', (bundler) => {
    test('dev', () => expectPageFrom('dev', bundler));

    test('build', async () => {
      await run(project, 'npx', 'next', 'build', bundler);
      await expectPageFrom('start');
    });
  });
});
