import path from 'node:path';
import { findAssets, loadAssets, type StudioLaunch, type StudioServer, serveStudio } from '../node/index.ts';
import * as parse from './parse.ts';
import { namesAFile, openNamedWorld, report, type WorldFlags, worldCommand } from './world-command.ts';

const USUAL_PORT = 5280;

export const viewCommand = worldCommand('view')
  .description('fly through a world in the browser (the default command)')
  .option(
    '--port <port>',
    `the port on loopback (default: ${USUAL_PORT}, or any free one)`,
    parse.integerFrom(0, 65_535),
  )
  .option('--assets <folder>', 'scanned materials, in place of the built-in ones')
  .option('--no-open', 'do not open a browser')
  .action(async (name: string, flags: WorldFlags & { port?: number; open: boolean; assets?: string }) => {
    // Opened here too, so that a mistake shows in the terminal.
    const { recipe } = await openNamedWorld(name, flags);
    const world = namesAFile(name) ? { world: path.basename(name), recipe } : { world: name };
    const materials = flags.assets === undefined ? undefined : await soundAssets(flags.assets);
    const { url } = await serve({ ...world, seed: flags.seed, materials }, flags.port);
    report(flags, { url }, `The studio is at ${url} (Ctrl+C stops it)`);

    if (flags.open && process.stdout.isTTY) {
      const { default: open } = await import('open');
      await open(url).catch(() => console.error('Could not start a browser. Open that address in one.'));
    }
  });

/** Reads every picture once, small, so that a broken one shows in the terminal. */
async function soundAssets(folder: string): ReturnType<typeof findAssets> {
  await loadAssets(folder, { resolution: 16 });
  return findAssets(folder);
}

function serve(launch: StudioLaunch, port: number | undefined): Promise<StudioServer> {
  if (port !== undefined) return serveStudio(launch, port);
  return serveStudio(launch, USUAL_PORT).catch(() => serveStudio(launch));
}
