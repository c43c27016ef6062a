// What a shader must be told about a place before it can read a field there. It is all worked out in doubles,
// so the shader handles only small numbers, and is as exact 10,000 km out as at the origin.
import { Bounds, slotOf } from '../../field/bounds.ts';
import { globalIntervals } from '../../field/intervals.ts';
import { type Lattice, noiseLattice, split } from '../../field/lattice.ts';
import type { ListItem } from '../../field/list.ts';
import { rasterLattice } from '../../field/raster.ts';
import type { Tables } from '../../field/tables.ts';
import { bodyOf, type Instruction, type Tape } from '../../field/tape.ts';
import { type Box, clamp } from '../../math/space.ts';
import { keyOf } from './noise.ts';

/** A place where a field is read. */
export interface Site {
  /** The X and Z, in world metres, that the shader's positions are measured from. */
  readonly origin: readonly [x: number, z: number];
  /** Holds every position that will be read, in world metres. It decides which items of lists are sent. */
  readonly box: Box;
}

/** Whole numbers up to this are exact in float32, with room for a warp. Rasters are level far short of it. */
const RASTER_CELL_REACH = 0x80_0000;

/**
 * Lays sites out as `vec4` entries. Each site has one entry for each anchor, and the items of lists come last:
 *
 * - noise: the origin's fraction along X and Z, then the high and low half of its cell's key
 * - a raster: that fraction, then the cell
 * - a coordinate: its value at the origin
 * - a list: its first item's entry, and the number of items. An item is its centre, then its slots.
 */
export class SiteLayout {
  /** For each instruction that depends on the site, its entry there. Warped copies of a noise share one. */
  readonly entryOf = new Map<number, number>();

  readonly #tape: Tape;
  readonly #seed: string;
  readonly #tables: Tables;
  readonly #anchors: number[] = [];
  readonly #lattices = new Map<number, Lattice>();
  readonly #bounds: Bounds | undefined;

  constructor(tape: Tape, seed: string, tables: Tables) {
    const { instructions } = tape;
    this.#tape = tape;
    this.#seed = seed;
    this.#tables = tables;

    const names: string[] = [];
    instructions.forEach((instruction, id) => {
      const name = anchorName(instruction, id);
      if (name === undefined) return;
      if (!names.includes(name)) this.#anchors[names.push(name) - 1] = id;
      this.entryOf.set(id, names.indexOf(name));
    });
    if (instructions.some(({ op }) => op === 'list')) {
      this.#bounds = new Bounds(instructions, globalIntervals(instructions), seed, tables, true);
    }
  }

  get entriesPerSite(): number {
    return this.#anchors.length;
  }

  entriesPerItem(list: number): number {
    return 1 + Math.ceil(bodyOf(this.#tape.instructions, list).slots / 4);
  }

  /** The lattice of a noise or a raster. */
  latticeOf(id: number): Lattice {
    const { source } = this.#tape.instructions[id];
    const lattice =
      this.#lattices.get(id) ??
      (source && 'salt' in source
        ? noiseLattice(source, this.#seed)
        : rasterLattice(this.#tables.raster(source?.table as string)));
    this.#lattices.set(id, lattice);
    return lattice;
  }

  encode(sites: readonly Site[]): number[] {
    const anchors: number[] = [];
    const items: number[] = [];
    for (const site of sites) {
      const listed = this.#itemsAt(site);
      for (const id of this.#anchors) {
        if (this.#tape.instructions[id].op !== 'list') {
          anchors.push(...this.#anchorAt(id, site));
          continue;
        }
        const near = listed?.get(id) ?? [];
        anchors.push(sites.length * this.entriesPerSite + items.length / 4, near.length, 0, 0);
        const slots = 4 * (this.entriesPerItem(id) - 1);
        for (const item of near) {
          items.push(item.center[0] - site.origin[0], item.center[1], item.center[2] - site.origin[1], 0);
          for (let slot = 0; slot < slots; slot++) items.push(slotOf(item, slot));
        }
      }
    }
    return anchors.concat(items);
  }

  /** A list that the bounds never reach has no effect at this site, and is left empty. */
  #itemsAt({ box }: Site): ReadonlyMap<number, readonly ListItem[] | undefined> | undefined {
    this.#bounds?.enter(box, true);
    for (const output of this.#tape.outputs.values()) this.#bounds?.require(output);
    return this.#bounds?.items;
  }

  #anchorAt(id: number, { origin: [x, z] }: Site): [number, number, number, number] {
    const { op, axis, value } = this.#tape.instructions[id];
    if (op === 'coordinate') return [[x, 0, z][axis] - value, 0, 0, 0];

    const { frequency, phase } = this.latticeOf(id);
    const limit = op === 'raster' ? RASTER_CELL_REACH : Infinity;
    const [across, along] = [x * frequency[0] + phase[0], z * frequency[2] + phase[2]].map((cells) =>
      split(clamp(cells, -limit, limit), 0),
    );
    if (op === 'raster') return [across.fraction, along.fraction, across.cell, along.cell];
    const key = keyOf(across.cell, 0, along.cell);
    return [across.fraction, along.fraction, key >>> 16, key & 0xffff];
  }
}

function anchorName({ op, axis, value, source }: Instruction, id: number): string | undefined {
  if (op === 'coordinate') return `${axis} from ${value}`;
  if (op === 'list') return `list ${id}`;
  return source && JSON.stringify(source);
}
