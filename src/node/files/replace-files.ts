// Writes files so that each is either as it was, or whole. The new bytes go to a draft beside it, which is renamed.
import { renameSync, rmSync } from 'node:fs';
import { access, chmod, constants, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { KarstError } from '../../math/error.ts';
import { reasonFor } from './reason.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const DRAFT = /^\.karst-draft-(\d+)-\d+$/;
let draftCount = 0;

/** Throws if a file could not be replaced, so that no work is spent on it. It changes nothing. */
export async function checkReplaceable(file: string): Promise<void> {
  await targetOf(file).catch(failure(file));
}

/** All the drafts are written before any is renamed. Links are followed, and a file keeps its permissions. */
export async function replaceFiles(contents: ReadonlyMap<string, Uint8Array | string>): Promise<void> {
  const drafts: { draft: string; target: string; file: string }[] = [];
  const discard = (): void => {
    for (const { draft } of drafts) rmSync(draft, { force: true });
  };
  const stopWatching = beforeEnding(discard);
  try {
    for (const [file, bytes] of contents) {
      const { target, mode } = await targetOf(file).catch(failure(file));
      const folder = path.dirname(target);
      const draft = path.join(folder, `.karst-draft-${process.pid}-${draftCount++}`);
      drafts.push({ draft, target, file });
      await sweep(folder);
      await writeFile(draft, bytes, { flush: true }).catch(failure(file));
      if (mode !== undefined) await chmod(draft, mode).catch(failure(file));
    }
    // With no pause between them, no signal is heard until all are in place.
    for (const { draft, target, file } of drafts) {
      try {
        renameSync(draft, target);
      } catch (cause) {
        failure(file)(cause);
      }
    }
  } finally {
    discard();
    stopWatching();
  }
}

const failure =
  (file: string) =>
  (cause: unknown): never => {
    throw new KarstError(`cannot write ${file}: ${reasonFor(cause)}`, { cause });
  };

async function targetOf(file: string): Promise<{ target: string; mode?: number }> {
  const stats = await stat(file).catch((error) => {
    if (error.code !== 'ENOENT') throw error;
  });
  // A rename would put a plain file in the place of a device or a pipe.
  if (stats ? !stats.isFile() : /[/\\]$|^$/.test(file)) throw new Error('it is not a plain file');
  if (stats) await access(file, constants.W_OK);
  const target = stats ? await realpath(file) : file;
  await access(path.dirname(target), constants.W_OK);
  return { target, mode: stats?.mode };
}

/** Removes the drafts of processes that were killed outright. That is a courtesy, so it never fails. */
async function sweep(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = DRAFT.exec(name)?.[1];
    if (pid && hasEnded(Number(pid))) await rm(path.join(folder, name)).catch(() => {});
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Has `cleanUp` run before a signal or `process.exit` ends the process, until the function returned is called. */
function beforeEnding(cleanUp: () => void): () => void {
  const onSignal = (signal: NodeJS.Signals): void => {
    // A program that listens too decides for itself whether to end.
    if (process.listeners(signal).some((listener) => !watchers.has(listener))) return;
    cleanUp();
    stop();
    process.kill(process.pid, signal);
  };
  const stop = (): void => {
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    process.off('exit', cleanUp);
  };
  watchers.add(onSignal);
  for (const signal of ENDING_SIGNALS) process.prependListener(signal, onSignal);
  process.on('exit', cleanUp);
  return stop;
}

const watchers = new WeakSet<object>();
