import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FSWatcher } from 'chokidar';
import { reasonFor } from '../files/reason.ts';
import { Reader, type Revision } from './reader.ts';

/** Follows a recipe's files until it is closed. */
export interface RecipeWatcher {
  /** Stops watching. The listener hears no more. */
  close(): Promise<void>;
}

/** A save may be several writes, or a removal and a rename. It is over after this much quiet. */
const SETTLING_MS = 100;
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$/i;

/**
 * Reads a recipe as `loadRecipe` does, and again whenever it or a module that it imports is saved. `listener` hears
 * of the first reading before this resolves, and then of each that differs from the last.
 */
export async function watchRecipe(
  file: string,
  listener: (revision: Revision) => void,
): Promise<RecipeWatcher> {
  const watcher = new Watcher(file, listener, (await import('chokidar')).watch);
  await watcher.start();
  return watcher;
}

class Watcher implements RecipeWatcher {
  readonly #file: string;
  readonly #listener: (revision: Revision) => void;
  readonly #watch: typeof import('chokidar').watch;
  /** Folders are watched, and not files, since a file may be replaced or not be there yet. */
  readonly #folders = new Map<string, FSWatcher>();
  #sources: ReadonlySet<string>;
  #revision: Revision | undefined;
  #reader: Reader | undefined;
  #spare: Reader | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(file: string, listener: (revision: Revision) => void, watch: typeof import('chokidar').watch) {
    this.#file = file;
    this.#listener = listener;
    this.#watch = watch;
    this.#sources = new Set([path.resolve(file)]);
  }

  async start(): Promise<void> {
    await this.#watchFolders();
    while (!this.#revision) await this.#read();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await Promise.all([this.#reader, this.#spare, ...this.#folders.values()].map((each) => each?.close()));
  }

  async #read(): Promise<void> {
    void this.#reader?.close();
    const reader = this.#spare ?? new Reader(this.#file);
    [this.#reader, this.#spare] = [reader, undefined];
    const { revision, sources } = await reader.read();
    if (reader !== this.#reader || this.#isClosed) return;
    [this.#reader, this.#spare] = [undefined, new Reader(this.#file)];

    // A mistake may have stopped it short of some imports.
    this.#sources = new Set([...sources, ...('mistake' in revision ? this.#sources : [])]);
    const isNews = !isDeepStrictEqual(revision, this.#revision);
    this.#revision = revision;
    if (isNews) this.#listener(revision);
    // Something may have been saved in a folder before it was watched.
    if (await this.#watchFolders()) this.#readSoon();
  }

  #readSoon(): void {
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(() => this.#read(), SETTLING_MS);
  }

  /** Until a reading has ended well, nobody knows which files it needs. */
  #mayMatter(file: string): boolean {
    const isSound = !this.#reader && this.#revision && 'recipe' in this.#revision;
    return isSound ? this.#sources.has(file) : IMPORTABLE.test(file);
  }

  /** Returns whether any is new. */
  async #watchFolders(): Promise<boolean> {
    const folders = new Set([...this.#sources].map((source) => path.dirname(source)));
    const unwatched = this.#isClosed ? [] : [...folders].filter((folder) => !this.#folders.has(folder));
    await Promise.all(unwatched.map((folder) => this.#watchFolder(folder)));
    return unwatched.length > 0;
  }

  #watchFolder(folder: string): Promise<void> {
    const watcher = this.#watch(folder, {
      depth: 0,
      ignoreInitial: true,
      ignorePermissionErrors: true,
      ignored: (name, stats) => stats?.isFile() === true && !IMPORTABLE.test(name),
    });
    this.#folders.set(folder, watcher);
    return new Promise((resolve) => {
      watcher
        .on('all', (_, name) => this.#mayMatter(path.resolve(name)) && this.#readSoon())
        .on('error', (error) => console.error(`karst: cannot watch ${folder}: ${reasonFor(error)}`))
        .once('ready', resolve);
    });
  }
}
