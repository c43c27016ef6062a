// What a pool and its workers say to each other, and the worker's side of it.

import { KarstError } from '../math/error.ts';
import type { ChunkRequest } from '../mesh/chunk.ts';
import type { Column } from '../world/chunks/columns.ts';
import type { Edit } from '../world/edits/edit.ts';
import type { PlantTileKey } from '../world/plants/tiles.ts';
import type { World } from '../world/world.ts';
import { nextTask } from './next-task.ts';

/** What a job needs of a world. A mesh must own its arrays, because a worker gives them away. */
export type ChunkMesher = Pick<World, 'meshChunk' | 'meshWater' | 'surveyChunk' | 'surveyColumn'> &
  Partial<Pick<World, 'restoreEdits' | 'undo' | 'editCount' | 'reachOfDarkness' | 'plants'>>;

export interface PlantTask {
  readonly kind: 'plants';
  readonly key: PlantTileKey | { readonly layer: 'turf'; readonly x: number; readonly z: number };
}

/** What a worker can be asked to do. */
export type Task =
  | PlantTask
  | { kind: 'ground' | 'water'; request: ChunkRequest }
  | { kind: 'survey'; requests: readonly ChunkRequest[] }
  | { kind: 'survey'; dark: readonly ChunkRequest[] }
  | { kind: 'survey'; columns: readonly Column[] };

function perform(world: ChunkMesher, task: Task): unknown {
  if (task.kind === 'plants')
    return task.key.layer === 'turf' ? world.plants?.turf(task.key) : world.plants?.tile(task.key);
  if ('dark' in task) return task.dark.map((request) => world.reachOfDarkness?.(request) ?? null);
  if ('columns' in task) return task.columns.map((column) => world.surveyColumn(column));
  if (task.kind === 'survey') return task.requests.map((request) => world.surveyChunk(request));
  return task.kind === 'ground' ? world.meshChunk(task.request) : world.meshWater(task.request);
}

/** All that a worker needs to rebuild a world. */
export type WorldDescription = Pick<World, 'recipe' | 'seed'>;

export type Order =
  | { type: 'open'; world: WorldDescription }
  | { type: 'edit'; undos: number; edits: readonly Edit[] }
  | { type: 'run'; id: number; task: Task }
  | { type: 'drop'; id: number };

/** An error's class does not survive the trip between threads. */
interface Failure {
  readonly error: Error;
  readonly isKarstError: boolean;
}

function failureOf(thrown: unknown): Failure {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  return { error, isKarstError: error instanceof KarstError };
}

export function errorOf({ error, isKarstError }: Failure): Error {
  return isKarstError ? new KarstError(error.message) : error;
}

export type Reply =
  | { type: 'done'; id: number; result: unknown }
  | { type: 'failed'; id: number; failure: Failure }
  | { type: 'unopened'; failure: Failure };

/** A pool's end of a worker. The messages are Karst's own: pass them on unread. */
export interface WorkerLink<Message = unknown> {
  /** Posts a message to the worker. */
  send(message: Message): void;
  /** Says whether the worker has jobs, and so whether it should keep the process alive. */
  setBusy?(busy: boolean): void;
  /** Ends the worker for good. */
  stop(): void;
}

/** Starts a worker. `onCrash` is for any end other than `stop`, including a failure to load. */
export type StartWorker = (onReply: (reply: unknown) => void, onCrash: (error: Error) => void) => WorkerLink;

/** The buffers behind all typed arrays in a result, however deeply they are nested. */
export function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (typeof value === 'object' && value)
    for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}

/**
 * Carries out orders: surveys first, since plans wait on them, and otherwise in order. It reads its messages
 * between jobs, so that a drop can overtake its job.
 *
 * @param shared The caller's own world, which spares opening another for as long as neither has edits.
 */
export function serveJobs(
  open: (world: WorldDescription) => ChunkMesher,
  reply: (reply: Reply, transfer: ArrayBuffer[]) => void,
  shared?: ChunkMesher,
): { receive(order: Order): void; stop(): void } {
  const queue = new Map<number, Task>();
  let description: WorldDescription;
  let own: ChunkMesher | undefined;
  const ownWorld = (): ChunkMesher => (own ??= open(description));
  let scheduled = false;

  function schedule(): void {
    if (scheduled || queue.size === 0) return;
    scheduled = true;
    nextTask(() => {
      scheduled = false;
      const jobs = [...queue];
      const first = jobs.find(([, { kind }]) => kind === 'survey') ?? jobs[0];
      if (first) run(...first);
      schedule();
    });
  }

  function run(id: number, task: Task): void {
    queue.delete(id);
    try {
      const result = perform(shared && !own && !shared.editCount ? shared : ownWorld(), task);
      reply({ type: 'done', id, result }, [...buffersIn(result)]);
    } catch (thrown) {
      reply({ type: 'failed', id, failure: failureOf(thrown) }, []);
    }
  }

  function openAhead(): void {
    try {
      ownWorld();
    } catch (thrown) {
      reply({ type: 'unopened', failure: failureOf(thrown) }, []);
    }
  }

  function receive(order: Order): void {
    if (order.type === 'open') {
      description = order.world;
      if (!shared) openAhead();
    } else if (order.type === 'edit') {
      for (let i = 0; i < order.undos; i++) ownWorld().undo?.();
      ownWorld().restoreEdits?.(order.edits);
    } else if (order.type === 'run') queue.set(order.id, order.task);
    else queue.delete(order.id);
    schedule();
  }

  return { receive, stop: () => queue.clear() };
}
