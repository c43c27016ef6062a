// Saves in SQLite files. They use a rollback journal, so that between writes the one file holds everything.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { KarstError, show } from '../math/error.ts';
import { type Contents, checkNumbering } from '../save/contents.ts';
import { orDamaged, SaveError } from '../save/error.ts';
import { openStored, type Save, type SaveOptions, type Store } from '../save/save.ts';
import { checkKind, checkLength, saveFileOf } from '../save/save-file.ts';
import { HEADER } from '../save/sqlite-pages.ts';
import type { Edit } from '../world/edits/edit.ts';
import { type Connection, connect, disconnect, rollBack, saveErrorFor } from './save-database.ts';
import { lockSave } from './save-lock.ts';
import { EditWriter } from './save-writer.ts';

/** How long a reader waits for a write to end, and a write for readers. */
const WAIT_MS = 10_000;

/** Opens a save file for writing, or creates it from `recipe` and `seed`. Failures are `SaveError`s. */
export function openSave(file: string, options: SaveOptions = {}): Promise<Save> {
  return openStored(() => FileStore.take(file, options.recipe !== undefined), options);
}

/** What a save file holds, whether or not a writer has it open. */
export async function readSaveFile(file: string): Promise<Contents> {
  if (!existsSync(file)) throw new SaveError('SAVE_MISSING', `${file} does not exist`);
  const { connection, contents } = await openAndRead(file, file);
  disconnect(connection);
  return contents;
}

/** A file's first bytes, and its length. */
export function headOf(file: string): [head: Uint8Array, length: number] {
  const descriptor = openSync(file, 'r');
  try {
    const head = new Uint8Array(HEADER.length);
    return [head.subarray(0, readSync(descriptor, head)), fstatSync(descriptor).size];
  } finally {
    closeSync(descriptor);
  }
}

class FileStore implements Store {
  readonly label: string;
  /** Each write blocks the thread until the disk has it. */
  readonly delayMs = 200;
  readonly #file: string;
  readonly #unlock: () => void;
  #writer: EditWriter | undefined;
  #connection: Connection | undefined;

  static async take(label: string, mayCreate: boolean): Promise<FileStore> {
    if (typeof label !== 'string' || label === '') {
      throw new KarstError(`file is ${show(label)}; it must be a path`);
    }
    try {
      const exists = isThere(label);
      if (!exists && !mayCreate) {
        throw new SaveError('SAVE_MISSING', `${label} does not exist; give a recipe to create it`);
      }
      // Every path to one save must lead to one lock.
      const file = exists
        ? realpathSync(label)
        : path.join(realpathSync(path.dirname(label)), path.basename(label));
      if (exists) checkKind(headOf(file)[0], label);
      for (const each of exists ? [file, path.dirname(file)] : [path.dirname(file)])
        accessSync(each, constants.W_OK);
      return new FileStore(file, label, await lockSave(file));
    } catch (error) {
      throw saveErrorFor(error, label, 'open');
    }
  }

  private constructor(file: string, label: string, unlock: () => void) {
    this.#file = file;
    this.label = label;
    this.#unlock = unlock;
  }

  async read(): Promise<Contents | undefined> {
    if (!isThere(this.#file)) return undefined;
    const { connection, contents } = await openAndRead(this.#file, this.label);
    this.#connection = connection;
    try {
      this.#writer = new EditWriter(connection, this.label);
    } catch (error) {
      throw saveErrorFor(error, this.label, 'open');
    }
    return contents;
  }

  async create(origin: string): Promise<void> {
    const draft = `${this.#file}-new`;
    try {
      writeFileSync(draft, saveFileOf(origin, []));
      sync(draft, 'r+');
      // SQLite would play the journal of a save that once had this name back into the new one.
      rmSync(`${this.#file}-journal`, { force: true });
      renameSync(draft, this.#file);
      if (process.platform !== 'win32') sync(path.dirname(this.#file), 'r');
    } catch (error) {
      rmSync(draft, { force: true });
      throw saveErrorFor(error, this.label, 'write');
    }
    await this.read();
  }

  async write(kept: number, edits: readonly Edit[]): Promise<void> {
    (this.#writer as EditWriter).write(kept, edits);
  }

  async close(): Promise<void> {
    try {
      if (this.#connection) disconnect(this.#connection);
    } finally {
      this.#unlock();
    }
  }
}

async function openAndRead(
  file: string,
  label: string,
): Promise<{ connection: Connection; contents: Contents }> {
  let connection: Connection | undefined;
  try {
    // Before SQLite sees it, which would take an empty file for a new database, and may tidy another program's.
    checkKind(headOf(file)[0], label);
    try {
      connection = await connect(path.resolve(file), WAIT_MS);
      connection.exec('BEGIN');
      const contents = {
        origin: textOf(connection, 'origin', label),
        edits: textOf(connection, 'edits', label),
      };
      return { connection, contents };
    } finally {
      // Only now has an unfinished write been rolled back. If it is short, that explains any other failure.
      checkLength(...headOf(file), label);
      if (connection) rollBack(connection);
    }
  } catch (error) {
    if (connection) disconnect(connection);
    throw saveErrorFor(error, label, 'open');
  }
}

/** A table's JSON, with commas between its rows. It is read as bytes, since libsql aborts on text that is not UTF-8. */
function textOf(connection: Connection, table: string, label: string): string {
  const [count, last, bytes] = connection
    .prepare(`SELECT count(*), max(number), CAST(group_concat(json) AS BLOB) FROM ${table}`)
    .raw()
    .all()[0] as [number, number | null, ArrayBuffer | null];
  return orDamaged(label, () => {
    checkNumbering(count, last ?? -1);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes ?? undefined);
  });
}

/** A link to a disk that is not mounted is there, and must not be replaced by a new save. */
function isThere(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

function sync(file: string, flags: string): void {
  const descriptor = openSync(file, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
