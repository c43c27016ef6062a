import { SaveError } from '../../save/error.ts';
import { type Connection, connect, disconnect, rollBack, type Statement, saveErrorFor } from './database.ts';

/** Changes a save's edits and its checksum, a transaction at a time. */
export class EditWriter {
  readonly #connection: Connection;
  readonly #label: string;
  /** Prepared once, since libsql frees a statement only when it is collected. */
  readonly #statements: Record<'checksum' | 'seal' | 'drop' | 'add', Statement>;
  /** Those that the file may have: more than one after a commit that failed, and yet may have landed. */
  #ownChecksums: unknown[];

  /** `checksum` is the one that the file was read with. */
  static async open(file: string, label: string, checksum: number): Promise<EditWriter> {
    let connection: Connection | undefined;
    try {
      connection = await connect(file);
      return new EditWriter(connection, label, checksum);
    } catch (error) {
      if (connection) disconnect(connection);
      throw saveErrorFor(error, label, 'open');
    }
  }

  private constructor(connection: Connection, label: string, checksum: number) {
    // The checksum does not cover the keys and the lists of free space by which SQLite finds where to write.
    if (connection.prepare(`SELECT 1 FROM pragma_quick_check WHERE quick_check != 'ok'`).all().length > 0) {
      const advice = 'exportSave(await loadWorld(file)) may give a sound copy';
      throw new SaveError('SAVE_DAMAGED', `${label} is damaged, and is not safe to write; ${advice}`);
    }
    // EXTRA also waits for the journal's removal, which is what commits.
    connection.exec('PRAGMA file.synchronous = EXTRA');
    // The change of mode clears away the unused journal of a writer that was killed.
    connection.exec('PRAGMA file.journal_mode = PERSIST; PRAGMA file.journal_mode = DELETE');
    this.#connection = connection;
    this.#label = label;
    this.#ownChecksums = [checksum];
    this.#statements = {
      checksum: connection.prepare('SELECT CAST(json AS INTEGER) FROM checksum').pluck(),
      seal: connection.prepare('UPDATE checksum SET json = ?'),
      drop: connection.prepare('DELETE FROM edits WHERE number >= ?'),
      add: connection.prepare('INSERT INTO edits SELECT ? + key, value FROM json_each(?)'),
    };
  }

  write(kept: number, edits: readonly string[], checksum: number): void {
    try {
      this.#connection.exec('BEGIN IMMEDIATE');
      // Another may have got past the lock. SQLite's `data_version` cannot tell, since a failed write changes it too.
      const [found] = this.#statements.checksum.all();
      if (!this.#ownChecksums.includes(found)) {
        throw new SaveError('SAVE_LOCKED', `cannot write ${this.#label}: another writer has changed it`);
      }
      this.#statements.drop.run(kept);
      this.#statements.add.run(kept, JSON.stringify(edits));
      this.#statements.seal.run(`${checksum}`);
      this.#ownChecksums = [found, checksum];
      this.#connection.exec('COMMIT');
      this.#ownChecksums.shift();
    } catch (error) {
      this.#recover();
      throw saveErrorFor(error, this.#label, 'write');
    }
  }

  close(): void {
    disconnect(this.#connection);
  }

  /** After some failures SQLite restores the file only when it is next read, and a copy made before that is torn. */
  #recover(): void {
    try {
      rollBack(this.#connection);
      this.#statements.checksum.all();
    } catch {
      // The journal stays for the next attempt, and the first failure is the one to report.
    }
  }
}
