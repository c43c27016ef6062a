// The entry of a browser's worker. `host.ts` says why it lies in this folder.
import { openWorld } from '../../world/world.ts';
import { serveJobs } from '../jobs.ts';

const server = serveJobs(
  ({ recipe, seed }) => openWorld(recipe, { seed }),
  (reply, transfer) => self.postMessage(reply, { transfer }),
);
self.onmessage = ({ data }) => server.receive(data);
