// What `view` and `serve` share.
import type { Save } from '../index.ts';
import { reasonFor } from '../node/files/reason.ts';
import {
  findAssets,
  loadAssets,
  type ServeOptions,
  type StudioLaunch,
  serveWorld,
  type WorldServer,
} from '../node/index.ts';

/** Owns the save from here on. With no port in `options`, it takes the usual one, or else any. */
export async function serveUntilStopped(
  save: Save,
  usualPort: number,
  options: ServeOptions,
): Promise<WorldServer> {
  const serveOn = (port: number): Promise<WorldServer> =>
    serveWorld(save, { onError: warn, ...options, port });
  const server = await serveOn(options.port ?? usualPort)
    .catch((error) => (options.port === undefined ? serveOn(0) : Promise.reject(error)))
    .catch(async (error) => {
      await save.close();
      throw error;
    });

  // The handlers stay: under npm, one Ctrl+C arrives twice, and the second would cut the flush short.
  void new Promise((stop) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  })
    .then(() => server.close())
    .finally(() => save.close())
    .catch((error) => {
      warn(error);
      process.exitCode = 1;
    });
  return server;
}

/** Reads every picture once, small, so that a broken one shows in the terminal. */
export async function materialsIn(folder: string | undefined): Promise<StudioLaunch['materials']> {
  if (folder === undefined) return undefined;
  await loadAssets(folder, { resolution: 16 });
  return findAssets(folder);
}

export function warn(problem: unknown): void {
  console.error(`karst: ${reasonFor(problem)}`);
}
