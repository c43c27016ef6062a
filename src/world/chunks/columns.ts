// Finds where the height stack alone can stand for the world, from the bounds of the world's own graph.
import { Bounds } from '../../field/bounds.ts';
import { field } from '../../field/builders.ts';
import { globalIntervals } from '../../field/intervals.ts';
import { Tables } from '../../field/tables.ts';
import { writeTape } from '../../field/tape.ts';
import { KarstError } from '../../math/error.ts';
import type { Range } from '../../math/schema.ts';
import { type Box, boxAround, boxContains, WORLD_LIMIT } from '../../math/space.ts';
import { CHUNK_CELLS, type ChunkKey, checkChunk, chunkSize } from '../../mesh/chunk.ts';
import type { Assembly } from '../assembly/assemble.ts';
import type { Ground } from '../assembly/ground.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { disturbs } from '../edits/plainness.ts';
import { PIT_REACH } from '../houses/siting/earthworks.ts';
import type { LandmarkFinder } from '../places/landmarks.ts';
import { CRAG_RADIUS, coarsestLevelWith } from './resolution.ts';

/** The chunks of one level that stand one above another. */
export type Column = Omit<ChunkKey, 'y'>;

/** What `world.surveyColumn` finds. */
export interface ColumnSurvey {
  /** The least and greatest of the stack's heights at the corners of the column's cells, in metres. */
  readonly heights: readonly [low: number, high: number];
  /**
   * True is a proof: at each of those corners there is rock a quarter of a cell under the stack's height, and only air
   * from as far over it, and no edit shows. Cellars do not count, since their houses cover them.
   */
  readonly isPlain: boolean;
  /** Whether a mouth's crag may reach into it. Columns too coarse to keep their mouths have none. */
  readonly hasMouth: boolean;
}

/** How far, in cells, the surface of a plain column may lie from the stack: at the default detail, 1/256 of its distance. */
const PLAIN_TOLERANCE = 1 / 4;
/** Metres under the stack within which lost rock leaves a dent, and no hole. */
const DENT = 2;
/** Samples a cell apart then show the land as a height field, since at most one of a column lies in doubt. */
const BARE_TOLERANCE = 0.49;

const SIDE = CHUNK_CELLS + 1;

export class ColumnSurveyor {
  readonly #ground: Ground;
  readonly #voxelSize: number;
  readonly #edits: EditLog;
  readonly #mouths: LandmarkFinder | undefined;
  readonly #bounds: Bounds;
  readonly #ids: Readonly<Record<'withRoutes' | 'withoutRoutes' | 'height' | 'altitude' | 'pits', number>>;
  readonly #samples = new Float32Array(SIDE * SIDE);

  constructor(
    { ground, outputs: whole, landscape = whole, earthworks, yard }: Assembly,
    voxelSize: number,
    edits: EditLog,
  ) {
    if (!ground) throw new KarstError('this world has no height stack, since its recipe has no "terrain" op');
    this.#ground = ground;
    this.#voxelSize = voxelSize;
    this.#edits = edits;
    this.#mouths = yard.finders.find(({ kind }) => kind === 'mouth');

    // The tape shares equal expressions, so these are the very instructions that the density reads.
    const { instructions, outputs } = writeTape({
      withRoutes: whole.aboveStrata,
      withoutRoutes: landscape.density,
      height: ground.graph,
      altitude: field.y.sub(ground.graph),
      pits: earthworks?.pits ?? field.constant(PIT_REACH),
    });
    const idOf = (name: string): number => instructions[outputs.get(name) as number].args[0];
    this.#ids = {
      withRoutes: idOf('withRoutes'),
      withoutRoutes: idOf('withoutRoutes'),
      height: idOf('height'),
      altitude: idOf('altitude'),
      pits: idOf('pits'),
    };

    const { seed, tables } = ground.options;
    this.#bounds = new Bounds(instructions, globalIntervals(instructions), seed, new Tables(tables), true);
  }

  /** False is a proof that the open world's ops leave no air deeper than `DENT` under the stack, but in cellars. */
  get isUndermined(): boolean {
    const bounds = this.#bounds;
    const { altitude, pits, withoutRoutes } = this.#ids;
    bounds.suppose(boxAround([0, 0, 0], [WORLD_LIMIT, WORLD_LIMIT, WORLD_LIMIT]), [
      [altitude, -Infinity, -DENT],
      [pits, PIT_REACH, PIT_REACH],
    ]);
    bounds.require(withoutRoutes);
    return bounds.intervals.high[withoutRoutes] >= 0;
  }

  survey(column: Column): ColumnSurvey {
    checkChunk({ ...column, y: 0 }, this.#voxelSize);
    const size = chunkSize(column.level, this.#voxelSize);
    const [left, near] = [column.x * size, column.z * size];
    const cell = size / CHUNK_CELLS;
    this.#ground.sampleGrid({ origin: [left, 0, near], step: cell, size: [SIDE, 1, SIDE] }, this.#samples);
    let [low, high] = [Infinity, -Infinity];
    for (const sample of this.#samples) {
      low = Math.min(low, sample);
      high = Math.max(high, sample);
    }

    const land: Box = { min: [left, low, near], max: [left + size, high, near + size] };
    const densityBetween = (bottom: number, top: number): [least: number, most: number] =>
      this.#densityOver(land, column.level, [bottom, top]);
    const tolerance = PLAIN_TOLERANCE * cell;
    const lattice = { column, voxelSize: this.#voxelSize, top: high };
    const isEdited = this.#edits
      .near({ min: [left, low - tolerance, near], max: [left + size, Infinity, near + size] })
      .some((stroke) => disturbs(stroke, lattice, this.#samples, tolerance));
    const isPlain =
      !isEdited &&
      densityBetween(tolerance, WORLD_LIMIT)[0] >= 0 &&
      densityBetween(-tolerance, -tolerance)[1] < 0;
    return { heights: [low, high], isPlain, hasMouth: this.#hasMouth(column) };
  }

  #hasMouth({ x, z, level }: Column): boolean {
    if (!this.#mouths || level > coarsestLevelWith('mouths', this.#voxelSize)) return false;
    const half = chunkSize(level, this.#voxelSize) / 2;
    const box = boxAround(
      [(2 * x + 1) * half, 0, (2 * z + 1) * half],
      [half + CRAG_RADIUS, WORLD_LIMIT, half + CRAG_RADIUS],
    );
    return this.#mouths.over(box).some(({ position }) => boxContains(box, ...position));
  }

  /**
   * True is a proof, for the unedited land in a box and above it: no air lies nearly half a cell under the stack's
   * height, and no rock as far over it. Cellars do not count here either.
   */
  isBare({ min, max }: Box, level: number): boolean {
    const [low, high] = this.#ground.bounds(min[0], min[2], max[0], max[2]);
    const land: Box = { min: [min[0], low, min[2]], max: [max[0], high, max[2]] };
    const tolerance = (BARE_TOLERANCE * chunkSize(level, this.#voxelSize)) / CHUNK_CELLS;
    const depth = high - min[1];
    return (
      this.#densityOver(land, level, [tolerance, WORLD_LIMIT])[0] >= 0 &&
      (depth < tolerance || this.#densityOver(land, level, [-depth, -tolerance], min[1])[1] < 0)
    );
  }

  /**
   * Bounds the density between two altitudes, where the stack's surface lies within `land`. Over a box, `y − height`
   * takes every value. Holding it to a layer that follows the ground is what lets bounds prove anything of that layer.
   */
  #densityOver(
    { min, max }: Box,
    level: number,
    [bottom, top]: Range,
    floor = -Infinity,
  ): [least: number, most: number] {
    const [bounds, ids] = [this.#bounds, this.#ids];
    const density = level > coarsestLevelWith('routes', this.#voxelSize) ? ids.withoutRoutes : ids.withRoutes;
    const layer: Box = {
      min: [min[0], Math.max(min[1] + bottom, floor), min[2]],
      max: [max[0], max[1] + top, max[2]],
    };
    bounds.suppose(layer, [
      [ids.height, min[1], max[1]],
      [ids.altitude, bottom, top],
      [ids.pits, PIT_REACH, PIT_REACH],
    ]);
    bounds.require(density);
    return [bounds.intervals.low[density], bounds.intervals.high[density]];
  }
}
