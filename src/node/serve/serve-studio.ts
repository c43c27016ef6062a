import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { KarstError, type Recipe } from '../../index.ts';
import type { MaterialSources } from '../../three/index.ts';
import { reasonFor } from '../files/reason.ts';
import { Gate } from './gate.ts';
import { publishMaterials } from './publish-materials.ts';

export const LOOPBACK = '127.0.0.1';

/** What the studio opens with, unless its URL says otherwise. */
export interface StudioLaunch {
  /** A preset's name, or the label of `recipe` or of a shared world. */
  world?: string;
  recipe?: Recipe;
  seed?: string;
  /** As `findAssets` gives them. Their files are served too. */
  materials?: MaterialSources;
  /** Set by `serveWorld`. The studio then joins the host, by a socket at its page's own address. */
  shared?: boolean;
}

/** A running studio. */
export interface StudioServer {
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the built studio on loopback. Port 0 takes any free port. */
export async function serveStudio(launch: StudioLaunch, port = 0): Promise<StudioServer> {
  const server = createStudioServer(launch, new Gate());
  return { url: `http://${LOOPBACK}:${await listen(server, port, LOOPBACK)}/`, close: () => shut(server) };
}

/** The studio's own scripts and pictures are anyone's, so that a page need not pass its token on to them. */
export function createStudioServer(launch: StudioLaunch, gate: Gate): Server {
  // sirv lists the folder once and serves only from that list, so no path leads out of it.
  const files = sirv(fileURLToPath(new URL('../../studio', import.meta.url)), { etag: true });
  const mapsFolder = gate.hasToken ? `/maps/${randomUUID()}` : '/maps';
  const { materials, sendMap } = publishMaterials(launch.materials, mapsFolder);
  return createServer((request, response) => {
    const [path] = (request.url ?? '').split('?');
    const objection = gate.objectionTo(request, ['/', '/index.html', '/launch.json'].includes(path));
    // A page's address may hold the token.
    response.setHeader('referrer-policy', 'no-referrer');
    if (objection) {
      response.writeHead(403, { 'content-type': 'text/plain' }).end(objection);
    } else if (path === '/launch.json') {
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      response.end(JSON.stringify({ ...launch, materials }));
    } else if (!sendMap(path, response)) {
      files(request, response);
    }
  });
}

/** Returns the port that it got. */
export async function listen(server: Server, port: number, address: string): Promise<number> {
  await once(server.listen(port, address), 'listening').catch((cause) => {
    const [where, advice] =
      cause.code === 'EADDRINUSE' || cause.code === 'EACCES'
        ? [`port ${port}`, 'choose another port']
        : [JSON.stringify(address), 'give an address of this machine'];
    throw new KarstError(`cannot listen on ${where}: ${reasonFor(cause)}; ${advice}`, { cause });
  });
  return (server.address() as AddressInfo).port;
}

export async function shut(server: Server): Promise<void> {
  server.close().closeAllConnections();
  await once(server, 'close');
}
