import { float, int, Loop, uint, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { FieldOptions, FieldSource } from '../../field/compile.ts';
import { Field, fieldSchema } from '../../field/field.ts';
import { globalIntervals, type Intervals } from '../../field/intervals.ts';
import { type NoiseLattice, SHIFT_LIMIT } from '../../field/lattice.ts';
import { type ListNode, VALUE_LIMIT } from '../../field/node.ts';
import { isArithmetic } from '../../field/scalar.ts';
import { Tables } from '../../field/tables.ts';
import { bodyOf, type Tape, writeTape } from '../../field/tape.ts';
import { normalizeSeed } from '../../math/hash.ts';
import { parse } from '../../math/schema.ts';
import { type Float, OPERATORS, smoothMin } from './arithmetic.ts';
import { FloatTable } from './float-table.ts';
import { NOISES } from './noise.ts';
import { TslRaster } from './raster.ts';
import { type Site, SiteLayout } from './sites.ts';

/** One reading of the field, as its shader is being written. */
interface Reading {
  readonly position: Node<'vec3'>;
  /** The value of each instruction written so far. */
  readonly values: Float[];
  /** The site's entry for an instruction. */
  anchorOf(id: number): Node<'vec4'>;
}

/**
 * Named fields as shader code, for WebGPU and WebGL 2. A shader reads them around *sites* that the CPU has
 * prepared. Its values are close to the CPU's and not equal to them, so they are for display only.
 *
 * @example
 * const hills = new TslField({ height: field.fbm2({ wavelength: 300 }) }, { seed: 7 });
 * hills.setSites([{ origin: [1e7, 0], box }]);
 * material.colorNode = Fn(() => vec3(hills.read(int(0), positionLocal).height))();
 */
export class TslField<Name extends string> {
  readonly #tape: Tape;
  readonly #limits: Intervals;
  readonly #layout: SiteLayout;
  readonly #sites = new FloatTable();
  readonly #rasters = new Map<string, TslRaster>();

  /**
   * @param fields By the names that `read` gives them under.
   * @param options The seed, 0 by default, and the tables that the fields read.
   */
  constructor(
    fields: Readonly<Record<Name, FieldSource>>,
    options: Pick<FieldOptions, 'seed' | 'tables'> = {},
  ) {
    const tables = new Tables(options.tables);
    const graphs = Object.entries<FieldSource>(fields).map(([name, each]) => [
      name,
      each instanceof Field ? each : Field.fromJSON(parse(fieldSchema, each, name)),
    ]);
    this.#tape = writeTape(Object.fromEntries(graphs));
    this.#limits = globalIntervals(this.#tape.instructions);
    this.#layout = new SiteLayout(this.#tape, normalizeSeed(options.seed), tables);
    for (const { op, source } of this.#tape.instructions) {
      if (op !== 'raster') continue;
      const { table } = source as { table: string };
      if (!this.#rasters.has(table)) this.#rasters.set(table, new TslRaster(tables.raster(table)));
    }
  }

  /** The size of its textures, in bytes. They take this much on the GPU, and again in main memory. */
  get bytes(): number {
    return [this.#sites, ...this.#rasters.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Says where the next draws will read. It compiles nothing. */
  setSites(sites: readonly Site[]): void {
    this.#sites.write(this.#layout.encode(sites));
  }

  /**
   * Writes the code that reads every field at one position. Call it inside a TSL `Fn`.
   *
   * @param site An index into the list last given to `setSites`.
   * @param position Metres from that site's origin along X and Z, and the world's own Y.
   */
  read(site: Node<'int'>, position: Node<'vec3'>): Record<Name, Node<'float'>> {
    const { instructions, outputs } = this.#tape;
    const { entryOf, entriesPerSite } = this.#layout;
    const first = site.mul(entriesPerSite).toVar();
    const anchors: Node<'vec4'>[] = [];
    const reading: Reading = {
      position: position.toVar(),
      values: [],
      anchorOf: (id) => {
        const entry = entryOf.get(id) as number;
        anchors[entry] ??= this.#sites.at(first.add(entry));
        return anchors[entry];
      },
    };
    instructions.forEach(({ isPerItem }, id) => {
      if (!isPerItem) reading.values[id] = this.#write(id, reading);
    });
    const results = [...outputs].map(([name, id]) => [name, reading.values[id]]);
    return Object.fromEntries(results);
  }

  /** Frees its textures. */
  dispose(): void {
    for (const table of [this.#sites, ...this.#rasters.values()]) table.dispose();
  }

  #write(id: number, reading: Reading): Float {
    const { op, args, axis, value, source } = this.#tape.instructions[id];
    const { position, values, anchorOf } = reading;
    const operands = args.map((arg) => values[arg]);
    if (op === 'constant') return float(value);
    if (op === 'output') return operands[0];
    if (op === 'list') return this.#fold(id, reading);
    if (op === 'coordinate') return [position.x, position.y, position.z][axis].add(anchorOf(id).x).toVar();
    if (isArithmetic(op)) return this.#saturated(id, OPERATORS[op](operands, value)).toVar();

    const lattice = this.#layout.latticeOf(id);
    const anchor = anchorOf(id);
    const frequency = vec3(...lattice.frequency);
    const shift = vec3(operands[0], operands[1], operands[2]).mul(frequency).clamp(-SHIFT_LIMIT, SHIFT_LIMIT);
    const cells = position
      .mul(frequency)
      .add(vec3(anchor.x, lattice.phase[1], anchor.y))
      .add(shift)
      .toVar();
    if (op === 'raster') {
      const raster = this.#rasters.get((source as { table: string }).table) as TslRaster;
      return raster.sample(anchor.zw, cells.xz);
    }
    return NOISES[op as keyof typeof NOISES]({
      key: uint(anchor.z).mul(uint(0x1_0000)).add(uint(anchor.w)),
      salt: uint((lattice as NoiseLattice).salt >>> 0),
      position: cells,
      steering: op === 'stripes2' ? vec3(operands[3], operands[4], operands[5]) : vec3(0),
    }).toVar();
  }

  /** Most values are known to stay far from the limit, and need no clamp. */
  #saturated(id: number, value: Float): Float {
    const mayOverflow = Math.max(-this.#limits.low[id], this.#limits.high[id]) >= VALUE_LIMIT;
    return mayOverflow ? value.clamp(-VALUE_LIMIT, VALUE_LIMIT) : value;
  }

  #fold(list: number, reading: Reading): Float {
    const { instructions } = this.#tape;
    const { args, value: blend, source } = instructions[list];
    const { values } = reading;
    const stride = this.#layout.entriesPerItem(list);
    const anchor = reading.anchorOf(list);
    const union = float((source as ListNode).reach).toVar();

    Loop({ start: int(0), end: int(anchor.y), type: 'int' }, ({ i }) => {
      const first = int(anchor.x).add(i.mul(stride)).toVar();
      const [center, ...slots] = Array.from({ length: stride }, (_, entry) =>
        this.#sites.at(first.add(entry)),
      );
      const offset = reading.position.sub(center.xyz).toVar();
      const numbers = slots.flatMap(({ x, y, z, w }) => [x, y, z, w]);
      for (const id of bodyOf(instructions, list).members) {
        const { op, axis, value } = instructions[id];
        if (op === 'itemOffset') values[id] = [offset.x, offset.y, offset.z][axis];
        else values[id] = op === 'itemSlot' ? numbers[value] : this.#write(id, reading);
      }
      union.assign(smoothMin(union, values[args[4]], blend));
    });
    return union;
  }
}
