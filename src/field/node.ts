// The nodes that a field's graph is made of. `interpret.ts` says what each one means.
import * as z from 'zod/mini';
import { KarstError, show } from '../math/error.ts';
import { byOp, integer, list, number, object, text, vec3 } from '../math/schema.ts';
import { type Axis, type Vec3, WORLD_LIMIT } from '../math/space.ts';

/** Every result saturates here, so that none is infinite and none can lead to NaN. */
export const VALUE_LIMIT = Math.fround(1e36);
export const MAX_NODES = 20_000;
/** The longest chain of nodes that feed one another. */
export const MAX_DEPTH = 1_500;
/** The most values that one item of a list may carry. */
export const MAX_ITEM_VALUES = 32;

const UNARY_OPS = ['abs', 'sqrt', 'floor', 'fract', 'ease'] as const;
const BINARY_OPS = ['add', 'sub', 'mul', 'div', 'min', 'max'] as const;
const SMOOTH_OPS = ['smoothMin', 'smoothMax'] as const;
const NOISE_OPS = ['noise2', 'noise3', 'cellular2', 'cellular3'] as const;

export type NoiseOp = (typeof NOISE_OPS)[number] | 'stripes2';
export type ArithmeticOp = (typeof UNARY_OPS | typeof BINARY_OPS | typeof SMOOTH_OPS)[number] | 'mix';

export interface NoiseNode {
  readonly op: NoiseOp;
  readonly wavelength: Vec3;
  readonly salt: string;
}

export interface ListNode {
  readonly op: 'list';
  readonly table: string;
  readonly dimensions: 2 | 3;
  readonly reach: number;
  readonly blend: number;
}

/** A node, less its arguments. */
export type FieldNode =
  | { readonly op: 'constant'; readonly value: number }
  | { readonly op: 'coordinate'; readonly axis: Axis; readonly origin: number }
  | { readonly op: (typeof UNARY_OPS | typeof BINARY_OPS)[number] | 'mix' | 'warp' }
  | { readonly op: (typeof SMOOTH_OPS)[number]; readonly blend: number }
  | NoiseNode
  | ListNode
  | { readonly op: 'itemOffset'; readonly axis: Axis }
  | { readonly op: 'itemValue'; readonly index: number }
  | { readonly op: 'raster'; readonly table: string }
  | { readonly op: 'input'; readonly name: string };

/** An input stands for a field that is supplied when the graph is rebuilt from JSON. */
export function unboundInput(name: string): KarstError {
  return new KarstError(`a field reads the channel ${show(name)}, which is not given where it is used`);
}

/** A field as data, from `toJSON`. */
export interface FieldJson {
  /** @internal `args` are indices of earlier nodes, and the last node is the result. */
  readonly nodes: readonly (FieldNode & { readonly args?: readonly number[] })[];
}

export const wavelengthSchema = number(0.001, WORLD_LIMIT);
export const blendSchema = number(0, 10_000);
export const reachSchema = number(0, 10_000);
export const nameSchema = text(200);
export const dimensionsSchema = z.literal([2, 3], { error: 'it must be 2 or 3' });

const axis = z.literal([0, 1, 2], { error: 'it must be 0, 1 or 2' });
const args = (count: number) => list(integer(0, MAX_NODES - 1), count, count);

const nodeSchema = byOp([
  object({ op: z.literal('constant'), value: number(-1e36, 1e36) }),
  object({ op: z.literal('coordinate'), axis, origin: number(-WORLD_LIMIT, WORLD_LIMIT) }),
  object({ op: z.literal(UNARY_OPS), args: args(1) }),
  object({ op: z.literal(BINARY_OPS), args: args(2) }),
  object({ op: z.literal(SMOOTH_OPS), blend: blendSchema, args: args(2) }),
  object({ op: z.literal('mix'), args: args(3) }),
  object({ op: z.literal('warp'), args: args(4) }),
  object({ op: z.literal(NOISE_OPS), wavelength: vec3(wavelengthSchema), salt: nameSchema }),
  object({ op: z.literal('stripes2'), wavelength: vec3(wavelengthSchema), salt: nameSchema, args: args(3) }),
  object({
    op: z.literal('list'),
    table: nameSchema,
    dimensions: dimensionsSchema,
    reach: reachSchema,
    blend: blendSchema,
    args: args(1),
  }),
  object({ op: z.literal('itemOffset'), axis }),
  object({ op: z.literal('itemValue'), index: integer(0, MAX_ITEM_VALUES - 1) }),
  object({ op: z.literal('raster'), table: nameSchema }),
  object({ op: z.literal('input'), name: nameSchema }),
]);

export const fieldJsonSchema: z.ZodMiniType<FieldJson, FieldJson> = object({
  nodes: list(nodeSchema, 1, MAX_NODES),
}).check((context) => {
  context.value.nodes.forEach((node, index) => {
    if (!('args' in node) || node.args.every((arg) => arg < index)) return;
    const message = 'each must be the index of an earlier node';
    context.issues.push({ code: 'custom', path: ['nodes', index, 'args'], input: node.args, message });
  });
});
