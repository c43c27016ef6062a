// Works out a machine's set-up for one box, so that it runs only the steps and items that can change the result there.
//
// A step is skipped when its readers give the same result for every value in its interval: it loses a `min`,
// has no share in a `mix`, is multiplied by zero, or is constant. Its buffer is then filled with one such value.
// A step that only passes one of its inputs on is skipped too, and its readers are pointed at that input.
// No step needs to know that another was skipped, so one compiled program serves every box.
import type { Box } from '../math/space.ts';
import type { Bounds } from './bounds.ts';
import type { Setup } from './machine.ts';
import { ARG_SLOTS } from './packed-tape.ts';
import type { Program } from './program.ts';
import { VOLUME } from './tape.ts';
import type { StepLayout } from './wasm/layout.ts';

export class Pruner {
  readonly #program: Program;
  readonly #bounds: Bounds;
  readonly #isEnabled: boolean;
  /** Whether an instruction's exact value reaches an output. */
  readonly #matters: Uint8Array;
  /** Whether a step that runs reads an instruction's buffer. */
  readonly #isRead: Uint8Array;
  /** Of each step. Most steps are idle, and are passed over on this alone. */
  readonly #roots: Int32Array;

  constructor(program: Program, bounds: Bounds, isEnabled: boolean) {
    this.#program = program;
    this.#bounds = bounds;
    this.#isEnabled = isEnabled;
    this.#matters = new Uint8Array(program.instructions.length);
    this.#roots = Int32Array.from(program.layout.steps, ({ root }) => root);
    this.#isRead = new Uint8Array(program.instructions.length);
  }

  /** Gives nothing if the box is wider than a list's source will answer for, unless `mustList` is set. */
  setupFor(box: Box, outputs: readonly number[], mustList: boolean): Setup | undefined {
    const { instructions, layout } = this.#program;
    const [bounds, matters, isRead] = [this.#bounds, this.#matters, this.#isRead];
    bounds.enter(box, mustList);
    const { intervals } = bounds;
    const setup: Setup = { live: [], settled: [], constants: [], bypassed: [], lists: [], rasters: [] };
    matters.fill(0);
    isRead.fill(0);
    for (const output of outputs) {
      bounds.require(output);
      matters[output] = 1;
    }

    for (let index = layout.steps.length - 1; index >= 0; index--) {
      const root = this.#roots[index];
      const op = intervals.tape.ops[root];
      if (!matters[root] || (this.#isEnabled && op !== 'output' && intervals.isConstant(root))) {
        if (isRead[root]) {
          setup.settled.push(index);
          setup.constants.push(intervals.low[root]);
        }
        continue;
      }
      const step = layout.steps[index];
      const { members, inputs } = step;
      const survivor = this.#survivorOf(step);
      if (survivor) {
        setup.bypassed.push({ step, survivor });
        matters[survivor.root] = isRead[survivor.root] = 1;
        continue;
      }
      setup.live.push(index);
      for (const input of inputs) isRead[input] = 1;
      if (op === 'raster') setup.rasters.push({ id: root, rows: bounds.rows.get(root) as [number, number] });
      if (op === 'list') {
        const items = bounds.items.get(root);
        if (!items) return undefined;
        setup.lists.push({ step, items });
      }
      // Noise, rasters and lists need all that they read.
      if (instructions[root].source) for (const input of inputs) matters[input] = 1;
      else this.#passOn(members);
    }
    return setup;
  }

  /** The earlier step whose buffer holds a step's values already, if there is one. */
  #survivorOf({ root, stage }: StepLayout): StepLayout | undefined {
    if (!this.#isEnabled || stage !== VOLUME) return undefined;
    const { intervals } = this.#bounds;
    for (let id = intervals.survivorOf(root); id !== undefined; id = intervals.survivorOf(id)) {
      const step = this.#program.layout.stepOf.get(id);
      if (step) return step.stage === VOLUME ? step : undefined;
    }
    return undefined;
  }

  /** Marks the arguments that a step's instructions need exactly. */
  #passOn(members: readonly number[]): void {
    const [matters, prunes, { intervals }] = [this.#matters, this.#isEnabled, this.#bounds];
    const { args, argCounts, mayIgnore } = intervals.tape;
    for (let member = members.length - 1; member >= 0; member--) {
      const id = members[member];
      if (!matters[id] || (prunes && intervals.isConstant(id))) continue;
      const needsAll = !prunes || !mayIgnore[id];
      for (let slot = 0; slot < argCounts[id]; slot++) {
        if (needsAll || intervals.dependsOn(id, slot)) matters[args[ARG_SLOTS * id + slot]] = 1;
      }
    }
  }
}
