// What the built package adds to a user's bundle. Run as a program, it prints the sizes.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

export const ENTRIES = {
  all: "export * from 'karst'",
  world: "export { openWorld, presets } from 'karst'",
  field: "export { compileField, field } from 'karst'",
};

const kilobytesOf = (files) =>
  files.reduce((sum, file) => sum + gzipSync(file.code ?? file.source).length, 0) / 1000;

/** Minified and gzipped kilobytes, of a page's chunks and of its worker, and the modules in the former. */
export async function bundle(source) {
  const input = path.resolve('entry.js');
  const ifEntry = (value) => (id) => (id === input ? value : null);
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [{ name: 'entry', resolveId: ifEntry(input), load: ifEntry(source) }],
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
  });
  const chunks = output.filter(({ type }) => type === 'chunk');
  return {
    page: kilobytesOf(chunks),
    worker: kilobytesOf(output.filter(({ type }) => type === 'asset')),
    modules: chunks.flatMap(({ moduleIds }) => moduleIds),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const source of Object.values(ENTRIES)) {
    const { page, worker } = await bundle(source);
    console.log(
      `${source}: ${page.toFixed(1)} KB${worker ? `, and a worker of ${worker.toFixed(1)} KB` : ''}`,
    );
  }
}
