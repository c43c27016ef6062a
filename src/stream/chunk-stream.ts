import { checkPoint } from '../math/check.ts';
import { KarstError } from '../math/error.ts';
import { checkKeys, checkRange, checkSwitch, checkWorld } from '../math/options.ts';
import { distanceBetween, type Vec3 } from '../math/space.ts';
import { chunkSize } from '../mesh/chunk.ts';
import type { Column } from '../world/chunks/columns.ts';
import type { WaterSheet } from '../world/chunks/water-sheet.ts';
import type { World } from '../world/world.ts';
import { ChunkPool, type ChunkPoolOptions } from './chunk-pool.ts';
import { Caves } from './detail/caves.ts';
import { FINEST_FAR_LEVEL } from './detail/column-layout.ts';
import { ALL_VOXELS, ColumnPlanner } from './detail/column-plan.ts';
import { planCut } from './detail/cut.ts';
import { Focus, type Scale, scaleOf } from './detail/focus.ts';
import { Octree } from './detail/octree.ts';
import { nextTask, pause } from './next-task.ts';
import type { PlantWorkers } from './plant-stream.ts';
import type { DrawnChunks } from './residency/drawn.ts';
import { type Resident, Residents } from './residency/residents.ts';
import { Step } from './residency/step.ts';
import { StreamEdits } from './residency/stream-edits.ts';

/** For a `ChunkStream`. */
export interface ChunkStreamOptions extends ChunkPoolOptions {
  /** Metres from the eye within which there is always ground: up to 100,000, and 16,000 by default. */
  readonly viewDistance?: number;
  /**
   * Metres from an eye underground within which the strata's caves are meshed: up to 1,000, and 150 by
   * default.
   */
  readonly caveDistance?: number;
  /**
   * A chunk splits when the eye is within this many of its widths: 1 to 8, and 2 by default. Triangles grow
   * as its square.
   */
  readonly detail?: number;
  /**
   * Meshes that are no longer drawn are kept, in case the eye returns, while all meshes fit in this; 48 MiB
   * by default.
   */
  readonly budgetBytes?: number;
  /**
   * Whether to leave out the ground of distant columns that the height stack can stand for; false by default.
   * See `voxelColumns`.
   */
  readonly farGround?: boolean;
}

/** The defaults of `ChunkStreamOptions`. */
export const CHUNK_STREAM_DEFAULTS: Required<
  Pick<ChunkStreamOptions, 'viewDistance' | 'caveDistance' | 'detail' | 'budgetBytes'>
> = Object.freeze({
  viewDistance: 16_000,
  caveDistance: 150,
  detail: 2,
  budgetBytes: 48 * 1024 * 1024,
});

export const STREAM_OPTIONS = [...Object.keys(CHUNK_STREAM_DEFAULTS), 'farGround', 'workers', 'startWorker'];

/** What a stream is doing, and what it holds. */
export interface ChunkStreamStats {
  /** Jobs that are queued or running. */
  readonly pending: number;
  /** Meshes made so far, counting those that proved empty. */
  readonly meshed: number;
  /** The size of all meshes in memory, drawn or not. */
  readonly residentBytes: number;
}

/** A place that is kept meshed besides the eye's: another player, or the far end of a teleport. */
export interface Anchor {
  /** Says where it is now, in world metres. It is cheap enough for every frame. */
  move(position: Vec3): void;
  /** Resolves when its place is at full detail; rejects on a failure, `release` or `dispose`. */
  ready(): Promise<void>;
  /** Lets its place go. It cannot be used again. */
  release(): void;
}

/** Another step is planned when each worker has fewer jobs than this left, so that none runs dry. */
const LOW_WATER_JOBS = 16;
const MAX_STEPS_AHEAD = 3;

/** Steps are stale once the eye is this many times the radius of full detail from where they were planned. */
const STALE_RADII = 2;

const MAX_DISTANCE = 100_000;
const EYE = Symbol('eye');

interface Waiter {
  /** Whose place it waits for; undefined for all of them. */
  readonly anchor: Anchor | undefined;
  /** The changes to the world's edits that were made before it began to wait. */
  readonly revision: number;
  resolve(): void;
  reject(error: Error): void;
}

/**
 * Keeps the ground around an eye meshed: coarse first, then finer, with no crack at any moment. It knows
 * nothing of renderers.
 *
 * @example
 * const stream = new ChunkStream(world, { viewDistance: 2000 });
 * stream.update(world.spawn());
 * await stream.ready();
 * for (const { mesh } of stream.drawn.values()) draw(mesh);
 * stream.dispose();
 */
export class ChunkStream {
  /** Metres from the eye within which there is always ground. */
  readonly viewDistance: number;
  /** Where the caves begin, and how far into them there are meshes. */
  readonly caves: Caves;
  /** Whether it leaves columns out. That takes the option, a height stack, and a view long enough to have them. */
  readonly hasFarGround: boolean;

  readonly #scale: Scale;
  readonly #hasCrust: boolean;
  readonly #edits: StreamEdits;
  readonly #pool: ChunkPool;
  readonly #octree: Octree;
  readonly #columns: ColumnPlanner | undefined;
  readonly #residents: Residents;

  readonly #foci = new Map<Anchor | typeof EYE, Focus>();
  #isPlanning = false;
  /** Planned but not yet drawn, in order. */
  readonly #steps: Step[] = [];
  #drawnStep: Step | undefined;
  #drawn: DrawnChunks = new Map();
  #water: DrawnChunks<WaterSheet> = new Map();
  #voxelColumns: readonly Column[] = [];
  /** The foci that have all their detail in `drawn`. One keeps it while another is still being built. */
  #detailed: readonly Focus[] = [];
  #hasSkipped = false;

  readonly #waiters = new Set<Waiter>();
  #failure: Error | undefined;

  /** Starts the workers. Nothing is meshed until there is an eye or an anchor. */
  constructor(world: World, options: ChunkStreamOptions = {}) {
    checkWorld(world);
    checkKeys(options, STREAM_OPTIONS);
    const {
      viewDistance = CHUNK_STREAM_DEFAULTS.viewDistance,
      caveDistance = CHUNK_STREAM_DEFAULTS.caveDistance,
      detail = CHUNK_STREAM_DEFAULTS.detail,
      budgetBytes = CHUNK_STREAM_DEFAULTS.budgetBytes,
      farGround = false,
    } = options;
    this.viewDistance = checkRange('viewDistance', viewDistance, 1, MAX_DISTANCE);
    this.caves = new Caves(world, Math.min(checkRange('caveDistance', caveDistance, 1, 1000), viewDistance));
    const scale = scaleOf(
      world.voxelSize,
      checkRange('detail', detail, 1, 8),
      viewDistance,
      this.caves,
      (key) => this.#edits.touches(key),
    );
    checkRange('budgetBytes', budgetBytes, 0, Infinity);
    this.hasFarGround =
      checkSwitch('farGround', farGround) &&
      world.ground !== undefined &&
      scale.rootLevel >= FINEST_FAR_LEVEL;
    this.#scale = { ...scale, farReach: this.hasFarGround ? viewDistance : 0 };

    this.#hasCrust = world.hasCrust;
    this.#edits = new StreamEdits(world);
    this.#pool = new ChunkPool(world, options, this.#edits.log);
    this.#octree = new Octree(this.#scale, (requests) => this.#pool.survey(requests));
    this.#columns = this.hasFarGround
      ? new ColumnPlanner(world, (columns) => this.#pool.surveyColumns(columns))
      : undefined;
    this.#residents = new Residents(
      this.#pool,
      world.voxelSize,
      budgetBytes,
      () => this.#advance(),
      (error) => this.#fail(error),
    );
    this.#edits.listen(() => this.#advance());
  }

  /** The ground to draw now. It is the same object until it changes; `diffChunks` tells how it did. */
  get drawn(): DrawnChunks {
    return this.#drawn;
  }

  /** The water that goes with `drawn`. The two change together. */
  get water(): DrawnChunks<WaterSheet> {
    return this.#water;
  }

  /** With far ground: the columns that `drawn` fills, and changes with. Draw the height stack everywhere else. */
  get voxelColumns(): readonly Column[] {
    return this.#voxelColumns;
  }

  /** How many changes to the world's edits `drawn` shows, of those since the stream began. */
  get revision(): number {
    return this.#drawnStep?.revision ?? 0;
  }

  /** An estimate, from 0 to 1, of how much of what is wanted is at full detail. It is 1 only when all is. */
  get progress(): number {
    if (this.#isFinal(this.#drawnStep)) return 1;
    const levels = this.#scale.rootLevel + 1;
    const [next] = this.#steps;
    const from = this.#drawnStep && !this.#hasSkipped ? this.#drawnStep.cut.levelsLeft : levels;
    const left = next ? from + (next.cut.levelsLeft - from) * next.shareReady : from;
    return Math.min(0.99, 1 - left / levels);
  }

  /** @internal */
  get plantWorkers(): PlantWorkers {
    return { edits: this.#edits.log, submit: (task) => this.#pool.submitPlants(task) };
  }

  /** A new snapshot of its counts. */
  get stats(): ChunkStreamStats {
    return {
      pending: this.#pool.pending,
      meshed: this.#residents.meshed,
      residentBytes: this.#residents.bytes,
    };
  }

  /** Whether `drawn` has the finest ground around a position. Where it has not, the position may be under it. */
  isDetailedAt(position: Vec3): boolean {
    return this.#isNear(this.#detailed, position);
  }

  /** Says where the eye is, in world metres. It is cheap enough for every frame, and throws any failure. */
  update(eye: Vec3): void {
    if (this.#failure) throw this.#failure;
    checkPoint(eye, 'eye');
    this.#follow(EYE, eye, this.viewDistance);
  }

  /**
   * Keeps another place meshed, out to `distance` metres, until it is released. Its chunks join `drawn`.
   *
   * @param distance At most the view distance, which is the default.
   */
  addAnchor(position: Vec3, distance = this.viewDistance): Anchor {
    checkRange('distance', distance, 1, this.viewDistance);
    const released = (): KarstError => new KarstError('This anchor has been released');
    const place = (at: Vec3): void => {
      if (this.#failure) throw this.#failure;
      checkPoint(at, 'position');
      this.#follow(anchor, at, distance);
    };
    const anchor: Anchor = {
      move: (to) => {
        if (!this.#foci.has(anchor)) throw released();
        place(to);
      },
      ready: () => (this.#foci.has(anchor) ? this.#wait(anchor) : Promise.reject(released())),
      release: () => {
        this.#foci.delete(anchor);
        for (const waiter of this.#waiters) {
          if (waiter.anchor === anchor && this.#waiters.delete(waiter)) waiter.reject(released());
        }
        this.#advance();
      },
    };
    place(position);
    return anchor;
  }

  /**
   * Resolves when the eye's place and every anchor's are at full detail, with every edit made so far. Rejects on a
   * failure or on `dispose`.
   */
  async ready(): Promise<void> {
    if (!this.#failure && this.#foci.size === 0)
      throw new KarstError('The stream has no eye yet: call update(eye) before ready()');
    return this.#wait(undefined);
  }

  /** Stops the workers and lets go of every mesh. */
  dispose(): void {
    this.#fail(new KarstError('This chunk stream has been disposed'));
    this.#residents.clear();
    this.#octree.plant([]);
    this.#drawnStep = undefined;
    this.#detailed = [];
    this.#drawn = new Map();
    this.#water = new Map();
    this.#voxelColumns = [];
  }

  #follow(owner: Anchor | typeof EYE, position: Vec3, distance: number): void {
    const before = this.#foci.get(owner);
    const focus = before?.follow(position) ?? Focus.at(position, distance, this.#scale);
    if (focus === before) return;
    this.#foci.set(owner, focus);
    if (owner === EYE) this.#skipStaleSteps(position);
    this.#advance();
  }

  #wait(anchor: Anchor | undefined): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      this.#waiters.add({ anchor, revision: this.#edits.made, resolve, reject });
      this.#advance();
    });
  }

  /** Whether a step holds all that is wanted now, and nothing else. */
  #isFinal(step: Step | undefined, revision = this.#edits.made): boolean {
    if (step?.cut.foci.length !== this.#foci.size || step.revision < revision) return false;
    for (const focus of this.#foci.values()) if (!step.satisfies(focus)) return false;
    return true;
  }

  /** Draws the steps that have become whole, and sees that planning goes on. */
  #advance(): void {
    for (const step of this.#steps) step.advance();
    while (this.#steps[0]?.isWhole) this.#draw(this.#steps.shift() as Step);
    for (const waiter of this.#waiters) {
      const focus = waiter.anchor && this.#foci.get(waiter.anchor);
      const [step, revision] = [this.#drawnStep, waiter.revision];
      const isReady = focus
        ? step?.satisfies(focus) && step.revision >= revision
        : this.#isFinal(step, revision);
      if (isReady && this.#waiters.delete(waiter)) waiter.resolve();
    }
    if (this.#isPlanning || !this.#needsPlanning()) return;

    this.#isPlanning = true;
    // In a task of its own, so that it never adds to the frame that moved the eye.
    nextTask(() => this.#plan().catch((error) => this.#fail(error)));
  }

  #needsPlanning(): boolean {
    if (this.#failure || this.#isFinal(this.#steps.at(-1) ?? this.#drawnStep)) return false;
    // The next plan's surveys would go ahead of a sketch's meshes.
    if (this.#edits.isBehind || this.#steps.at(-1)?.cut.isSketch) return this.#steps.length === 0;
    return (
      this.#steps.length < MAX_STEPS_AHEAD && this.#pool.pending < LOW_WATER_JOBS * this.#pool.concurrency
    );
  }

  async #plan(): Promise<void> {
    let remade: readonly Resident[] = [];
    if (this.#edits.isBehind && this.#steps.length === 0) {
      const batch = this.#edits.catchUp();
      this.#octree.forget(batch);
      this.#columns?.forget(batch.strokes);
      remade = await this.#residents.outdate(batch, this.#edits.taken);
    }
    const foci = [...this.#foci.values()];
    const columns = this.#columns ? await this.#columns.plan(foci) : ALL_VOXELS;
    const cut = await planCut(this.#octree, foci, this.#scale, columns, this.#hasCrust);
    await pause();
    if (this.#failure) return;
    this.#steps.push(new Step(cut, this.#residents, this.#edits.taken));
    this.#residents.release(remade);
    this.#isPlanning = false;
    this.#advance();
  }

  #isNear(foci: readonly Focus[], position: Vec3): boolean {
    const { detail, voxelSize } = this.#scale;
    const limit = STALE_RADII * detail * chunkSize(1, voxelSize);
    return foci.some((focus) => distanceBetween(focus.eye, position) <= limit);
  }

  #skipStaleSteps(eye: Vec3): void {
    const oldest = this.#steps[0] ?? this.#drawnStep;
    if (!oldest || this.#isNear(oldest.cut.foci, eye)) return;

    // Never skip everything twice running, or an eye that outpaces the workers would see nothing new.
    for (const step of this.#steps.splice(this.#hasSkipped ? 1 : 0)) step.release();
    this.#hasSkipped = true;
  }

  #draw(step: Step): void {
    this.#drawn = step.chunks('ground', this.#drawn);
    this.#water = step.chunks('water', this.#water);
    this.#voxelColumns = step.voxelColumns(this.#voxelColumns);
    this.#drawnStep?.release();
    this.#drawnStep = step;
    const { foci, levelsLeft } = step.cut;
    this.#detailed = levelsLeft === 0 ? foci : this.#detailed.filter((focus) => foci.includes(focus));
    this.#hasSkipped = false;
  }

  #fail(error: Error): void {
    if (this.#failure) return;
    this.#failure = error;
    this.#edits.dispose();
    this.#pool.dispose();
    this.#steps.length = 0;
    for (const { reject } of this.#waiters) reject(error);
    this.#waiters.clear();
  }
}
