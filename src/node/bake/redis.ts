// What a bake and its workers share: their connections to Redis, the names of its keys, and their heartbeats.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { KarstError } from '../../math/error.ts';
import { reasonFor } from '../files/reason.ts';
import { VERSION } from './order.ts';
import type { Tile } from './plan.ts';

/** Each version has a queue of its own, so no worker can take, or hold up, a job that it would bake differently. */
export const QUEUE_NAME = `karst-${VERSION.match(/\d[^ )]*/g)?.join('-')}`;

export interface JobData {
  readonly bake: string;
  readonly tile: Tile;
}

/** Two lists: the order's JSON in pieces, and the parcels that wait to be fetched, each after its job's id. */
export const keysOf = (bake: string): [order: string, parcels: string] => [
  `karst:{${bake}}:order`,
  `karst:{${bake}}:parcels`,
];

/** A bake's keys outlive its last heartbeat by this many seconds. */
export const LIFE_SECONDS = 60;
export const HEARTBEAT_MS = 1000;
/** Someone who has not been heard for this long is gone. */
const GONE_MS = 10_000;
/** Redis is unreachable when it owes an answer for this long. */
const SILENCE_MS = { atFirst: 5000, later: 20_000 };

export interface Heartbeat {
  readonly id: string;
  readonly role: 'bake' | 'worker';
  readonly host: string;
  readonly version: string;
  readonly threads: number;
}

export interface LinkOptions {
  readonly url: string;
  readonly role: Heartbeat['role'];
  readonly threads: number;
  /** Called once for each bake or worker of the other role and another version. */
  onStranger(stranger: Heartbeat): void;
}

/** A bake's or a worker's hold on Redis. It never reconnects, since an answer may have been lost. */
export class Link {
  /** The URL with no password, for messages. */
  readonly address: string;
  readonly id: string = randomUUID();
  /** Rejects at the first fault of any connection. */
  readonly lost: Promise<never>;

  readonly #options: LinkOptions;
  readonly #connections: Redis[] = [];
  readonly #heard = new Map<string, Heartbeat & { at: number }>();
  #lose!: (error: KarstError) => void;
  #isOpen = false;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.address = addressOf(options.url);
    this.lost = new Promise((_, reject) => {
      this.#lose = reject;
    });
    this.lost.catch(() => {});
  }

  /** Connects, and starts the heartbeat. Returns BullMQ, and a connection for commands that do not block. */
  async open(): Promise<{ bullmq: typeof import('bullmq'); redis: Redis }> {
    const bullmq = load<typeof import('bullmq')>('bullmq');
    const [redis, listener] = await Promise.all([this.connect(), this.connect()]);
    const { role, threads } = this.#options;
    // Channels, unlike keys, are shared by all of a server's databases.
    const channel = `karst:heartbeats:${Number(redis.options.db)}`;
    const own: Heartbeat = { id: this.id, role, host: hostname(), version: VERSION, threads };
    const beat = (): void => void redis.publish(channel, JSON.stringify(own)).catch(this.fail);
    listener.on('message', (_, text) => {
      const other: Heartbeat = JSON.parse(text);
      if (other.role === role) return;
      const isNew = !this.#heard.has(other.id);
      this.#heard.set(other.id, { ...other, at: performance.now() });
      if (isNew && other.version !== VERSION) this.#options.onStranger(other);
      if (isNew) beat();
    });
    await this.guard(listener.subscribe(channel));
    this.#isOpen = true;
    this.#heartbeat = setInterval(() => {
      for (const [id, { at }] of this.#heard) if (performance.now() - at > GONE_MS) this.#heard.delete(id);
      beat();
    }, HEARTBEAT_MS);
    beat();
    return { bullmq, redis };
  }

  async connect(): Promise<Redis> {
    const { Redis } = load<typeof import('ioredis')>('ioredis');
    const redis = new Redis(this.#options.url, {
      protocol: 2,
      lazyConnect: true,
      retryStrategy: null,
      maxRetriesPerRequest: null,
      socketTimeout: SILENCE_MS.later,
      disconnectTimeout: 100,
    });
    this.#connections.push(redis);
    redis.on('error', this.fail).on('end', () => this.fail('it closed the connection'));
    const timer = setTimeout(this.fail, SILENCE_MS.atFirst, 'it does not answer');
    await this.guard(redis.connect()).finally(() => clearTimeout(timer));
    return redis;
  }

  /** Those of the other role that are there now, of any version. */
  get others(): Heartbeat[] {
    return [...this.#heard.values()];
  }

  /** Settles as a command does, unless the link is lost first. For a few calls only: each leaves a listener. */
  guard<T>(command: Promise<T>): Promise<T> {
    const explained = command.catch((error) => {
      this.fail(error);
      return this.lost;
    });
    return this.#unlessLost(explained);
  }

  /** The error gets no `cause`, since a client's errors hold the command, and that may hold the password. */
  readonly fail = (error: unknown): void => {
    // A name with several addresses fails once for each.
    const reason = reasonFor(error instanceof AggregateError ? error.errors[0] : error);
    this.#lose(
      new KarstError(`${this.#isOpen ? 'lost' : 'cannot reach'} the queue at ${this.address}: ${reason}`),
    );
  };

  close(): void {
    this.fail('it was closed');
    clearInterval(this.#heartbeat);
    for (const redis of this.#connections) redis.disconnect();
  }

  #unlessLost<T>(promise: Promise<T>): Promise<T> {
    return Promise.race([this.lost, promise]);
  }
}

/** Its message never quotes the URL. */
function addressOf(url: string): string {
  try {
    const { protocol, host, pathname, username, password, hash } = new URL(url);
    decodeURIComponent(username + password);
    // With a stray / ? or # in it, a password would be read as a host, a port and what follows.
    const isWhole = /^(\/\d*)?$/.test(pathname) && !hash && !/\?.*@/.test(url);
    if (/^rediss?:$/.test(protocol) && host && isWhole) return `${protocol}//${host}${pathname}`;
  } catch {}
  throw new KarstError(
    'the queue must be a URL such as redis://host:6379, or rediss://user:password@host:6379/0 with the password percent-encoded',
  );
}

/** Both packages are CommonJS, and `import` would first parse all their files for the names of exports. */
function load<Module>(name: string): Module {
  try {
    return createRequire(import.meta.url)(name);
  } catch (cause) {
    throw new KarstError('a queue needs the bullmq and ioredis packages; run: npm install bullmq ioredis', {
      cause,
    });
  }
}
