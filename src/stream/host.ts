// Workers in a browser. Node gets `host.node.ts` instead, through "imports" in package.json.
import type { StartWorker } from './jobs.ts';

export const coreCount = (): number => globalThis.navigator?.hardwareConcurrency ?? 2;

export const startWorker: StartWorker = (onReply, onCrash) => {
  // Bundlers find the worker's file only when it is named in exactly this form.
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onCrash(new Error('its reply could not be read'));
  worker.onerror = (event) => {
    event.preventDefault();
    onCrash(
      new Error(event.message || "its script did not load; check the bundler and the page's worker-src"),
    );
  };
  return { send: (order) => worker.postMessage(order), stop: () => worker.terminate() };
};
