// Walks the tree of tiles: it hands out jobs on the way down, and adds up bounds and errors on the way back.
// Jobs go in the order of a Z curve, so only the tiles along one path, and their siblings, are ever in memory.
import type { Runner } from './order.ts';
import { type Report, unpack } from './parcel.ts';
import type { Plan, Tile } from './plan.ts';
import type { Staging } from './staging.ts';
import { boxAroundAll, type TileNode, tilesetJson } from './tileset.ts';

type BakeProgress = (share: number, secondsLeft?: number) => void;

/** Of the tiles that have a GLB file. */
export interface BakeTotals {
  /** How many there are. */
  tiles: number;
  /** Of ground and water, at all levels. */
  triangles: number;
  /** The sum of their files' lengths. */
  bytes: number;
  /** How many of the tiles an earlier run had made. */
  resumed: number;
}

/** A tileset file holds this many levels. */
const LEVELS_PER_FILE = 3;

type Branch = TileNode & Pick<Report, 'novelty'>;

/** A stretch of the Z curve. */
interface Stretch {
  readonly start: number;
  readonly length: number;
}

export class Coordinator {
  readonly totals: BakeTotals = { tiles: 0, triangles: 0, bytes: 0, resumed: 0 };

  readonly #plan: Plan;
  readonly #staging: Staging;
  readonly #runner: Runner;
  readonly #onProgress: BakeProgress | undefined;
  readonly #signal: AbortSignal | undefined;
  /** The last is next. */
  readonly #waiting: { start: number; go: () => void }[] = [];
  readonly #shares = { baked: 0, recalled: 0 };
  #running = 0;
  #startedAt: number | undefined;
  #failure: { error: unknown } | undefined;

  constructor(
    plan: Plan,
    staging: Staging,
    runner: Runner,
    { onProgress, signal }: { onProgress?: BakeProgress; signal?: AbortSignal },
  ) {
    this.#plan = plan;
    this.#staging = staging;
    this.#runner = runner;
    this.#onProgress = onProgress;
    this.#signal = signal;
  }

  /** The trees under these tiles, less the empty ones. Even when it rejects, nothing is still being written. */
  async bake(tops: readonly Tile[]): Promise<TileNode[]> {
    this.#onProgress?.(0);
    const nodes = await this.#bakeAll(tops, { start: 0, length: 1 }, 1);
    if (this.#failure) throw this.#failure.error;
    return nodes;
  }

  /** Ends the bake with the first error that it is given. */
  #fail(error: unknown): void {
    this.#failure ??= { error };
    void this.#runner.close();
  }

  async #bakeAll(tiles: readonly Tile[], { start, length }: Stretch, share: number): Promise<Branch[]> {
    const weights = tiles.map((tile) => this.#plan.leavesUnder(tile));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const trees = tiles.map((tile, index) => {
      const quarter = (tile.x & 1) + 2 * (tile.z & 1);
      const stretch = { start: start + (quarter * length) / 4, length: length / 4 };
      return this.#bakeTree(tile, stretch, (share * weights[index]) / total).catch((error) =>
        this.#fail(error),
      );
    });
    return (await Promise.all(trees)).flatMap((node) => node ?? []);
  }

  async #bakeTree(tile: Tile, stretch: Stretch, share: number): Promise<Branch | undefined> {
    await new Promise<void>((go) => {
      const after = this.#waiting.findLastIndex(({ start }) => start > stretch.start);
      this.#waiting.splice(after + 1, 0, { start: stretch.start, go });
      this.#handOut();
    });
    let children: Promise<Branch[]>;
    let report: Report;
    let isRecalled: boolean;
    try {
      this.#signal?.throwIfAborted();
      if (this.#failure) return undefined;
      const recalled = await this.#staging.recall(tile);
      isRecalled = recalled !== undefined;
      report = recalled ?? (await this.#run(tile));
      if (report.deferred.length === 0) this.#advance(share, isRecalled);
      // The children join the line before this job's place is given away, or the walk would spread sideways.
      children = this.#bakeAll(report.deferred, stretch, share);
    } finally {
      this.#running--;
      this.#handOut();
    }
    const deferred = await children;
    if (this.#failure) return undefined;
    const baked = await Promise.all(report.baked.map((child) => this.#nodeOf(child, [], isRecalled)));
    return this.#nodeOf(report, [...baked.flatMap((node) => node ?? []), ...deferred], isRecalled);
  }

  #handOut(): void {
    while (this.#waiting.length > 0 && this.#running < this.#runner.capacity) {
      this.#running++;
      this.#waiting.pop()?.go();
    }
  }

  async #run(tile: Tile): Promise<Report> {
    const parcel = unpack(await this.#runner.run(tile));
    // Starting threads, or waiting for a worker, says nothing of the pace.
    this.#startedAt ??= performance.now();
    this.#staging.keep(parcel);
    return parcel.report;
  }

  #advance(share: number, isRecalled: boolean): void {
    this.#shares[isRecalled ? 'recalled' : 'baked'] += share;
    const { baked, recalled } = this.#shares;
    // The whole is reported once the tileset is in place.
    const done = Math.min(baked + recalled, 0.999);
    const seconds = (performance.now() - (this.#startedAt ?? 0)) / 1000;
    const secondsLeft = baked > 0 ? (seconds * (1 - done)) / baked : undefined;
    this.#onProgress?.(done, secondsLeft);
  }

  async #nodeOf(report: Report, children: Branch[], isRecalled: boolean): Promise<Branch | undefined> {
    const { tile, content, gap, novelty } = report;
    const file = content && this.#plan.fileOf(tile);
    const isLeaf = report.baked.length + report.deferred.length === 0;
    if (children.length === 0 && !(isLeaf && content)) {
      // Coarse ground can stray into a box that the true ground misses.
      if (file) await this.#staging.remove(file);
      return undefined;
    }
    if (content) {
      this.totals.tiles++;
      this.totals.triangles += content.triangles;
      this.totals.bytes += content.bytes;
      if (isRecalled) this.totals.resumed++;
    }

    const bounds = boxAroundAll([...children, ...(content ? [content] : [])].map((each) => each.bounds));
    // The way from this tile to the leaves is no longer than the step to its children and the way from those.
    const step = Math.max(gap, ...children.map((child) => child.novelty));
    const error = isLeaf ? 0 : step + Math.max(...children.map((child) => child.error));
    const node = { bounds, error, novelty, file, children };
    if (isLeaf || tile.level % LEVELS_PER_FILE > 0) return node;

    const external = `${this.#plan.nameOf(tile)}.json`;
    this.#staging.write(external, tilesetJson(external, node));
    return { ...node, file: external, children: [] };
  }
}
