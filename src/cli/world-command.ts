// What commands share: `--json` and, for those on a world, the WORLD argument and `--seed`.
import { Command } from 'commander';
import { presets, type World } from '../index.ts';
import { loadWorld } from '../node/index.ts';

export { namesAFile, namesASave } from '../node/load-world.ts';

export interface CommandFlags {
  json?: boolean;
}

export interface WorldFlags extends CommandFlags {
  seed?: string;
}

export function command(name: string): Command {
  return new Command(name).option('--json', 'print the result as one JSON object');
}

export function worldCommand(name: string): Command {
  return command(name)
    .argument(
      '[world]',
      `a .ts, .js or .json recipe, a .karst save, or a preset: ${Object.keys(presets).join(', ')}`,
      'valley',
    )
    .option('--seed <seed>', 'any text or whole number (default: 0)');
}

export function openNamedWorld(world: string, { seed }: WorldFlags): Promise<World> {
  return loadWorld(world, { seed });
}

/** Prints a command's result, which is all that ever goes to stdout. */
export function report({ json }: CommandFlags, result: object, text: string): void {
  console.log(json ? JSON.stringify(result) : text);
}
