// Writes the loop of one step of arithmetic, or of one list.
import type { Intervals } from '../intervals.ts';
import { type ArithmeticOp, type ListNode, VALUE_LIMIT } from '../node.ts';
import { bodyOf, COLUMN, type Instruction, ROW, VOLUME } from '../tape.ts';
import { heldWithin, OPERATORS } from './arithmetic.ts';
import type { Code, FunctionWriter, Local } from './encoder.ts';
import { f32x4, f64x2, i32, v128 } from './instructions.ts';
import { coordinates } from './lattice.ts';
import { CURSOR, ITEM, itemSize, type Layout, LIST, ROW_STRIDE, type StepLayout, VECTOR } from './layout.ts';

export interface Blueprint {
  readonly instructions: readonly Instruction[];
  /** What each instruction can be, anywhere. Only those that can overflow are saturated. */
  readonly limits: Intervals;
  readonly layout: Layout;
}

/** A step's function takes the used length of its buffer and the current strip, both in bytes. */
export class StepWriter {
  readonly #fn: FunctionWriter;
  readonly #blueprint: Blueprint;
  readonly #step: StepLayout;
  readonly #values = new Map<number, Local>();
  /** For each `VOLUME` step that is read, where its values lie. */
  readonly #addresses = new Map<number, Local>();
  readonly #index: Local;
  readonly #item: Local;

  constructor(fn: FunctionWriter, blueprint: Blueprint, step: StepLayout) {
    this.#fn = fn;
    this.#blueprint = blueprint;
    this.#step = step;
    this.#index = fn.scalar(i32.const(0));
    this.#item = fn.scalar(i32.const(0));
    for (const input of step.inputs) {
      const { stage, pointer } = blueprint.layout.stepOf.get(input) as StepLayout;
      if (stage === VOLUME) this.#addresses.set(input, fn.scalar(i32.load(i32.const(pointer))));
    }
  }

  writeArithmetic(): void {
    const { root, members, buffer } = this.#step;
    this.#hoist(members);
    this.#loop(() => this.#fn.run(v128.store(this.#index, buffer, this.#valueOf(root))));
  }

  /** An output goes straight to its place in the block. Adding zero turns −0 into 0. */
  writeOutput(): void {
    const fn = this.#fn;
    const { root, members, buffer } = this.#step;
    const [cursor, stride] = [CURSOR, ROW_STRIDE].map((at) => fn.scalar(i32.load(i32.const(at))));
    this.#hoist(members);
    this.#loop(() => {
      const value = this.#valueOf(this.#blueprint.instructions[root].args[0]);
      fn.run(v128.store(cursor, buffer, f32x4.add(value, f32x4.const(0))));
      fn.set(cursor, i32.add(cursor, stride));
    });
  }

  writeList(): void {
    const fn = this.#fn;
    const { root, buffer, record, slots } = this.#step;
    const { instructions } = this.#blueprint;
    const { args, value: width, source } = instructions[root];
    const [footprint, distance] = args.slice(3);
    const reach = f32x4.const((source as ListNode).reach);

    const foldItem = (): void => {
      this.#hoist(bodyOf(instructions, root).members);
      this.#loop(() => {
        const operands = [fn.vector(v128.load(this.#index, buffer)), this.#valueOf(distance)];
        const merge = OPERATORS[width > 0 ? 'smoothMin' : 'min'];
        fn.run(
          v128.store(this.#index, buffer, merge(operands, { fn, width, held: (slot) => operands[slot] })),
        );
      });
    };

    this.#loop(() => fn.run(v128.store(this.#index, buffer, reach)));
    fn.set(this.#item, i32.load(i32.const(record), LIST.start));
    fn.advance(this.#item, fn.scalar(i32.load(i32.const(record), LIST.end)), itemSize(slots), () => {
      if (!this.#isFixed(footprint)) return foldItem();
      const isInReach = f32x4.less(f32x4.sub(this.#valueOf(footprint), reach), f32x4.const(width));
      fn.if(v128.anyTrue(isInReach), foldItem);
    });
  }

  #loop(body: () => void): void {
    this.#fn.set(this.#index, i32.const(0));
    this.#fn.advance(this.#index, this.#fn.params[0], VECTOR, body);
  }

  /** Whether a value stays the same throughout the step's loop. */
  #isFixed(id: number): boolean {
    const { variesWith } = this.#blueprint.instructions[id];
    return this.#step.stage === COLUMN ? variesWith === 0 : !(variesWith & ROW);
  }

  /** Evaluates, before the loop, whatever `members` read that does not change in it. */
  #hoist(members: readonly number[]): void {
    for (const member of members) {
      for (const arg of this.#blueprint.instructions[member].args) if (this.#isFixed(arg)) this.#valueOf(arg);
    }
  }

  #valueOf(id: number): Local {
    const local = this.#values.get(id) ?? this.#fn.vector(this.#codeOf(id));
    this.#values.set(id, local);
    return local;
  }

  #codeOf(id: number): Code {
    const { instructions, limits, layout } = this.#blueprint;
    const { op, args, axis, value } = instructions[id];
    const index = this.#isFixed(id) ? this.#fn.params[1] : this.#index;
    const metresFrom = (origin: Code): Code => {
      const [low, high] = coordinates(axis, index).map((pair) => f64x2.sub(pair, origin));
      return f32x4.fromDoubles(low, high);
    };

    if (op === 'constant') return f32x4.const(value);
    const address = this.#addresses.get(id);
    if (address) return v128.load(i32.add(address, index));
    const other = id === this.#step.root ? undefined : layout.stepOf.get(id);
    if (other) return v128.load(index, other.buffer);
    if (op === 'coordinate') return metresFrom(f64x2.const(value));
    if (op === 'itemOffset') return metresFrom(v128.splat64(this.#item, ITEM.center + 8 * axis));
    if (op === 'itemSlot') return v128.splat32(this.#item, ITEM.slots + 4 * value);

    const operands = args.map((arg) => this.#valueOf(arg));
    const held = (slot: number, low: number, high: number): Code =>
      heldWithin(operands[slot], [limits.low[args[slot]], limits.high[args[slot]]], low, high);
    const result = OPERATORS[op as ArithmeticOp](operands, { fn: this.#fn, width: value, held });
    // The limits are themselves saturated, so one that has reached the end may lie beyond it.
    const [low, high] = [limits.low[id], limits.high[id]].map((end) =>
      Math.abs(end) < VALUE_LIMIT ? end : 2 * end,
    );
    return heldWithin(result, [low, high], -VALUE_LIMIT, VALUE_LIMIT);
  }
}
