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
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { KarstError, show } from '../../math/error.ts';
import type { Contents } from '../../save/contents.ts';
import { SaveError } from '../../save/error.ts';
import { openStored, type Save, type SaveOptions, type Store } from '../../save/save.ts';
import { checkKind, checkLength, decodeSave, encodeSave } from '../../save/save-file.ts';
import { HEADER } from '../../save/sqlite-pages.ts';
import { atExit } from './at-exit.ts';
import { connect, disconnect, saveErrorFor } from './database.ts';
import { lockSave } from './lock.ts';
import { EditWriter } from './writer.ts';

/** Opens a save file for writing, or creates it from `recipe` and `seed`. Failures are `SaveError`s. */
export function openSave(file: string, options: SaveOptions = {}): Promise<Save> {
  return openStored(() => FileStore.take(file, options.recipe !== undefined), options);
}

/** What a save file holds, whether or not a writer has it open. */
export async function readSaveFile(file: string): Promise<Contents> {
  if (!existsSync(file)) throw new SaveError('SAVE_MISSING', `${file} does not exist`);
  return readContents(file, file);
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
  #cancelAtExit: (() => void) | undefined;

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
    const contents = await readContents(this.#file, this.label);
    this.#writer = await EditWriter.open(this.#file, this.label, contents.checksum);
    return contents;
  }

  async create(contents: Contents): Promise<void> {
    const draft = `${this.#file}-new`;
    try {
      writeFileSync(draft, encodeSave(contents));
      sync(draft, 'r+');
      // SQLite would play the journal of a save that once had this name back into the new one.
      rmSync(`${this.#file}-journal`, { force: true });
      renameSync(draft, this.#file);
      if (process.platform !== 'win32') sync(path.dirname(this.#file), 'r');
    } catch (error) {
      rmSync(draft, { force: true });
      throw saveErrorFor(error, this.label, 'write');
    }
    this.#writer = await EditWriter.open(this.#file, this.label, contents.checksum);
  }

  write(kept: number, edits: readonly string[], checksum: number): void {
    (this.#writer as EditWriter).write(kept, edits, checksum);
  }

  atExit(write: () => void): void {
    this.#cancelAtExit = atExit(write);
  }

  async close(): Promise<void> {
    this.#cancelAtExit?.();
    try {
      this.#writer?.close();
    } finally {
      this.#unlock();
    }
  }
}

async function readContents(file: string, label: string): Promise<Contents> {
  try {
    // Before SQLite sees it, which would take an empty file for a new database, and may tidy another program's.
    checkKind(headOf(file)[0], label);
    const bytes = await bytesBetweenWrites(file).catch((error) => {
      // If it is short, that explains the failure.
      checkLength(...headOf(file), label);
      throw error;
    });
    return decodeSave(bytes, label);
  } catch (error) {
    throw saveErrorFor(error, label, 'open');
  }
}

/** A query makes SQLite roll back a write that was cut short, and keep others out until its transaction ends. */
async function bytesBetweenWrites(file: string): Promise<Uint8Array> {
  const connection = await connect(path.resolve(file));
  try {
    connection.exec('BEGIN');
    connection.prepare('SELECT count(*) FROM file.sqlite_schema').all();
    return readFileSync(file);
  } finally {
    disconnect(connection);
  }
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
