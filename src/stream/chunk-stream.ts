import { checkPoint } from '../math/check.ts';
import { KarstError } from '../math/error.ts';
import type { Vec3 } from '../math/space.ts';
import { type ChunkKey, chunkBox, chunkSize } from '../mesh/chunk.ts';
import type { World } from '../world/world.ts';
import { ChunkPool, type ChunkPoolOptions } from './chunk-pool.ts';
import { Cut, type Pausing } from './cut.ts';
import type { DrawnChunk, DrawnChunks } from './drawn.ts';
import { distanceBetween, Focus, type Reach } from './focus.ts';
import type { ChunkMesher, WorldDescription } from './jobs.ts';
import { nextTask } from './next-task.ts';
import { checkRange } from './options.ts';
import { type Resident, Residents } from './residents.ts';

/** What a stream needs of a world. */
export type StreamedWorld = ChunkMesher & WorldDescription & Pick<World, 'voxelSize' | 'classify'>;

export interface ChunkStreamOptions extends ChunkPoolOptions {
  /** Metres from the eye within which there is always ground. */
  readonly viewDistance?: number;
  /** A chunk splits when the eye is within this many of its widths: 1 to 8. Triangles grow as its square. */
  readonly detail?: number;
  /** Meshes that are no longer drawn are kept, in case the eye returns, while all meshes fit in this. */
  readonly budgetBytes?: number;
}

export const CHUNK_STREAM_DEFAULTS = Object.freeze({
  viewDistance: 4096,
  detail: 2,
  budgetBytes: 160 * 1024 * 1024,
});

export interface ChunkStreamStats {
  /** Chunks that are queued or being meshed. */
  readonly pending: number;
  /** Chunks meshed so far, counting those that had no surface. */
  readonly meshed: number;
  /** The size of all meshes in memory, drawn or not. */
  readonly residentBytes: number;
}

/** Another step is planned when each worker has fewer jobs than this left, so that none runs dry. */
const LOW_WATER_JOBS = 32;
const MAX_STEPS_AHEAD = 8;

/** Steps are stale once the eye is this many times the radius of full detail from where they were planned. */
const STALE_RADII = 2;

/** Planning runs for a slice, then lets frames through. When frames are slow, a slice is a share of the wait. */
const SLICE = { minMs: 2, maxMs: 50, shareOfWait: 1 / 4 };

/** A cut and its meshes. It is drawn when all of them are ready, and not before. */
interface Step {
  readonly cut: Cut;
  readonly residents: readonly Resident[];
  /** Residents before this index are known to be ready. */
  checked: number;
}

/**
 * Keeps the ground around an eye meshed: coarse first, then finer from the eye outwards, with no crack at
 * any moment. It knows nothing of renderers.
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

  readonly #reach: Reach;
  readonly #isMixed: (key: ChunkKey) => boolean;
  readonly #pool: ChunkPool;
  readonly #residents: Residents;

  #focus: Focus | undefined;
  #planning: Pausing<Cut> | undefined;
  #isSliceDue = false;
  /** Planned but not yet drawn, in order. */
  readonly #steps: Step[] = [];
  #drawnStep: Step | undefined;
  #drawn: DrawnChunks = new Map();
  #progress = 0;
  #hasSkipped = false;

  readonly #waiters: { resolve(): void; reject(error: Error): void }[] = [];
  #failure: Error | undefined;

  constructor(world: StreamedWorld, options: ChunkStreamOptions = {}) {
    const {
      viewDistance = CHUNK_STREAM_DEFAULTS.viewDistance,
      detail = CHUNK_STREAM_DEFAULTS.detail,
      budgetBytes = CHUNK_STREAM_DEFAULTS.budgetBytes,
    } = options;
    const { voxelSize } = world;
    this.viewDistance = checkRange('viewDistance', viewDistance, 1, 100_000);
    this.#reach = { voxelSize, viewDistance, detail: checkRange('detail', detail, 1, 8) };
    checkRange('budgetBytes', budgetBytes, 0, Infinity);

    this.#isMixed = (key) => world.classify(chunkBox(key, voxelSize)) === 'mixed';
    this.#pool = new ChunkPool(world, options);
    this.#residents = new Residents(
      this.#pool,
      budgetBytes,
      () => this.#advance(),
      (error) => this.#fail(error),
    );
  }

  /** The chunks to draw now. It is the same object until they change; `diffChunks` tells how they did. */
  get drawn(): DrawnChunks {
    return this.#drawn;
  }

  /** An estimate, from 0 to 1, of how much of this place is at full detail. It is 1 only when all is. */
  get progress(): number {
    return this.#isSettled() ? 1 : this.#progress;
  }

  get stats(): ChunkStreamStats {
    return {
      pending: this.#pool.pending,
      meshed: this.#residents.meshed,
      residentBytes: this.#residents.bytes,
    };
  }

  /** Says where the eye is, in world metres. It is cheap enough for every frame, and throws any failure. */
  update(eye: Vec3): void {
    if (this.#failure) throw this.#failure;
    checkPoint(eye, 'eye');

    const focus = this.#focus?.follow(eye) ?? Focus.at(eye, this.#reach);
    if (focus === this.#focus) return;
    this.#focus = focus;
    this.#skipStaleSteps(eye);
    this.#advance();
  }

  /** Resolves when the place of the last `update` is at full detail; rejects on a failure or on `dispose`. */
  async ready(): Promise<void> {
    if (this.#failure) throw this.#failure;
    if (!this.#focus) throw new KarstError('The stream has no eye yet: call update(eye) before ready()');
    if (this.#isSettled()) return;
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  /** Stops the workers and lets go of every mesh. */
  dispose(): void {
    this.#fail(new KarstError('This chunk stream has been disposed'));
    this.#residents.clear();
    this.#drawnStep = undefined;
    this.#drawn = new Map();
  }

  #isFinal(step: Step | undefined): boolean {
    return step !== undefined && step.cut.focus === this.#focus && step.cut.detailedTo === Infinity;
  }

  #isSettled(): boolean {
    return this.#isFinal(this.#drawnStep);
  }

  /** Draws the steps that have become whole, and sees that planning goes on. */
  #advance(): void {
    while (this.#steps.length > 0 && isWhole(this.#steps[0])) this.#draw(this.#steps.shift() as Step);
    if (this.#isSettled()) for (const { resolve } of this.#waiters.splice(0)) resolve();
    if (this.#isSliceDue || !this.#needsPlanning()) return;

    this.#isSliceDue = true;
    const askedAt = performance.now();
    nextTask(() => {
      this.#isSliceDue = false;
      const sliceMs = SLICE.shareOfWait * (performance.now() - askedAt);
      try {
        if (this.#needsPlanning()) this.#plan(Math.min(SLICE.maxMs, Math.max(SLICE.minMs, sliceMs)));
        this.#advance();
      } catch (error) {
        this.#fail(error as Error);
      }
    });
  }

  #needsPlanning(): boolean {
    if (this.#failure || this.#isFinal(this.#steps.at(-1) ?? this.#drawnStep)) return false;
    return (
      this.#steps.length < MAX_STEPS_AHEAD && this.#pool.pending < LOW_WATER_JOBS * this.#pool.concurrency
    );
  }

  #plan(sliceMs: number): void {
    const deadline = performance.now() + sliceMs;
    const latest = this.#steps.at(-1) ?? this.#drawnStep;
    this.#planning ??= Cut.plan(this.#focus as Focus, this.#isMixed, latest?.cut);
    let turn = this.#planning.next();
    while (!turn.done && performance.now() < deadline) turn = this.#planning.next();
    if (!turn.done) return;

    this.#planning = undefined;
    const cut = turn.value;
    const residents = this.#residents.hold(cut.leaves(), ({ request }) => cut.focus.distanceTo(request));
    this.#steps.push({ cut, residents, checked: 0 });
  }

  #skipStaleSteps(eye: Vec3): void {
    const { detail, voxelSize } = this.#reach;
    const oldest = this.#steps[0] ?? this.#drawnStep;
    const limit = STALE_RADII * detail * chunkSize(1, voxelSize);
    if (!oldest || distanceBetween(oldest.cut.focus.eye, eye) <= limit) return;

    // Never skip everything twice running, or an eye that outpaces the workers would see nothing new.
    if (this.#hasSkipped && this.#steps.length <= 1) return;
    for (const { residents } of this.#steps.splice(this.#hasSkipped ? 1 : 0))
      this.#residents.release(residents);
    this.#planning = undefined;
    this.#hasSkipped = true;
    this.#progress = 0;
  }

  #draw(step: Step): void {
    const drawn = new Map<string, DrawnChunk>();
    let hasEntrants = false;
    for (const { id, residency } of step.residents) {
      if (residency.state !== 'ready' || !residency.chunk) continue;
      drawn.set(id, residency.chunk);
      hasEntrants ||= !this.#drawn.has(id);
    }
    if (hasEntrants || drawn.size !== this.#drawn.size) this.#drawn = drawn;

    if (this.#drawnStep) this.#residents.release(this.#drawnStep.residents);
    this.#drawnStep = step;
    this.#hasSkipped = false;
    // Each doubling of the distance is one more level, and about as much work again.
    const levelsTo = (metres: number): number => Math.log2(2 + metres / chunkSize(0, this.#reach.voxelSize));
    this.#progress = Math.min(0.99, levelsTo(step.cut.detailedTo) / levelsTo(this.viewDistance));
  }

  #fail(error: Error): void {
    if (this.#failure) return;
    this.#failure = error;
    this.#pool.dispose();
    this.#planning = undefined;
    this.#steps.length = 0;
    for (const { reject } of this.#waiters.splice(0)) reject(error);
  }
}

function isWhole(step: Step): boolean {
  while (step.residents[step.checked]?.residency.state === 'ready') step.checked++;
  return step.checked === step.residents.length;
}
