import { once } from 'node:events';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { serveStudio, watchRecipe } from 'karst/node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { folderWith } from './support/command.ts';
import { plain } from './support/recipes.ts';

const PATIENCE = { timeout: 100_000 };

/** `next` gives the revisions in turn, so none can come unasked. */
async function watching(files, name) {
  const folder = await folderWith(files);
  const at = (file) => path.join(folder, file);
  const revisions = [];
  const watcher = await watchRecipe(at(name), (revision) => revisions.push(revision));
  onTestFinished(() => watcher.close());
  const next = () => vi.waitUntil(() => revisions.shift(), PATIENCE);
  const save = (file, text) => writeFile(at(file), text).then(next);
  return { at, next, save };
}

test('follows what a module imports, and names the line of a mistake', PATIENCE, async () => {
  const world = `import { defineWorld, ops } from 'karst';
    import { water } from './parts/water.mjs';
    import size from './size.json';

    export default defineWorld({ ops: [ops.terrain()], water, voxelSize: size.metres });`;
  const { at, next, save } = await watching(
    { 'world.ts': '\nexport default {{', 'size.json': { metres: 1 } },
    'world.ts',
  );
  expect((await next()).mistake).toMatch(/Unexpected token.*world\.ts:2/);

  await mkdir(at('parts'));
  await writeFile(at('parts/water.mjs'), 'export const water = 3;');
  expect((await save('world.ts', world)).recipe).toMatchObject({ water: 3, voxelSize: 1 });
  // Node itself loads these two, and would never read them again.
  expect((await save('parts/water.mjs', 'export const water = 4;')).recipe.water).toBe(4);
  expect((await save('size.json', '{ "metres": 99 }')).mistake).toMatch(
    /voxelSize is 99.*\nat .*world\.ts:5$/,
  );
  const thrown = await save('parts/water.mjs', "export let water;\n\nthrow new Error('too dry');");
  expect(thrown.mistake).toMatch(/too dry\nat .*water\.mjs:3$/);
});

test('outlives a module that exits or never ends', PATIENCE, async () => {
  const { at, next, save } = await watching({ 'world.js': 'process.exit()' }, 'world.js');
  expect((await next()).mistake).toContain('ended without giving a recipe');
  const hang = `(await import('node:fs')).mkdirSync(${JSON.stringify(at('running'))}); for (;;);`;
  await writeFile(at('world.js'), hang);
  await vi.waitFor(() => rm(at('running'), { recursive: true }), PATIENCE);
  expect(await save('world.js', `export default ${JSON.stringify(plain)}`)).toEqual({ recipe: plain });
});

test('follows a file that is saved by renaming, or is missing for a while', PATIENCE, async () => {
  const { at, next, save } = await watching({ 'world.json': plain }, 'world.json');
  expect(await next()).toEqual({ recipe: plain });
  await writeFile(at('.world.tmp'), JSON.stringify({ ...plain, voxelSize: 1 }));
  await rename(at('.world.tmp'), at('world.json'));
  expect((await next()).recipe.voxelSize).toBe(1);
  await rm(at('world.json'));
  expect((await next()).mistake).toContain('no such file');
  expect(await save('world.json', JSON.stringify(plain))).toEqual({ recipe: plain });
});

test('the server tells its own pages of revisions, and no other site', async () => {
  const server = await serveStudio({ world: 'world.ts', recipe: plain });
  onTestFinished(() => server.close());
  const connect = (options) => new WebSocket(server.url.replace('http', 'ws'), options);
  for (const options of [{ origin: 'https://elsewhere.test' }, { headers: { host: 'elsewhere.test' } }]) {
    await expect(once(connect(options), 'open')).rejects.toThrow('403');
  }
  const page = connect({ origin: new URL(server.url).origin });
  await once(page, 'message');
  server.revise({ mistake: 'no luck' });
  const revision = String((await once(page, 'message'))[0]);
  const launch = await (await fetch(`${server.url}launch.json`)).json();
  expect(launch).toEqual({ world: 'world.ts', recipe: plain, mistake: 'no luck', revision });
});
