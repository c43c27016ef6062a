import * as z from 'zod/mini';
import { fieldSchema } from '../field/field.ts';
import { number, object, parse } from '../math/schema.ts';
import { MATERIALS, type Material } from './materials.ts';

const weights = Object.fromEntries(MATERIALS.map((name) => [name, z.optional(fieldSchema)]));

const recipeSchema = object({
  voxelSize: z._default(number(0.01, 64), 0.5),
  density: fieldSchema,
  materials: z._default(object(weights as Record<Material, z.ZodMiniOptional<typeof fieldSchema>>), {}),
  daylight: z.optional(fieldSchema),
});

export type RecipeInput = z.input<typeof recipeSchema>;
/** A checked recipe with its defaults filled in. It is plain JSON data. */
export type Recipe = z.output<typeof recipeSchema>;

/** Checks a recipe. A mistake throws a `KarstError` that names its path, its value and what is allowed. */
export function defineWorld(recipe: RecipeInput): Recipe {
  return parse(recipeSchema, recipe, 'recipe');
}
