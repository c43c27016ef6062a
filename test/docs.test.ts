// Compiles every example in the manual, and runs those that need no browser, as a reader would.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import path from 'node:path';
import { createJiti } from 'jiti';
import * as library from 'karst';
import { describe, expect, test } from 'vitest';
import { folderWith, karst } from './support/command.ts';

const PAGES = ['.', 'docs', 'docs/api'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(folder, name)),
);

function snippetsOf(page) {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: source, index }) => ({
    page,
    language,
    source,
    line: text.slice(0, index).split('\n').length,
  }));
}

const SNIPPETS = PAGES.flatMap(snippetsOf);
const snippetsIn = (...languages) => SNIPPETS.filter(({ language }) => languages.includes(language));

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
  // One that needs files or ports, or declares what the reader has already, is only compiled.
  const needsMore = /^declare |from 'karst\/node'/m;
  const snippets = snippetsOf(`docs/${page}`).filter(({ source }) => !needsMore.test(source));

  for (const [index, { language, source, line }] of snippets.entries()) {
    test(`the example at line ${line} runs`, () => RUNNERS[language](source, snippets[index - 1]));
  }
});

test('no snippet is in a language that goes unchecked', () => {
  const languages = ['ts', 'tsx', 'sh', 'json', 'sql', 'text'];
  expect(SNIPPETS.filter(({ language }) => !languages.includes(language))).toEqual([]);
});

test('every module type-checks against the built package', async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    moduleDetection: 'force',
    jsx: 'react-jsx',
    types: ['node'],
  };
  const files = snippetsIn('ts', 'tsx').map(({ page, line, language, source }) => [
    `${path.basename(page)}-line-${line}.${language}`,
    source,
  ]);
  const cwd = await folderWith({
    'tsconfig.json': { compilerOptions },
    'world.json': library.presets.surface,
    ...Object.fromEntries(files),
  });
  await mkdir(path.join(cwd, 'node_modules'));
  const link = (target, name) => symlink(target, path.join(cwd, 'node_modules', name), 'junction');
  await link(process.cwd(), 'karst');
  for (const name of readdirSync('node_modules')) await link(path.resolve('node_modules', name), name);

  const tsc = path.resolve('node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc], { cwd, encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test('every command line uses options that its command has, and scripts that exist', async () => {
  const lines = snippetsIn('sh').flatMap(({ source }) => source.replaceAll('\\\n', '').split('\n'));
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const [, name] of lines.join('\n').matchAll(/npm run ([\w:]+)/g))
    expect(scripts).toHaveProperty([name]);

  const helps = {};
  for (const line of lines) {
    const [, command, rest] = line.match(/^(?:npx )?karst ([\w-]+)([^#]*)/) ?? [];
    if (!command) continue;
    helps[command] ??= (await karst(`${command} --help`)).stdout;
    expect(helps[command], line).toMatch(/^Usage/);
    for (const [flag] of rest.matchAll(/(?<= )--?[a-z][\w-]*/g)) {
      expect(helps[command], line).toMatch(new RegExp(` ${flag}[ ,]`));
    }
  }
  expect(Object.keys(helps)).toContain('render');
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const anchorsIn = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)$/gm)].map(([, heading]) => anchorOf(heading));
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? path.join(path.dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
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
