import * as z from 'zod/mini';
import { fieldSchema } from '../../field/field.ts';
import { KarstError } from '../../math/error.ts';
import { described, number, object, parse, range, setting } from '../../math/schema.ts';
import { hamletsSchema } from '../houses/hamlets.ts';
import { stackSchema } from '../ops/catalogue.ts';
import { plantsSchema } from '../plants/recipe.ts';
import { strataSchema } from '../strata/layout.ts';

export const recipeSchema = object({
  $schema: described(
    z.optional(z.string({ error: 'it must be text' })),
    'For editors. Karst does not read it.',
  ),
  voxelSize: setting(number(0.01, 64), 0.5, 'Metres along the finest cell of a mesh.'),
  density: described(z.optional(fieldSchema), 'A density for the ops to start from: negative in rock.'),
  ops: setting(stackSchema, [], 'What is in the open world. With no `density`, the stack starts from air.'),
  band: setting(
    range(-10_000, 10_000),
    [0, 64],
    'The heights between which those ops put rooms, islands and the like.',
  ),
  water: described(
    z.optional(number(-10_000, 10_000)),
    'The height of lakes. They lie wherever the terrain is lower.',
  ),
  hamlets: described(z.optional(hamletsSchema), 'Groups of houses, on gentle and dry terrain.'),
  plants: described(z.optional(plantsSchema), 'What grows on the terrain. See [plants](plants.md).'),
  strata: described(
    z.optional(strataSchema),
    'Layers of caves under the open world, and the routes down through them.',
  ),
});

/** A recipe as it may be written. */
export type RecipeInput = z.input<typeof recipeSchema>;
/** A checked recipe with every default filled in. It is plain JSON data. */
export type Recipe = z.output<typeof recipeSchema>;

/** Each op that holds others adds two or three levels. */
const MAX_NESTING = 32;

/** Checks a recipe's keys and values. Whether its ops fit together is found when they are assembled. */
export function parseRecipe(input: RecipeInput): Recipe {
  checkNesting(input);
  const recipe = parse(recipeSchema, input, 'recipe');
  if (recipe.density || recipe.ops.length > 0 || recipe.strata) return recipe;
  throw new KarstError('recipe.density is missing; a recipe needs a density, ops or strata');
}

/** Only plain data is walked: a field has limits of its own. */
function checkNesting(recipe: unknown): void {
  const isData = (value: unknown): value is object => Array.isArray(value) || value?.constructor === Object;
  let level = new Set([recipe].filter(isData));
  for (let depth = 0; level.size > 0; depth++) {
    if (depth === MAX_NESTING) throw new KarstError(`the recipe is nested more than ${MAX_NESTING} deep`);
    level = new Set([...level].flatMap((value) => Object.values(value).filter(isData)));
  }
}
