import * as z from 'zod/mini';
import { checkBox, checkGrid, checkPoint, checkRoom, isCoordinate } from '../math/check.ts';
import { KarstError, show } from '../math/error.ts';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import { flag, object, parse } from '../math/schema.ts';
import type { Box, Grid } from '../math/space.ts';
import { suggest } from '../math/suggest.ts';
import { Field, fieldSchema } from './field.ts';
import type { FieldJson } from './node.ts';
import { type Program, programOf } from './program.ts';
import { Sampler } from './sampler.ts';
import { type Table, Tables } from './tables.ts';

/** For `compileField`. */
export interface FieldOptions {
  /** 0 by default. */
  readonly seed?: Seed;
  /** The lists and rasters that the graph reads, by name. */
  readonly tables?: Readonly<Record<string, Table>>;
  /** Whether to skip what bounds prove irrelevant; true by default. It changes the cost and never a value. */
  readonly prune?: boolean;
}

/** A field, or its JSON. */
export type FieldSource = Field | FieldJson;

const MAX_OUTPUTS = 32;

const optionsSchema = object({
  seed: z.optional(z.unknown()),
  tables: z.optional(z.record(z.string(), z.unknown(), { error: 'it must be an object of tables' })),
  prune: z.optional(flag()),
});

/**
 * Compiles a field, or an object of named fields that then share their common work, to WebAssembly SIMD.
 * A graph is compiled once, however many seeds it is opened with.
 */
export function compileField(
  source: FieldSource | Readonly<Record<string, FieldSource>>,
  options: FieldOptions = {},
): CompiledField {
  parse(optionsSchema, options, 'options');
  const isSingle = source instanceof Field || typeof source !== 'object' || !source || 'nodes' in source;
  const entries = Object.entries(isSingle ? { density: source } : source);
  if (entries.length === 0 || entries.length > MAX_OUTPUTS) {
    throw new KarstError(`the field has ${entries.length} outputs; it must have 1 to ${MAX_OUTPUTS}`);
  }
  const fields = entries.map(([name, each]) => [
    name,
    each instanceof Field ? each : Field.fromJSON(parse(fieldSchema, each, isSingle ? 'field' : name)),
  ]);
  return new CompiledField(programOf(Object.fromEntries(fields)), options);
}

/** What a compiled field can be asked. */
export type FieldReader = Pick<
  CompiledField,
  'density' | 'sampleGrid' | 'samplePoints' | 'expect' | 'bounds'
>;

/** A field with its seed and tables. Methods that take an `output` read the first if it is left out. */
export class CompiledField {
  readonly #outputs: ReadonlyMap<string, number>;
  readonly #first: number;
  readonly #tables: Tables;
  readonly #sampler: Sampler;

  /** @internal */
  constructor(program: Program, { seed, tables, prune = true }: FieldOptions) {
    this.#outputs = program.outputs;
    [this.#first] = program.outputs.values();
    this.#tables = new Tables(tables);
    this.#sampler = new Sampler(program, normalizeSeed(seed), this.#tables, prune);
  }

  /** The value at one point. Points near the last one cost the least. */
  density(x: number, y: number, z: number, output?: string): number {
    if (!(isCoordinate(x) && isCoordinate(y) && isCoordinate(z))) checkPoint([x, y, z], 'the point');
    return this.#sampler.samplePoint(x, y, z, this.#idOf(output));
  }

  /** Fills and returns `out`, X fastest, then Y, then Z. */
  sampleGrid(grid: Grid, out?: Float32Array, output?: string): Float32Array {
    const count = checkGrid(grid);
    const samples = out ?? new Float32Array(count);
    checkRoom(samples, count);
    this.#sampler.sampleGrid(grid, samples, this.#idOf(output));
    return samples;
  }

  /** Fills an array for each output named in `out`, at points given as x, y, z, x, y, z… */
  samplePoints(points: ArrayLike<number>, out: Readonly<Record<string, Float32Array>>): void {
    if (points?.length % 3 !== 0)
      throw new KarstError(`points has length ${show(points?.length)}; it must hold triples`);
    for (let i = 0; i < points.length; i++) {
      if (!isCoordinate(points[i]))
        checkPoint([0, 1, 2].map((axis) => points[i - (i % 3) + axis]) as never, 'a point');
    }
    if (!out)
      throw new KarstError(`out is ${show(out)}; it must have an array for each output that is wanted`);
    const targets = Object.values(out);
    for (const target of targets) checkRoom(target, points.length / 3);
    const ids = Object.keys(out).map((name) => this.#idOf(name));
    this.#sampler.samplePoints(points, ids, targets);
  }

  /** Says that a few points at a time of the first output will be asked for in a box. It changes only their cost. */
  expect(box: Box): void {
    checkBox(box, 'box');
    this.#sampler.expect(box, this.#first);
  }

  /** Two numbers that every value in the box lies between. */
  bounds(box: Box, output?: string): [low: number, high: number] {
    checkBox(box, 'box');
    return this.#sampler.bound(box, this.#idOf(output));
  }

  /** Replaces a table. Call it again whenever a list's source changes its items. */
  setTable(name: string, table: Table): void {
    this.#tables.set(name, table);
    this.#sampler.noteTableChange(!('near' in table || 'length' in table));
  }

  #idOf(output: string | undefined): number {
    const id = output === undefined ? this.#first : this.#outputs.get(output);
    if (id !== undefined) return id;
    throw new KarstError(`output is ${show(output)}; ${suggest(String(output), [...this.#outputs.keys()])}`);
  }
}
