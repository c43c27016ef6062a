import type { FieldReader } from '../../field/compile.ts';
import { type Box, boxContains, boxOfPoints, clamp, type Grid, perAxis } from '../../math/space.ts';
import { MATERIALS } from '../materials.ts';
import type { EditLog } from './edit-log.ts';
import type { Entry } from './entry.ts';
import { GridPress } from './grid-press.ts';
import { recoat } from './recoat.ts';
import type { Stroke } from './stroke.ts';
import type { ShapeTest } from './stroke-tree.ts';

/** The outputs that digs and fills act on. */
const DENSITIES = ['density', 'aboveStrata'];
const isDensity = (output = 'density'): boolean => DENSITIES.includes(output);

/** A point looks up the strokes of a whole cell, this many metres wide, for those that follow it. */
const POINT_CELL = 4;
/** A box with more strokes than this gets no bounds, which would cost more than they could spare. */
const MOST_BOUNDED = 256;

/** A world's field with its edits applied. Where there are none, it gives the very same bits. */
export class EditedField implements FieldReader {
  readonly #field: FieldReader;
  readonly #log: EditLog;
  readonly #voxelSize: number;
  readonly #press: GridPress;
  #cell: { box: Box; head: Entry; strokes: readonly Stroke[] } | undefined;

  constructor(field: FieldReader, log: EditLog, voxelSize: number) {
    this.#field = field;
    this.#log = log;
    this.#voxelSize = voxelSize;
    this.#press = new GridPress(log);
  }

  density(x: number, y: number, z: number, output?: string): number {
    const value = this.#field.density(x, y, z, output);
    return this.#log.head && isDensity(output) ? this.#pressed(value, x, y, z) : value;
  }

  sampleGrid(grid: Grid, out?: Float32Array, output?: string): Float32Array {
    const samples = this.#field.sampleGrid(grid, out, output);
    if (this.#log.head && isDensity(output)) this.#press.apply(grid, samples);
    return samples;
  }

  /** Materials are edited when all of them are asked for. */
  samplePoints(points: ArrayLike<number>, out: Readonly<Record<string, Float32Array>>): void {
    const count = points.length / 3;
    const box = this.#log.head && boxOfPoints(points, 0, count);
    if (!box || !this.#log.newestIn(box)) {
      this.#field.samplePoints(points, out);
      return;
    }

    const weights = MATERIALS.map((name) => out[name]);
    if (weights.every(Boolean)) {
      const own = DENSITIES.find((name) => out[name]) ?? 'density';
      const unedited = out[own] ?? new Float32Array(count);
      this.#field.samplePoints(points, { ...out, [own]: unedited });
      // Where strokes are thousands, most lie in air that others have dug, and reach no point.
      const find = (reaches: ShapeTest): Stroke[] => this.#log.whoseShapes(box, this.#voxelSize, reaches);
      recoat({ points, box, unedited, weights }, find, this.#voxelSize);
    } else this.#field.samplePoints(points, out);

    for (const values of DENSITIES.flatMap((name) => out[name] ?? [])) {
      for (let i = 0; i < count; i++) {
        values[i] = this.#pressed(values[i], points[3 * i], points[3 * i + 1], points[3 * i + 2]);
      }
    }
  }

  expect(box: Box): void {
    this.#field.expect(box);
  }

  bounds(box: Box, output?: string): [low: number, high: number] {
    let [low, high] = this.#field.bounds(box, output);
    if (!this.#log.head || !isDensity(output)) return [low, high];
    const strokes = this.#log.near(box, undefined, MOST_BOUNDED);
    if (strokes.length > MOST_BOUNDED) return [-Infinity, Infinity];

    for (const stroke of strokes) {
      const [nearest, farthest] = [stroke.nearestIn(box), stroke.farthestIn(box)];
      // A dig leaves most where its shape is farthest, and a fill adds most where its shape is nearest.
      low = stroke.press(low, stroke.op === 'dig' ? farthest : nearest);
      high = stroke.press(high, stroke.op === 'dig' ? nearest : farthest);
    }
    return [low, high];
  }

  #pressed(density: number, x: number, y: number, z: number): number {
    const strokes = this.#strokesAround(x, y, z);
    // Newest first, the strokes narrow a clamp. Once it has closed, nothing older can show.
    let [low, high] = [-Infinity, Infinity];
    for (let i = strokes.length - 1; i >= 0 && low < high; i--) {
      const stroke = strokes[i];
      const distance = stroke.distance(x, y, z);
      if (distance >= stroke.reach) continue;
      if (stroke.op === 'dig') low = clamp(0 - distance, low, high);
      else high = clamp(distance, low, high);
    }
    return clamp(density, low, high);
  }

  /** The digs and fills that may affect a point. */
  #strokesAround(x: number, y: number, z: number): readonly Stroke[] {
    const head = this.#log.head as Entry;
    if (this.#cell?.head !== head || !boxContains(this.#cell.box, x, y, z)) {
      const point = [x, y, z];
      const min = perAxis((axis) => Math.floor(point[axis] / POINT_CELL) * POINT_CELL);
      const box = { min, max: perAxis((axis) => min[axis] + POINT_CELL) };
      this.#cell = { box, head, strokes: this.#log.near(box).filter(({ op }) => op !== 'paint') };
    }
    return this.#cell.strokes;
  }
}
