// Flattens graphs into one list of instructions, with warps resolved, constants folded and equal subexpressions shared.
import { KarstError } from '../math/error.ts';
import { AXES, type Axis } from '../math/space.ts';
import type { Field } from './field.ts';
import {
  type ArithmeticOp,
  type ListNode,
  MAX_DEPTH,
  MAX_NODES,
  type NoiseNode,
  type NoiseOp,
  unboundInput,
} from './node.ts';
import { blendWidth, isArithmetic, operate, saturate } from './scalar.ts';

/** What a value varies with. The flags combine, and `VOLUME` is both. */
export const COLUMN = 1;
export const ROW = 2;
export const VOLUME = 3;

/** Each item's extent comes before its own values. */
export const EXTENT_SLOTS = 3;

/** Warping a field copies it, so a tape may be longer than its graph. */
const MAX_INSTRUCTIONS = 2 * MAX_NODES;

type Op =
  | ArithmeticOp
  | NoiseOp
  | 'constant'
  | 'coordinate'
  | 'itemOffset'
  | 'itemSlot'
  | 'raster'
  | 'list'
  | 'output';

/** All instructions have one shape, which keeps the loops over them fast. */
export interface Instruction {
  readonly op: Op;
  /**
   * Indices of earlier instructions. Noise, rasters and lists start with their position's three offsets;
   * stripes go on with their own arguments, and a list with an item's footprint (its crop along X and Z) and its whole distance.
   */
  readonly args: readonly number[];
  /** A constant's value, a coordinate's origin, a blend's width, or an item's slot. */
  readonly value: number;
  readonly axis: Axis;
  readonly source: NoiseNode | ListNode | { readonly table: string } | undefined;
  readonly variesWith: number;
  /** Whether it has a value for each item of a list. */
  readonly isPerItem: boolean;
}

export interface Tape {
  readonly instructions: readonly Instruction[];
  /** The instruction of each output, by name. */
  readonly outputs: ReadonlyMap<string, number>;
}

/** A position on the tape. Its base is the sample's own, so only the instructions of its offset are kept. */
interface Scope {
  readonly offset: readonly number[];
  readonly known: Map<Field, number>;
}

export function writeTape(fields: Readonly<Record<string, Field>>): Tape {
  const writer = new TapeWriter();
  const outputs = Object.entries(fields).map(
    ([name, field], index) => [name, writer.output(field, index)] as const,
  );
  return { instructions: writer.instructions, outputs: new Map(outputs) };
}

class TapeWriter {
  readonly instructions: Instruction[] = [];
  readonly #depths: number[] = [];
  readonly #ids = new Map<string, number>();
  readonly #scopes = new Map<string, Scope>();
  readonly #zero = this.#push('constant', []);
  #visits = 0;

  output(field: Field, index: number): number {
    const result = this.#write(field, this.#scopeAt([this.#zero, this.#zero, this.#zero]));
    if (this.instructions[result].isPerItem)
      throw new KarstError("a field reads an item outside its list's distance");
    return this.#push('output', [result], { value: index, variesWith: VOLUME });
  }

  #write(field: Field, scope: Scope): number {
    let id = scope.known.get(field);
    if (id === undefined) {
      if (++this.#visits > 4 * MAX_INSTRUCTIONS) throw tooLarge();
      id = this.#lower(field, scope);
      scope.known.set(field, id);
    }
    return id;
  }

  #lower({ node, args }: Field, scope: Scope): number {
    switch (node.op) {
      case 'constant':
        return this.#push('constant', [], { value: saturate(node.value) });
      case 'coordinate':
        return this.#metres('coordinate', node.axis, node.origin, scope);
      case 'itemOffset':
        return this.#metres('itemOffset', node.axis, 0, scope);
      case 'itemValue':
        return this.#push('itemSlot', [], { value: EXTENT_SLOTS + node.index, isPerItem: true });
      case 'warp': {
        const offset = AXES.map((axis) => this.#sum(scope.offset[axis], this.#write(args[axis + 1], scope)));
        return this.#write(args[0], this.#scopeAt(offset));
      }
      case 'noise2':
      case 'cellular2':
      case 'raster':
        return this.#push(node.op, this.#offsetOf(scope, 2), { source: node, variesWith: COLUMN });
      case 'noise3':
      case 'cellular3':
        return this.#push(node.op, this.#offsetOf(scope, 3), { source: node, variesWith: VOLUME });
      case 'stripes2': {
        const operands = [...this.#offsetOf(scope, 2), ...args.map((arg) => this.#write(arg, scope))];
        return this.#push(node.op, operands, { source: node, variesWith: COLUMN });
      }
      case 'input':
        throw unboundInput(node.name);
      case 'list':
        return this.#list(node, args[0], scope);
      default: {
        const operands: number[] = [];
        for (const arg of args) operands.push(this.#write(arg, scope));
        if (!('blend' in node)) return this.#push(node.op, operands);
        const width = blendWidth(node.blend);
        if (width > 0) return this.#push(node.op, operands, { value: width });
        return this.#push(node.op === 'smoothMin' ? 'min' : 'max', operands);
      }
    }
  }

  /** Cropping each item to its extent is what makes it safe to drop the far ones, whatever their shape. */
  #list(node: ListNode, distance: Field, scope: Scope): number {
    const crop = (axis: Axis): number =>
      this.#push('sub', [
        this.#push('abs', [this.#metres('itemOffset', axis, 0, scope)]),
        this.#push('itemSlot', [], { value: axis, isPerItem: true }),
      ]);
    const footprint = this.#push('max', [crop(0), crop(2)]);
    const bound = node.dimensions === 2 ? footprint : this.#push('max', [footprint, crop(1)]);
    const cropped = this.#push('max', [this.#write(distance, scope), bound]);
    const args = [...this.#offsetOf(scope, node.dimensions), footprint, cropped];
    return this.#push('list', args, { source: node, value: blendWidth(node.blend) });
  }

  #metres(op: 'coordinate' | 'itemOffset', axis: Axis, origin: number, scope: Scope): number {
    const variesWith = axis === 1 ? ROW : COLUMN;
    const base = this.#push(op, [], { axis, value: origin, variesWith, isPerItem: op === 'itemOffset' });
    return this.#sum(base, scope.offset[axis]);
  }

  #offsetOf({ offset }: Scope, dimensions: 2 | 3): readonly number[] {
    return dimensions === 3 ? offset : offset.with(1, this.#zero);
  }

  #sum(a: number, b: number): number {
    if (a === this.#zero) return b;
    return b === this.#zero ? a : this.#push('add', [a, b]);
  }

  #scopeAt(offset: readonly number[]): Scope {
    const scope = this.#scopes.get(String(offset)) ?? { offset, known: new Map() };
    this.#scopes.set(String(offset), scope);
    return scope;
  }

  #push(op: Op, args: readonly number[], details: Partial<Instruction> = {}): number {
    const { value = 0, axis = 0, source, variesWith = 0, isPerItem = false } = details;
    if (isArithmetic(op) && args.every((arg) => this.instructions[arg].op === 'constant')) {
      const operands = args.map((arg) => this.instructions[arg].value);
      return this.#push('constant', [], { value: operate(op, [...operands, value]) + 0 });
    }
    const key = `${op} ${args} ${value} ${axis} ${JSON.stringify(source)}`;
    const known = this.#ids.get(key);
    if (known !== undefined) return known;

    const depth = 1 + Math.max(0, ...args.map((arg) => this.#depths[arg]));
    if (this.instructions.length === MAX_INSTRUCTIONS || depth > 2 * MAX_DEPTH) throw tooLarge();
    const inputs = args.map((arg) => this.instructions[arg]);
    if (source && inputs.slice(0, op === 'list' ? 3 : undefined).some((input) => input.isPerItem)) {
      throw new KarstError("noise, rasters and lists cannot be warped or steered by a list's item");
    }
    this.#ids.set(key, this.instructions.length);
    this.#depths.push(depth);
    this.instructions.push({
      op,
      args,
      value,
      axis,
      source,
      variesWith: inputs.reduce((flags, input) => flags | input.variesWith, variesWith),
      isPerItem: op !== 'list' && (isPerItem || inputs.some((input) => input.isPerItem)),
    });
    return this.instructions.length - 1;
  }
}

function tooLarge(): KarstError {
  const limits = `${MAX_INSTRUCTIONS} instructions, nested ${2 * MAX_DEPTH} deep`;
  return new KarstError(`a field is too large once its warps are resolved; the limit is ${limits}`);
}

/** What a list evaluates for each item, in order; the other values that this reads; and the slots an item fills. */
export interface ListBody {
  readonly members: readonly number[];
  readonly inputs: readonly number[];
  readonly slots: number;
}

export function bodyOf(instructions: readonly Instruction[], list: number): ListBody {
  const reached = new Set(instructions[list].args);
  for (const id of reached) {
    if (instructions[id].isPerItem) for (const arg of instructions[id].args) reached.add(arg);
  }
  const ids = [...reached].sort((a, b) => a - b);
  const members = ids.filter((id) => instructions[id].isPerItem);
  const slots = members.map((id) => (instructions[id].op === 'itemSlot' ? instructions[id].value + 1 : 0));
  return { members, inputs: ids.filter((id) => !instructions[id].isPerItem), slots: Math.max(...slots) };
}

export function variesWithY(field: Field): boolean {
  const { instructions } = writeTape({ field });
  const [result] = instructions[instructions.length - 1].args;
  return (instructions[result].variesWith & ROW) !== 0;
}
