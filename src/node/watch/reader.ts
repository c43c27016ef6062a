import { Worker } from 'node:worker_threads';
import type { Recipe } from '../../index.ts';
import { reasonFor } from '../files/reason.ts';

/** What a recipe's file held when it was last read: a recipe, or the message of a mistake. */
export type Revision = { readonly recipe: Recipe } | { readonly mistake: string };

export interface Reading {
  readonly revision: Revision;
  /** The absolute paths of the file and of the user's modules that it imported, as far as they are known. */
  readonly sources: readonly string[];
}

const LONGEST_RUN_SECONDS = 60;

/** Reads a recipe once, in a thread that starts at once. Code that hangs, exits or crashes ends only that thread. */
export class Reader {
  readonly #thread: Worker;
  readonly #reading: Promise<Reading>;
  #fail!: (reason: string) => void;

  constructor(file: string) {
    this.#thread = new Worker(new URL('./read-thread.js', import.meta.url), {
      workerData: file,
      execArgv: [],
    });
    this.#reading = new Promise((resolve) => {
      this.#fail = (reason) =>
        resolve({ revision: { mistake: `cannot load ${file}: ${reason}` }, sources: [] });
      this.#thread
        .once('message', resolve)
        .on('error', (error) => this.#fail(reasonFor(error)))
        .once('exit', () => this.#fail('it ended without giving a recipe'));
    });
  }

  async read(): Promise<Reading> {
    this.#thread.postMessage('read');
    const timer = setTimeout(
      this.#fail,
      1000 * LONGEST_RUN_SECONDS,
      `it ran for over ${LONGEST_RUN_SECONDS} s`,
    );
    const reading = await this.#reading;
    clearTimeout(timer);
    void this.close();
    return reading;
  }

  async close(): Promise<void> {
    await this.#thread.terminate();
  }
}
