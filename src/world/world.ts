import * as z from 'zod/mini';
import { type CompiledField, compileField, type FieldReader } from '../field/compile.ts';
import { checkBox, checkPoint } from '../math/check.ts';
import { KarstError } from '../math/error.ts';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import { flag, object, parse } from '../math/schema.ts';
import type { Box, Grid, Vec3 } from '../math/space.ts';
import type { ChunkRequest } from '../mesh/chunk.ts';
import { type Assembly, assemble, type Landscape } from './assembly/assemble.ts';
import type { Ground } from './assembly/ground.ts';
import { type ChunkContents, type ChunkMesh, Chunks } from './chunks/chunks.ts';
import { classify, HALVINGS, type Verdict } from './chunks/classify.ts';
import { type Column, type ColumnSurvey, ColumnSurveyor } from './chunks/columns.ts';
import type { WaterSheet } from './chunks/water-sheet.ts';
import type { Edit } from './edits/edit.ts';
import { EditLog } from './edits/edit-log.ts';
import { EditedField } from './edits/edited-field.ts';
import { type EditChange, type EditListener, Editor } from './edits/editor.ts';
import { frozen } from './frozen.ts';
import { Cellars } from './houses/cellars.ts';
import { Doors } from './houses/doors.ts';
import type { Hamlets } from './houses/hamlets.ts';
import type { House } from './houses/house.ts';
import { findHouses, type HouseQuery } from './houses/query.ts';
import { daylightIndoors, indoorsAt } from './houses/room-light.ts';
import { findLandmarks, type Landmark, type LandmarkQuery } from './places/landmarks.ts';
import { findShot, type Pose } from './places/shots.ts';
import { findStart, type Start, startAfterEdits } from './places/spawn.ts';
import { Plants } from './plants/plants.ts';
import { RealGround } from './plants/real-ground.ts';
import type { Obstacle, RayHit } from './queries/hit.ts';
import { Matter } from './queries/matter.ts';
import type { ObstacleMesh } from './queries/obstacles.ts';
import type { Capsule } from './queries/sweep.ts';
import { parseRecipe, type Recipe, type RecipeInput } from './recipes/recipe.ts';
import type { Stratum } from './strata/layout.ts';

/** For `openWorld`. */
export interface WorldOptions {
  /** Picks one of the recipe's worlds; 0 by default. */
  readonly seed?: Seed;
  /** Whether to skip what bounds prove irrelevant; true by default. It changes the cost and never a result. */
  readonly prune?: boolean;
}

const optionsSchema = object({
  seed: z.optional(z.unknown()),
  prune: z.optional(flag()),
});

/**
 * Checks a recipe, and returns it as JSON data with its defaults filled in. A mistake throws a `KarstError`
 * that names its path, its value and what is allowed.
 */
export function defineWorld(input: RecipeInput): Recipe {
  return structuredClone(openWorld(input).recipe);
}

/** Opens a world. It is synchronous, and needs no GPU, DOM or worker. */
export function openWorld(recipe: RecipeInput, options: WorldOptions = {}): World {
  const { prune = true } = parse(optionsSchema, options, 'options');
  return new World(parseRecipe(recipe), normalizeSeed(options.seed), prune);
}

/** An endless landscape, from `openWorld`. Lengths are metres, Y is up, and density is negative in rock. */
export class World {
  /** With its defaults filled in, and frozen. */
  readonly recipe: Recipe;
  /** As text, whichever way it was given. */
  readonly seed: string;
  /** Metres along the finest cell of a mesh. */
  readonly voxelSize: number;
  /** The open world's height stack, if it has a `terrain` op. Overhangs, caves and mouths are not in it. */
  readonly ground: Ground | undefined;
  /** What grows on that ground, if the recipe has `plants`. */
  readonly plants: Plants | undefined;
  /** From the top down. */
  readonly strata: readonly Stratum[];
  /** Which doors of its houses are open. */
  readonly doors: Doors;
  /** @internal */
  readonly matter: Matter;
  /** @internal */
  readonly hamlets: Hamlets | undefined;
  /** @internal */
  readonly editLog = new EditLog();
  /** @internal */
  readonly cellars = new Cellars(this.editLog);

  readonly #assembly: Assembly;
  readonly #unedited: CompiledField;
  readonly #field: FieldReader;
  readonly #editor: Editor;
  readonly #chunks: Chunks;
  #surveyor: ColumnSurveyor | undefined;
  #knownStart: { start: Start | undefined } | undefined;
  #isUndermined: boolean | undefined;

  /** @internal */
  constructor(recipe: Recipe, seed: string, prune: boolean) {
    this.recipe = frozen(recipe);
    this.seed = seed;
    this.voxelSize = recipe.voxelSize;
    this.#assembly = assemble(recipe, seed);
    const { outputs, landscape = outputs, yard, ground, strata } = this.#assembly;
    const compile = ({ density, ...others }: Landscape): CompiledField =>
      compileField({ density, ...others }, { seed, tables: yard.tables, prune });
    const edited = (field: CompiledField): FieldReader =>
      new EditedField(field, this.editLog, this.voxelSize);
    this.#unedited = compile(outputs);
    this.#field = edited(this.#unedited);
    this.#chunks = new Chunks(
      recipe,
      strata,
      {
        whole: this.#field,
        landscape: () => edited(compile(landscape)),
        undermined: () => (this.hasCrust ? ground : undefined),
        edits: this.editLog,
        hamlets: this.#assembly.hamlets,
        hasSky: this.#assembly.hasSky,
        isBare: (box, level) => ground !== undefined && this.#columns.isBare(box, level),
      },
      prune,
    );
    this.ground = ground;
    const real = new RealGround(this.#assembly, this.#unedited, () =>
      this.editCount > 0 ? this.#field : undefined,
    );
    const spawn = (): Vec3 | undefined => this.#madeStart?.feet;
    this.plants =
      recipe.plants && new Plants(recipe.plants, this.#assembly, { real, spawn, edits: this.editLog });
    this.hamlets = this.#assembly.hamlets;
    this.#editor = new Editor(this.editLog, this.#unedited, this.voxelSize, this.plants, this.hamlets);
    this.doors = new Doors(this.hamlets);
    this.matter = new Matter(this.#field, this);
    this.strata = strata.map(({ name, top, bottom, footing, water }) => ({
      name,
      top,
      bottom,
      footing,
      water,
    }));
  }

  /** Negative in rock, zero or more in air, and roughly the distance to the surface when near it. */
  density(x: number, y: number, z: number): number {
    return this.#field.density(x, y, z);
  }

  /** Fills and returns `out` with densities: X fastest, then Y, then Z. */
  sampleGrid(grid: Grid, out?: Float32Array): Float32Array {
    return this.#field.sampleGrid(grid, out);
  }

  /** `'solid'` and `'air'` are proofs about every point of the box. `'mixed'` only means that neither was proved. */
  classify(box: Box): Verdict {
    checkBox(box, 'box');
    return classify(this.#field, box, 'density', HALVINGS.query);
  }

  /**
   * The first surface of ground, house or obstacle along a ray, or null if there is none within `maxDistance`
   * metres, or within 100 km. A ray that starts in rock hits it at distance 0.
   */
  raycast(origin: Vec3, direction: Vec3, maxDistance = Infinity): RayHit | null {
    return this.matter.raycast(origin, direction, maxDistance);
  }

  /** The first surface straight down from a point, as `raycast` finds it. */
  groundBelow(point: Vec3, maxDistance = Infinity): RayHit | null {
    checkPoint(point, 'point');
    return this.raycast(point, [0, -1, 0], maxDistance);
  }

  /**
   * What a capsule first meets on a straight way of up to 1 km: ground, house, trunk, boulder or obstacle. One that
   * starts in any of them hits it at distance 0.
   */
  sweepCapsule(capsule: Capsule, direction: Vec3, maxDistance: number): RayHit | null {
    return this.matter.sweepCapsule(capsule, direction, maxDistance);
  }

  /** Makes a copy of some triangles solid to rays, sweeps and characters. It is not an edit, and is not saved. */
  addObstacle(mesh: ObstacleMesh): Obstacle {
    return this.matter.obstacles.add(mesh);
  }

  /** Digs, fills or paints a shape, or fells a plant, in loaded land or not. A mistake throws a `KarstError`, and changes nothing. */
  edit(edit: Edit): EditChange {
    return this.makeChecked(this.checkEdit(edit));
  }

  /** @internal A frozen copy, with its defaults filled in. To find a felled plant, it may have to plan the land there. */
  checkEdit(edit: Edit): Edit {
    return this.#editor.check(edit);
  }

  /** @internal Makes an edit that this world, or a copy of it, has checked. The log keeps that very object. */
  makeChecked(edit: Edit): EditChange {
    return this.#editor.make(edit);
  }

  /** @internal Makes the edits of a save, or of another thread's copy of this world. No listener is told. */
  restoreEdits(edits: readonly Edit[]): void {
    this.#editor.restore(edits);
  }

  /** Takes back the newest edit that stands. Returns null if there is none. */
  undo(): EditChange | null {
    return this.#editor.undo();
  }

  /** @internal Listeners hear of the edits and undos that `makeChanges` makes only once it has made them all. */
  editTogether(makeChanges: () => void): void {
    this.#editor.together(makeChanges);
  }

  /** @internal The field, with its edits. */
  get field(): FieldReader {
    return this.#field;
  }

  /** @internal The field as it was generated. */
  get unedited(): FieldReader {
    return this.#unedited;
  }

  /** How many edits stand. */
  get editCount(): number {
    return this.editLog.entries.length;
  }

  /** A new list of the edits that stand, oldest first. Making them again in a fresh world gives this one. */
  get edits(): Edit[] {
    return this.editLog.entries.map(({ edit }) => edit);
  }

  /** Calls `listener` after each edit and each undo, until the function that it returns is called. */
  onEdit(listener: EditListener): () => void {
    return this.#editor.listen(listener);
  }

  /** The ground's surface in a chunk, or null if it has none. The mesh owns its arrays. */
  meshChunk(request: ChunkRequest): ChunkMesh | null {
    return this.#chunks.ground(request);
  }

  /** The water's surface in a chunk, or null if it has none. A chunk with no ground may have some. */
  meshWater(request: ChunkRequest): WaterSheet | null {
    return this.#chunks.water(request);
  }

  /** What a chunk may hold. False is a proof, also for the finer chunks in it, except for caves that it leaves out. */
  surveyChunk(request: ChunkRequest): ChunkContents {
    return this.#chunks.survey(request);
  }

  /** Whether the height stack alone can stand for a column's simplified chunks. It throws if there is none. */
  surveyColumn(column: Column): ColumnSurvey {
    return this.#columns.survey(column);
  }

  /** Whether the open world's ops may carve under the height stack, so that simplified chunks keep a crust there. */
  get hasCrust(): boolean {
    this.#isUndermined ??= this.ground !== undefined && this.#columns.isUndermined;
    return this.#isUndermined;
  }

  /** How much of the open sky's light reaches a point: 1 outdoors, less in a house, 0 deep in a cave or in rock. */
  daylight(x: number, y: number, z: number): number {
    if (this.density(x, y, z) < -this.voxelSize) return 0;
    const indoors = indoorsAt(this.hamlets, [x, y, z]);
    return indoors ? daylightIndoors(indoors) : this.#chunks.daylight.at([x, y, z]);
  }

  /** @internal The `daylightReach` of a chunk that is proved to get no light; otherwise null. */
  reachOfDarkness(request: ChunkRequest): number | null {
    return this.#chunks.daylight.reachOfDarkness(request);
  }

  /** The height of the surface of the water that a point is in, or null if it is in air or rock. */
  waterLevel(x: number, y: number, z: number): number | null {
    return this.matter.waterLevel(x, y, z);
  }

  /** Metres from the surface to the bed of the water that a point is in or above; 0 in rock and over dry ground. */
  waterDepth(x: number, y: number, z: number): number {
    return this.matter.waterDepth(x, y, z);
  }

  /** Fills and returns `out` with the height of the water at each sample. Air below that height is wet. */
  sampleWater(grid: Grid, out?: Float32Array): Float32Array {
    return this.#field.sampleGrid(grid, out, 'water');
  }

  /** The mouths, passages, landings, rooms, lakes, hamlets and houses around a place, nearest first. */
  landmarks(query: LandmarkQuery = {}): Landmark[] {
    // A room may have been planned where a rim, a mask or a later op leaves rock.
    const isThere = ({ kind, position: [x, y, z] }: Landmark): boolean =>
      kind !== 'room' || this.density(x, y + 2, z) >= 0;
    return structuredClone(findLandmarks(this.#assembly.yard.finders, query).filter(isThere));
  }

  /** The houses around a place, nearest first. They are frozen. */
  houses(query: HouseQuery = {}): House[] {
    return findHouses(this.hamlets, query);
  }

  /** Where a player's feet go: on dry, walkable ground in the world's main space. */
  spawn(): Vec3 {
    return [...this.#start.feet];
  }

  /** The camera pose of one of `SHOTS`. It throws if the world has nothing of the kind. */
  shot(name: string): Pose {
    const { ground, recipe } = this;
    const scenery = {
      start: this.#start,
      ground,
      plants: this.plants,
      water: recipe.water,
      hamlets: this.hamlets,
      density: this.density.bind(this),
      landmarks: this.landmarks.bind(this),
    };
    return findShot(scenery, name);
  }

  get #columns(): ColumnSurveyor {
    this.#surveyor ??= new ColumnSurveyor(this.#assembly, this.voxelSize, this.editLog);
    return this.#surveyor;
  }

  get #start(): Start {
    const start = this.#madeStart;
    if (!start) throw new KarstError('this world has no walkable ground within 4 km of its origin');
    return this.editCount > 0 ? startAfterEdits(start, this.#field) : start;
  }

  get #madeStart(): Start | undefined {
    this.#knownStart ??= { start: findStart(this.#unedited, this.#assembly) };
    return this.#knownStart.start;
  }
}
