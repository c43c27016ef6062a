import * as z from 'zod/mini';
import { isCoordinate } from '../math/check.ts';
import { KarstError, show } from '../math/error.ts';
import { guarded, object, parse } from '../math/schema.ts';
import {
  blendSchema,
  type FieldJson,
  type FieldNode,
  fieldJsonSchema,
  MAX_DEPTH,
  MAX_NODES,
  unboundInput,
} from './node.ts';

/** A field, or a number that stands for a constant one. */
export type Operand = Field | number;

/** Metres to add to the position at which a field is read. */
export interface Offset {
  /** Along X; 0 by default. */
  readonly x?: Operand;
  /** Along Y; 0 by default. */
  readonly y?: Operand;
  /** Along Z; 0 by default. */
  readonly z?: Operand;
}

const anyOperand = z.optional(z.unknown());
const offsetSchema = object({ x: anyOperand, y: anyOperand, z: anyOperand });

/** A float32 value at every point of space. It is immutable: each method returns a new field. */
export class Field {
  /** @internal */
  readonly node: FieldNode;
  /** @internal */
  readonly args: readonly Field[];
  readonly #depth: number;

  /** @internal */
  constructor(node: FieldNode, ...args: readonly Operand[]) {
    this.node = node;
    this.args = args.map((arg) => Field.of(arg, `an argument of ${node.op}`));
    this.#depth = 1 + Math.max(0, ...this.args.map((arg) => arg.#depth));
    if (this.#depth > MAX_DEPTH) {
      throw new KarstError(`a field is nested more than ${MAX_DEPTH} deep; put many shapes in a field.list`);
    }
  }

  /** A field as it is, or a number as a constant field. `name` is what an error calls it. */
  static of(operand: Operand, name = 'a constant'): Field {
    if (operand instanceof Field) return operand;
    if (typeof operand === 'number' && Math.abs(operand) <= 1e36) {
      return new Field({ op: 'constant', value: operand + 0 });
    }
    throw new KarstError(`${name} is ${show(operand)}; it must be a field or a finite number within ±1e36`);
  }

  /** Rebuilds a field from JSON that has passed `fieldSchema`, with `inputs` in the places kept for them. */
  static fromJSON({ nodes }: FieldJson, inputs = new Map<string, Field>()): Field {
    const built: Field[] = [];
    for (const { args = [], ...node } of nodes) {
      if (node.op === 'input' && !inputs.has(node.name)) throw unboundInput(node.name);
      const input = node.op === 'input' ? inputs.get(node.name) : undefined;
      built.push(input ?? new Field(node, ...args.map((arg) => built[arg])));
    }
    return built[built.length - 1];
  }

  /** The graph as plain data, which recipes and `compileField` take in place of the field. */
  toJSON(): FieldJson {
    const nodes: FieldJson['nodes'][number][] = [];
    const indices = new Map<Field, number>();
    const write = (field: Field): number => {
      const known = indices.get(field);
      if (known !== undefined) return known;
      nodes.push(field.args.length > 0 ? { ...field.node, args: field.args.map(write) } : { ...field.node });
      if (nodes.length > MAX_NODES) throw new KarstError(`a field has more than ${MAX_NODES} nodes`);
      indices.set(field, nodes.length - 1);
      return nodes.length - 1;
    };
    write(this);
    return { nodes };
  }

  /** The sum. Adding to a density takes rock away. */
  add(other: Operand): Field {
    return this.#shifted(other, -1) ?? new Field({ op: 'add' }, this, other);
  }

  /** The difference. Subtracting from a density adds rock. */
  sub(other: Operand): Field {
    return this.#shifted(other, 1) ?? new Field({ op: 'sub' }, this, other);
  }

  /** Where `other` is 0 throughout a block, this field is not evaluated there. */
  mul(other: Operand): Field {
    return new Field({ op: 'mul' }, this, other);
  }

  /** Dividing by 0 gives 0. */
  div(other: Operand): Field {
    return new Field({ op: 'div' }, this, other);
  }

  /** The negative, which swaps rock and air. */
  neg(): Field {
    return new Field({ op: 'sub' }, 0, this);
  }

  /** The value times itself. */
  square(): Field {
    return this.mul(this);
  }

  /** The value without its sign. */
  abs(): Field {
    return new Field({ op: 'abs' }, this);
  }

  /** The root of a negative value is 0. */
  sqrt(): Field {
    return new Field({ op: 'sqrt' }, this);
  }

  /** The value rounded down. */
  floor(): Field {
    return new Field({ op: 'floor' }, this);
  }

  /** The value less its floor. */
  fract(): Field {
    return new Field({ op: 'fract' }, this);
  }

  /** Of two densities, the union of their rock. */
  min(other: Operand): Field {
    return new Field({ op: 'min' }, this, other);
  }

  /** Of two densities, the rock that they share. `rock.max(cave.neg())` carves. */
  max(other: Operand): Field {
    return new Field({ op: 'max' }, this, other);
  }

  /** `min`, with the crease rounded wherever the two differ by less than `blend`. */
  smoothMin(other: Operand, blend: number): Field {
    return new Field({ op: 'smoothMin', blend: parse(blendSchema, blend, "smoothMin's blend") }, this, other);
  }

  /** `max`, with the crease rounded wherever the two differ by less than `blend`. */
  smoothMax(other: Operand, blend: number): Field {
    return new Field({ op: 'smoothMax', blend: parse(blendSchema, blend, "smoothMax's blend") }, this, other);
  }

  /** The value, kept from `low` to `high`. */
  clamp(low: Operand, high: Operand): Field {
    if (typeof low === 'number' && typeof high === 'number' && low > high) {
      throw new KarstError(`clamp's range is [${low}, ${high}]; its low end must come first`);
    }
    return this.max(low).min(high);
  }

  /** 0 at `from` and beyond, 1 at `to` and beyond, and an S curve between. Either may be the greater. */
  smoothstep(from: Operand, to: Operand): Field {
    if (from === to) throw new KarstError(`smoothstep's edges are both ${show(from)}; they must differ`);
    const rise = this.sub(from);
    const areNumbers = typeof from === 'number' && typeof to === 'number';
    const share = areNumbers ? rise.mul(1 / (to - from)) : rise.div(Field.of(to).sub(from));
    return new Field({ op: 'ease' }, share);
  }

  /** This field where `share` is 0 or less, `other` where it is 1 or more. A side with no share costs nothing. */
  mix(other: Operand, share: Operand): Field {
    return new Field({ op: 'mix' }, this, other, share);
  }

  /** Reads this field at a displaced position. 3D noise stays on its fast path if only X and Z move, by 2D fields. */
  warp(offset: Offset): Field {
    parse(offsetSchema, offset, "warp's offset");
    return new Field({ op: 'warp' }, this, offset.x ?? 0, offset.y ?? 0, offset.z ?? 0);
  }

  /** Moves a coordinate's origin in doubles, so that `field.x.sub(1e7)` keeps its detail there. */
  #shifted(amount: Operand, sign: number): Field | undefined {
    if (this.node.op !== 'coordinate' || typeof amount !== 'number') return undefined;
    const origin = this.node.origin + sign * amount;
    return isCoordinate(origin) ? new Field({ ...this.node, origin }) : undefined;
  }
}

/** Takes a field or its JSON, and gives checked JSON. */
export const fieldSchema: z.ZodMiniType<FieldJson, Field | FieldJson> = z.pipe(
  z.transform((value: Field | FieldJson) => (value instanceof Field ? value.toJSON() : value)),
  guarded(
    (value) => typeof value === 'object' && value !== null,
    'it must be a field, such as field.y, or the JSON of one',
    fieldJsonSchema,
  ),
);
