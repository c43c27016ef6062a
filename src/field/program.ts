// A graph in its compiled form. Seeds and tables live in each instance's memory, so all share one program.
import { keep } from '../math/keep.ts';
import type { Field } from './field.ts';
import { globalIntervals } from './intervals.ts';
import { cutIntoSteps } from './steps.ts';
import { type Tape, writeTape } from './tape.ts';
import { checkWasmIsAllowed } from './wasm/allowed.ts';
import { layOut } from './wasm/layout.ts';
import { writeModule } from './wasm/module.ts';
import type { Blueprint } from './wasm/step-writer.ts';

export interface Program extends Tape, Blueprint {
  readonly module: WebAssembly.Module;
  /** Where the memory that is free for tables starts. */
  readonly heap: number;
}

const PROGRAMS_KEPT = 16;
/** By their tapes, least recently used first. */
const programs = new Map<string, Program>();

export function programOf(fields: Readonly<Record<string, Field>>): Program {
  const tape = writeTape(fields);
  const key = JSON.stringify([tape.instructions, [...tape.outputs]]);
  return keep(programs, key, programs.get(key) ?? compile(tape), PROGRAMS_KEPT);
}

function compile(tape: Tape): Program {
  checkWasmIsAllowed();
  const blueprint = {
    ...tape,
    limits: globalIntervals(tape.instructions),
    layout: layOut(tape, cutIntoSteps(tape)),
  };
  const { bytes, poolEnd } = writeModule(blueprint);
  return { ...blueprint, module: new WebAssembly.Module(bytes), heap: poolEnd };
}
