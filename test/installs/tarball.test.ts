// The built package, packed and used from a Vite project. `npm run test:installs` goes further, with the registry.
import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { lacksChromium, launchBrowser } from '../support/browser.ts';
import {
  expectGroundFromWorkers,
  framed,
  POLICY_WITHOUT_WASM,
  STRICT_POLICY,
  serveSite,
  visit,
} from './pages.ts';
import { addPage, createScratch, pack, run, serve } from './projects.ts';

const tool = (name) => path.resolve('node_modules/.bin', name);

const scratch = await createScratch();
const project = scratch.at('project');
let tarball: { file: string; size: number };

/** Packs a copy, since `prepare` would build again under the other tests' feet. */
async function packAsBuilt(folder) {
  for (const name of manifest.files) await cp(name, path.join(folder, name), { recursive: true });
  await writeFile(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  return pack(folder);
}

/** Needs no registry. The package finds only the dependencies that it declares. */
async function installOffline(folder) {
  const unpacked = path.join(folder, 'node_modules/karst');
  await mkdir(unpacked, { recursive: true });
  await run(unpacked, 'tar', '--extract', '--strip-components=1', '--file', tarball.file);
  for (const name of [...Object.keys(manifest.dependencies), 'three', '@types/three', '@types/node']) {
    const link = path.join(folder, 'node_modules', name);
    await mkdir(path.dirname(link), { recursive: true });
    await symlink(path.resolve('node_modules', name), link);
  }
  await writeFile(path.join(folder, 'package.json'), '{ "type": "module" }');
}

beforeAll(async () => {
  tarball = await packAsBuilt(scratch.at('package'));
  await installOffline(project);
  await addPage(project, 'vite');
});
afterAll(() => scratch.remove());

test('the tarball is at most 8 MB, and publint and arethetypeswrong pass it', async () => {
  expect(tarball.size).toBeLessThanOrEqual(8e6);
  await run('.', tool('publint'), '--strict', tarball.file);
  await run('.', tool('attw'), '--no-definitely-typed', tarball.file);
});

test("every entry point has types that a strict project accepts, with Node's only for karst/node", async () => {
  const check = async (entries, ...flags) => {
    const imports = entries.map((entry, i) => `export * as entry${i} from 'karst${entry.slice(1)}';\n`);
    await writeFile(path.join(project, 'entries.ts'), imports.join(''));
    await run(project, tool('tsc'), '--strict', '--noEmit', ...flags, 'entries.ts');
  };
  const forBrowsers = Object.keys(manifest.exports).filter((entry) => !/\.json$|node$/.test(entry));
  await check(forBrowsers, '--module', 'preserve');
  await check(['./node'], '--module', 'nodenext', '--types', 'node');
});

describe.skipIf(lacksChromium)('in Vite, with no configuration', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser('WebGL 2');
    await run(project, tool('vite'), 'build', '--base', './');
    return () => browser.close();
  });
  const serveBuild = (policyOf) => serveSite(path.join(project, 'dist'), { base: '/games/karst/', policyOf });

  test('the development server draws the world', async () => {
    const url = await serve(project, tool('vite'), '--host', '127.0.0.1', '--port', '0');
    expectGroundFromWorkers(await visit(browser, url));
  });

  test('a build draws it from a sub-path, in an iframe, under a strict policy', async () => {
    const url = await serveBuild(() => STRICT_POLICY);
    expectGroundFromWorkers(await visit(browser, await framed(url)));
  });

  test.each([
    ['the page', /\/$/, /^KarstError: WebAssembly is blocked; add 'wasm-unsafe-eval'/],
    ['a worker', /\/worker-/, /^KarstError: A chunk worker failed: .*add 'wasm-unsafe-eval'/],
  ])('a policy that keeps WebAssembly from %s is named as the cause', async (_, file, message) => {
    const url = await serveBuild((asked) => (file.test(asked) ? POLICY_WITHOUT_WASM : STRICT_POLICY));
    expect((await visit(browser, url)).error).toMatch(message);
  });
});
