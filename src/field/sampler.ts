// Cuts requests for samples into blocks, and has each pruned and run. Arguments are already checked.
import { keep } from '../math/keep.ts';
import {
  type Box,
  boxContains,
  boxHolds,
  boxOfPoints,
  type Grid,
  perAxis,
  type Vec3,
} from '../math/space.ts';
import { Bounds } from './bounds.ts';
import { type Block, Machine, type Setup } from './machine.ts';
import type { Program } from './program.ts';
import { Pruner } from './pruner.ts';
import type { Tables } from './tables.ts';
import { BLOCK, LANES, type StepLayout } from './wasm/layout.ts';

/** A single point prepares the whole cell of this many metres around it, for those that follow. */
const POINT_CELL = 16;
/**
 * Working out a set-up costs more than a few hundred points do. For so few, within so many metres, it is made for
 * whole cells and kept, since rays and characters come back to the same places. Only list items can make one large.
 */
const KEPT = { points: 400, span: 128, setups: 512, items: 1024 };

/** Points take over the bounds of the last block that holds them, if that is at most this many times as wide. */
const BLOCK_SLACK = 3;

const widthOf = ({ min, max }: Box): number => Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
const isSmall = (box: Box): boolean => widthOf(box) <= KEPT.span;

export class Sampler {
  readonly #program: Program;
  readonly #tables: Tables;
  readonly #bounds: Bounds;
  readonly #machine: Machine;
  readonly #pruner: Pruner;
  readonly #setups = new Map<string, Setup>();
  readonly #point = new Float64Array(3);
  /** What the machine is set up for, if single points may use that. */
  #cell: { box: Box; outputs: readonly number[] } | undefined;
  #lastBlock: Box | undefined;

  constructor(program: Program, seed: string, tables: Tables, prune: boolean) {
    this.#program = program;
    this.#tables = tables;
    this.#bounds = new Bounds(program.instructions, program.limits, seed, tables, prune);
    this.#machine = new Machine(program, seed);
    this.#pruner = new Pruner(program, this.#bounds, prune);
    this.#machine.placeRasters(tables);
    // A missing list is reported now, and not by whichever sample first reaches it.
    for (const { source } of program.instructions) if (source && 'reach' in source) tables.list(source.table);
  }

  noteTableChange(isRaster: boolean): void {
    this.#cell = undefined;
    this.#setups.clear();
    this.#bounds.forget();
    if (isRaster) this.#machine.placeRasters(this.#tables);
  }

  bound(box: Box, output: number): [low: number, high: number] {
    this.#bounds.enter(box);
    this.#bounds.require(output);
    return [this.#bounds.intervals.low[output], this.#bounds.intervals.high[output]];
  }

  /** One set-up then serves the small requests in a box, until something else is asked for. */
  expect(box: Box, output: number): void {
    const outputs = [output];
    const cells = isSmall(box) && !this.#isReadyFor(box, outputs) && this.#prepareCells(box, outputs);
    if (cells) this.#cell = { box: cells, outputs };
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
      const box: Box = { min: [x, y, z], max: [x, y, z] };
      const cell = this.#prepareCells(box, outputs);
      if (!cell) this.#prepare(box, outputs, true);
      this.#cell = { box: cell ?? box, outputs };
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
      const box = boxOfPoints(points, first, end);
      const isFew = end - first <= KEPT.points && isSmall(box);
      const isReady = isFew && (this.#isReadyFor(box, outputs) || this.#prepareCells(box, outputs));
      if (!isReady && !this.#prepare(this.#boundedAround(box), outputs, end - first === 1)) {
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
      this.#lastBlock = box;
      this.#machine.runBlock(grid, block);
      copyBlock(this.#machine.floats, this.#startOf(output), block, out, grid.size);
    };
    sampleBlock({ start: [0, 0, 0], size: grid.size });
  }

  /** A box that holds another. A chunk's vertices are asked about just after its samples, whose bounds are still known. */
  #boundedAround(box: Box): Box {
    const block = this.#lastBlock;
    return block && boxHolds(block, box) && widthOf(block) <= BLOCK_SLACK * widthOf(box) ? block : box;
  }

  #isReadyFor(box: Box, outputs: readonly number[]): boolean {
    const cell = this.#cell;
    return (
      cell !== undefined &&
      boxHolds(cell.box, box) &&
      outputs.every((output) => cell.outputs.includes(output))
    );
  }

  #prepare(box: Box, outputs: readonly number[], mustList: boolean): boolean {
    return this.#setUp(this.#pruner.setupFor(box, outputs, mustList));
  }

  /** Prepares the cells that a box touches, and returns their box, unless that is too wide for a list's source. */
  #prepareCells({ min, max }: Box, outputs: readonly number[]): Box | undefined {
    const [x, y, z, right, top, far] = [...min, ...max].map((metres) => Math.floor(metres / POINT_CELL));
    const cells: Box = {
      min: [x * POINT_CELL, y * POINT_CELL, z * POINT_CELL],
      max: [(right + 1) * POINT_CELL, (top + 1) * POINT_CELL, (far + 1) * POINT_CELL],
    };
    const name = `${x},${y},${z},${right},${top},${far}:${outputs.join()}`;
    const setup = this.#setups.get(name) ?? this.#pruner.setupFor(cells, outputs, false);
    if (setup && setup.lists.reduce((sum, { items }) => sum + items.length, 0) <= KEPT.items)
      keep(this.#setups, name, setup, KEPT.setups);
    return this.#setUp(setup) ? cells : undefined;
  }

  #setUp(setup: Setup | undefined): boolean {
    this.#cell = undefined;
    if (setup) this.#machine.setUp(setup);
    return setup !== undefined;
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
