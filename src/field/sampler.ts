// Cuts requests for samples into blocks, and has each pruned and run. Arguments are already checked.
import { type Box, boxContains, boxOfPoints, type Grid, perAxis, type Vec3 } from '../math/space.ts';
import { Bounds } from './bounds.ts';
import { type Block, Machine } from './machine.ts';
import type { Program } from './program.ts';
import { Pruner } from './pruner.ts';
import type { Tables } from './tables.ts';
import { BLOCK, LANES, type StepLayout } from './wasm/layout.ts';

/** A single point prepares the whole cell of this many metres around it, for those that follow. */
const POINT_CELL = 16;

export class Sampler {
  readonly #program: Program;
  readonly #tables: Tables;
  readonly #bounds: Bounds;
  readonly #machine: Machine;
  readonly #pruner: Pruner;
  readonly #point = new Float64Array(3);
  /** What the machine is set up for, if that is a point's cell. */
  #cell: { box: Box; outputs: readonly number[] } | undefined;

  constructor(program: Program, seed: string, tables: Tables, prune: boolean) {
    this.#program = program;
    this.#tables = tables;
    this.#bounds = new Bounds(program.instructions, program.limits, seed, tables, prune);
    this.#machine = new Machine(program, seed);
    this.#pruner = new Pruner(program, this.#bounds, this.#machine, prune);
    this.#machine.placeRasters(tables);
    // A missing list is reported now, and not by whichever sample first reaches it.
    for (const { source } of program.instructions) if (source && 'reach' in source) tables.list(source.table);
  }

  noteTableChange(isRaster: boolean): void {
    this.#cell = undefined;
    if (isRaster) this.#machine.placeRasters(this.#tables);
  }

  bound(box: Box, output: number): [low: number, high: number] {
    this.#bounds.enter(box);
    this.#bounds.require(output);
    return [this.#bounds.intervals.low[output], this.#bounds.intervals.high[output]];
  }

  samplePoint(x: number, y: number, z: number, output: number): number {
    const point = this.#point;
    point[0] = x;
    point[1] = y;
    point[2] = z;
    const known = this.#cell && boxContains(this.#cell.box, x, y, z) ? this.#cell.outputs : [];
    if (!known.includes(output)) {
      // Outputs that were asked for here before stay prepared, since callers often alternate between two.
      const outputs = [...known, output];
      const min = perAxis((axis) => Math.floor(point[axis] / POINT_CELL) * POINT_CELL);
      let box: Box = { min, max: perAxis((axis) => min[axis] + POINT_CELL) };
      if (!this.#prepare(box, outputs, false)) {
        box = { min: [x, y, z], max: [x, y, z] };
        this.#prepare(box, outputs, true);
      }
      this.#cell = { box, outputs };
    }
    this.#machine.runPoints(point, 0, 1);
    return this.#machine.floats[this.#startOf(output)];
  }

  samplePoints(
    points: ArrayLike<number>,
    outputs: readonly number[],
    targets: readonly Float32Array[],
  ): void {
    const sampleRun = (first: number, end: number): void => {
      if (!this.#prepare(boxOfPoints(points, first, end), outputs, end - first === 1)) {
        const middle = (first + end) >>> 1;
        sampleRun(first, middle);
        sampleRun(middle, end);
        return;
      }
      for (let start = first; start < end; start += BLOCK * LANES) {
        const count = Math.min(end - start, BLOCK * LANES);
        this.#machine.runPoints(points, start, count);
        outputs.forEach((output, index) => {
          const from = this.#startOf(output);
          targets[index].set(this.#machine.floats.subarray(from, from + count), start);
        });
      }
    };
    if (points.length > 0) sampleRun(0, points.length / 3);
  }

  sampleGrid(grid: Grid, out: Float32Array, output: number): void {
    const sampleBlock = (block: Block): void => {
      const { start, size } = block;
      const corner = (index: Vec3): Vec3 => perAxis((axis) => grid.origin[axis] + index[axis] * grid.step);
      const box = { min: corner(start), max: corner(perAxis((axis) => start[axis] + size[axis] - 1)) };
      const widest = size[0] > size[2] ? 0 : 2;
      const oversized = size.findIndex((count) => count > BLOCK);
      if (oversized >= 0 || !this.#prepare(box, [output], size[widest] === 1)) {
        halve(block, oversized >= 0 ? oversized : widest).forEach(sampleBlock);
        return;
      }
      this.#machine.runBlock(grid, block);
      copyBlock(this.#machine.floats, this.#startOf(output), block, out, grid.size);
    };
    sampleBlock({ start: [0, 0, 0], size: grid.size });
  }

  #prepare(box: Box, outputs: readonly number[], mustList: boolean): boolean {
    this.#cell = undefined;
    return this.#pruner.prepare(box, outputs, mustList);
  }

  #startOf(output: number): number {
    return (this.#program.layout.stepOf.get(output) as StepLayout).buffer / 4;
  }
}

function halve({ start, size }: Block, along: number): Block[] {
  const first = size[along] > 2 * LANES ? LANES * Math.round(size[along] / (2 * LANES)) : size[along] >> 1;
  return [
    { start, size: perAxis((axis) => (axis === along ? first : size[axis])) },
    {
      start: perAxis((axis) => start[axis] + (axis === along ? first : 0)),
      size: perAxis((axis) => size[axis] - (axis === along ? first : 0)),
    },
  ];
}

function copyBlock(
  floats: Float32Array,
  from: number,
  block: Block,
  out: Float32Array,
  gridSize: Vec3,
): void {
  const [left, bottom, near] = block.start;
  const [width, height, depth] = block.size;
  if (width === gridSize[0] && height === gridSize[1]) {
    out.set(floats.subarray(from, from + width * height * depth), near * width * height);
    return;
  }
  let source = from;
  for (let z = near; z < near + depth; z++) {
    for (let y = bottom; y < bottom + height; y++) {
      const row = (z * gridSize[1] + y) * gridSize[0] + left;
      for (let x = 0; x < width; x++) out[row + x] = floats[source++];
    }
  }
}
