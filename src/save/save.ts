// Keeps a store in step with a world. Files and IndexedDB differ only in the store.
import * as z from 'zod/mini';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import { callback, object, parse } from '../math/schema.ts';
import { type Entry, entriesBetween } from '../world/edits/entry.ts';
import type { RecipeInput } from '../world/recipes/recipe.ts';
import { openWorld, type World } from '../world/world.ts';
import { runningChecksums } from './checksum.ts';
import { type Contents, contentsOf, type Restored, restore } from './contents.ts';
import { SaveError } from './error.ts';

/** For `openBrowserSave`, and for `openSave` of `karst/node`. */
export interface SaveOptions {
  /** For a new save. One that exists keeps the recipe that it was made with. */
  readonly recipe?: RecipeInput;
  /** For a new save; 0 by default. One that exists is refused if it has another. */
  readonly seed?: Seed;
  /** Called when writing in the background starts to fail. By default the error goes to the console. */
  readonly onError?: (error: SaveError) => void;
}

/** One save's place, held for its only writer. Each change is whole and durable, or throws a `SaveError`. */
export interface Store {
  /** Names it in messages. */
  readonly label: string;
  /** How long edits gather before they are written. */
  readonly delayMs: number;
  /** Gives nothing if there is no such save. */
  read(): Promise<Contents | undefined>;
  create(contents: Contents): Promise<void>;
  /** Keeps the first so many edits, and puts these after them. */
  write(kept: number, edits: readonly string[], checksum: number): Promise<void> | void;
  /** For a store that writes at once: has `write` called if the process exits with the store open. */
  atExit?(write: () => void): void;
  close(): Promise<void>;
}

const optionsSchema = object({
  recipe: z.optional(z.unknown()),
  seed: z.optional(z.unknown()),
  onError: callback(),
});

const logError = (error: SaveError): void => console.error(`karst: ${error.message}`);

/** Opens the save in a store, or creates it there. The store is closed if that fails. */
export async function openStored(take: () => Promise<Store>, options: SaveOptions): Promise<Save> {
  parse(optionsSchema, options, 'options');
  const { recipe, seed, onError = logError } = options;
  normalizeSeed(seed);
  const store = await take();
  try {
    const contents = await store.read();
    if (contents) return new Save(restore(contents, store.label, seed), store, false, onError);
    if (recipe === undefined) {
      throw new SaveError('SAVE_MISSING', `${store.label} does not exist; give a recipe to create it`);
    }
    const made = contentsOf(openWorld(recipe, { seed }));
    // Opened from what is stored, so that the first visit is to the very world of every later one.
    const restored = restore(made, store.label);
    await store.create(made);
    return new Save(restored, store, true, onError);
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** A world whose edits and undos are stored soon after they are made. */
export class Save {
  /** The saved world. Edit it as any other. */
  readonly world: World;
  /** Whether opening it created it. */
  readonly isNew: boolean;

  readonly #store: Store;
  readonly #stopListening: () => void;
  /** The newest edit that the store is known to hold. */
  #stored: Entry | undefined;
  /** Those of what it holds. */
  readonly #checksums: number[];
  #error: SaveError | undefined;
  /** The store may then hold more than `#stored`, such as an edit that has been undone since. */
  #isWriting = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Settles when the last write that was asked for has ended, well or not. */
  #idle: Promise<unknown> = Promise.resolve();
  /** A write that has yet to start, and so will take in every edit made until then. */
  #next: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(
    { world, checksums }: Restored,
    store: Store,
    isNew: boolean,
    onError: (error: SaveError) => void,
  ) {
    this.world = world;
    this.isNew = isNew;
    this.#store = store;
    this.#stored = world.editLog.head;
    this.#checksums = checksums;
    const writeUnasked = (): void => {
      const wasFailing = this.#error !== undefined;
      this.flush().catch((error) => wasFailing || onError(error));
    };
    this.#stopListening = world.onEdit(() => {
      this.#timer ??= setTimeout(writeUnasked, store.delayMs);
    });
    store.atExit?.(() => {
      const wasFailing = this.#error !== undefined;
      // No promise settles from here on.
      this.#write().catch(() => {});
      if (this.#error && !wasFailing) onError(this.#error);
    });
  }

  /** Whether the store holds the world as it is now. */
  get isSaved(): boolean {
    return this.#stored === this.world.editLog.head && !this.#isWriting && !this.#error;
  }

  /** Why the last write failed, until one succeeds. */
  get error(): SaveError | undefined {
    return this.#error;
  }

  /** Resolves once every edit and undo made so far is on the disk. After a failure, it may be called again. */
  flush(): Promise<void> {
    if (this.#closing) return Promise.reject(new SaveError('SAVE_CLOSED', `${this.#store.label} is closed`));
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#next) {
      this.#next = this.#idle.then(() => this.#write());
      this.#idle = this.#next.catch(() => {});
    }
    return this.#next;
  }

  /** Flushes, and frees the save for another writer even if that fails. Later edits to the world are not stored. */
  close(): Promise<void> {
    if (this.#closing) return this.#closing.catch(() => {});
    this.#stopListening();
    this.#closing = this.flush().finally(() => this.#store.close());
    return this.#closing;
  }

  async #write(): Promise<void> {
    this.#next = undefined;
    if (this.isSaved) return;
    const { head, entries } = this.world.editLog;
    const edits = entriesBetween(this.#stored, head).added.map(({ edit }) => JSON.stringify(edit));
    const kept = entries.length - edits.length;
    const checksums = runningChecksums(this.#checksums[kept], edits);
    this.#isWriting = true;
    try {
      await this.#store.write(kept, edits, checksums[edits.length]);
      this.#checksums.length = kept;
      for (const checksum of checksums) this.#checksums.push(checksum);
      this.#stored = head;
      this.#error = undefined;
    } catch (error) {
      this.#error = error as SaveError;
      throw error;
    } finally {
      this.#isWriting = false;
    }
  }
}
