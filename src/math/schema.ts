// Zod schemas whose messages say what is allowed, and `parse`, which adds the path and the value.
import * as z from 'zod/mini';
import { KarstError, show } from './error.ts';
import { type Vec3, WORLD_LIMIT } from './space.ts';
import { suggest } from './suggest.ts';

export function number(min: number, max: number): z.ZodMiniNumber<number> {
  const error = `it must be a number from ${min} to ${max}`;
  return z.number({ error }).check(z.gte(min, { error }), z.lte(max, { error }));
}

export function integer(min: number, max: number): z.ZodMiniNumber<number> {
  const error = `it must be a whole number from ${min} to ${max}`;
  return z.int({ error }).check(z.gte(min, { error }), z.lte(max, { error }));
}

export function flag(): z.ZodMiniBoolean<boolean> {
  return z.boolean({ error: 'it must be true or false' });
}

export function text(maxLength: number): z.ZodMiniString<string> {
  const error = `it must be text of at most ${maxLength} characters`;
  return z.string({ error }).check(z.maxLength(maxLength, { error }));
}

export function oneOf<const T extends string>(options: readonly T[]): z.ZodMiniEnum<{ [K in T]: K }> {
  return z.enum(options, { error: (issue) => suggest(String(issue.input), options) });
}

export function vec3(component = number(-WORLD_LIMIT, WORLD_LIMIT)): z.ZodMiniType<Vec3, Vec3> {
  return z.tuple([component, component, component], { error: 'it must be three numbers, [x, y, z]' });
}

/** A number for X and one for Z. */
export function pair(
  component: z.ZodMiniNumber<number>,
): z.ZodMiniType<readonly [x: number, z: number], readonly [x: number, z: number]> {
  return z
    .tuple([component, component], { error: 'it must be two numbers, [x, z]' })
    .check(z.meta({ title: 'x and z' }));
}

/** A function, which may be left out. */
export function callback<T = unknown>(): z.ZodMiniOptional<z.ZodMiniCustom<T, T>> {
  return z.optional(z.custom<T>((value) => typeof value === 'function', { error: 'it must be a function' }));
}

/** Runs `schema` only on values that pass `fits`, so that a wrong or oversized one is refused unread. */
export function guarded<T extends z.ZodMiniType>(
  fits: (value: unknown) => boolean,
  allowed: string,
  schema: T,
): z.ZodMiniType<z.output<T>, z.input<T>> {
  const guard = z.transform((input: z.input<T>, context) => {
    if (!fits(input)) context.issues.push({ code: 'custom', input, message: allowed });
    return input;
  });
  return z.pipe(guard, schema as never);
}

export function list<T extends z.ZodMiniType>(
  item: T,
  min: number,
  max: number,
): z.ZodMiniType<z.output<T>[], readonly z.input<T>[]> {
  return guarded(
    (value) => Array.isArray(value) && value.length >= min && value.length <= max,
    `it must be a list of ${min === max ? min : `${min} to ${max}`} items`,
    z.array(item).check(z.minLength(min), z.maxLength(max)),
  );
}

/** Two numbers, the lesser first. */
export type Range = readonly [low: number, high: number];

/** Two numbers, the lesser first. With `integer` as `end`, they are whole. */
export function range(min: number, max: number, end = number): z.ZodMiniType<Range, Range> {
  return z
    .tuple([end(min, max), end(min, max)], { error: 'it must be two numbers, [low, high]' })
    .check(z.refine(([low, high]) => low <= high, { error: 'its low end must come first' }));
}

/** A key that may be left out. `about` is its entry in the reference and in editors. */
export function setting<T extends z.ZodMiniType>(
  schema: T,
  fallback: z.util.NoUndefined<z.input<T>>,
  about: string,
): z.ZodMiniPrefault<T> {
  return z.prefault(schema, fallback).check(z.describe(about));
}

/** A key with no default. */
export function described<T extends z.ZodMiniType>(schema: T, about: string): T {
  return schema.check(z.describe(about));
}

/** An object with no keys but those of `shape`. */
export function object<T extends z.core.$ZodLooseShape>(shape: T): z.ZodMiniObject<T, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggest(issue.keys[0], keys)
        : `it must be an object, with keys among: ${keys.join(', ')}`,
  });
}

type Variant = z.ZodMiniObject<{ op: z.ZodMiniLiteral<string> } & z.core.$ZodLooseShape, z.core.$strict>;

/** One of several objects, told apart by their `op`. */
export function byOp<const T extends readonly [Variant, ...Variant[]]>(
  variants: T,
): z.ZodMiniDiscriminatedUnion<T, 'op'> {
  const ops = variants.flatMap((variant) => variant.shape.op.def.values);
  return z.discriminatedUnion('op', variants, {
    error: (issue) =>
      issue.code === 'invalid_union'
        ? suggest(String((issue.input as { op?: unknown }).op), ops)
        : `it must be an object with an "op"${Array.isArray(issue.input) ? '; spread a stack into another with "..."' : ''}`,
  });
}

/** Returns `value` with its defaults filled in, or throws a message whose path starts with `name`. */
export function parse<T extends z.ZodMiniType>(schema: T, value: unknown, name: string): z.output<T> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;

  // A misspelt key also leaves the right one missing, and the misspelling is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path =
    name + issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  if (issue.code === 'unrecognized_keys') {
    throw new KarstError(`${path} has an unknown key ${show(issue.keys[0])}; ${issue.message}`);
  }
  const isTag = issue.code === 'invalid_union' && issue.discriminator !== undefined;
  const found = isTag ? (issue.input as { op?: unknown }).op : issue.input;
  throw new KarstError(`${path} is ${show(found)}; ${issue.message}`);
}
