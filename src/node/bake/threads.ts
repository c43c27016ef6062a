import { Worker } from 'node:worker_threads';
import type { SealedOrder } from './order.ts';
import { packFailure } from './parcel.ts';
import type { Tile } from './plan.ts';

export const MOST_THREADS = 256;

interface Job {
  readonly order: SealedOrder;
  readonly tile: Tile;
  readonly resolve: (parcel: Uint8Array) => void;
}

/** Bakes tiles on this machine. Threads start as jobs come, and one that crashes fails only its own job. */
export class Threads {
  readonly #most: number;
  readonly #waiting: Job[] = [];
  readonly #running = new Map<Worker, Job | undefined>();

  #isClosed = false;

  constructor(most: number) {
    this.#most = most;
  }

  /** Resolves to a packed parcel or failure. */
  run(order: SealedOrder, tile: Tile): Promise<Uint8Array> {
    return new Promise((resolve) => {
      this.#waiting.push({ order, tile, resolve });
      this.#handOut();
    });
  }

  /** Fails the jobs that are left. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#handOut();
    await Promise.all([...this.#running.keys()].map((thread) => thread.terminate()));
  }

  #handOut(): void {
    if (this.#isClosed)
      for (const { resolve } of this.#waiting.splice(0)) resolve(packFailure('it was stopped'));
    if (this.#waiting.length === 0) return;
    const [idle] = [...this.#running].find(([, job]) => !job) ?? [];
    if (!idle && this.#running.size >= this.#most) return;
    const thread = idle ?? this.#start();
    const job = this.#waiting.shift() as Job;
    this.#running.set(thread, job);
    thread.postMessage({ order: job.order, tile: job.tile });
  }

  #start(): Worker {
    // A thread would inherit the process's flags, and some, such as --input-type, keep it from loading a file.
    const thread = new Worker(new URL('./thread.js', import.meta.url), { execArgv: [] });
    let crash: unknown = 'its thread ended';
    return thread
      .on('message', (parcel: Uint8Array) => {
        this.#running.get(thread)?.resolve(parcel);
        this.#running.set(thread, undefined);
        this.#handOut();
      })
      .on('error', (error) => {
        crash = error;
      })
      .on('exit', () => {
        this.#running.get(thread)?.resolve(packFailure(crash));
        this.#running.delete(thread);
        this.#handOut();
      });
  }
}
