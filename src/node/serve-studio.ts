import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { KarstError, type Recipe } from '../index.ts';
import type { MaterialSources } from '../three/index.ts';
import { publishMaterials } from './publish-materials.ts';
import { reasonFor } from './reason.ts';

const LOOPBACK = '127.0.0.1';
/** Any other name means that a web page has pointed its own domain at this machine. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** What the studio opens with, unless its URL says otherwise. */
export interface StudioLaunch {
  /** A preset's name, or the label of `recipe`. */
  world?: string;
  recipe?: Recipe;
  seed?: string;
  /** As `findAssets` gives them. Their files are served too. */
  materials?: MaterialSources;
}

/** A running studio. */
export interface StudioServer {
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the built studio on loopback. Port 0 takes any free port. */
export async function serveStudio(launch: StudioLaunch, port = 0): Promise<StudioServer> {
  // sirv lists the folder once and serves only from that list, so no path leads out of it.
  const files = sirv(fileURLToPath(new URL('../studio', import.meta.url)), { etag: true });
  const { materials, sendMap } = publishMaterials(launch.materials);
  const server = createServer((request, response) => {
    if (!LOCAL_HOST.test(request.headers.host ?? '')) {
      response.writeHead(403).end('The studio answers only to localhost.');
    } else if (request.url === '/launch.json') {
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      response.end(JSON.stringify({ ...launch, materials }));
    } else if (!sendMap(request.url, response)) {
      files(request, response);
    }
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((cause) => {
    throw new KarstError(`cannot listen on port ${port}: ${reasonFor(cause)}; choose another port`, {
      cause,
    });
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
