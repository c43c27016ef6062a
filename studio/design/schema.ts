// All that the panel knows of recipes is read from their JSON Schema.
import recipeSchema from 'karst/recipe.schema.json' with { type: 'json' };

/** The part of JSON Schema that recipes use. */
export interface Schema {
  readonly type?: string;
  readonly title?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly const?: string;
  readonly enum?: readonly string[];
  readonly pattern?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly items?: Schema | Schema[];
  readonly oneOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly allOf?: readonly { $ref: string }[];
  /** The definition that it came from: `field`, or a stack, which is named as its builders are. */
  readonly family?: string;
}

/** An object or a list in a recipe. */
export type Data = Record<string, unknown>;

export const RECIPE = recipeSchema as unknown as Schema;
const DEFINITIONS = recipeSchema.definitions as unknown as Record<string, Schema>;

export function keysOf({ properties = {} }: Schema): [key: string, schema: Schema][] {
  return Object.entries(properties)
    .filter(([key, schema]) => key !== '$schema' && schema.const === undefined)
    .map(([key, schema]) => {
      const family = schema.allOf?.[0].$ref.split('/').at(-1);
      return [key, family ? { ...DEFINITIONS[family], ...schema, family } : schema];
    });
}

/** What a list may hold: one kind of item, or each op. */
export function kindsIn(list: Schema): readonly Schema[] {
  const item = list.items as Schema;
  return item.oneOf ?? [item];
}

export const opOf = (kind: Schema): string | undefined => kind.properties?.op?.const;

export const kindOf = (list: Schema, item: unknown): Schema =>
  kindsIn(list).find((kind) => opOf(kind) === (item as Data).op) as Schema;

/** Graphs and packed samples come from code and files, and no control could make one. */
export const isOpaque = ({ family, type, ...text }: Schema): boolean =>
  family === 'field' || (type === 'string' && !text.enum && !text.pattern && !text.maxLength);

/** A value to begin with, or nothing if it would need an opaque one. */
export function starterOf(schema: Schema, key = ''): unknown {
  if (isOpaque(schema)) return undefined;
  if (schema.default !== undefined) return withDefaults(structuredClone(schema.default), schema);
  const { type, items, minItems = 0, minimum = 0, maximum = 0 } = schema;
  if (type === 'boolean') return false;
  if (type === 'string') return schema.enum?.[0] ?? key;
  if (type === 'number' || type === 'integer')
    return Math.min(Math.max(minimum > 0 ? 1 : 0, minimum), maximum);
  if (Array.isArray(items)) return items.map((item) => starterOf(item));
  if (items) return Array.from({ length: minItems }, () => starterOf(kindsIn(schema)[0], key));

  const required = keysOf(schema).filter(([name]) => schema.required?.includes(name));
  const entries = required.map(([name, inner]) => [
    name,
    starterOf(inner, inner.type === 'string' ? key : name),
  ]);
  if (entries.some(([, value]) => value === undefined)) return undefined;
  const op = opOf(schema);
  return withDefaults({ ...(op && { op }), ...Object.fromEntries(entries) }, schema);
}

/** Fills them in, in the schema's order, as a checked recipe has them. */
export function withDefaults(value: unknown, schema: Schema): unknown {
  if (value === undefined || isOpaque(schema) || Array.isArray(schema.items)) return value;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, kindOf(schema, item)));
  if (!schema.properties) return value;
  const { op, ...given } = value as Data;
  const entries = keysOf(schema).map(([key, inner]) => [
    key,
    withDefaults(given[key] ?? structuredClone(inner.default), inner),
  ]);
  return Object.fromEntries([['op', op], ...entries].filter(([, each]) => each !== undefined));
}
