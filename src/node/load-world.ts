import { openWorld, presetNamed, type Seed, type World } from '../index.ts';
import { checkKeys } from '../math/options.ts';
import { restore } from '../save/contents.ts';
import { MAGIC } from '../save/sqlite-pages.ts';
import { loadRecipe } from './load-recipe.ts';
import { headOf, readSaveFile } from './save/open-save.ts';

/**
 * Opens a preset by its name, a recipe file, or a save with its edits. A save is only read: a writer may have it
 * open, and edits to the world are not stored. It is refused if `seed` is given and is not its own.
 */
export async function loadWorld(nameOrFile: string, options: { readonly seed?: Seed } = {}): Promise<World> {
  checkKeys(options, ['seed']);
  const { seed } = options;
  if (!namesAFile(nameOrFile)) return openWorld(presetNamed(nameOrFile), { seed });
  if (namesASave(nameOrFile)) return restore(await readSaveFile(nameOrFile), nameOrFile, seed).world;
  return openWorld(await loadRecipe(nameOrFile), { seed });
}

/** Presets' names hold no dot or slash. */
export function namesAFile(world: string): boolean {
  return /[./\\]/.test(world);
}

/** Whether it ends in `.karst`, or is a SQLite file by any other name. */
export function namesASave(world: string): boolean {
  if (/\.karst$/i.test(world)) return true;
  try {
    return namesAFile(world) && new TextDecoder().decode(headOf(world)[0]).startsWith(MAGIC);
  } catch {
    return false;
  }
}
