import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { KarstError, presetNamed, presets, type Save } from '../../index.ts';
import { hashText, normalizeSeed } from '../../math/hash.ts';
import { loadRecipe, openSave } from '../../node/index.ts';
import { parseRecipe } from '../../world/recipes/recipe.ts';
import * as parse from '../parse.ts';
import { materialsIn, serveUntilStopped, warn } from '../serving.ts';
import { namesAFile, namesASave, report, type WorldFlags, worldCommand } from '../world-command.ts';

const USUAL_PORT = 5281;
const EVERY_ADDRESS = '0.0.0.0';

interface ServeFlags extends WorldFlags {
  port?: number;
  host?: string | true;
  allowHost?: string[];
  save?: string;
  assets?: string;
}

export const serveCommand = worldCommand('serve')
  .description('share a world with other players, and keep their edits in a save')
  .option('--save <file>', 'the save of a preset or recipe (default: NAME.karst, or NAME-SEED.karst)')
  .option('--port <port>', `the port (default: ${USUAL_PORT}, or any free one)`, parse.integerFrom(0, 65_535))
  .option('--host [address]', 'listen on this address, or on all, and require the token in the link')
  .option(
    '--allow-host <names>',
    'answer to these names too, and require the token',
    (text, earlier: string[] = []) => [...earlier, ...text.split(',')],
  )
  .option('--assets <folder>', 'scanned materials, in place of the built-in ones')
  .action(async (name: string, flags: ServeFlags) => {
    checkAddress(flags.host);
    const host = flags.host === true ? EVERY_ADDRESS : flags.host;
    const materials = await materialsIn(flags.assets);
    const { file, save } = await saveFor(name, flags);
    const { url, socketUrl } = await serveUntilStopped(save, USUAL_PORT, {
      port: flags.port,
      host,
      allowHosts: flags.allowHost,
      token: process.env.KARST_TOKEN || undefined,
      launch: { world: path.basename(file), materials },
    }).catch((error) => {
      // It holds no edit, and would hold the next start to this recipe.
      if (save.isNew) rmSync(file);
      throw error;
    });
    const lines = [`The shared world is at ${url} (Ctrl+C stops it)`];
    // A browser gives WebGPU to plain HTTP only on loopback.
    if (host === EVERY_ADDRESS) lines.push(`On this machine, use ${url.replace(/\/\/[^:]+/, '//127.0.0.1')}`);
    lines.push(
      `Edits are kept in ${file}, ${save.isNew ? 'a new save' : `which has ${save.world.editCount}`}`,
    );
    report(flags, { url, socketUrl, save: path.resolve(file) }, lines.join('\n'));
  });

/** The address is optional, so a world that follows `--host` is taken for one. */
function checkAddress(host: ServeFlags['host']): void {
  if (typeof host === 'string' && (Object.hasOwn(presets, host) || existsSync(host))) {
    throw new KarstError(`${host} is a world, not an address; put it before --host`);
  }
}

/** A save that is there already is carried on, never replaced. */
async function saveFor(name: string, flags: ServeFlags): Promise<{ file: string; save: Save }> {
  // The host tells of a failure to write.
  const options = { seed: flags.seed, onError() {} };
  if (namesASave(name)) {
    if (flags.save !== undefined) throw new KarstError(`${name} is a save already; leave out --save`);
    return { file: name, save: await openSave(name, options) };
  }
  const recipe = namesAFile(name) ? await loadRecipe(name) : presetNamed(name);
  const file = flags.save ?? usualSaveOf(name, normalizeSeed(flags.seed));
  const save = await openSave(file, { ...options, recipe });
  if (!save.isNew && JSON.stringify(save.world.recipe) !== JSON.stringify(parseRecipe(recipe))) {
    warn(
      `${file} keeps the recipe that it was made with, and ${name} differs; --save FILE starts a new world`,
    );
  }
  return { file, save };
}

/** Beside a recipe, or in the current folder. A seed that not every file system would keep apart is hashed. */
function usualSaveOf(world: string, seed: string): string {
  const { dir, name } = path.parse(world);
  const tag = /^[a-z\d_-]{1,40}$/.test(seed) ? seed : (hashText(seed) >>> 0).toString(16);
  return path.join(dir, `${name}${seed === '0' ? '' : `-${tag}`}.karst`);
}
