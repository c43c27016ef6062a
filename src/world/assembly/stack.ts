// What density ops and height ops have in common: a name, settings with defaults, and a place in a stack.
import * as z from 'zod/mini';
import { Field } from '../../field/field.ts';
import { KarstError } from '../../math/error.ts';
import { byOp, list, object, parse } from '../../math/schema.ts';
import type { Workshop } from './workshop.ts';

/** An op as a recipe holds it: its name, beside its settings. */
export interface OpData {
  /** Its name in `ops` or `heightOps`. */
  readonly op: string;
  readonly [setting: string]: unknown;
}

export type Settings = z.core.$ZodLooseShape;
export type SettingsOf<Shape extends Settings> = z.output<z.ZodMiniObject<Shape, z.core.$strict>>;

export interface Described<Shape extends Settings = Settings> {
  /** Its entry in the reference, and in editors. */
  readonly about: string;
  readonly settings: Shape;
}

const MAX_OPS = 64;

/** The schema of a stack of any of these ops. */
export function stackSchemaOf<Op extends OpData>(
  definitions: Readonly<Record<string, Described>>,
): z.ZodMiniType<Op[], readonly Op[]> {
  const [first, ...rest] = Object.entries(definitions).map(([name, { about, settings }]) =>
    object({ op: z.literal(name), ...settings }).check(z.describe(about)),
  );
  return list(byOp([first, ...rest]), 0, MAX_OPS) as never;
}

export type Builders<Definitions extends Record<string, Described>, Op> = {
  readonly [Name in keyof Definitions]: (
    settings?: z.input<z.ZodMiniObject<Definitions[Name]['settings'], z.core.$strict>>,
  ) => Op;
};

/** A function for each op, that checks its settings and returns it as data. */
export function buildersOf<Definitions extends Record<string, Described>, Op>(
  definitions: Definitions,
  family: string,
): Builders<Definitions, Op> {
  const builders = Object.entries(definitions).map(([op, { settings }]) => [
    op,
    (given: unknown = {}) => ({ op, ...parse(object(settings), given, `${family}.${op}`) }),
  ]);
  return Object.fromEntries(builders);
}

/** Pairs each op with its workshop. The second op of one kind has the site "kind#2", and so on. */
export function withWorkshops<Op extends OpData>(ops: readonly Op[], parent: Workshop): [Op, Workshop][] {
  return ops.map((op, index) => {
    const earlier = ops.slice(0, index).filter((other) => other.op === op.op).length;
    return [op, parent.within(`[${index}]`, earlier > 0 ? `${op.op}#${earlier + 1}` : op.op)];
  });
}

/** Runs the function of an op of one's own. The commonest slip is to return a field without naming its channel. */
export function channelsFrom<Given, Written extends object>(
  write: (channels: Given) => Written,
  channels: Given,
  usual: string,
): Written {
  const written = typeof write === 'function' ? write(channels) : undefined;
  if (written && !(written instanceof Field) && Object.keys(written).length > 0) return written;
  throw new KarstError(
    `an op needs a function, and that must return an object of fields, such as { ${usual} }`,
  );
}
