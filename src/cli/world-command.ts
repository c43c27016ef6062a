// What every command shares: the WORLD argument, `--seed` and `--json`.
import { Command } from 'commander';
import { openWorld, presetNamed, type World } from '../index.ts';
import { loadRecipe } from '../node/index.ts';

export interface WorldFlags {
  seed?: string;
  json?: boolean;
}

export function worldCommand(name: string): Command {
  return new Command(name)
    .argument('[world]', "a preset's name, or a .ts, .js or .json recipe", 'valley')
    .option('--seed <seed>', 'any text or whole number')
    .option('--json', 'print the result as one JSON object');
}

/** Presets' names hold no dot or slash. */
export function namesAFile(world: string): boolean {
  return /[./\\]/.test(world);
}

export async function openNamedWorld(world: string, { seed }: WorldFlags): Promise<World> {
  return openWorld(namesAFile(world) ? await loadRecipe(world) : presetNamed(world), { seed });
}

/** Prints a command's result, which is all that ever goes to stdout. */
export function report({ json }: WorldFlags, result: object, text: string): void {
  console.log(json ? JSON.stringify(result) : text);
}
