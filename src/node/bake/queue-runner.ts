// Has a bake's jobs done by the workers on a queue.
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { KarstError } from '../../math/error.ts';
import { type Runner, type SealedOrder, VERSION } from './order.ts';
import type { Tile } from './plan.ts';
import { HEARTBEAT_MS, type JobData, keysOf, LIFE_SECONDS, Link, QUEUE_NAME } from './redis.ts';

export interface QueueOptions {
  readonly queue: string;
  readonly waitSeconds: number;
  onNotice(message: string): void;
}

/** An order travels in pieces, so that a slow line is not taken for a dead one. */
const PIECE_BYTES = 1 << 20;
/** Heartbeats without a worker before the user is told. */
const QUIET_BEATS = 2;

export class QueueRunner implements Runner {
  readonly #order: SealedOrder;
  readonly #options: QueueOptions;
  readonly #link: Link;
  readonly #keys: ReturnType<typeof keysOf>;
  readonly #jobs = new Map<string, { resolve(parcel: Uint8Array): void; reject(error: unknown): void }>();
  #redis: Redis | undefined;
  #queue: Queue<JobData> | undefined;
  #watch: NodeJS.Timeout | undefined;
  #jobCount = 0;
  #lonelyBeats = 0;
  #failure: unknown;
  #closed: Promise<void> | undefined;

  constructor(order: SealedOrder, options: QueueOptions) {
    this.#order = order;
    this.#options = options;
    this.#link = new Link({
      url: options.queue,
      role: 'bake',
      threads: 0,
      onStranger: ({ host, version }) =>
        options.onNotice(
          `A worker on ${host} refuses the jobs: it has ${version}, and this bake has ${VERSION}.`,
        ),
    });
    this.#keys = keysOf(this.#link.id);
    this.#link.lost.catch((error) => this.#fail(error));
  }

  /** Connects, and leaves the order where workers will find it. */
  async open(): Promise<void> {
    const [link, { json }] = [this.#link, this.#order];
    const { bullmq, redis } = await link.open();
    this.#redis = redis;
    this.#queue = new bullmq.Queue<JobData>(QUEUE_NAME, {
      connection: redis,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 1 } },
    }).on('error', link.fail);
    const [order] = this.#keys;
    for (let start = 0; start < json.length; start += PIECE_BYTES) {
      const piece = Buffer.from(json.subarray(start, start + PIECE_BYTES));
      await link.guard(Promise.all([redis.rpush(order, piece), redis.expire(order, LIFE_SECONDS)]));
    }
    this.#fetchParcels(await link.connect()).catch(link.fail);
    // While Redis is silent, so are the workers, and they are not to blame.
    const beat = (): void =>
      void this.#keepAlive(redis)
        .then(() => this.#watchWorkers())
        .catch(link.fail);
    this.#watch = setInterval(beat, HEARTBEAT_MS);
  }

  /** This bounds what Redis holds, however large the bake and however slow its disk. */
  get capacity(): number {
    return 2 * this.#threads + 2;
  }

  run(tile: Tile): Promise<Uint8Array> {
    if (this.#failure) return Promise.reject(this.#failure);
    const jobId = `${this.#link.id}-${this.#jobCount++}`;
    return new Promise((resolve, reject) => {
      this.#jobs.set(jobId, { resolve, reject });
      this.#queue?.add('tile', { bake: this.#link.id, tile }, { jobId }).catch(this.#link.fail);
    });
  }

  close(): Promise<void> {
    this.#closed ??= this.#cleanUp();
    return this.#closed;
  }

  get #threads(): number {
    return this.#link.others.reduce(
      (sum, { version, threads }) => sum + (version === VERSION ? threads : 0),
      0,
    );
  }

  async #fetchParcels(redis: Redis): Promise<void> {
    while (!this.#failure) {
      const [, message] = (await redis.blpopBuffer(this.#keys[1], 5)) ?? [];
      if (!message) continue;
      const end = message.indexOf('\n');
      const jobId = message.toString('utf8', 0, end);
      // A worker that was only slow may send a job that another has done since.
      this.#jobs.get(jobId)?.resolve(message.subarray(end + 1));
      this.#jobs.delete(jobId);
    }
  }

  async #keepAlive(redis: Redis): Promise<void> {
    const [hasOrder] = await Promise.all(this.#keys.map((key) => redis.expire(key, LIFE_SECONDS)));
    if (!hasOrder) throw new Error('it no longer holds this bake');
  }

  #watchWorkers(): void {
    const { waitSeconds, onNotice } = this.#options;
    const { address, others } = this.#link;
    this.#lonelyBeats = this.#threads > 0 ? 0 : this.#lonelyBeats + 1;
    if (this.#lonelyBeats * HEARTBEAT_MS >= waitSeconds * 1000) {
      const refusal =
        others.length > 0 ? `: those there have ${others[0].version}, and this bake has ${VERSION}` : '';
      this.#fail(
        new KarstError(
          `no worker on ${address} took a job for ${waitSeconds} s${refusal}; start karst bake-worker, and run this again to resume`,
        ),
      );
    } else if (this.#lonelyBeats === QUIET_BEATS) {
      onNotice(
        `Waiting up to ${waitSeconds} s for a worker on ${address}. Start one with: karst bake-worker --queue URL`,
      );
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    clearInterval(this.#watch);
    for (const { reject } of this.#jobs.values()) reject(this.#failure);
  }

  async #cleanUp(): Promise<void> {
    this.#fail(new KarstError('the bake was stopped'));
    const [redis, queue] = [this.#redis, this.#queue];
    if (redis && queue) {
      const removals = [
        redis.unlink(this.#keys),
        ...[...this.#jobs.keys()].map((jobId) => queue.remove(jobId)),
      ];
      // What cannot be removed now expires, or is dropped by the next worker.
      await this.#link.guard(Promise.all(removals)).catch(() => {});
    }
    this.#link.close();
    await queue?.close();
  }
}
