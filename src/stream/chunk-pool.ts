import * as host from '#worker-host';
import { KarstError, messageOf } from '../math/error.ts';
import { checkRange, checkWorld } from '../math/options.ts';
import type { ChunkRequest } from '../mesh/chunk.ts';
import type { ChunkContents, ChunkMesh } from '../world/chunks/chunks.ts';
import type { Column, ColumnSurvey } from '../world/chunks/columns.ts';
import type { WaterSheet } from '../world/chunks/water-sheet.ts';
import type { EditLog } from '../world/edits/edit-log.ts';
import { type Entry, entriesBetween } from '../world/edits/entry.ts';
import type { PlantTile, TurfTile } from '../world/plants/tiles.ts';
import { openWorld, type World } from '../world/world.ts';
import {
  type ChunkMesher,
  errorOf,
  type Order,
  type PlantTask,
  type Reply,
  type StartWorker,
  serveJobs,
  type Task,
  type WorkerLink,
} from './jobs.ts';

/** For a `ChunkPool`, and for the pool of a `ChunkStream`. */
export interface ChunkPoolOptions {
  /**
   * Threads that mesh chunks, up to 64; 0 meshes on this one. Defaults to one fewer than the cores, from 2 to 8, and
   * to 0 in a sandboxed frame that may start none.
   */
  readonly workers?: number;
  /** Replaces the platform's own way to start a worker. */
  readonly startWorker?: StartWorker;
}

/** A chunk on its way. */
export interface ChunkJob<Result = ChunkMesh | null> {
  /** The mesh; null if the chunk has no surface; undefined if the job was dropped. */
  readonly result: Promise<Result | undefined>;
  /** Gives the job up. It is skipped unless it has begun. */
  drop(): void;
}

/** Jobs sent ahead to each worker, which would otherwise starve while this thread draws a slow frame. */
const JOBS_AHEAD = 64;
/** Chunks surveyed in one job, which then takes about as long as a few meshes. */
const SURVEY_BATCH = 32;

const usualWorkers = (): number => Math.min(8, Math.max(2, host.coreCount() - 1));

interface Job {
  readonly id: number;
  readonly task: Task;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

interface Lane {
  readonly link: WorkerLink<Order>;
  readonly jobs: Map<number, Job>;
}

/**
 * Meshes a world's chunks on worker threads, in the order given. A job that throws fails alone; a worker
 * that dies fails every job, then and later. An idle pool does not keep Node alive.
 */
export class ChunkPool {
  /** How many jobs can run at once. */
  readonly concurrency: number;

  readonly #lanes: Lane[] = [];
  readonly #unsent = new Set<Job>();
  readonly #edits: EditLog | undefined;
  /** The newest edit that the workers have. */
  #sentEdit: Entry | undefined;
  #nextId = 0;
  #failure: Error | undefined;

  /** Starts the workers, which each open their own copy of the world. Jobs show its edits. */
  constructor(world: World, options?: ChunkPoolOptions);
  /** @internal Jobs show `edits`, as they are when each is queued or later. */
  constructor(world: World, options: ChunkPoolOptions, edits: EditLog);
  constructor(world: World, options: ChunkPoolOptions = {}, edits = world?.editLog) {
    checkWorld(world);
    this.#edits = edits;
    const { startWorker = host.startWorker } = options;
    const { workers = options.startWorker || host.hasWorkers() ? usualWorkers() : 0 } = options;
    this.concurrency = Math.max(1, checkRange('workers', workers, 0, 64, true));
    const start = workers === 0 ? startInline(world) : startWorker;
    const onCrash = (cause: unknown): void => this.#crash(cause);

    try {
      while (this.#lanes.length < this.concurrency) {
        const lane: Lane = {
          link: start((reply) => this.#receive(lane, reply as Reply), onCrash),
          jobs: new Map(),
        };
        this.#lanes.push(lane);
        lane.link.send({ type: 'open', world: { recipe: world.recipe, seed: world.seed } });
      }
    } catch (error) {
      onCrash(error);
    }
  }

  /** Jobs that are queued or running. */
  get pending(): number {
    return this.#lanes.reduce((count, lane) => count + lane.jobs.size, this.#unsent.size);
  }

  /** Queues `world.meshChunk`. */
  submit(request: ChunkRequest): ChunkJob {
    return this.#enqueue({ kind: 'ground', request: bareRequest(request) });
  }

  /** Queues `world.meshWater`. */
  submitWater(request: ChunkRequest): ChunkJob<WaterSheet | null> {
    return this.#enqueue({ kind: 'water', request: bareRequest(request) });
  }

  /** @internal */
  submitPlants(task: PlantTask): ChunkJob<PlantTile | TurfTile | null> {
    return this.#enqueue(task);
  }

  /** Runs `world.surveyChunk` on each chunk, ahead of all meshing. */
  survey(requests: readonly ChunkRequest[]): Promise<ChunkContents[]> {
    return this.#inBatches(requests.map(bareRequest), (batch) => ({ kind: 'survey', requests: batch }));
  }

  /** Runs `world.surveyColumn` on each column, ahead of all meshing. */
  surveyColumns(columns: readonly Column[]): Promise<ColumnSurvey[]> {
    return this.#inBatches(columns, (batch) => ({ kind: 'survey', columns: batch }));
  }

  /** @internal Runs `world.reachOfDarkness` on each chunk, ahead of all meshing. */
  surveyDarkness(requests: readonly ChunkRequest[]): Promise<(number | null)[]> {
    return this.#inBatches(requests.map(bareRequest), (dark) => ({ kind: 'survey', dark }));
  }

  /** Stops the workers, and rejects the jobs that remain. */
  dispose(): void {
    this.#close(new KarstError('This chunk pool has been disposed'));
  }

  async #inBatches<Item, Result>(items: readonly Item[], taskOf: (batch: Item[]) => Task): Promise<Result[]> {
    const batches: Promise<Result[] | undefined>[] = [];
    for (let first = 0; first < items.length; first += SURVEY_BATCH) {
      batches.push(this.#enqueue<Result[]>(taskOf(items.slice(first, first + SURVEY_BATCH))).result);
    }
    return (await Promise.all(batches)).flat() as Result[];
  }

  #enqueue<Result>(task: Task): ChunkJob<Result> {
    if (this.#failure) return { result: Promise.reject(this.#failure), drop() {} };
    this.#sendEdits();
    let job: Job;
    const result = new Promise<Result | undefined>((resolve, reject) => {
      job = { id: this.#nextId++, task, resolve, reject };
      if (task.kind === 'survey') this.#send(job, this.#idlestLane());
      else this.#unsent.add(job);
      this.#dispatch();
    });
    return { result, drop: () => this.#drop(job) };
  }

  #sendEdits(): void {
    const head = this.#edits?.head;
    if (head === this.#sentEdit) return;
    const { undone, added } = entriesBetween(this.#sentEdit, head);
    const edits = added.map(({ edit }) => edit);
    for (const { link } of this.#lanes) link.send({ type: 'edit', undos: undone.length, edits });
    this.#sentEdit = head;
  }

  #dispatch(): void {
    for (const job of this.#unsent) {
      const lane = this.#idlestLane();
      if (lane.jobs.size >= JOBS_AHEAD) return;
      this.#unsent.delete(job);
      this.#send(job, lane);
    }
  }

  #idlestLane(): Lane {
    return this.#lanes.reduce((best, lane) => (lane.jobs.size < best.jobs.size ? lane : best));
  }

  #send(job: Job, { link, jobs }: Lane): void {
    link.send({ type: 'run', id: job.id, task: job.task });
    jobs.set(job.id, job);
    if (jobs.size === 1) link.setBusy?.(true);
  }

  #receive(lane: Lane, reply: Reply): void {
    if (reply.type === 'unopened') {
      this.#crash(errorOf(reply.failure));
      return;
    }
    const job = this.#retire(lane, reply.id);
    if (reply.type === 'done') job?.resolve(reply.result);
    else job?.reject(errorOf(reply.failure));
    this.#dispatch();
  }

  #drop(job: Job): void {
    this.#unsent.delete(job);
    for (const lane of this.#lanes) {
      if (this.#retire(lane, job.id)) lane.link.send({ type: 'drop', id: job.id });
    }
    job.resolve(undefined);
    // Drops come in batches, and the jobs that would fill the gap are often next in the batch.
    if (this.#unsent.size > 0) queueMicrotask(() => this.#dispatch());
  }

  #retire({ link, jobs }: Lane, id: number): Job | undefined {
    const job = jobs.get(id);
    if (jobs.delete(id) && jobs.size === 0) link.setBusy?.(false);
    return job;
  }

  #crash(cause: unknown): void {
    const message = `A chunk worker failed: ${messageOf(cause)}`;
    this.#close(new (cause instanceof KarstError ? KarstError : Error)(message, { cause }));
  }

  #close(failure: Error): void {
    this.#failure ??= failure;
    for (const { link, jobs } of this.#lanes.splice(0)) {
      link.stop();
      for (const job of jobs.values()) job.reject(failure);
      jobs.clear();
    }
    for (const job of this.#unsent) job.reject(failure);
    this.#unsent.clear();
  }
}

/** A caller's request may carry more, which a worker could not be sent. */
function bareRequest({ x, y, z, level, finer, simplified, finerCorners }: ChunkRequest): ChunkRequest {
  return { x, y, z, level, finer, simplified, finerCorners };
}

/** A worker that is really this thread, between its other tasks. */
function startInline(world: ChunkMesher): StartWorker {
  return (onReply) => {
    const server = serveJobs(({ recipe, seed }) => openWorld(recipe, { seed }), onReply, world);
    return { send: server.receive, stop: server.stop };
  };
}
