// Makes a world's chunks, each from the simplest field that will do for it.
import type { FieldReader } from '../../field/compile.ts';
import { type Box, grown, perAxis } from '../../math/space.ts';
import { type ChunkAir, chartAir } from '../../mesh/air.ts';
import {
  CHUNK_CELLS,
  type ChunkRequest,
  checkChunk,
  chunkBox,
  type GridSource,
  type Surface,
} from '../../mesh/chunk.ts';
import { extractSurface } from '../../mesh/surface.ts';
import type { Ground } from '../assembly/ground.ts';
import { Daylight, type Daylit, type SkyWorld } from '../daylight/daylight.ts';
import { type Paint, paint } from '../materials.ts';
import type { Recipe } from '../recipes/recipe.ts';
import type { Stratum } from '../strata/layout.ts';
import { classify, HALVINGS } from './classify.ts';
import { CRUST_CELLS, Crust, type Undermined } from './crust.ts';
import { coarsestLevelWith, ROUTE_RELIEF } from './resolution.ts';
import { levelsIn, meshWater, type WaterSheet, type Waters } from './water-sheet.ts';

/** The ground in one chunk: its triangles, with their materials and daylight. */
export interface ChunkMesh extends Surface, Paint, Daylit {
  /** What cave cells are made from. Only simplified chunks have it. */
  air?: ChunkAir;
}

/** What `world.surveyChunk` finds. False is a proof. */
export interface ChunkContents {
  /** Whether the chunk may hold some of the ground's surface. */
  readonly ground: boolean;
  /** Whether it may hold some of the water's surface. */
  readonly water: boolean;
  /** Whether any of that may lie above the strata, or has been edited. */
  readonly landscape: boolean;
}

/** What chunks are made from. */
export interface ChunkFields extends Pick<SkyWorld, 'edits' | 'hamlets' | 'hasSky' | 'isBare'> {
  readonly whole: FieldReader;
  /** Compiles the open world alone, with no strata and no routes. */
  landscape(): FieldReader;
  /** The height stack, if simplified chunks keep a crust under it. */
  undermined(): Ground | undefined;
}

/** A chunk whose floor is this many metres above the strata is meshed without them. */
const CLEAR_OF_STRATA = 4;

/** One rendition of the world: a density, its paint and its water. */
class Rendition implements Waters, Undermined {
  readonly field: FieldReader;
  readonly output: string;
  readonly levels: readonly number[];

  constructor(field: FieldReader, output: string, bodies: readonly { water?: number }[]) {
    this.field = field;
    this.output = output;
    this.levels = bodies.flatMap(({ water }) => water ?? []);
  }

  sampleGrid: GridSource['sampleGrid'] = (grid, out) => this.field.sampleGrid(grid, out, this.output);

  samplePoints(points: readonly number[]): Float32Array {
    const densities = new Float32Array(points.length / 3);
    this.field.samplePoints(points, { [this.output]: densities });
    return densities;
  }
}

export class Chunks {
  readonly daylight: Daylight;

  readonly #recipe: Recipe;
  readonly #fields: ChunkFields;
  readonly #prune: boolean;
  readonly #strataTop: number | undefined;
  readonly #whole: Rendition;
  readonly #aboveStrata: Rendition;
  #landscape: Rendition | undefined;

  constructor(recipe: Recipe, strata: readonly Stratum[], fields: ChunkFields, prune: boolean) {
    this.#recipe = recipe;
    this.#fields = fields;
    this.#prune = prune;
    this.#strataTop = strata[0]?.top;
    this.#whole = new Rendition(fields.whole, 'density', [recipe, ...strata]);
    this.#aboveStrata = new Rendition(fields.whole, 'aboveStrata', [recipe]);
    this.daylight = new Daylight({
      ...fields,
      voxelSize: recipe.voxelSize,
      ceiling: this.#strataTop ?? -Infinity,
      densityAbove: (level, floor) => this.#renditionFor({ level, simplified: true }, floor),
    });
  }

  ground(request: ChunkRequest): ChunkMesh | null {
    const box = this.#boxOf(request);
    const own = this.#renditionFor(request, box.min[1]);
    // Simplified chunks are for streams, which survey each before they ask for it.
    const triesProof = this.#prune && !request.simplified;
    // Taking in the halo lets the samples' pruning use the same bounds.
    const sampled = grown(box, (box.max[0] - box.min[0]) / CHUNK_CELLS);
    if (triesProof && classify(own.field, sampled, own.output, HALVINGS.mesh) !== 'mixed') return null;

    // Strata, and then routes, end at the first level without them, whose borders must meet what finer chunks show.
    const meetsFiner = Boolean(request.finerCorners);
    const finer = this.#renditionFor({ ...request, level: request.level - 1 }, box.min[1]);
    const atCorners = finer === this.#landscape ? this.#aboveStrata : finer;
    const { voxelSize } = this.#recipe;
    const stack = request.simplified ? this.#fields.undermined() : undefined;
    const [source, seams] = [own, meetsFiner ? finer : own].map((each) =>
      stack ? new Crust(each, stack, voxelSize) : each,
    );
    const borders = meetsFiner || stack ? { seams, corners: meetsFiner ? atCorners : own } : undefined;
    const surface = extractSurface(source, request, voxelSize, borders);
    if (!surface) return null;
    const charted = request.simplified && { air: chartAir(surface, request.finer) };
    return {
      ...surface,
      ...charted,
      ...paint(own.field, surface),
      ...this.daylight.light(request, surface.positions),
    };
  }

  water(request: ChunkRequest): WaterSheet | null {
    const box = this.#boxOf(request);
    return meshWater(this.#renditionFor(request, box.min[1]), box, (positions) =>
      this.daylight.light(request, positions),
    );
  }

  survey(request: ChunkRequest): ChunkContents {
    const box = this.#boxOf(request);
    const own = this.#renditionFor(request, box.min[1]);
    const verdict = classify(
      own.field,
      own === this.#landscape ? taller(box, ROUTE_RELIEF) : box,
      own.output,
    );
    const ground = verdict === 'mixed' || (verdict === 'air' && this.#mayHoldCrust(request, own, box));
    const water = verdict !== 'solid' && levelsIn(own, box).length > 0;
    // A dig may have opened the strata to the sky.
    const isBuried = (): boolean =>
      own === this.#whole && !this.#fields.edits.newestIn(box) && this.#isRockAboveStrata(box);
    return { ground, water, landscape: (ground || water) && !isBuried() };
  }

  /** Whether a chunk of air may be so near a roof that the crust reaches it. */
  #mayHoldCrust({ level, simplified }: ChunkRequest, own: Rendition, { min, max }: Box): boolean {
    if (!simplified || level === 0 || !this.#fields.undermined()) return false;
    const reach = (CRUST_CELLS * (max[0] - min[0])) / CHUNK_CELLS;
    const around = { min: perAxis((axis) => min[axis] - reach), max: perAxis((axis) => max[axis] + reach) };
    return classify(own.field, around, own.output) !== 'air';
  }

  #isRockAboveStrata({ min, max }: Box): boolean {
    const top = this.#strataTop ?? -Infinity;
    if (min[1] >= top) return false;
    return (
      max[1] <= top ||
      classify(this.#fields.whole, { min: [min[0], top, min[2]], max }, 'aboveStrata') === 'solid'
    );
  }

  #boxOf(request: ChunkRequest): Box {
    checkChunk(request, this.#recipe.voxelSize);
    return chunkBox(request, this.#recipe.voxelSize);
  }

  #renditionFor({ level, simplified }: Pick<ChunkRequest, 'level' | 'simplified'>, floor: number): Rendition {
    if (this.#strataTop === undefined) return this.#whole;
    const { voxelSize } = this.#recipe;
    if (simplified && level > coarsestLevelWith('routes', voxelSize)) {
      this.#landscape ??= new Rendition(this.#fields.landscape(), 'density', [this.#recipe]);
      return this.#landscape;
    }
    // A coarse chunk's halo dips far into the strata, and would have square kilometres of them planned.
    const isClear = floor >= this.#strataTop + CLEAR_OF_STRATA;
    return isClear || (simplified && level > coarsestLevelWith('strata', voxelSize))
      ? this.#aboveStrata
      : this.#whole;
  }
}

function taller({ min, max }: Box, metres: number): Box {
  return { min: [min[0], min[1] - metres, min[2]], max: [max[0], max[1] + metres, max[2]] };
}
