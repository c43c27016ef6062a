import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ServerOptions, WebSocket, WebSocketServer } from 'ws';
import { KarstError } from '../../index.ts';
import { reasonFor } from '../files/reason.ts';
import type { Gate } from './gate.ts';

export const LOOPBACK = '127.0.0.1';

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
