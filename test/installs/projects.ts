// A user's projects: folders outside the checkout, that get Karst only as a package.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify, stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';

/** A user's shell has none of the settings that npm and Vitest give to their children. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config)|NODE_ENV$|VITEST|BASE_URL$)/.test(name),
    ),
  ),
  NEXT_TELEMETRY_DISABLED: '1',
};

/** Folders under the system's temporary one, which `remove` deletes. */
export async function createScratch() {
  const root = await mkdtemp(path.join(tmpdir(), 'karst-'));
  return { at: (...names) => path.join(root, ...names), remove: () => rm(root, { recursive: true }) };
}

/** Returns what the program prints, and throws all of its output if it fails. */
export async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

/** Packs the package in a folder, and returns npm's account of it, with the tarball's path as `file`. */
export async function pack(folder) {
  const [packed] = JSON.parse(await run(folder, 'npm', 'pack', '--json'));
  return { ...packed, file: path.join(folder, packed.filename) };
}

/** The README's first program, with a way to make its view cheaper, and a watch on what it draws. */
async function snippet() {
  const [, program] = (await readFile('README.md', 'utf8')).match(/```ts\n(.*?)```/s);
  const adjustable = program.replace('scene, camera }', 'scene, camera, ...globalThis.viewOptions }');
  return `import { watch } from './watch.js';\n${adjustable}watch(renderer, view);\n`;
}

/** Adds the files of the `vite` or the `next` project, whose page runs the README's snippet. */
export async function addPage(project, kind) {
  await cp(path.join(import.meta.dirname, kind), project, { recursive: true });
  await cp(path.join(import.meta.dirname, 'watch.js'), path.join(project, 'watch.js'));
  await writeFile(path.join(project, 'snippet.js'), await snippet());
}

/** Runs a server until the test ends, and returns the first local URL that it prints. */
export async function serve(cwd, program, ...args) {
  // In a group of its own, so that its children end with it.
  const server = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    if (server.exitCode === null) process.kill(-server.pid);
    await exited;
  });
  for await (const line of createInterface(server.stdout)) {
    const [url] = stripVTControlCharacters(line).match(/http:\/\/127\.0\.0\.1:[^\s"]+/) ?? [];
    if (!url) continue;
    setImmediate(() => server.stdout.resume());
    return url;
  }
  throw new Error(`${program} ${args.join(' ')} ended, and printed no URL`);
}
