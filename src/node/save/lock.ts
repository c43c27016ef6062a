// One writer to a save. The lock is the system's, taken through SQLite, so it ends with its process.
//
// It is on an empty file beside the save. On the save itself it would be lost as soon as the process read or copied
// that file, since POSIX drops a process's locks when it closes any descriptor of the same file.
import { existsSync, rmSync } from 'node:fs';
import { atExit } from './at-exit.ts';
import { connect, disconnect } from './database.ts';

/** Enough for two that start together to settle which has it. */
const WAIT_MS = 50;

/** A file that stays behind locks nothing. */
function remove(file: string): void {
  try {
    rmSync(file);
  } catch {}
}

/** Returns the function that frees it. If another has it, SQLite's error is thrown. */
export async function lockSave(save: string): Promise<() => void> {
  const file = `${save}-lock`;
  const connection = await connect(file, WAIT_MS);
  try {
    connection.exec('PRAGMA file.journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    disconnect(connection);
    throw error;
  }
  if (!existsSync(file)) {
    // The last writer removed it while this one waited.
    disconnect(connection);
    return lockSave(save);
  }

  const cancel = atExit(() => remove(file));
  return () => {
    cancel();
    // Only Windows cannot remove an open file, and only there is it safe to remove a freed one.
    if (process.platform !== 'win32') remove(file);
    disconnect(connection);
    if (process.platform === 'win32') remove(file);
  };
}
