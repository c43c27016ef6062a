import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../../assets.json' with { type: 'json' };
import { folderWith, karst } from '../../../test/support/command.ts';
import { plain } from '../../../test/support/scans.ts';
import { downloadAssets } from './download-assets.ts';
import { loadAssets } from './find-assets.ts';

const PICTURE = Buffer.from(plain(0.5, 0.5, 0.5));
const NAMES = Object.keys(manifest.files);

/** Every test downloads from a server of its own, on loopback. */
async function mirror(answer = (_request, response) => response.end(PICTURE)) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { base: `http://127.0.0.1:${server.address().port}/mirror`, asked };
}

const filesIn = async (folder) =>
  (await readdir(folder, { recursive: true })).filter((name) => name.includes('.')).sort();

test('karst assets fetches the manifest into a folder that --assets reads, and then has nothing to do', async () => {
  const [{ base, asked }, cwd] = [await mirror(), await folderWith()];
  const { stdout } = await karst(`assets --base ${base} --json`, { cwd });
  expect(JSON.parse(stdout)).toEqual({ folder: 'assets', downloaded: NAMES, skipped: [] });
  expect(asked).toEqual(Object.values(manifest.files).map((address) => `/mirror/${address}`));

  const folder = path.join(cwd, 'assets');
  const materials = await loadAssets(folder, { resolution: 16 });
  const withSets = Object.keys(materials).filter((name) => materials[name].set);
  expect(withSets.sort()).toEqual(['grass', 'limestone', 'rock', 'sand', 'scree', 'snow', 'soil']);

  await writeFile(path.join(folder, 'materials.json'), 'mine');
  expect(await downloadAssets(folder, { base })).toEqual({ downloaded: [], skipped: NAMES });
  expect(asked).toHaveLength(NAMES.length);
  expect(await readFile(path.join(folder, 'materials.json'), 'utf8')).toBe('mine');
});

test.each(
  Object.entries({
    'is cut off': (response) =>
      response
        .writeHead(200, { 'content-length': PICTURE.length })
        .write(PICTURE.subarray(0, 20), () => response.destroy()),
    'is missing': (response) => response.writeHead(404).end('no'),
    'is empty': (response) => response.end(),
    'is a sign-in page': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
  }),
)('a file that %s leaves nothing, and the next try goes on from it', async (_, fail) => {
  const { base, asked } = await mirror((_request, response) =>
    asked.length === 2 ? fail(response) : response.end(PICTURE),
  );
  const folder = await folderWith();
  await expect(downloadAssets(folder, { base })).rejects.toThrow(
    `cannot download ${base}/${manifest.files[NAMES[1]]}: `,
  );
  expect(await filesIn(folder)).toEqual([NAMES[0]]);

  expect((await downloadAssets(folder, { base })).skipped).toEqual([NAMES[0]]);
  expect(await readFile(path.join(folder, NAMES[1]))).toEqual(PICTURE);
  expect(await filesIn(folder)).toEqual([...NAMES, 'materials.json'].sort());
});

test('a manifest cannot write outside the folder', async () => {
  const { base, asked } = await mirror();
  const cwd = await folderWith({ 'list.json': { base, files: { 'a.png': 'a.png', '../b.png': 'b.png' } } });
  const downloading = downloadAssets(path.join(cwd, 'assets'), { manifest: path.join(cwd, 'list.json') });
  await expect(downloading).rejects.toThrow('"../b.png", which is outside');
  expect(asked).toEqual([]);
});
