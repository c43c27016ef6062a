import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import type { ServerOptions, WebSocket, WebSocketServer } from 'ws';
import { KarstError, type Recipe } from '../../index.ts';
import type { MaterialSources } from '../../three/index.ts';
import { reasonFor } from '../files/reason.ts';
import type { Revision } from '../watch/reader.ts';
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
  /** Set by `revise`. It is another with each revision, of which the studio hears by a socket at that address. */
  revision?: string;
  /** Set by `revise`: why the newest revision has no recipe. `recipe` is then the last good one. */
  mistake?: string;
}

/** A running studio. */
export interface StudioServer {
  readonly url: string;
  /** Has the pages that are open, and later ones, show a new recipe for `world`, or a mistake over the last. */
  revise(revision: Revision): void;
  close(): Promise<void>;
}

/** Serves the built studio on loopback. Port 0 takes any free port. */
export async function serveStudio(launch: StudioLaunch, port = 0): Promise<StudioServer> {
  const current = { ...launch };
  const gate = new Gate();
  const server = createStudioServer(current, gate);
  // Not server-sent events: those of six tabs would take all of a browser's connections to the server.
  const pages = await acceptSockets(server, gate, { maxPayload: 1 }, (page) => {
    page.on('error', () => page.terminate()).send(current.revision ?? '');
  });
  return {
    url: `http://${LOOPBACK}:${await listen(server, port, LOOPBACK)}/`,
    revise(revision) {
      const { revision: name } = Object.assign(
        current,
        { mistake: undefined, revision: randomUUID() },
        revision,
      );
      for (const page of pages.clients) page.send(name);
    },
    close() {
      for (const page of pages.clients) page.terminate();
      return shut(server);
    },
  };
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

/** Passes on the sockets that the gate lets in. */
export async function acceptSockets(
  server: Server,
  gate: Gate,
  options: ServerOptions,
  accept: (socket: WebSocket, request: IncomingMessage) => void,
): Promise<WebSocketServer> {
  const sockets = new (await import('ws')).WebSocketServer({ ...options, noServer: true });
  server.on('upgrade', (request, stream, head) => {
    const objection = gate.objectionTo(request, true);
    if (!objection) return sockets.handleUpgrade(request, stream, head, accept);
    stream.on('error', () => stream.destroy());
    stream.end(`HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n${objection}`, () => stream.destroy());
  });
  return sockets;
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
