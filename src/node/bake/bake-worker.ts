// Takes tile jobs from a queue, for any number of bakes.
import { availableParallelism } from 'node:os';
import type { Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { checkKeys, checkRange } from '../../math/options.ts';
import { type SealedOrder, seal, VERSION } from './order.ts';
import { type JobData, keysOf, LIFE_SECONDS, Link, QUEUE_NAME } from './redis.ts';
import { MOST_THREADS, Threads } from './threads.ts';

/** Where a worker takes its jobs from, and how many it does at once. */
export interface BakeWorkerOptions {
  /** A `redis://` or `rediss://` URL. */
  readonly queue: string;
  /** Threads that bake; by default, one for each core. */
  readonly workers?: number;
  /** Hears of each bake that it joins or refuses. */
  readonly onNotice?: (message: string) => void;
}

/** A running worker, from `startBakeWorker`. */
export interface BakeWorker {
  /** The queue's URL, with no password. */
  readonly queue: string;
  /** Threads that bake. */
  readonly workers: number;
  /** How many jobs it has done. */
  readonly jobs: number;
  /** Resolves after `close`, and rejects if the queue is lost. */
  readonly closed: Promise<void>;
  /** Finishes the jobs in hand, and stops. */
  close(): Promise<void>;
}

/** A job goes back to the queue within a few seconds of its worker's death. Baking never blocks the renewals. */
const STALLS = { lockDuration: 3000, lockRenewTime: 1000, stalledInterval: 1000, maxStalledCount: 1e6 };

/** Keeps parcels only while their bake is there to fetch them. They stay out of the script, which would copy them. */
const KEEP = `redis.call('EXPIRE', KEYS[2], redis.call('EXISTS', KEYS[1]) * ${LIFE_SECONDS})`;

/** Bakes the tiles that `bakeTiles` puts on a queue, on any machine. It resolves once it is connected. */
export async function startBakeWorker(options: BakeWorkerOptions): Promise<BakeWorker> {
  checkKeys(options, ['queue', 'workers', 'onNotice']);
  const { queue, workers = availableParallelism(), onNotice } = options;
  const threads = new Threads(checkRange('workers', workers, 1, MOST_THREADS, true));
  const link = new Link({
    url: queue,
    role: 'worker',
    threads: workers,
    onStranger: ({ host, version }) =>
      onNotice?.(
        `Refusing the jobs of a bake on ${host}: it has ${version}, and this worker has ${VERSION}.`,
      ),
  });
  const { bullmq, redis } = await link.open().catch((error) => {
    link.close();
    throw error;
  });

  const orders = new Map<string, Promise<SealedOrder>>();
  let jobs = 0;
  async function bake({ id, data: { bake, tile } }: Job<JobData>): Promise<void> {
    const keys = keysOf(bake);
    const pieces = await redis.llen(keys[0]);
    if (pieces === 0) return;
    if (!orders.has(bake)) {
      for (const old of orders.keys()) if (!link.others.some(({ id }) => id === old)) orders.delete(old);
      orders.set(bake, fetchOrder(redis, keys[0]));
      onNotice?.(`Joining bake ${bake}.`);
    }
    const parcel = await threads.run(await (orders.get(bake) as Promise<SealedOrder>), tile);
    const message = Buffer.concat([Buffer.from(`${id}\n`), parcel]);
    await Promise.all([redis.rpush(keys[1], message), redis.eval(KEEP, keys.length, ...keys)]);
    jobs++;
  }

  const worker = new bullmq.Worker<JobData>(
    QUEUE_NAME,
    // A job that Redis failed is not over: this worker ends, and the job stalls and goes to another.
    (job) => bake(job).catch((error) => new Promise(() => link.fail(error))),
    // One job more than threads is on its way in or out.
    { connection: redis, concurrency: workers + 1, ...STALLS },
  );
  // These are of locks that a pause has cost, whose jobs others do. The link watches the connection.
  worker.on('error', () => {});

  let stop: () => void;
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  const closed = link.guard(stopped.then(() => worker.pause())).finally(async () => {
    await worker.close(true);
    link.close();
    await threads.close();
  });
  return {
    queue: link.address,
    workers,
    get jobs() {
      return jobs;
    },
    closed,
    close() {
      stop();
      return closed;
    },
  };
}

async function fetchOrder(redis: Redis, key: string): Promise<SealedOrder> {
  return seal(Buffer.concat(await redis.lrangeBuffer(key, 0, -1)));
}
