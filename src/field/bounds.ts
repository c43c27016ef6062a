// The interval evaluator: bounds of a tape over a box, and the items of each list that matter there.
import { type Box, boxAround, clamp, perAxis } from '../math/space.ts';
import { type Findings, RecentFindings } from './findings.ts';
import { type Intervals, roundingMargin, smoothMinHigh, smoothMinLow } from './intervals.ts';
import { type Lattice, type NoiseLattice, noiseLattice, shiftOf } from './lattice.ts';
import { itemsNear, type ListItem } from './list.ts';
import type { ListNode, NoiseNode } from './node.ts';
import { boundNoise, type Interval, type Span } from './noise-bounds.ts';
import { ARG_SLOTS } from './packed-tape.ts';
import { rasterLattice } from './raster.ts';
import type { Tables } from './tables.ts';
import { bodyOf, EXTENT_SLOTS, type Instruction, type ListBody } from './tape.ts';

export function slotOf(item: ListItem, slot: number): number {
  return slot < EXTENT_SLOTS ? item.extent[slot] : (item.values?.[slot - EXTENT_SLOTS] ?? 0);
}

export class Bounds {
  readonly #instructions: readonly Instruction[];
  readonly #tables: Tables;
  readonly #prune: boolean;
  readonly #noises: NoiseLattice[] = [];
  readonly #bodies: ListBody[] = [];
  readonly #span: Span = { from: new Float64Array(6), to: new Float64Array(6) };
  readonly #range: Interval = { low: 0, high: 0 };
  readonly #recent: RecentFindings;
  #found: Findings;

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
    this.#recent = new RecentFindings(instructions, limits);
    this.#found = this.#recent.over(boxAround([0, 0, 0], [0, 0, 0]), false);
    instructions.forEach(({ op, source }, id) => {
      if (op === 'list') this.#bodies[id] = bodyOf(instructions, id);
      if (source && 'salt' in source) this.#noises[id] = noiseLattice(source, seed);
    });
  }

  /** Current for whatever `require` reached. Nothing that was required depends on the rest. */
  get intervals(): Intervals {
    return this.#found.intervals;
  }

  get items(): Findings['items'] {
    return this.#found.items;
  }

  get rows(): Findings['rows'] {
    return this.#found.rows;
  }

  /** Starts on a new box. With `mustList`, sources are asked for their items however wide it is. */
  enter(box: Box, mustList = false): void {
    this.#found = this.#recent.over(box, mustList);
  }

  /** Starts on a new box, over which some instructions' bounds are given, so that what they read is not bounded at all. */
  suppose(box: Box, givens: readonly (readonly [id: number, low: number, high: number])[]): void {
    this.#recent.clear();
    this.enter(box);
    this.#recent.clear();
    for (const [id, low, high] of givens) {
      this.#found.isKnown[id] = 1;
      this.intervals.set(id, low, high);
    }
  }

  /** Call this when a table has changed. */
  forget(): void {
    this.#recent.clear();
  }

  /** Bounds an instruction over the box, reading no more of the tape than that takes. */
  require(id: number): void {
    if (!this.#found.isKnown[id]) this.#bound(id);
  }

  #bound(id: number): void {
    const { intervals, isKnown } = this.#found;
    const { ops, args, argCounts } = intervals.tape;
    // Last to first, because the last argument of a `mul` or a `mix` may be a gate that shuts out the others.
    for (let slot = argCounts[id] - 1; slot >= 0; slot--) {
      const arg = args[ARG_SLOTS * id + slot];
      if (isKnown[arg]) continue;
      const isGated = this.#prune && (ops[id] === 'mul' || ops[id] === 'mix');
      if (!isGated || intervals.dependsOn(id, slot)) this.#bound(arg);
    }
    if (argCounts[id] > 0) intervals.operate(id);
    else this.#boundSource(id);
    isKnown[id] = 1;
  }

  /** Bounds an instruction that reads the position. */
  #boundSource(id: number): void {
    const { op, args, axis, value } = this.#instructions[id];
    for (const input of op === 'list' ? this.#bodies[id].inputs : args) this.require(input);
    const { intervals, box } = this.#found;
    if (op === 'coordinate') intervals.set(id, box.min[axis] - value, box.max[axis] - value);
    else if (op === 'list') this.#fold(id);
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
      const start = this.#found.box.min[axis] * frequency[axis] + phase[axis];
      const end = this.#found.box.max[axis] * frequency[axis] + phase[axis];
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
    if (!this.#found.mustList && 'near' in list && span > (list.maxSpan ?? Infinity)) {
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
    const side = (corner: Box['min'], offsets: Float32Array, sign: number): Box['min'] =>
      perAxis((axis) => {
        if (axis === 1 && dimensions === 2) return sign * Infinity;
        const slack = 1 + roundingMargin(Math.max(-low[args[axis]], high[args[axis]]));
        return clamp(corner[axis] + offsets[args[axis]] + sign * (reach + blend + slack), -2e9, 2e9);
      });
    return { min: side(this.#found.box.min, low, -1), max: side(this.#found.box.max, high, 1) };
  }

  #boundItem({ members }: ListBody, item: ListItem): void {
    const { intervals } = this;
    const { min, max } = this.#found.box;
    for (const id of members) {
      if (intervals.tape.argCounts[id] > 0) {
        intervals.operate(id);
        continue;
      }
      const { op, axis, value } = this.#instructions[id];
      if (op === 'itemSlot') intervals.set(id, slotOf(item, value), slotOf(item, value));
      else intervals.set(id, min[axis] - item.center[axis], max[axis] - item.center[axis]);
    }
  }
}
