import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as karst from '../index.ts';
import { defineWorld, KarstError, type Recipe } from '../index.ts';
import { parseJson } from './read-json.ts';
import { reasonFor } from './reason.ts';

const MODULE_EXTENSIONS = ['.ts', '.mts', '.js', '.mjs'];

/**
 * Reads and validates a recipe from a `.json` file, or from the default export of a `.ts` or `.js` module.
 * A module is run as code, afresh each time, and may import `karst` wherever it lies.
 */
export async function loadRecipe(file: string): Promise<Recipe> {
  try {
    const bytes = await readFile(file);
    const extension = path.extname(file).toLowerCase();
    if (extension === '.json') return defineWorld((await parseJson(bytes)) as Recipe);
    if (MODULE_EXTENSIONS.includes(extension))
      return defineWorld(
        await defaultExportOf(path.resolve(file), extension, new TextDecoder().decode(bytes)),
      );
    throw new KarstError('a recipe is a .ts, .js or .json file');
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
