import { field, openWorld, presets } from 'karst';
import { expect, test } from 'vitest';
import { folderWith, karst } from './support/command.ts';

const world = openWorld(presets.valley, { seed: 7 });

test('lists the nearest landmarks to the spawn, as a table', async () => {
  const { stdout } = await karst('find --seed 7 --limit 5');
  const expected = world.landmarks({ near: world.spawn() });
  const [header, ...lines] = stdout.trimEnd().split('\n');
  const cell = (line, title) => line.slice(header.indexOf(title)).split('  ')[0];

  expect(lines.slice(5)).toEqual(['', expect.stringContaining(`5 of ${expected.length} within 1000 m`)]);
  for (const [index, { id, kind, position }] of expected.slice(0, 5).entries()) {
    expect([cell(lines[index], 'KIND'), cell(lines[index], 'ID')]).toEqual([kind, id]);
    expect(cell(lines[index], 'POSITION').split(',').map(Number)).toEqual(
      position.map((metres) => expect.closeTo(metres, 0.9)),
    );
  }
});

test('gives the landmarks of one kind around a place, as JSON', async () => {
  const { stdout } = await karst(
    'find --seed 7 --kind mouth --near -90000,5,300 --radius 2500 --limit 3 --json',
  );
  const near = [-90_000, 5, 300];
  const mouths = world.landmarks({ kind: 'mouth', near, radius: 2500 });
  expect(mouths.length).toBeGreaterThan(3);
  const landmarks = mouths.slice(0, 3).map((mouth) => {
    const [x, , z] = mouth.position;
    return { ...mouth, distance: expect.closeTo(Math.hypot(x - near[0], z - near[2])) };
  });
  expect(JSON.parse(stdout)).toEqual({ seed: '7', near, radius: 2500, total: mouths.length, landmarks });
});

test('says so when there are none, even with no spawn to start from', async () => {
  const cwd = await folderWith({ 'air.json': { density: field.constant(1) } });
  expect(await karst('find air.json --kind lake', { cwd })).toMatchObject({
    code: 0,
    stdout: 'No lake within 1000 m of 0,0,0\n',
  });
});

test.each([
  ['--kind cave', /--kind.*mouth, passage/],
  ['--near here', /--near.*metres/],
  ['--radius 20000', /--radius.*10000/],
  ['--limit 0', /--limit.*whole number/],
])('find %s prints one line and fails', async (flags, message) => {
  const { code, stdout, stderr } = await karst(`find ${flags}`);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^karst: .+\n$/);
  expect(stderr).toMatch(message);
});
