// Cuts a tape into steps. Each step is one loop that fills one buffer, and is the unit that pruning skips.
import { MAY_IGNORE_AN_ARGUMENT } from './packed-tape.ts';
import { bodyOf, COLUMN, type Instruction, type Tape } from './tape.ts';

export interface Step {
  /** The instruction whose values the step stores. */
  readonly root: number;
  /** What the step computes, in order, with its root last. */
  readonly members: readonly number[];
  /** The roots of the earlier steps that it reads. */
  readonly inputs: readonly number[];
  /** `ROW` steps run once a block, `COLUMN` steps once a column, and `VOLUME` steps for every sample. */
  readonly stage: number;
}

/** A branch gets a step of its own when skipping it would save more than a trip through a buffer costs. */
const WORTH_SKIPPING = 14;
/** Engines are slow to optimise very long functions. */
const LONGEST_STEP = 200;

/** The machine instructions of the operators that take more than one. */
const COSTS: Partial<Record<Instruction['op'], number>> = {
  constant: 0,
  mix: 4,
  ease: 6,
  smoothMin: 9,
  smoothMax: 9,
};

/** Noise, rasters and lists run their own loops, and take their arguments from buffers. */
function runsAlone({ source }: Instruction): boolean {
  return source !== undefined;
}

export function cutIntoSteps({ instructions, outputs }: Tape): Step[] {
  const argsOf = (id: number): readonly number[] =>
    instructions[id].op === 'list' ? bodyOf(instructions, id).inputs : instructions[id].args;
  const isCut = findCuts(instructions);

  // From the outputs back: an instruction joins its readers' step if they all have the same one.
  const rootOf = new Map([...outputs.values()].map((id) => [id, id]));
  for (let id = instructions.length - 1; id >= 0; id--) {
    const root = rootOf.get(id);
    if (root === undefined) continue;
    for (const arg of argsOf(id)) {
      const needsBuffer = runsAlone(instructions[id]) && instructions[id].op !== 'list';
      if (instructions[arg].op === 'constant' && !needsBuffer) continue;
      const joins = !isCut[arg] && !runsAlone(instructions[id]) && (rootOf.get(arg) ?? root) === root;
      rootOf.set(arg, joins ? root : arg);
    }
  }

  const membersOf = new Map<number, number[]>();
  const steps: Step[] = [];
  for (const [id, root] of [...rootOf].sort(([a], [b]) => a - b)) {
    const members = membersOf.get(root) ?? [];
    membersOf.set(root, members);
    members.push(id);
    if (id !== root) continue;
    const inputs = [...new Set(members.flatMap(argsOf))].filter((arg) => rootOf.get(arg) === arg);
    steps.push({ root, members, inputs, stage: instructions[id].variesWith || COLUMN });
  }
  return steps;
}

/** Marks the instructions that end a step whatever else is decided. */
function findCuts(instructions: readonly Instruction[]): boolean[] {
  const isCut = instructions.map(runsAlone);
  // What an instruction would bring into its reader's step. Shared work counts for the first reader alone.
  const weights = instructions.map(({ op }) => COSTS[op] ?? 1);
  const isCounted = instructions.map(() => false);

  instructions.forEach((instruction, id) => {
    if (instruction.isPerItem) return;
    const { op, args, variesWith } = instruction;
    // Scaling by a constant never drops the other operand, and clamping to one seldom drops enough.
    const mayIgnore =
      (op === 'ease' || MAY_IGNORE_AN_ARGUMENT.has(op)) &&
      !(op === 'mul' && args.some((arg) => weights[arg] === 0));
    for (const arg of args) {
      if (instructions[arg].op === 'constant') continue;
      isCut[arg] ||=
        instructions[arg].variesWith !== variesWith ||
        weights[arg] >= (mayIgnore && variesWith !== COLUMN ? WORTH_SKIPPING : LONGEST_STEP);
      if (!isCut[arg] && !isCounted[arg]) weights[id] += weights[arg];
      isCounted[arg] = true;
    }
  });
  return isCut;
}
