// The entry of a Node worker.
import { parentPort } from 'node:worker_threads';
import { openWorld } from '../world/world.ts';
import { serveJobs } from './jobs.ts';

const server = serveJobs(
  ({ recipe, seed }) => openWorld(recipe, { seed }),
  (reply, transfer) => parentPort?.postMessage(reply, transfer),
);
parentPort?.on('message', server.receive);
