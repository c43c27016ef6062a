import { randomUUID } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import type { Recipe } from '../../index.ts';
import type { MaterialSources } from '../../three/index.ts';
import type { Revision } from '../watch/reader.ts';
import { Gate } from './gate.ts';
import { acceptSockets, LOOPBACK, listen, shut } from './http.ts';
import { publishMaterials } from './publish-materials.ts';

/** What the studio opens with, unless its URL says otherwise. */
export interface StudioLaunch {
  /** A preset's name, or the label of `recipe` or of a shared world. */
  world?: string;
  /** The world itself. With none, `world` names a preset. */
  recipe?: Recipe;
  /** The default is 0. */
  seed?: string;
  /** As `findAssets` gives them. Their files are served too. */
  materials?: MaterialSources;
  /** @internal Set by `serveWorld`. The studio then joins the host, by a socket at its page's own address. */
  shared?: boolean;
  /** @internal Set by `revise`. It is another with each revision, of which the studio hears by a socket at that address. */
  revision?: string;
  /** @internal Set by `revise`: why the newest revision has no recipe. `recipe` is then the last good one. */
  mistake?: string;
}

/** A running studio. */
export interface StudioServer {
  /** The address to open in a browser. */
  readonly url: string;
  /** Has the pages that are open, and later ones, show a new recipe for `world`, or a mistake over the last. */
  revise(revision: Revision): void;
  /** Ends every connection, and frees the port. */
  close(): Promise<void>;
}

/** Serves the built studio on loopback. Port 0, the default, takes any free one. */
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
