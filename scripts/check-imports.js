// Fails when an import points up the layers, or brings three.js or Node onto a path that must run without it.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Lowest first. A file may import from its own layer and from those before it. */
const LAYERS = [
  'math',
  'field',
  'mesh',
  'visibility',
  'world',
  'save',
  'stream',
  'net',
  'index.ts',
  'import',
  'three',
  'export',
  'node',
  'cli',
];
const IMPORT = /(?:\bfrom|\bimport)\s*\(?\s*'([^']+)'/g;

const rankOf = (file) => LAYERS.indexOf(path.relative('src', file).split(path.sep)[0]);

function faultIn(file, specifier) {
  const target = specifier.startsWith('.') ? path.join(path.dirname(file), specifier) : undefined;
  if (!file.startsWith('src')) return target?.startsWith('src') && 'use a public export';

  const rank = rankOf(file);
  if (rank < 0) return 'its folder is not a known layer';
  if (target) return (rankOf(target) < 0 || rankOf(target) > rank) && 'imports point only down the layers';
  if (/^three(\/|$)/.test(specifier))
    return rank < LAYERS.indexOf('three') && 'this layer runs without three.js';
  // A `.node.ts` file is reached only through the "node" condition in package.json.
  const needsNode = specifier.startsWith('node:') && !file.endsWith('.node.ts');
  return needsNode && rank < LAYERS.indexOf('node') && 'this layer runs in a browser';
}

const faults = readdirSync('.')
  .filter((folder) => ['src', 'studio', 'examples'].includes(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
  .filter((file) => /\.[jt]s$/.test(file) && !file.endsWith('.test.ts'))
  .flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(IMPORT)].flatMap(([, specifier]) => {
      const fault = faultIn(file, specifier);
      return fault ? `${file} imports '${specifier}': ${fault}` : [];
    }),
  );

console.log(faults.join('\n') || 'Imports point down the layers.');
process.exitCode = faults.length > 0 ? 1 : 0;
