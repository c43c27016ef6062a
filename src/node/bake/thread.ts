// The entry of a baking thread.
import { parentPort } from 'node:worker_threads';
import { runJob } from './job.ts';

parentPort?.on('message', async ({ order, tile }) => parentPort?.postMessage(await runJob(order, tile)));
