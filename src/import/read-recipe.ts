import { KarstError, messageOf, show } from '../math/error.ts';
import type { Recipe } from '../world/recipes/recipe.ts';
import { defineWorld } from '../world/world.ts';
import { decodeText, parseJson } from './text.ts';

/** What stands for bytes that are no text. */
const UNREADABLE = '\uFFFD';

/** Reads and validates a JSON recipe, which may have comments, and be in UTF-8 or UTF-16. An error names the file. */
export async function readRecipe(file: File): Promise<Recipe> {
  try {
    const text = decodeText(await file.arrayBuffer());
    return recipeFrom(await parseJson(text), text);
  } catch (cause) {
    throw new KarstError(`cannot load ${file.name}: ${messageOf(cause)}`, { cause });
  }
}

/** Validates what a text has given. A mangled comment does no harm, but a mangled name would salt another world. */
export function recipeFrom(value: unknown, text: string): Recipe {
  const recipe = defineWorld(value as Recipe);
  if (!text.includes(UNREADABLE)) return recipe;
  const mangled = JSON.stringify(recipe)
    .split('"')
    .find((part) => part.includes(UNREADABLE));
  if (mangled) throw new KarstError(`${show(mangled)} is in an unknown encoding; save the file as UTF-8`);
  return recipe;
}
