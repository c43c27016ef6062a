import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  openSave,
  type StudioLaunch,
  type StudioServer,
  serveStudio,
  watchRecipe,
} from '../../node/index.ts';
import { namesARecipe } from '../../node/load-recipe.ts';
import * as parse from '../parse.ts';
import { materialsIn, serveUntilStopped, warn } from '../serving.ts';
import { namesASave, openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';

const USUAL_PORT = 5280;

interface ViewFlags extends WorldFlags {
  port?: number;
  open: boolean;
  assets?: string;
}

type Materials = StudioLaunch['materials'];

export const viewCommand = worldCommand('view')
  .description('explore and design a world in the browser; a recipe reloads on save (the default command)')
  .option(
    '--port <port>',
    `the port on loopback (default: ${USUAL_PORT}, or any free one)`,
    parse.integerFrom(0, 65_535),
  )
  .option('--assets <folder>', 'scanned materials, in place of the built-in ones')
  .option('--no-open', 'do not open a browser')
  .action(async (name: string, flags: ViewFlags) => {
    const materials = await materialsIn(flags.assets);
    const { url } = await (namesASave(name) ? hostSave : serveRecipe)(name, flags, materials);
    report(flags, { url }, `The studio is at ${url} (Ctrl+C stops it)`);

    if (flags.open && process.stdout.isTTY) {
      const { default: open } = await import('open');
      await open(url).catch(() => console.error('Could not start a browser. Open that address in one.'));
    }
  });

/** What is dug goes into the file. */
async function hostSave(
  file: string,
  { seed, port }: ViewFlags,
  materials: Materials,
): Promise<{ url: string }> {
  // The host tells of a failure to write.
  const save = await openSave(file, { seed, onError() {} });
  return serveUntilStopped(save, USUAL_PORT, { port, launch: { world: path.basename(file), materials } });
}

/** What is dug is kept by the browser. */
async function serveRecipe(name: string, flags: ViewFlags, materials: Materials): Promise<StudioServer> {
  const isWatched = namesARecipe(name) && existsSync(name);
  // Anything but a preset is refused here.
  if (!isWatched) await openNamedWorld(name, flags);
  const server = await serveOnSomePort(
    { world: path.basename(name), seed: flags.seed, materials },
    flags.port,
  );
  if (!isWatched) return server;
  let hasRead = false;
  await watchRecipe(name, (revision) => {
    server.revise(revision);
    if ('mistake' in revision) warn(revision.mistake);
    else if (hasRead) console.error(`Reloaded ${name}`);
    hasRead = true;
  });
  return server;
}

function serveOnSomePort(launch: StudioLaunch, port: number | undefined): Promise<StudioServer> {
  if (port !== undefined) return serveStudio(launch, port);
  return serveStudio(launch, USUAL_PORT).catch(async () => {
    const server = await serveStudio(launch);
    const { port } = new URL(server.url);
    warn(
      `port ${USUAL_PORT} is busy, and a browser keeps saves by port. To find what you dig now again, give --port ${port}.`,
    );
    return server;
  });
}
