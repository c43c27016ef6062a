import { defineWorld, KarstError, presetNamed, presets, type Recipe, type RecipeInput } from 'karst';
import type { StudioLaunch } from 'karst/node';

const MAX_LABEL_LENGTH = 80;

/** Checked recipes have their keys in one order. */
export const isSameRecipe = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The recipes that the page can open, by label: the presets, the server's, and those made or dropped here. */
export class Shelf {
  readonly #served: string | undefined;
  readonly #recipes = new Map<string, Recipe>(Object.entries(presets));

  constructor({ world, recipe }: StudioLaunch) {
    this.#served = world;
    if (world && recipe) this.put(world, recipe);
  }

  find(label: string): Recipe | undefined {
    return this.#recipes.get(label);
  }

  /** An unknown label throws. */
  get(label: string): Recipe {
    const recipe = this.find(label);
    if (!recipe && label === this.#served) throw new KarstError(`${label} opens once its mistake is mended.`);
    return recipe ?? presetNamed(label);
  }

  put(label: string, recipe: Recipe): void {
    this.#recipes.set(label, recipe);
  }

  /** Checks a recipe that came with the address, and returns its label, which hides no other recipe. */
  adopt(wish: string, input: RecipeInput): string {
    const recipe = defineWorld(input);
    const name = wish.slice(0, MAX_LABEL_LENGTH);
    const label = this.isLasting(name) && !isSameRecipe(recipe, this.find(name)) ? `${name} (linked)` : name;
    this.put(label, recipe);
    return label;
  }

  /** A label for a dropped file, which does not hide the served recipe of the same name. */
  labelFor({ name }: File): string {
    return this.isLasting(name) ? `${name} (opened)` : name;
  }

  /** Whether the label alone finds the recipe after a reload. */
  isLasting(label: string): boolean {
    return label === this.#served || Object.hasOwn(presets, label);
  }
}
