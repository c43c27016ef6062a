import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { recipeFrom } from '../import/read-recipe.ts';
import { decodeText, parseJson } from '../import/text.ts';
import * as karst from '../index.ts';
import { KarstError, type Recipe } from '../index.ts';
import { reasonFor } from './files/reason.ts';

export const namesARecipe = (file: string): boolean => /\.(m?[jt]s|json)$/i.test(file);

/**
 * Reads and validates a recipe from a `.json` file, or from the default export of a `.ts` or `.js` module.
 * A module is run as code, and may import `karst` wherever it lies. Each call reads the file anew, but Node keeps
 * the JSON and `.mjs` files that it imports until the process ends: to follow changes, use `watchRecipe`.
 */
export async function loadRecipe(file: string): Promise<Recipe> {
  try {
    const extension = path.extname(file).toLowerCase();
    const text = decodeText(await readFile(file));
    if (!namesARecipe(file)) throw new KarstError('a recipe is a .ts, .js or .json file');
    const value =
      extension === '.json' ? parseJson(text) : defaultExportOf(path.resolve(file), extension, text);
    return recipeFrom(await value, text);
  } catch (cause) {
    throw new KarstError(`cannot load ${file}: ${reasonFor(cause)}`, { cause });
  }
}

async function defaultExportOf(file: string, ext: string, source: string): Promise<Recipe> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(import.meta.url, {
    virtualModules: { karst },
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
  });
  // Left to itself, jiti hands plain JavaScript to Node, which neither finds `karst` nor reloads.
  const module = await jiti.evalModule(source, { filename: file, ext, async: true, forceTranspile: true });
  const recipe = (module as { default?: Recipe }).default;
  if (recipe === undefined) throw new KarstError('it needs `export default defineWorld({ ... })`');
  return recipe;
}
