import { randomBytes } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { type HostedWorld, type HostOptions, hostWorld, KarstError, type WorldHost } from '../../index.ts';
import { MAX_CLIENT_MESSAGE } from '../../net/protocol.ts';
import { Gate } from './gate.ts';
import { acceptSockets, LOOPBACK, listen, shut } from './http.ts';
import { createStudioServer, type StudioLaunch } from './serve-studio.ts';

/** The identity of a player of `serveWorld`. */
export interface Visitor {
  /** The IP address that the socket came from. */
  readonly address: string | undefined;
}

/** Where `serveWorld` listens and whom it lets in, beside the options of `hostWorld`. */
export interface ServeOptions extends HostOptions<Visitor> {
  /** The port to listen on; any free one by default. */
  readonly port?: number;
  /** The address to listen on; loopback by default. Given one, the server requires a token. */
  readonly host?: string;
  /** The names of proxies, tunnels and your own sites. Given any, the server requires a token. */
  readonly allowHosts?: readonly string[];
  /** The token to require, of at least 16 characters, in place of a random one. */
  readonly token?: string;
  /** The name that the players' studios give the world, and their materials. */
  readonly launch?: Pick<StudioLaunch, 'world' | 'materials'>;
}

/** A world that is being served. */
export interface WorldServer {
  /** The studio's link, with the token if there is one. */
  readonly url: string;
  /** The same, for a `WebSocket`. */
  readonly socketUrl: string;
  /** Its players and its edits. */
  readonly host: WorldHost<Visitor>;
  /** Flushes, and ends every connection. It leaves a save open. */
  close(): Promise<void>;
}

const SHORTEST_TOKEN = 16;
const SOCKET_OPTIONS = {
  // A character takes at most three bytes.
  maxPayload: 3 * MAX_CLIENT_MESSAGE,
  closeTimeout: 1000,
  autoPong: false,
};

/** Hosts a world on WebSockets, with the studio on the same port. */
export async function serveWorld(hosted: HostedWorld, options: ServeOptions = {}): Promise<WorldServer> {
  const {
    port = 0,
    host: address = LOOPBACK,
    allowHosts = [],
    token: chosen,
    launch,
    ...hostOptions
  } = options;
  const token = tokenFor(chosen, options.host !== undefined || allowHosts.length > 0);
  const names = options.host === undefined ? [] : [address, hostname(), `${hostname()}.local`];
  const gate = new Gate({ token, names, trusted: allowHosts });
  const server = createStudioServer({ ...launch, shared: true }, gate);
  const host = hostWorld(hosted, hostOptions);
  await acceptSockets(server, gate, SOCKET_OPTIONS, (socket, request) => {
    // Pongs would otherwise pile up for a client that pings and never reads.
    socket.on('ping', (data) => socket.bufferedAmount === 0 && socket.pong(data));
    host.accept(socket, { address: request.socket.remoteAddress });
  });

  const bound = await listen(server, port, address).catch(async (error) => {
    await host.close();
    throw error;
  });
  const place = `://${nameFor(address)}:${bound}/${token ? `?${new URLSearchParams({ token })}` : ''}`;
  let closing: Promise<void> | undefined;
  return {
    url: `http${place}`,
    socketUrl: `ws${place}`,
    host,
    close: () => (closing ??= host.close().finally(() => shut(server))),
  };
}

function tokenFor(token: string | undefined, isExposed: boolean): string | undefined {
  if (token === undefined) return isExposed ? randomBytes(16).toString('base64url') : undefined;
  if (typeof token === 'string' && token.length >= SHORTEST_TOKEN) return token;
  throw new KarstError(`the token must be text of at least ${SHORTEST_TOKEN} characters`);
}

/** An address that stands for all of this machine's is no use in a link. */
function nameFor(address: string): string {
  if (!['0.0.0.0', '::', ''].includes(address)) return isIPv6(address) ? `[${address}]` : address;
  const cards = Object.values(networkInterfaces()).flat();
  return cards.find((card) => card?.family === 'IPv4' && !card.internal)?.address ?? LOOPBACK;
}
