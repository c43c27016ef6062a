// Workers in a browser. Node gets `host.node.ts` instead, through "imports" in package.json.
import { KarstError } from '../math/error.ts';
import type { StartWorker } from './jobs.ts';

const NOT_LOADED =
  "its script did not load; serve it from the page's own origin and allow that in worker-src, or pass { workers: 0 }";

export const coreCount = (): number => globalThis.navigator?.hardwareConcurrency ?? 2;

/** A worker's script must share the page's origin, and a sandboxed frame has none to share. */
export const hasWorkers = (): boolean => globalThis.origin !== 'null';

function load(): Worker {
  try {
    // Bundlers find the worker only in exactly this form. The name is both a path from here and one of the package's
    // exports: Vite 8's development server takes it for the first, and Vite 7's, which moves this code, needs the second.
    return new Worker(new URL('karst/worker.js', import.meta.url), { type: 'module' });
  } catch (cause) {
    throw new KarstError(NOT_LOADED, { cause });
  }
}

export const startWorker: StartWorker = (onReply, onCrash) => {
  const worker = load();
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onCrash(new Error('its reply could not be read'));
  worker.onerror = (event) => {
    event.preventDefault();
    onCrash(event.message ? new Error(event.message) : new KarstError(NOT_LOADED));
  };
  return { send: (order) => worker.postMessage(order), stop: () => worker.terminate() };
};
