// Hosts the mine on a WebSocket server of its own, and lets Vite serve the page. Open the link in two windows.
import { hostWorld, openWorld, presets } from 'karst';
import { createServer } from 'vite';
import { WebSocketServer } from 'ws';
import { hideGems, PICK } from './game.ts';

const world = openWorld(presets.tunnels, { seed: process.argv[2] ?? 'lode' });
hideGems(world);

const host = hostWorld(
  { world },
  {
    rule({ edit, isUndo }) {
      const isSwing = !isUndo && edit.op === 'dig' && edit.shape === 'sphere' && edit.radius <= PICK.radius;
      return isSwing || 'A miner has only a pick.';
    },
  },
);

const page = await createServer({ root: import.meta.dirname, server: { host: '127.0.0.1' } });
const link = new URL((await page.listen()).resolvedUrls?.local[0] as string);

const sockets = new WebSocketServer({ noServer: true, maxPayload: 8192 });
page.httpServer?.on('upgrade', (request, stream, head) => {
  if (request.url !== '/mine') return;
  // Any site can open a socket to loopback. A real game would also check its own log-in here.
  if (request.headers.origin !== link.origin) return stream.destroy();
  sockets.handleUpgrade(request, stream, head, (socket) => host.accept(socket));
});
console.log(`Mine at ${link}`);
