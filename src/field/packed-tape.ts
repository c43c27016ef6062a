import type { Instruction } from './tape.ts';

/** No arithmetic takes more arguments than this. */
export const ARG_SLOTS = 3;

export const MAY_IGNORE_AN_ARGUMENT = new Set(['min', 'max', 'smoothMin', 'smoothMax', 'mix', 'mul']);

/** A tape's arithmetic in a few flat arrays. Bounds walk thousands of instructions, whose objects would miss the cache. */
export interface PackedTape {
  readonly ops: readonly Instruction['op'][];
  readonly values: Float64Array;
  /** How many of `args` an instruction has. It is 0 for all but arithmetic and outputs. */
  readonly argCounts: Uint8Array;
  /** Whether it is an operator whose result, in some boxes, does not depend on every argument. */
  readonly mayIgnore: Uint8Array;
  /** At `ARG_SLOTS · id + slot`. The first argument stands in for any that an instruction lacks. */
  readonly args: Int32Array;
}

export function packTape(instructions: readonly Instruction[]): PackedTape {
  const packed = new Int32Array(ARG_SLOTS * instructions.length);
  instructions.forEach(({ args }, id) => {
    for (let slot = 0; slot < ARG_SLOTS; slot++) packed[ARG_SLOTS * id + slot] = args[slot] ?? args[0] ?? id;
  });
  return {
    ops: instructions.map(({ op }) => op),
    values: Float64Array.from(instructions, ({ value }) => value),
    argCounts: Uint8Array.from(instructions, ({ source, args }) => (source ? 0 : args.length)),
    mayIgnore: Uint8Array.from(instructions, ({ op }) => Number(MAY_IGNORE_AN_ARGUMENT.has(op))),
    args: packed,
  };
}
