import { type Remote, wrap } from 'comlink';
import type { Edit, World } from 'karst';
import type { Jobs } from './scout-worker.ts';

/** Asks a worker about a world, so that neither a map nor a search for footing holds up a frame. */
export class Scout {
  readonly #worker = new Worker(new URL('./scout-worker.ts', import.meta.url), { type: 'module' });
  readonly #jobs = wrap<Jobs>(this.#worker);
  /** How to fail each job that is under way. */
  readonly #failures = new Set<(error: Error) => void>();
  #known: { world: World; edits: Edit[] } | undefined;

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      for (const fail of this.#failures)
        fail(new Error('The map’s worker has failed. Reload the page to use the map.'));
    };
  }

  /** Runs a job on the world as it is now, edits included. The worker takes its messages in order. */
  ask<Answer>(world: World, job: (jobs: Remote<Jobs>) => Promise<Answer>): Promise<Answer> {
    const { edits } = world;
    const known = this.#known?.world === world ? this.#known.edits : undefined;
    const kept = (known ?? []).findLastIndex((edit, index) => edit === edits[index]) + 1;
    this.#known = { world, edits };
    const steps = Promise.all([
      known ?? this.#jobs.open(world.recipe, world.seed),
      this.#jobs.catchUp(kept, edits.slice(kept)),
      job(this.#jobs),
    ]);
    return new Promise((resolve, reject) => {
      this.#failures.add(reject);
      steps.then(([, , answer]) => resolve(answer), reject).finally(() => this.#failures.delete(reject));
    });
  }
}
