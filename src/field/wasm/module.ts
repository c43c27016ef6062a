// Assembles a field's steps, the kernels that they call and the two drivers into one module.

import { AXES, type Axis } from '../../math/space.ts';
import { COLUMN, ROW, VOLUME } from '../tape.ts';
import { type Code, type FunctionWriter, ModuleWriter } from './encoder.ts';
import { i32, v128 } from './instructions.ts';
import { FLAT } from './lattice.ts';
import {
  COORDINATES,
  CURSOR,
  IS_FIRST_FILE,
  IS_GRID,
  LIVE,
  POINT_YS,
  type StepLayout,
  VECTOR,
} from './layout.ts';
import { type LookupOp, lookupParamCount, writeLookup } from './lookups.ts';
import { placeAlongX, placeAlongY, placeAlongZ, sharedNoise2, sharedNoise3 } from './shared-noise.ts';
import { type Blueprint, StepWriter } from './step-writer.ts';

/** What a module exports. Lengths are in bytes of buffer: `VECTOR` for each row or strip. */
export interface FieldExports {
  readonly memory: WebAssembly.Memory;
  /** Runs the steps that vary only with Y. */
  rows(rowsEnd: number): void;
  /** Runs the other steps over a file of strips, all at the first one's X. Outputs start at `cursor`, and strips lie `stride` apart. */
  strips(rowsEnd: number, stripsEnd: number, cursor: number, stride: number): void;
  /** Runs every step over scattered points, four to a strip. */
  points(stripsEnd: number): void;
}

export function writeModule(blueprint: Blueprint): ReturnType<ModuleWriter['encode']> {
  const module = new ModuleWriter();
  const [rows, columns, volume] = [ROW, COLUMN, VOLUME].map(stageWriter(module, blueprint));
  const zero = i32.const(0);

  const strips = module.define(4, (fn, rowsEnd, stripsEnd, cursor, stride) => {
    const strip = fn.scalar(zero);
    fn.advance(strip, stripsEnd, VECTOR, () =>
      copyLanes(fn, i32.const(COORDINATES[0]), at(strip, COORDINATES[0])),
    );
    fn.call(columns, stripsEnd, zero);
    fn.set(strip, zero);
    fn.advance(strip, stripsEnd, VECTOR, () => {
      fn.run(i32.store(zero, CURSOR, cursor));
      fn.call(volume, rowsEnd, strip);
      fn.set(cursor, i32.add(cursor, stride));
    });
    fn.run(i32.store(zero, IS_FIRST_FILE, zero));
  });

  const points = module.define(1, (fn, stripsEnd) => {
    fn.call(columns, stripsEnd, zero);
    const strip = fn.scalar(zero);
    fn.advance(strip, stripsEnd, VECTOR, () => {
      copyLanes(fn, at(strip, POINT_YS), i32.const(COORDINATES[1]));
      fn.run(i32.store(zero, CURSOR, strip));
      fn.call(rows, i32.const(VECTOR), zero);
      fn.call(volume, i32.const(VECTOR), strip);
    });
  });

  module.export(
    'rows',
    module.define(1, (fn, rowsEnd) => fn.call(rows, rowsEnd, zero)),
  );
  module.export('strips', strips);
  module.export('points', points);
  return module.encode(blueprint.layout.end);
}

/** The address of a strip's four doubles, in the array at `start`. */
function at(strip: Code, start: number): Code {
  return i32.add(i32.add(strip, strip), i32.const(start));
}

function copyLanes(fn: FunctionWriter, from: Code, to: Code): void {
  for (const half of [0, VECTOR]) fn.run(v128.store(to, half, v128.load(from, half)));
}

/** Gives the writer of a stage's function, which calls each of its live steps in turn. */
function stageWriter(module: ModuleWriter, blueprint: Blueprint): (stage: number) => number {
  const { instructions, layout } = blueprint;
  const kernels = new Map<string, number>();
  const kernel = (name: string, paramCount: number, write: Parameters<ModuleWriter['define']>[1]): number => {
    if (!kernels.has(name)) kernels.set(name, module.define(paramCount, write));
    return kernels.get(name) as number;
  };

  const [isGrid, isFirstFile] = [IS_GRID, IS_FIRST_FILE].map((flag) => i32.load(i32.const(flag)));
  const bufferOf = (id: number): Code => {
    const { stage, pointer, buffer } = layout.stepOf.get(id) as StepLayout;
    return stage === VOLUME ? i32.load(i32.const(pointer)) : i32.const(buffer);
  };

  function callLookup(fn: FunctionWriter, step: StepLayout): void {
    const [end, strip] = fn.params;
    const op = instructions[step.root].op as LookupOp;
    const [record, out] = [i32.const(step.record), i32.const(step.buffer)];
    const buffers = instructions[step.root].args.map((id) => {
      const isFixed = step.stage === VOLUME && !(instructions[id].variesWith & ROW);
      return isFixed ? [i32.add(bufferOf(id), strip), i32.const(0)] : [bufferOf(id), i32.const(VECTOR)];
    });
    const callPointwise = (fixedAxes: readonly Axis[]): void => {
      const write = (body: FunctionWriter): void => writeLookup(body, op, fixedAxes);
      const index = kernel(`${op} ${fixedAxes}`, lookupParamCount(buffers.length), write);
      fn.call(index, record, out, end, strip, buffers);
    };
    const callShared = (): void => {
      if (op === 'noise2') {
        callPlace(fn, step, 2);
        fn.call(kernel('shared 2', 4, sharedNoise2), record, out, end, buffers[0][0]);
      } else fn.call(kernel('shared 3', 3, sharedNoise3), record, out, strip);
    };

    const isColumnStep = step.stage === COLUMN;
    const callScattered = (): void => callPointwise(isColumnStep ? [] : FLAT);
    if (step.isShared) fn.if(isGrid, callShared, callScattered);
    else if (isColumnStep) fn.if(isGrid, () => callPointwise([0]), callScattered);
    else callScattered();
  }

  /** Files differ only in X, so their places along Y and Z are the same unless a warp moves them. */
  function callPlace(fn: FunctionWriter, { root, record }: StepLayout, axis: Axis): void {
    const offset = instructions[root].args[axis];
    const index = kernel(`place ${axis}`, 3, [placeAlongX, placeAlongY, placeAlongZ][axis]);
    const call = (): void => fn.call(index, i32.const(record), fn.params[0], bufferOf(offset));
    if (axis !== 0 && instructions[offset].op === 'constant') fn.if(isFirstFile, call);
    else call();
  }

  function callPlaces(fn: FunctionWriter, step: StepLayout): void {
    fn.if(isGrid, () => {
      for (const axis of AXES) callPlace(fn, step, axis);
    });
  }

  function callStep(fn: FunctionWriter, step: StepLayout): void {
    const { op, source } = instructions[step.root];
    if (source && op !== 'list') {
      callLookup(fn, step);
      return;
    }
    const index = module.define(2, (body) => {
      const writer = new StepWriter(body, blueprint, step);
      if (op === 'list') writer.writeList();
      else if (op === 'output') writer.writeOutput();
      else writer.writeArithmetic();
    });
    fn.call(index, fn.params);
  }

  function callIfLive(fn: FunctionWriter, index: number, stage: number): void {
    const step = layout.steps[index];
    const call = step.stage === stage ? callStep : callPlaces;
    fn.if(i32.loadByte(i32.const(LIVE + index)), () => call(fn, step));
  }

  const hasWork = (step: StepLayout, stage: number): boolean =>
    step.stage === stage || (step.isShared && stage === COLUMN);

  // Whole strata are idle at once, so the flags are tested a vector at a time before they are one by one.
  return (stage) =>
    module.define(2, (fn) => {
      for (let first = 0; first < layout.steps.length; first += VECTOR) {
        const group = layout.steps.slice(first, first + VECTOR);
        if (!group.some((step) => hasWork(step, stage))) continue;
        fn.if(v128.anyTrue(v128.load(i32.const(LIVE + first))), () => {
          for (const [offset, step] of group.entries())
            if (hasWork(step, stage)) callIfLive(fn, first + offset, stage);
        });
      }
    });
}
