// The interval evaluator: bounds of a tape over a box, and the items of each list that matter there.
import { type Box, clamp, perAxis } from '../math/space.ts';
import { Intervals, roundingMargin, smoothMinHigh, smoothMinLow } from './intervals.ts';
import { type Lattice, type NoiseLattice, noiseLattice, shiftOf } from './lattice.ts';
import { itemsNear, type ListItem } from './list.ts';
import type { ListNode, NoiseNode } from './node.ts';
import { boundNoise, type Range, type Span } from './noise-bounds.ts';
import { rasterLattice } from './raster.ts';
import type { Tables } from './tables.ts';
import { bodyOf, EXTENT_SLOTS, type Instruction, type ListBody } from './tape.ts';

export function slotOf(item: ListItem, slot: number): number {
  return slot < EXTENT_SLOTS ? item.extent[slot] : (item.values?.[slot - EXTENT_SLOTS] ?? 0);
}

export class Bounds {
  /**
   * Current for whatever `require` reached. The rest are left from earlier boxes; nothing that was required
   * depends on them.
   */
  readonly intervals: Intervals;
  /** For each list that was reached, the items that can change it, or nothing if the box was too wide to ask. */
  readonly items = new Map<number, readonly ListItem[] | undefined>();
  /** For each raster that was reached, the first and last row that it reads. They may lie beyond it. */
  readonly rows = new Map<number, readonly [first: number, last: number]>();

  readonly #instructions: readonly Instruction[];
  readonly #tables: Tables;
  readonly #prune: boolean;
  readonly #noises: NoiseLattice[] = [];
  readonly #bodies: ListBody[] = [];
  readonly #span: Span = { from: new Float64Array(6), to: new Float64Array(6) };
  readonly #range: Range = { low: 0, high: 0 };
  readonly #isConstant: Uint8Array;
  readonly #isKnown: Uint8Array;
  #box: Box = { min: [0, 0, 0], max: [0, 0, 0] };
  #mustList = false;

  constructor(
    instructions: readonly Instruction[],
    limits: Intervals,
    seed: string,
    tables: Tables,
    prune: boolean,
  ) {
    this.#instructions = instructions;
    this.#prune = prune;
    this.#tables = tables;
    this.intervals = new Intervals(instructions, limits);
    this.#isConstant = Uint8Array.from(instructions, ({ op }) => Number(op === 'constant'));
    this.#isKnown = new Uint8Array(instructions.length);
    instructions.forEach(({ op, source }, id) => {
      if (op === 'list') this.#bodies[id] = bodyOf(instructions, id);
      if (source && 'salt' in source) this.#noises[id] = noiseLattice(source, seed);
    });
  }

  /** Starts on a new box. With `mustList`, sources are asked for their items however wide it is. */
  enter(box: Box, mustList = false): void {
    this.#box = box;
    this.#mustList = mustList;
    this.#isKnown.set(this.#isConstant);
    this.items.clear();
  }

  /** Takes an instruction's bounds over the box as given, so that what it reads is not bounded at all. */
  assume(id: number, low: number, high: number): void {
    this.#isKnown[id] = 1;
    this.intervals.set(id, low, high);
  }

  /** Bounds an instruction over the box, reading no more of the tape than that takes. */
  require(id: number): void {
    if (!this.#isKnown[id]) this.#bound(id);
  }

  #bound(id: number): void {
    this.#isKnown[id] = 1;
    const { intervals } = this;
    const { op, args, source } = this.#instructions[id];
    if (op === 'list') {
      for (const input of this.#bodies[id].inputs) this.require(input);
      this.#fold(id);
      return;
    }
    if (op === 'coordinate') {
      const { axis, value } = this.#instructions[id];
      intervals.set(id, this.#box.min[axis] - value, this.#box.max[axis] - value);
      return;
    }

    // Last to first, because the last argument of a `mul` or a `mix` may be a gate that shuts out the others.
    const isGated = this.#prune && (op === 'mul' || op === 'mix');
    for (let slot = args.length - 1; slot >= 0; slot--) {
      const arg = args[slot];
      if (!this.#isKnown[arg] && !(isGated && !intervals.dependsOn(id, slot))) this.#bound(arg);
    }
    if (source === undefined) intervals.operate(id);
    else this.#boundLookup(id);
  }

  /** Bounds noise or a raster. */
  #boundLookup(id: number): void {
    const { op, args, source } = this.#instructions[id];
    if (op === 'raster') {
      const raster = this.#tables.raster((source as { table: string }).table);
      const span = this.#spanOn(rasterLattice(raster), args, false);
      raster.bound(this.#range, span);
      this.rows.set(id, [Math.floor(span.from[2]) - 1, Math.floor(span.to[2]) + 2]);
    } else {
      const lattice = this.#noises[id];
      const span = this.#spanOn(lattice, args, op === 'noise3' || op === 'cellular3');
      boundNoise(this.#range, (source as NoiseNode).op, lattice.salt, span);
    }
    this.intervals.set(id, this.#range.low, this.#range.high);
  }

  #spanOn({ frequency, phase }: Lattice, args: readonly number[], hasY: boolean): Span {
    const { from, to } = this.#span;
    const { low, high } = this.intervals;
    for (let axis = 0; axis < 3; axis++) {
      const least = shiftOf(low[args[axis]], frequency[axis]);
      const most = shiftOf(high[args[axis]], frequency[axis]);
      const start = this.#box.min[axis] * frequency[axis] + phase[axis];
      const end = this.#box.max[axis] * frequency[axis] + phase[axis];
      const margin = roundingMargin(1 + Math.max(-least, most)) + 1e-15 * Math.max(-start, end);
      from[axis] = start + least - margin;
      to[axis] = end + most + margin;
    }
    for (let slot = 3; slot < args.length; slot++) {
      from[slot] = low[args[slot]];
      to[slot] = high[args[slot]];
    }
    if (!hasY) from[1] = to[1] = 0;
    return this.#span;
  }

  #fold(id: number): void {
    const { args, value: width, source } = this.#instructions[id];
    const { table, reach } = source as ListNode;
    const list = this.#tables.list(table);
    const { intervals } = this;
    const around = this.#reachOf(id);
    const span = Math.max(around.max[0] - around.min[0], around.max[2] - around.min[2]) - 2 * (reach + width);
    if (!this.#mustList && 'near' in list && span > (list.maxSpan ?? Infinity)) {
      intervals.set(id, -Infinity, Infinity);
      this.items.set(id, undefined);
      return;
    }

    let low = Math.fround(reach);
    let high = low;
    const kept = itemsNear(list, around, table).filter((item) => {
      this.#boundItem(this.#bodies[id], item);
      const [nearest, farthest] = [intervals.low[args[4]], intervals.high[args[4]]];
      if (this.#prune && Math.fround(nearest - high) >= width) return false;
      low = Math.fround(smoothMinLow(low, nearest, high, farthest, width));
      high = Math.fround(smoothMinHigh(high, farthest, width));
      return true;
    });
    intervals.set(id, low, high);
    this.items.set(id, kept);
  }

  /** The box that an item must touch to change a list: ours, warped, and grown by the list's reach. */
  #reachOf(id: number): Box {
    const { args, source } = this.#instructions[id];
    const { reach, blend, dimensions } = source as ListNode;
    const { low, high } = this.intervals;
    const side = (corner: Box['min'], offsets: Float64Array, sign: number): Box['min'] =>
      perAxis((axis) => {
        if (axis === 1 && dimensions === 2) return sign * Infinity;
        const slack = 1 + roundingMargin(Math.max(-low[args[axis]], high[args[axis]]));
        return clamp(corner[axis] + offsets[args[axis]] + sign * (reach + blend + slack), -2e9, 2e9);
      });
    return { min: side(this.#box.min, low, -1), max: side(this.#box.max, high, 1) };
  }

  #boundItem({ members }: ListBody, item: ListItem): void {
    const { intervals } = this;
    const { min, max } = this.#box;
    for (const id of members) {
      const { op, axis, value } = this.#instructions[id];
      if (op === 'itemOffset')
        intervals.set(id, min[axis] - item.center[axis], max[axis] - item.center[axis]);
      else if (op === 'itemSlot') intervals.set(id, slotOf(item, value), slotOf(item, value));
      else intervals.operate(id);
    }
  }
}
