import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build, preview } from 'vite';

/** Bundles the page in a folder as a user's project would, and serves it on loopback until it is closed. */
export async function servePage(root) {
  const outDir = await mkdtemp(path.join(tmpdir(), 'karst-'));
  const config = { root, logLevel: 'error', build: { outDir }, worker: { format: 'es' } };
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  return {
    url: server.resolvedUrls.local[0],
    close: () => Promise.all([server.close(), rm(outDir, { recursive: true })]),
  };
}
