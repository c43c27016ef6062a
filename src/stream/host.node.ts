import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { StartWorker } from './jobs.ts';

export const coreCount: () => number = availableParallelism;

export const hasWorkers = (): boolean => true;

/**
 * V8 would let each worker's nursery grow to 48 MB. With room for 2 GB or more, it would also let garbage pile up to
 * four times what is live, and not to twice that.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 1536 };

export const startWorker: StartWorker = (onReply, onCrash) => {
  // A worker would inherit the parent's flags, and some, such as --input-type, keep it from loading a file.
  const worker = new Worker(new URL('./worker.node.js', import.meta.url), { execArgv: [], resourceLimits });
  const onExit = (code: number): void => onCrash(new Error(`it exited with code ${code}`));
  worker.on('message', onReply).on('messageerror', onCrash).on('error', onCrash).on('exit', onExit);
  worker.unref();
  return {
    send: (order) => worker.postMessage(order),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.off('exit', onExit).terminate(),
  };
};
