// What every command shares: the WORLD argument, `--seed` and `--json`.
import { Command } from 'commander';
import type { World } from '../index.ts';
import { loadWorld } from '../node/index.ts';

export { namesAFile, namesASave } from '../node/load-world.ts';

export interface WorldFlags {
  seed?: string;
  json?: boolean;
}

export function worldCommand(name: string): Command {
  return new Command(name)
    .argument('[world]', "a preset's name, a .ts, .js or .json recipe, or a .karst save", 'valley')
    .option('--seed <seed>', 'any text or whole number')
    .option('--json', 'print the result as one JSON object');
}

export function openNamedWorld(world: string, { seed }: WorldFlags): Promise<World> {
  return loadWorld(world, { seed });
}

/** Prints a command's result, which is all that ever goes to stdout. */
export function report({ json }: WorldFlags, result: object, text: string): void {
  console.log(json ? JSON.stringify(result) : text);
}
