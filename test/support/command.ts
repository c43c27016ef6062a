import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

const BIN = path.resolve('dist/cli/main.js');

/** A folder far from any `node_modules`, holding the given files until the test ends. */
export async function folderWith(files = {}) {
  const folder = await mkdtemp(path.join(tmpdir(), 'karst-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await writeFile(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

export function karst(commandLine, { cwd, env } = {}) {
  const args = [BIN, ...commandLine.split(' ')];
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      args,
      { cwd, env: { ...process.env, ...env }, timeout: 100_000 },
      (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Runs the studio's server until the test ends, and returns its URL. */
export async function startStudio(commandLine, { cwd } = {}) {
  const args = [BIN, ...commandLine.split(' '), '--json'];
  const server = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void server.kill());
  const [line] = await once(createInterface(server.stdout), 'line');
  return JSON.parse(line).url;
}
