// Runs the examples in the guides, as a reader would.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import path from 'node:path';
import { createJiti } from 'jiti';
import * as library from 'karst';
import { describe, expect, test } from 'vitest';
import { folderWith, karst } from './support/command.ts';

function snippetsOf(page) {
  const text = readFileSync(`docs/${page}`, 'utf8');
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: source, index }) => ({
    language,
    source,
    line: text.slice(0, index).split('\n').length,
  }));
}

/** Runs a module, with each line of the form `expression; // → value` turned into an assertion. */
function evaluate(source) {
  const checked = source.replace(/^(.+); \/\/ → (.+)$/gm, 'expect($1).toEqual($2);');
  expect(checked).not.toContain('→');
  const virtualModules = { karst: library, vitest: { expect } };
  const jiti = createJiti(import.meta.url, {
    virtualModules,
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
  });
  return jiti.evalModule(`import { expect } from 'vitest';${checked}`, {
    filename: path.resolve('example.ts'),
    async: true,
  });
}

function expectGroundAtSpawn(recipe) {
  const world = library.openWorld(recipe);
  const [x, y, z] = world.spawn().map((metres) => Math.floor(metres / 16));
  expect(world.meshChunk({ x, y, z, level: 0 })?.indices.length).toBeGreaterThan(0);
}

const RUNNERS = {
  async ts(source) {
    const { default: recipe } = await evaluate(source);
    if (recipe) expectGroundAtSpawn(recipe);
    else expect(source).toContain('→');
  },
  json: (source) => expectGroundAtSpawn(JSON.parse(source)),
  /** A command works on the recipe just above it. */
  async sh(source, above) {
    const cwd = await folderWith({ [`world.${above.language}`]: above.source });
    for (const command of source.trim().split('\n')) {
      expect(await karst(command.replace(/^karst /, ''), { cwd })).toMatchObject({ code: 0 });
    }
  },
};

describe.each([
  'recipes.md',
  'fields.md',
  'edits.md',
  'co-op.md',
  'plants.md',
  'dark-places.md',
  'visibility.md',
  'houses.md',
  'walking.md',
])('%s', (page) => {
  // Examples in plain JavaScript are for a browser.
  const snippets = snippetsOf(page).filter(({ language }) => language !== 'js');

  for (const [index, { language, source, line }] of snippets.entries()) {
    test(`the example at line ${line} runs`, () => RUNNERS[language](source, snippets[index - 1]));
  }

  test('its examples type-check against the built package', async () => {
    const modules = snippets.filter(({ language }) => language === 'ts');
    expect(modules.length).toBeGreaterThan(0);
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: 'nodenext',
      types: [],
    };
    const cwd = await folderWith({
      'tsconfig.json': { compilerOptions },
      ...Object.fromEntries(modules.map(({ line, source }) => [`line-${line}.mts`, source])),
    });
    await mkdir(path.join(cwd, 'node_modules'));
    await symlink(process.cwd(), path.join(cwd, 'node_modules/karst'), 'junction');
    await symlink(path.resolve('node_modules/@types'), path.join(cwd, 'node_modules/@types'), 'junction');
    const tsc = path.resolve('node_modules/typescript/bin/tsc');
    const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd, encoding: 'utf8' });
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  });
});

test('fields.md names every builder and method', () => {
  const page = readFileSync('docs/fields.md', 'utf8');
  const methodsOf = (value) => Object.getOwnPropertyNames(Object.getPrototypeOf(value));
  const { field, compileField } = library;
  const names = [...Object.keys(field), ...methodsOf(field.x), ...methodsOf(compileField(field.x))];
  expect(names.filter((name) => name !== 'constructor' && !new RegExp(`\`${name}\\b`).test(page))).toEqual(
    [],
  );
});
