// One instance of a program: its memory, and the calls that fill a block with samples.
import { clamp, type Grid, type Vec3 } from '../math/space.ts';
import { slotOf } from './bounds.ts';
import { type Lattice, noiseLattice } from './lattice.ts';
import type { ListItem } from './list.ts';
import type { Program } from './program.ts';
import { type Raster, rasterLattice } from './raster.ts';
import type { Tables } from './tables.ts';
import { PAGE_BYTES } from './wasm/encoder.ts';
import * as at from './wasm/layout.ts';
import { BLOCK, LANES, type StepLayout, VECTOR } from './wasm/layout.ts';
import type { FieldExports } from './wasm/module.ts';

/** The samples of a grid from `start`, `size` along each axis, where none of `size` exceeds `BLOCK`. */
export interface Block {
  readonly start: Vec3;
  readonly size: Vec3;
}

interface PlacedRaster {
  readonly raster: Raster;
  readonly address: number;
  /** Whether each row has been copied in. */
  readonly isLoaded: Uint8Array;
}

/** What a machine runs within one box. */
export interface Setup {
  /** The indices of the steps that run, and of those that a constant stands in for. */
  readonly live: number[];
  readonly settled: number[];
  readonly constants: number[];
  /** The steps that an earlier one stands in for, last first. */
  readonly bypassed: { readonly step: StepLayout; readonly survivor: StepLayout }[];
  readonly lists: { readonly step: StepLayout; readonly items: readonly ListItem[] }[];
  readonly rasters: { readonly id: number; readonly rows: readonly [first: number, last: number] }[];
}

export class Machine {
  readonly #program: Program;
  readonly #exports: FieldExports;
  /** By the instruction that reads each. */
  readonly #rasters: PlacedRaster[] = [];
  // The views are named for their element. Growing the memory replaces them.
  #bytes = new Uint8Array();
  #ints = new Int32Array();
  #floats = new Float32Array();
  #doubles = new Float64Array();
  #itemsStart = 0;
  #itemsEnd = 0;

  constructor(program: Program, seed: string) {
    this.#program = program;
    this.#exports = new WebAssembly.Instance(program.module).exports as unknown as FieldExports;
    this.#reserve(program.heap);
    for (const { root, record } of program.layout.steps) {
      const { source } = program.instructions[root];
      if (!source || !('salt' in source)) continue;
      const lattice = noiseLattice(source, seed);
      this.#writeLattice(record, lattice);
      this.#ints[(record + at.LOOKUP.salt) / 4] = lattice.salt;
    }
  }

  /** Makes room for the rasters that the program reads. Lists must be written again afterwards. */
  placeRasters(tables: Tables): void {
    const { instructions, layout } = this.#program;
    const placed = new Map<string, PlacedRaster>();
    let top = this.#program.heap;
    for (const { root, record } of layout.steps) {
      if (instructions[root].op !== 'raster') continue;
      const { table } = instructions[root].source as { table: string };
      const raster = tables.raster(table);
      if (!placed.has(table)) {
        placed.set(table, { raster, address: top, isLoaded: new Uint8Array(raster.size[1]) });
        top += VECTOR * Math.ceil(raster.values.length / LANES);
        this.#reserve(top);
      }
      this.#rasters[root] = placed.get(table) as PlacedRaster;
      this.#writeLattice(record, rasterLattice(raster));
      this.#ints.set([this.#rasters[root].address, ...raster.size], (record + at.LOOKUP.values) / 4);
    }
    this.#itemsStart = top;
  }

  setUp({ live, settled, constants, bypassed, lists, rasters }: Setup): void {
    const { steps } = this.#program.layout;
    this.#bytes.fill(0, at.LIVE, at.LIVE + steps.length);
    const ints = this.#ints;
    for (const index of live) {
      this.#bytes[at.LIVE + index] = 1;
      ints[steps[index].pointer / 4] = steps[index].buffer;
    }
    settled.forEach((index, each) => {
      const { buffer, pointer } = steps[index];
      this.#floats.fill(constants[each], buffer / 4, buffer / 4 + BLOCK * LANES);
      ints[pointer / 4] = buffer;
    });
    for (const { step, survivor } of bypassed.toReversed())
      ints[step.pointer / 4] = ints[survivor.pointer / 4];
    this.#itemsEnd = this.#itemsStart;
    for (const { step, items } of lists) this.#writeList(step, items);
    for (const { id, rows } of rasters) this.#loadRows(id, rows);
  }

  /** Copies in some rows of an instruction's raster. Those that are never read cost neither time nor memory. */
  #loadRows(id: number, [first, last]: readonly [number, number]): void {
    const { raster, address, isLoaded } = this.#rasters[id];
    const [floats, { values }, [width, depth]] = [this.#floats, raster, raster.size];
    for (let row = clamp(first, 0, depth - 1); row <= clamp(last, 0, depth - 1); row++) {
      if (isLoaded[row]) continue;
      isLoaded[row] = 1;
      for (let i = row * width; i < (row + 1) * width; i++) floats[address / 4 + i] = values[i];
    }
  }

  #writeList({ record, slots }: StepLayout, items: readonly ListItem[]): void {
    const size = at.itemSize(slots);
    this.#reserve(this.#itemsEnd + items.length * size);
    this.#ints[(record + at.LIST.start) / 4] = this.#itemsEnd;
    for (const item of items) {
      const start = this.#itemsEnd;
      for (let axis = 0; axis < 3; axis++)
        this.#doubles[(start + at.ITEM.center) / 8 + axis] = item.center[axis];
      for (let slot = 0; slot < slots; slot++)
        this.#floats[(start + at.ITEM.slots) / 4 + slot] = slotOf(item, slot);
      this.#itemsEnd += size;
    }
    this.#ints[(record + at.LIST.end) / 4] = this.#itemsEnd;
  }

  /** Leaves the block's samples in each live output, X fastest. */
  runBlock({ origin, step }: Grid, { start, size: [width, height, depth] }: Block): void {
    const doubles = this.#doubles;
    const [xs, ys, zs] = at.COORDINATES.map((address) => address / 8);
    for (let i = 0; i < height * LANES; i++) doubles[ys + i] = origin[1] + (start[1] + (i >> 2)) * step;
    for (let i = 0; i < depth * LANES; i++) doubles[zs + i] = origin[2] + (start[2] + (i >> 2)) * step;
    this.#ints[at.IS_GRID / 4] = 1;
    this.#ints[at.IS_FIRST_FILE / 4] = 1;
    this.#ints[at.ROW_STRIDE / 4] = 4 * width;
    this.#ints[at.ROWS_END / 4] = height * VECTOR;
    this.#exports.rows(height * VECTOR);

    // The last vector of a row may overhang the next row. Going right to left writes over what it spills.
    for (let x = (width - 1) & -LANES; x >= 0; x -= LANES) {
      for (let lane = 0; lane < LANES; lane++) {
        doubles[xs + lane] = origin[0] + (start[0] + Math.min(x + lane, width - 1)) * step;
      }
      this.#exports.strips(height * VECTOR, depth * VECTOR, 4 * x, 4 * width * height);
    }
  }

  /** Leaves in each live output its values at `count` points from `first`: at most `BLOCK * LANES` of them. */
  runPoints(points: ArrayLike<number>, first: number, count: number): void {
    const doubles = this.#doubles;
    const strips = Math.ceil(count / LANES);
    for (let i = 0; i < strips * LANES; i++) {
      const point = 3 * (first + Math.min(i, count - 1));
      doubles[at.COORDINATES[0] / 8 + i] = points[point];
      doubles[at.POINT_YS / 8 + i] = points[point + 1];
      doubles[at.COORDINATES[2] / 8 + i] = points[point + 2];
    }
    this.#ints[at.IS_GRID / 4] = 0;
    this.#exports.points(strips * VECTOR);
  }

  /** The memory as float32s, of which an output's start at a quarter of its `buffer`. Valid until the next write. */
  get floats(): Float32Array {
    return this.#floats;
  }

  #writeLattice(record: number, { frequency, phase }: Lattice): void {
    this.#doubles.set(frequency, (record + at.LOOKUP.frequency) / 8);
    this.#doubles.set(phase, (record + at.LOOKUP.phase) / 8);
    this.#floats.set(frequency, (record + at.LOOKUP.frequency32) / 4);
  }

  #reserve(end: number): void {
    if (end <= this.#bytes.length) return;
    const { memory } = this.#exports;
    memory.grow(Math.ceil(end / PAGE_BYTES) - memory.buffer.byteLength / PAGE_BYTES);
    this.#bytes = new Uint8Array(memory.buffer);
    this.#ints = new Int32Array(memory.buffer);
    this.#floats = new Float32Array(memory.buffer);
    this.#doubles = new Float64Array(memory.buffer);
  }
}
