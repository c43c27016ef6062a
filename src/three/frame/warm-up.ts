import { pause } from '../../stream/next-task.ts';

/** Work for the main thread, cut up by `yield`. A step may yield the promise of work that goes on elsewhere. */
export type Steps = Generator<Promise<unknown> | undefined, void>;

/** Milliseconds between the pauses in which the workers are given more to do. */
const SLICE_MS = 8;

/** Takes steps a few at a time. */
export class WarmUp {
  #steps: Steps | undefined;
  readonly #awaited = new Set<Promise<unknown>>();

  constructor(steps: Steps) {
    this.#steps = steps;
  }

  get isDone(): boolean {
    return !this.#steps && this.#awaited.size === 0;
  }

  /** Takes one step, and more until so many milliseconds have passed. */
  advance(ms: number): void {
    const deadline = performance.now() + ms;
    while (this.#steps) {
      const { done, value } = this.#steps.next();
      if (done) this.stop();
      if (value) this.#awaited.add(value);
      value?.then(() => this.#awaited.delete(value));
      if (performance.now() >= deadline) return;
    }
  }

  /** Takes all the steps, with other tasks between them, and waits for what they began. */
  async finish(): Promise<void> {
    for (; this.#steps; await pause()) this.advance(SLICE_MS);
    await Promise.all(this.#awaited);
  }

  stop(): void {
    this.#steps = undefined;
  }
}
