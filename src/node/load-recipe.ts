import path from 'node:path';
import * as karst from '../index.ts';
import { defineWorld, KarstError, type Recipe } from '../index.ts';
import { show } from '../math/error.ts';
import { parseJson } from './read-json.ts';
import { readText, UNREADABLE } from './read-text.ts';
import { reasonFor } from './reason.ts';

const MODULE_EXTENSIONS = ['.ts', '.mts', '.js', '.mjs'];

/**
 * Reads and validates a recipe from a `.json` file, or from the default export of a `.ts` or `.js` module.
 * A module is run as code, afresh each time, and may import `karst` wherever it lies.
 */
export async function loadRecipe(file: string): Promise<Recipe> {
  try {
    const extension = path.extname(file).toLowerCase();
    const text = await readText(file);
    if (extension !== '.json' && !MODULE_EXTENSIONS.includes(extension))
      throw new KarstError('a recipe is a .ts, .js or .json file');
    const recipe = defineWorld(
      extension === '.json'
        ? ((await parseJson(text)) as Recipe)
        : await defaultExportOf(path.resolve(file), extension, text),
    );
    if (text.includes(UNREADABLE)) checkNames(recipe);
    return recipe;
  } catch (cause) {
    throw new KarstError(`cannot load ${file}: ${reasonFor(cause)}`, { cause });
  }
}

/** A mangled comment does no harm, but a mangled name would salt another world. */
function checkNames(recipe: Recipe): void {
  const mangled = JSON.stringify(recipe)
    .split('"')
    .find((text) => text.includes(UNREADABLE));
  if (mangled) throw new KarstError(`${show(mangled)} is in an unknown encoding; save the file as UTF-8`);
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
