import type { Runner, SealedOrder } from './order.ts';
import { Threads } from './threads.ts';

/** Has a bake's jobs done on this machine: by some threads or, with none, by the calling one. */
export function localRunner(order: SealedOrder, threadCount: number): Runner {
  const threads = new Threads(threadCount);
  return {
    // A thread has its next job at hand while its last is being written.
    capacity: 2 * threadCount || 1,
    open: async () => {},
    run: async (tile) =>
      threadCount > 0 ? threads.run(order, tile) : (await import('./job.ts')).runJob(order, tile),
    close: () => threads.close(),
  };
}
