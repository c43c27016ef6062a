import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { defineWorld, field } from 'karst';
import { loadRecipe } from 'karst/node';
import { expect, test } from 'vitest';
import { folderWith } from './support/command.ts';

const groundAt = (height) => defineWorld({ density: field.y.sub(height) });
const moduleWith = (height) =>
  `import { defineWorld, field } from 'karst';\nexport default defineWorld({ density: field.y.sub(${height}) });`;

test.each([
  ['world.ts', moduleWith('3 as number')],
  ['WORLD.TS', moduleWith('3 as number')],
  ['noted.json', `// Level ground\n${JSON.stringify(groundAt(3)).replace(/}$/, ', /* and no more */}')}`],
  ['world.js', moduleWith(3)],
  ['world.mjs', `\uFEFF${moduleWith(3)}`],
  ['world.json', JSON.stringify(groundAt(3))],
  ['WINDOWS.JSON', `\uFEFF${JSON.stringify(groundAt(3), null, 2).replaceAll('\n', '\r\n')}`],
])('loads %s from anywhere on disk', async (name, text) => {
  const folder = await folderWith({ [name]: text, 'package.json': { type: 'module' } });
  expect(await loadRecipe(path.join(folder, name))).toEqual(groundAt(3));
});

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');
const HALL = { strata: { layers: [{ name: 'Höhle', ops: [] }] } };

async function loadBytes(name, bytes) {
  const file = path.join(await folderWith(), name);
  await writeFile(file, bytes);
  return loadRecipe(file);
}

test.each([
  ["PowerShell's UTF-16", 'a.json', utf16(JSON.stringify(HALL)), HALL],
  ['big-endian UTF-16', 'a.json', utf16(JSON.stringify(HALL)).swap16(), HALL],
  ['a module in UTF-16', 'a.ts', utf16(moduleWith(3)), groundAt(3)],
  ['a comment in Latin-1', 'a.json', latin1(`// 3°\n${JSON.stringify(groundAt(3))}`), groundAt(3)],
])('reads %s', async (_, name, bytes, recipe) => {
  expect(await loadBytes(name, bytes)).toEqual(defineWorld(recipe));
});

test.each([
  ['a.json', JSON.stringify(HALL)],
  ['a.js', `export default ${JSON.stringify(HALL)}`],
])('refuses a name in Latin-1 in %s, which would salt another world', async (name, text) => {
  await expect(loadBytes(name, latin1(text))).rejects.toThrow(/"H.hle" .* save the file as UTF-8$/);
});

test('follows imports, and sees changes', async () => {
  const folder = await folderWith({
    'world.ts': "export { default } from './ground.ts';",
    'ground.ts': moduleWith(3),
  });
  expect(await loadRecipe(path.join(folder, 'world.ts'))).toEqual(groundAt(3));
  await writeFile(path.join(folder, 'ground.ts'), moduleWith(4));
  expect(await loadRecipe(path.join(folder, 'world.ts'))).toEqual(groundAt(4));
});

test.each([
  ['empty.json', '', /JSON/],
  ['comma.json', '{\r\n  "water": 3\r\n  "ops": []}', /comma expected at line 3, column 3$/],
  ['cut.json', `{"samples": "${'A'.repeat(999)}`, /unexpected end of string at line 1, column 13$/],
  ['capitals.json', { ops: [{ op: 'TERRAIN' }] }, /did you mean "terrain"/],
  ['misspelt.json', { ...groundAt(3), voxelSise: 1 }, /voxelSise/],
  ['syntax.ts', 'export default {{', /Unexpected token.*syntax\.ts:1/],
  ['throws.js', 'throw new Error("no\\nluck")', /no luck/],
  ['import.ts', "import './absent.ts';", /absent\.ts/],
  ['named.ts', 'export const world = 1;', /export default/],
  ['world.yaml', 'density: 1', /\.ts, \.js or \.json/],
])('names the file and the cause for %s, in one line', async (name, content, cause) => {
  const file = path.join(await folderWith({ [name]: content }), name);
  const error = await loadRecipe(file).catch((error) => error);
  expect(error.name).toBe('KarstError');
  expect(error.message).toContain(`cannot load ${file}: `);
  expect(error.message).toMatch(cause);
  expect(error.message).not.toContain('\n');
});
