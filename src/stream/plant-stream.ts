import { type Box, boxHolds, clamp, gapTo, levelDistance, type Vec3 } from '../math/space.ts';
import type { Ground } from '../world/assembly/ground.ts';
import type { EditLog } from '../world/edits/edit-log.ts';
import { entriesBetween, netChange } from '../world/edits/entry.ts';
import type { PlantLayer } from '../world/plants/layers.ts';
import { type PlantTile, plantTileSize, TURF, type TurfTile } from '../world/plants/tiles.ts';
import type { ChunkJob } from './chunk-pool.ts';
import type { PlantTask } from './jobs.ts';

/** Tiles of one kind, kept within `reach` metres of the eye. */
export type Disc = { readonly reach: number } & (
  | { readonly layer: PlantLayer; readonly level: number }
  | { readonly layer: 'turf' }
);

export type HeldPlants = PlantTile & { readonly layer: PlantLayer; readonly level: number };
export type HeldTile = HeldPlants | (TurfTile & { readonly layer: 'turf' });

/** The workers, and the edits that their results show. */
export interface PlantWorkers {
  readonly edits: EditLog;
  submit(task: PlantTask): ChunkJob<PlantTile | TurfTile | null>;
}

export interface PlantListener {
  add(tile: HeldTile): void;
  remove(tile: HeldTile): void;
}

interface Entry {
  readonly disc: Disc;
  readonly x: number;
  readonly z: number;
  /** Level metres from the eye at the last plan. */
  gap: number;
  /** The part of it in which plants are to stand on the real ground. It has no area if there is none. */
  exact: Box;
  tile?: HeldTile;
  job?: ChunkJob<unknown>;
  /** Whether what its running job makes is out of date already. */
  isStale?: boolean;
}

/** Tiles are kept this share of their width beyond their reach, and listed again when the eye has gone half that. */
const SLACK = 1 / 4;
/** Plants stand on the real ground, and keep clear of houses, in the eye's square and so many to each side of it. */
const EXACT = { square: 384, around: 2 };
/** Few enough that the ground's own jobs never wait long. */
const MOST_JOBS = 12;
/** No plant, and no ground that one stands on, rises more than this many metres above the height stack. */
const TALLEST = 100;

const tileSizeOf = (disc: Disc): number =>
  disc.layer === 'turf' ? TURF.size : plantTileSize(disc.layer, disc.level);

function exactPartOf(left: number, near: number, size: number, eye: Vec3): Box {
  const [min, max] = [-EXACT.around, EXACT.around + 1].map((squares): Vec3 => {
    const [x, z] = [eye[0], eye[2]].map(
      (metres) => (Math.floor(metres / EXACT.square) + squares) * EXACT.square,
    );
    return [clamp(x, left, left + size), 0, clamp(z, near, near + size)];
  });
  const corner: Vec3 = [left, 0, near];
  return min[0] < max[0] && min[2] < max[2] ? { min, max } : { min: corner, max: corner };
}

/** The most tiles of a disc that are held at once. */
export function mostTilesOf(disc: Disc): number {
  const radius = disc.reach / tileSizeOf(disc) + SLACK;
  // Their mean number is the area of a square swept round the circle, and their number strays little from it.
  return Math.ceil(Math.PI * radius * radius + 5 * radius + 4);
}

/** Keeps the plants and turf around an eye, and makes them again where the world is edited. */
export class PlantStream {
  readonly #ground: Ground;
  readonly #workers: PlantWorkers;
  readonly #listener: PlantListener;
  readonly #discs: { readonly disc: Disc; readonly entries: Map<string, Entry>; plannedAt?: Vec3 }[];
  /** Those that need a job, the most urgent last. */
  #queue: Entry[] = [];
  readonly #running = new Set<Promise<void>>();
  #newestEdit: EditLog['head'];
  #failure: Error | undefined;

  constructor(ground: Ground, discs: readonly Disc[], workers: PlantWorkers, listener: PlantListener) {
    this.#ground = ground;
    this.#workers = workers;
    this.#listener = listener;
    this.#discs = discs.map((disc) => ({ disc, entries: new Map() }));
    this.#newestEdit = workers.edits.head;
  }

  /** The share of the wanted tiles that have arrived. */
  get progress(): number {
    const wanted = this.#discs.reduce((sum, { entries }) => sum + entries.size, 0);
    return Math.max(1 - (this.#queue.length + this.#running.size) / Math.max(wanted, 1), 0);
  }

  /** Says where the eye is. It is cheap enough for every frame, and throws any failure. */
  update(eye: Vec3): void {
    if (this.#failure) throw this.#failure;
    const due = new Set<Entry>();
    for (const held of this.#discs) {
      const { disc, entries, plannedAt } = held;
      const stride = (SLACK * tileSizeOf(disc)) / 2;
      if (plannedAt && Math.max(levelDistance(plannedAt, eye), Math.abs(plannedAt[1] - eye[1])) < stride)
        continue;
      held.plannedAt = [...eye];
      this.#plan(disc, entries, eye, due);
    }
    if (this.#workers.edits.head !== this.#newestEdit) this.#noteEdits(due);
    if (due.size === 0) return;
    // A running job is left to finish, or steady digging would never let one. Another follows it.
    for (const entry of due) {
      entry.isStale = entry.job !== undefined;
      if (entry.isStale) due.delete(entry);
    }
    const urgency = ({ gap, disc }: Entry): number => -gap / disc.reach;
    this.#queue = [...new Set([...this.#queue, ...due])].sort((a, b) => urgency(a) - urgency(b));
    this.#dispatch();
  }

  /** Resolves when every tile that the last `update` wanted has arrived. */
  async ready(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
    if (this.#failure) throw this.#failure;
  }

  /** Lets go of every tile. The workers are left alone. */
  dispose(): void {
    for (const { entries } of this.#discs) for (const name of entries.keys()) this.#forget(entries, name);
  }

  #plan(disc: Disc, entries: Map<string, Entry>, eye: Vec3, due: Set<Entry>): void {
    const size = tileSizeOf(disc);
    const reach = disc.reach + SLACK * size;
    const wanted = new Map<string, Pick<Entry, 'x' | 'z' | 'gap'>>();
    const [left, right, near, far] = [0, 2].flatMap((axis) =>
      [-reach, reach].map((by) => Math.floor((eye[axis] + by) / size)),
    );
    const isNearGround = this.#isNearGround(eye, reach);
    for (let z = near; isNearGround && z <= far; z++) {
      for (let x = left; x <= right; x++) {
        const gap = gapTo(
          { min: [x * size, eye[1], z * size], max: [(x + 1) * size, eye[1], (z + 1) * size] },
          eye,
        );
        if (gap < reach) wanted.set(`${x},${z}`, { x, z, gap });
      }
    }
    for (const name of entries.keys()) if (!wanted.has(name)) this.#forget(entries, name);
    for (const [name, place] of wanted) {
      const exact = exactPartOf(place.x * size, place.z * size, size, eye);
      const entry = entries.get(name) ?? { ...place, disc, exact };
      const isSame = boxHolds(entry.exact, exact) && boxHolds(exact, entry.exact);
      if (!entries.has(name) || !isSame) due.add(entry);
      entries.set(name, Object.assign(entry, { gap: place.gap, exact }));
    }
  }

  /** False for an eye so high or so deep that nothing on the ground around it is within reach. */
  #isNearGround([x, y, z]: Vec3, reach: number): boolean {
    if (reach > EXACT.square * EXACT.around) return true;
    const heights = this.#ground.sampleGrid({
      origin: [x - reach, 0, z - reach],
      step: reach / 2,
      size: [5, 1, 5],
    });
    return y > Math.min(...heights) - reach && y < Math.max(...heights) + TALLEST + reach;
  }

  #noteEdits(due: Set<Entry>): void {
    const { head } = this.#workers.edits;
    const { undone, added } = netChange(entriesBetween(this.#newestEdit, head));
    this.#newestEdit = head;
    for (const change of [...undone, ...added]) {
      const { min, max } = change.influence;
      for (const { disc, entries } of this.#discs) {
        const size = tileSizeOf(disc);
        const [left, right, near, far] = [min[0] - 1, max[0] + 1, min[2] - 1, max[2] + 1].map((metres) =>
          Math.floor(metres / size),
        );
        for (const entry of entries.values())
          if (entry.x >= left && entry.x <= right && entry.z >= near && entry.z <= far) due.add(entry);
      }
    }
  }

  #forget(entries: Map<string, Entry>, name: string): void {
    const entry = entries.get(name) as Entry;
    entries.delete(name);
    entry.job?.drop();
    entry.job = undefined;
    this.#queue = this.#queue.filter((each) => each !== entry);
    if (entry.tile) this.#listener.remove(entry.tile);
  }

  #dispatch(): void {
    while (this.#running.size < MOST_JOBS && this.#queue.length > 0 && !this.#failure) {
      const work: Promise<void> = this.#fetch(this.#queue.pop() as Entry)
        .catch((error) => {
          this.#failure ??= error;
        })
        .then(() => {
          this.#running.delete(work);
          this.#dispatch();
        });
      this.#running.add(work);
    }
  }

  async #fetch(entry: Entry): Promise<void> {
    const { disc, x, z, exact } = entry;
    const { reach: _, ...kind } = disc;
    const key = { ...kind, x, z, exact };
    const job = this.#workers.submit({ kind: 'plants', key });
    entry.job = job;
    entry.isStale = false;
    const tile = await job.result;
    if (tile === undefined || entry.job !== job) return;
    if (entry.tile) this.#listener.remove(entry.tile);
    entry.job = undefined;
    entry.tile = tile ? ({ ...tile, ...kind } as HeldTile) : undefined;
    if (entry.tile) this.#listener.add(entry.tile);
    if (entry.isStale) this.#queue.push(entry);
  }
}
