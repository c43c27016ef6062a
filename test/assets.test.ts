import { expect, test } from 'vitest';
import { karst, startStudio } from './support/command.ts';
import { folderOfScans, plain } from './support/scans.ts';

const PICTURE = plain(0.5, 0.4, 0.3);

test('the studio is given the maps that --assets finds, and no other file', async () => {
  const cwd = await folderOfScans({ 'scans/grey rock #2_diff.png': PICTURE, 'scans/notes.txt': 'mine' });
  const url = await startStudio('view plain --port 0 --assets scans', { cwd });
  const { materials } = await (await fetch(`${url}launch.json`)).json();
  expect(materials).toEqual({ rock: { files: [expect.stringMatching(/_diff\.png$/)] } });

  const map = new URL(materials.rock.files[0], url);
  expect(new Uint8Array(await (await fetch(map)).arrayBuffer())).toEqual(PICTURE);
  expect((await fetch(new URL('notes.txt', map))).status).toBe(404);
});

test('render names a broken map', async () => {
  const cwd = await folderOfScans({ 'scans/rock/albedo.png': PICTURE.slice(0, 60) });
  const { code, stderr } = await karst('render plain --assets scans', { cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^karst: cannot read scans.rock.albedo\.png: .+\n$/);
});
