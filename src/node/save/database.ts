// SQLite connections to a save and to its lock, and what their failures mean.
import type Database from 'libsql';
import { SaveError } from '../../save/error.ts';
import { reasonFor } from '../files/reason.ts';

export type Connection = Database.Database;
export type Statement = Database.Statement<unknown[]>;

/** How long a reader waits for a write to end, and a write for readers. */
const WAIT_MS = 10_000;

/**
 * Opens a file as the schema `file`. libsql's own `close` leaves a database open until its statements have been
 * collected, where an attached one can be closed at once.
 */
export async function connect(file: string, waitMs = WAIT_MS): Promise<Connection> {
  const { default: Database } = await import('libsql');
  const connection = new Database(':memory:');
  connection.exec(`PRAGMA busy_timeout = ${waitMs}`);
  connection.prepare('ATTACH ? AS file').run(file);
  return connection;
}

export function rollBack(connection: Connection): void {
  if (connection.inTransaction) connection.exec('ROLLBACK');
}

export function disconnect(connection: Connection): void {
  rollBack(connection);
  connection.exec('DETACH file');
  connection.close();
}

/** Names a failure of SQLite's or of the system's. */
export function saveErrorFor(cause: unknown, label: string, verb: 'open' | 'write'): SaveError {
  if (cause instanceof SaveError) return cause;
  const { code = '' } = cause as { code?: string };
  // SQLite reports a quota or a limit on file size as a failed write.
  if (/^(SQLITE_FULL|SQLITE_IOERR_WRITE|ENOSPC|EDQUOT|EFBIG)$/.test(code)) {
    const message = `cannot write ${label}: the disk is full, or will take no more`;
    return new SaveError('SAVE_DISK_FULL', message, { cause });
  }
  if (code.startsWith('SQLITE_BUSY')) {
    return new SaveError('SAVE_LOCKED', `${label} is locked: another writer has it open`, { cause });
  }
  if (/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(code)) {
    return new SaveError('SAVE_DAMAGED', `${label} is damaged: ${reasonFor(cause)}`, { cause });
  }
  return new SaveError('SAVE_IO', `cannot ${verb} ${label}: ${reasonFor(cause)}`, { cause });
}
