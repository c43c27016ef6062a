// The JSON Schema of recipes, from the built package's own schema.
import * as z from 'zod/mini';
import { fieldJsonSchema } from '../dist/field/node.js';
import { heightStackSchema } from '../dist/world/heights/catalogue.js';
import { stackSchema } from '../dist/world/ops/catalogue.js';
import { recipeSchema } from '../dist/world/recipes/recipe.js';

const DEFINITIONS = { field: fieldJsonSchema, ops: stackSchema, heightOps: heightStackSchema };

/** Zod takes a key whose schema starts with a guard for an optional one, so each key is asked directly. */
function listRequiredKeys({ zodSchema, jsonSchema }) {
  const { shape } = zodSchema._zod.def;
  if (!shape || !jsonSchema.properties) return;
  const required = Object.keys(shape).filter((key) => !shape[key].safeParse(undefined).success);
  if (required.length > 0) jsonSchema.required = required;
}

/** Describing a stack copies its schema, and zod would write out every op again for each copy. */
function referToStack({ zodSchema, jsonSchema }) {
  const { getter } = zodSchema._zod.def;
  const id = getter && Object.keys(DEFINITIONS).find((name) => DEFINITIONS[name]._zod.def.getter === getter);
  if (!id || zodSchema === DEFINITIONS[id]) return;
  for (const key of Object.keys(jsonSchema)) if (key !== 'description') delete jsonSchema[key];
  jsonSchema.allOf = [{ $ref: `#/definitions/${id}` }];
}

/** Puts back in place the definitions that zod made only to break a cycle that a named one also breaks. */
function withoutUnnamed(schema) {
  const unnamed = (key) => key?.includes('__schema');
  const replace = (key, value) => {
    if (unnamed(key)) return undefined;
    if (!unnamed(value?.$ref)) return value;
    const { $ref, ...own } = value;
    return replace(key, { ...schema.definitions[$ref.split('/').at(-1)], ...own });
  };
  return JSON.parse(JSON.stringify(schema, replace));
}

export function recipeJsonSchema() {
  for (const [id, definition] of Object.entries(DEFINITIONS)) z.globalRegistry.add(definition, { id });
  const override = (context) => {
    listRequiredKeys(context);
    referToStack(context);
  };
  // Draft 7 is the newest that editors support in full.
  const schema = z.toJSONSchema(recipeSchema, { io: 'input', target: 'draft-7', override });
  return { $schema: schema.$schema, title: 'Karst recipe', ...withoutUnnamed(schema) };
}
