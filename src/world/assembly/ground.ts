// The open world's height stack on its own, for planners and maps.

import { type CompiledField, compileField } from '../../field/compile.ts';
import { Field } from '../../field/field.ts';
import type { Table } from '../../field/tables.ts';
import { boxContains, type Grid, type Vec3 } from '../../math/space.ts';
import type { Chart } from '../heights/height-op.ts';
import { type Material, weightsOf } from '../materials.ts';
import type { Coat, Terrain } from '../ops/op.ts';
import type { Yard } from './workshop.ts';

/**
 * The open world's height stack on its own: heights with no overhangs, caves or edits. It is compiled apart
 * from the world, because planners read it while the world's own field is at work.
 */
export class Ground {
  /** From 0 to 1: how far forest closes over the ground, as a graph to be read at its height. */
  readonly canopy: Field;

  readonly #terrain: Terrain;
  readonly #coats: readonly Coat[];
  readonly #yard: Yard;
  #compiled: CompiledField | undefined;

  /** @internal */
  constructor(terrain: Terrain, coats: readonly Coat[], yard: Yard, canopy = Field.of(0)) {
    this.canopy = canopy;
    this.#coats = coats;
    this.#terrain = terrain;
    this.#yard = yard;
  }

  /** The height as a graph. It reads the world's tables if the stack has biomes or a map. */
  get graph(): Field {
    return this.#terrain.height;
  }

  /** The weight of each material on the ground, as graphs to be read at its height. */
  get cover(): Record<Material, Field> {
    return weightsOf(this.#coats);
  }

  /** The seed and tables that `graph` and `cover` are to be read with, as `compileField` takes them. */
  get options(): { seed: string; tables: Record<string, Table> } {
    return { seed: this.#yard.seed, tables: this.#yard.tables };
  }

  /** No height is farther from zero than this, in metres. */
  get maxDisplacement(): number {
    return this.#terrain.maxDisplacement;
  }

  /** @internal The stack's first map of real land, if it has any. */
  get chart(): Chart | undefined {
    return this.#terrain.charts[0];
  }

  /** @internal Where the spawn is looked for, at height 0. */
  get home(): Vec3 {
    return this.chart?.start ?? [0, 0, 0];
  }

  /** @internal Whether a place is on the map. With no map, every place is. */
  isCharted(point: Vec3): boolean {
    return !this.chart || boxContains(this.chart.area, ...point);
  }

  get #field(): CompiledField {
    const { height, biomes } = this.#terrain;
    const shares = Object.fromEntries(biomes.map(({ share }, index) => [`biome ${index}`, share]));
    this.#compiled ??= compileField({ height, canopy: this.canopy, ...shares }, this.options);
    return this.#compiled;
  }

  /** The height over a place, in metres. */
  heightAt(x: number, z: number): number {
    return this.#field.density(x, 0, z);
  }

  /** The heights under some points, in metres. */
  heightsAt(points: readonly Vec3[]): Float32Array {
    const height = new Float32Array(points.length);
    this.#field.samplePoints(points.flat(), { height });
    return height;
  }

  /** The canopy at some points on the ground: 0 in the open, and 1 in closed forest. */
  canopiesAt(points: readonly Vec3[]): Float32Array {
    const canopy = new Float32Array(points.length);
    this.#field.samplePoints(points.flat(), { canopy });
    return canopy;
  }

  /**
   * Fills and returns `out` with the heights under a grid, in metres. The grid's own Y makes no difference.
   */
  sampleGrid(grid: Grid, out?: Float32Array): Float32Array {
    return this.#field.sampleGrid(grid, out);
  }

  /** Two heights that all the ground lies between, from `left` to `right` in X and `near` to `far` in Z. */
  bounds(left: number, near: number, right: number, far: number): [low: number, high: number] {
    return this.#field.bounds({ min: [left, 0, near], max: [right, 0, far] });
  }

  /** The name of the biome with most say at a place, if the stack has biomes. */
  biomeAt(x: number, z: number): string | undefined {
    const covers = (_: unknown, index: number): boolean =>
      this.#field.density(x, 0, z, `biome ${index}`) >= 0.5;
    return this.#terrain.biomes.findLast(covers)?.name;
  }
}
