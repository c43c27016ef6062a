// Reads one recipe, and ends. Node caches the JavaScript and JSON that a thread imports, so each reading needs its own.
import { realpath } from 'node:fs/promises';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { loadRecipe } from '../load-recipe.ts';
import type { Reading, Revision } from './reader.ts';

const file: string = workerData;
const KARST = fileURLToPath(new URL('../..', import.meta.url));
const pathOf = (url: string): string => path.normalize(url.startsWith('file:') ? fileURLToPath(url) : url);
const isUsers = (name: string): boolean =>
  path.isAbsolute(name) && !name.startsWith(KARST) && !name.split(path.sep).includes('node_modules');

/** The engine sees every script, whether jiti transpiled it or left it to Node. */
function listenForScripts(): Set<string> {
  const scripts = new Set<string>();
  const session = new Session();
  const note = ({ params: { url } }: { params: { url: string } }): void => void scripts.add(pathOf(url));
  session.connect();
  session.on('Debugger.scriptParsed', note).on('Debugger.scriptFailedToParse', note);
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
  return scripts;
}

/** Adds the innermost of the user's lines that was running. A syntax error names its own. */
function mistakeOf({ message, cause }: Error, sources: readonly string[]): string {
  const frames = (cause instanceof Error ? (cause.stack ?? '') : '').matchAll(
    /^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm,
  );
  for (const [, url, line] of message.includes('ParseError') ? [] : frames) {
    const source = pathOf(url);
    if (sources.includes(source)) return `${message}\nat ${path.relative('.', source)}:${line}`;
  }
  return message;
}

async function read(scripts: ReadonlySet<string>): Promise<Reading> {
  const outcome = await loadRecipe(file).catch((error: Error) => error);
  // JSON is no script, but is in this cache however it was imported.
  const imported = [...scripts, ...Object.keys(createRequire(import.meta.url).cache)].filter(isUsers);
  const sources = [path.resolve(file), await realpath(file).catch(() => path.resolve(file)), ...imported];
  const revision: Revision =
    outcome instanceof Error ? { mistake: mistakeOf(outcome, sources) } : { recipe: outcome };
  return { revision, sources };
}

// The thread is started ahead of need, and loading the transpiler is most of a reading's time.
if (path.extname(file).toLowerCase() !== '.json') {
  const { createJiti } = await import('jiti');
  createJiti(import.meta.url, { fsCache: false }).transform({ source: '', ts: true });
}
Error.stackTraceLimit = 100;
const scripts = listenForScripts();
parentPort?.once('message', async () => parentPort?.postMessage(await read(scripts)));
