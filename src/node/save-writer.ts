import { SaveError } from '../save/error.ts';
import type { Edit } from '../world/edits/edit.ts';
import { type Connection, rollBack, type Statement, saveErrorFor } from './save-database.ts';

/** Changes a save's table of edits, a transaction at a time. */
export class EditWriter {
  readonly #connection: Connection;
  readonly #label: string;
  /** Prepared once, since libsql frees a statement only when it is collected. */
  readonly #statements: Record<'last' | 'drop' | 'add', Statement>;
  /** The last rows that the table may have: more than one after a commit that failed, and yet may have landed. */
  #ownEnds: unknown[];

  constructor(connection: Connection, label: string) {
    this.#connection = connection;
    this.#label = label;
    // EXTRA also waits for the journal's removal, which is what commits.
    connection.exec('PRAGMA file.synchronous = EXTRA');
    // The change of mode clears away the unused journal of a writer that was killed.
    connection.exec('PRAGMA file.journal_mode = PERSIST; PRAGMA file.journal_mode = DELETE');
    this.#statements = {
      last: connection.prepare(`SELECT number || ' ' || hex(json) FROM edits ORDER BY number DESC LIMIT 1`),
      drop: connection.prepare('DELETE FROM edits WHERE number >= ?'),
      add: connection.prepare('INSERT INTO edits SELECT ? + key, value FROM json_each(?)'),
    };
    this.#ownEnds = [this.#end()];
  }

  write(kept: number, edits: readonly Edit[]): void {
    try {
      this.#connection.exec('BEGIN IMMEDIATE');
      // Another may have got past the lock. SQLite's `data_version` cannot tell, since a failed write changes it too.
      const found = this.#end();
      if (!this.#ownEnds.includes(found)) {
        throw new SaveError('SAVE_LOCKED', `cannot write ${this.#label}: another writer has changed it`);
      }
      this.#statements.drop.run(kept);
      this.#statements.add.run(kept, JSON.stringify(edits));
      this.#ownEnds = [found, this.#end()];
      this.#connection.exec('COMMIT');
      this.#ownEnds.shift();
    } catch (error) {
      this.#recover();
      throw saveErrorFor(error, this.#label, 'write');
    }
  }

  /** After some failures SQLite restores the file only when it is next read, and a copy made before that is torn. */
  #recover(): void {
    try {
      rollBack(this.#connection);
      this.#end();
    } catch {
      // The journal stays for the next attempt, and the first failure is the one to report.
    }
  }

  #end(): unknown {
    return this.#statements.last.pluck().all()[0];
  }
}
