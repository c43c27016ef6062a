// Saves in IndexedDB. All of a site's are in one database, so that replacing one is a single transaction.
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import { KarstError, show } from '../math/error.ts';
import { type Contents, checkVersion, contentsOf, SAVE_FORMAT_VERSION } from './contents.ts';
import { orDamaged, SaveError } from './error.ts';
import { openStored, type Save, type SaveOptions, type Store } from './save.ts';
import { readSave } from './save-file.ts';

interface Schema extends DBSchema {
  origins: { key: string; value: { format: number; json: string } };
  /** By name and number: `EDITS_PER_PAGE` edits, one to a line, or fewer in the last. */
  pages: { key: [string, number]; value: string };
  checksums: { key: string; value: number };
}
const STORES = ['origins', 'pages', 'checksums'] as const;
type Change = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

/** IndexedDB's cost is mostly by the record. */
const EDITS_PER_PAGE = 256;
/** A page that reloads may start before the old one's lock has gone. */
const LOCK_WAIT_MS = 1000;

/** Opens the save of this name for writing, or creates it from `recipe` and `seed`. Failures are `SaveError`s. */
export function openBrowserSave(name: string, options: SaveOptions = {}): Promise<Save> {
  return openStored(() => BrowserStore.take(name), options);
}

/** Stores a save file under a name. One that is in use is refused, unless `replace` is set. */
export async function importBrowserSave(
  name: string,
  file: Blob | Uint8Array | ArrayBuffer,
  { replace = false }: { readonly replace?: boolean } = {},
): Promise<void> {
  const world = readSave(file instanceof Blob ? await file.arrayBuffer() : file);
  const store = await BrowserStore.take(name);
  try {
    if (!replace && (await listBrowserSaves()).includes(name)) {
      throw new SaveError('SAVE_EXISTS', `${store.label} exists already; choose another name, or replace it`);
    }
    await store.create(contentsOf(world));
  } finally {
    await store.close();
  }
}

/** Removes a save for good, if there is one. An open one is refused. */
export async function deleteBrowserSave(name: string): Promise<void> {
  const store = await BrowserStore.take(name);
  await store.delete().finally(() => store.close());
}

/** The names of this site's saves, in order. */
export async function listBrowserSaves(): Promise<string[]> {
  const label = 'the list of saves';
  const database = await connect(label);
  return database
    .getAllKeys('origins')
    .catch(failure(label))
    .finally(() => database.close());
}

class BrowserStore implements Store {
  readonly label: string;
  /** Writing blocks nothing, and a tab may be closed at any time. */
  readonly delayMs = 0;
  readonly #name: string;
  readonly #database: IDBPDatabase<Schema>;
  readonly #unlock: () => Promise<void>;

  static async take(name: string): Promise<BrowserStore> {
    if (typeof name !== 'string' || name === '') {
      throw new KarstError(`name is ${show(name)}; it must be some text`);
    }
    const label = `the save ${show(name)}`;
    const database = await connect(label);
    try {
      return new BrowserStore(name, label, database, await lock(name, label));
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private constructor(
    name: string,
    label: string,
    database: IDBPDatabase<Schema>,
    unlock: () => Promise<void>,
  ) {
    this.#name = name;
    this.label = label;
    this.#database = database;
    this.#unlock = unlock;
  }

  async read(): Promise<Contents | undefined> {
    const [origin, keys, pages, checksum] = await Promise.all([
      this.#database.get('origins', this.#name),
      this.#database.getAllKeys('pages', this.#pagesFrom(0)),
      this.#database.getAll('pages', this.#pagesFrom(0)),
      this.#database.get('checksums', this.#name),
    ]).catch(failure(this.label));
    if (!origin && pages.length === 0) return undefined;
    return orDamaged(this.label, () => {
      if (!origin) throw new KarstError('its recipe is missing');
      checkVersion(this.label, 'format', origin.format, SAVE_FORMAT_VERSION);
      if (checksum === undefined || keys.some(([, number], index) => number !== index)) {
        throw new KarstError('some of its records are missing');
      }
      return { origin: origin.json, edits: pages.flatMap((page) => page.split('\n')), checksum };
    });
  }

  create({ origin, edits, checksum }: Contents): Promise<void> {
    return this.#change((change) => [
      change.objectStore('origins').put({ format: SAVE_FORMAT_VERSION, json: origin }, this.#name),
      change.objectStore('checksums').put(checksum, this.#name),
      ...this.#replacePages(change, 0, edits),
    ]);
  }

  write(kept: number, edits: readonly string[], checksum: number): Promise<void> {
    const first = Math.floor(kept / EDITS_PER_PAGE);
    const rewrite = async (change: Change): Promise<unknown> => {
      const page = await change.objectStore('pages').get([this.#name, first]);
      const start = page?.split('\n', kept % EDITS_PER_PAGE) ?? [];
      return Promise.all(this.#replacePages(change, first, start.concat(edits)));
    };
    return this.#change((change) => [
      change.objectStore('checksums').put(checksum, this.#name),
      rewrite(change),
    ]);
  }

  delete(): Promise<void> {
    return this.#change((change) => [
      change.objectStore('origins').delete(this.#name),
      change.objectStore('checksums').delete(this.#name),
      ...this.#replacePages(change, 0, []),
    ]);
  }

  close(): Promise<void> {
    this.#database.close();
    return this.#unlock();
  }

  async #change(request: (change: Change) => Promise<unknown>[]): Promise<void> {
    try {
      const change = this.#database.transaction(STORES, 'readwrite', { durability: 'strict' });
      await Promise.all([change.done, ...request(change)]);
    } catch (error) {
      failure(this.label)(error);
    }
  }

  #replacePages(change: Change, first: number, edits: readonly string[]): Promise<unknown>[] {
    const pages = change.objectStore('pages');
    const requests: Promise<unknown>[] = [pages.delete(this.#pagesFrom(first))];
    for (let at = 0; at < edits.length; at += EDITS_PER_PAGE) {
      const page = edits.slice(at, at + EDITS_PER_PAGE).join('\n');
      requests.push(pages.put(page, [this.#name, first + at / EDITS_PER_PAGE]));
    }
    return requests;
  }

  #pagesFrom(first: number): IDBKeyRange {
    return IDBKeyRange.bound([this.#name, first], [this.#name, Infinity]);
  }
}

async function connect(label: string): Promise<IDBPDatabase<Schema>> {
  if (!globalThis.indexedDB)
    throw new SaveError('SAVE_IO', 'browser saves need IndexedDB; in Node, use openSave');
  if (!navigator.locks)
    throw new SaveError(
      'SAVE_IO',
      'browser saves need Web Locks, which only a page from https or localhost has',
    );
  const upgrade = (database: IDBPDatabase<Schema>): void => {
    for (const store of STORES) database.createObjectStore(store);
  };
  try {
    return await openDB<Schema>('karst', SAVE_FORMAT_VERSION, { upgrade });
  } catch (error) {
    return failure(label)(error);
  }
}

/** Takes a save's Web Lock, which ends with its tab. Returns the function that frees it. */
function lock(name: string, label: string): Promise<() => Promise<void>> {
  return new Promise((resolve, reject) => {
    const hold = (): Promise<void> =>
      new Promise((free) =>
        resolve(() => {
          free();
          return held;
        }),
      );
    const held: Promise<void> = navigator.locks
      .request(`karst/${name}`, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, hold)
      .then(() => {}, failure(label))
      .catch(reject);
  });
}

const failure =
  (label: string) =>
  (cause: unknown): never => {
    const { name, message } = cause as Error;
    if (name === 'TimeoutError') {
      throw new SaveError('SAVE_LOCKED', `${label} is open already, in this tab or another`, { cause });
    }
    if (name === 'QuotaExceededError') {
      throw new SaveError('SAVE_DISK_FULL', `cannot write ${label}: this site's storage is full`, { cause });
    }
    if (name === 'VersionError') {
      throw new SaveError('SAVE_NEWER', `${label} is from a newer Karst; upgrade Karst to open it`, {
        cause,
      });
    }
    throw new SaveError('SAVE_IO', `cannot use ${label}: ${message}`, { cause });
  };
