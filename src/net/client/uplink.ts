// A client's connection to its host. It answers pings, notices silence, and connects again when it is lost.
import { type Channel, Link } from '../channel.ts';
import { FrameJoiner } from '../frames.ts';
import {
  type ClientMessage,
  CoopError,
  type CoopErrorCode,
  checkVersions,
  HEARTBEAT_MS,
  type Hello,
  type HostMessage,
  VERSIONS,
} from '../protocol.ts';

/** Makes a new channel to the host. A socket need not be open yet. */
export type Connect = () => Channel | Promise<Channel>;

export type News = Exclude<HostMessage, { type: 'greeting' | 'ping' | 'bye' }>;

export interface UplinkListener {
  hello(): Hello;
  /** If it throws, the uplink ends for good. */
  onNews(news: News): void;
  onLost(error: CoopError, isFinal: boolean): void;
}

const MOST_SILENT_BEATS = 15;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [250, 5000];
const WORTH_RETRYING: readonly CoopErrorCode[] = ['lost', 'closed', 'slow', 'full'];

interface Connection {
  link?: Link;
  readonly frames: FrameJoiner;
  readonly heartbeat: ReturnType<typeof setInterval>;
  silentBeats: number;
  isGreeted: boolean;
}

export class Uplink {
  readonly #source: Channel | Connect;
  readonly #listener: UplinkListener;
  #connection: Connection | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Undefined until the first welcome: a first attempt that fails is not made again. */
  #retryMs: number | undefined;

  constructor(source: Channel | Connect, listener: UplinkListener) {
    this.#source = source;
    this.#listener = listener;
    void this.#connect();
  }

  send(message: ClientMessage): void {
    this.#connection?.link?.send(JSON.stringify(message));
  }

  close(): void {
    clearTimeout(this.#retry);
    clearInterval(this.#connection?.heartbeat);
    this.#connection?.link?.close();
    this.#connection = undefined;
  }

  async #connect(): Promise<void> {
    const heartbeat = setInterval(() => {
      if (++connection.silentBeats > MOST_SILENT_BEATS) lose(new Error('the host is silent'));
    }, HEARTBEAT_MS);
    const connection: Connection = { frames: new FrameJoiner(), heartbeat, silentBeats: 0, isGreeted: false };
    const lose = (cause?: unknown): void => {
      if (this.#connection !== connection) return;
      const what = connection.isGreeted ? 'the connection to the host was lost' : 'cannot reach the host';
      this.#lose(new CoopError('lost', explained(what, cause), { cause }));
    };
    this.#connection = connection;
    try {
      const channel = await (typeof this.#source === 'function' ? this.#source() : this.#source);
      connection.link = new Link(channel, {
        onData: (data) => this.#receive(connection, data),
        onLost: lose,
      });
      if (this.#connection !== connection) connection.link.close();
    } catch (cause) {
      lose(cause);
    }
  }

  #receive(connection: Connection, data: unknown): void {
    connection.silentBeats = 0;
    try {
      const message = connection.frames.add(data as string);
      if (message) this.#handle(connection, message);
    } catch (cause) {
      if (cause instanceof CoopError) this.#lose(cause);
      else this.#lose(new CoopError('protocol', explained('the host sent a bad message', cause), { cause }));
    }
  }

  #handle(connection: Connection, message: HostMessage): void {
    if (message.type === 'bye') throw new CoopError(message.code, message.reason);
    if (message.type === 'ping') this.send({ type: 'pong', nonce: message.nonce });
    else if (message.type !== 'greeting') {
      this.#listener.onNews(message);
      if (message.type === 'welcome') this.#retryMs = FIRST_RETRY_MS;
    } else if (!connection.isGreeted) {
      checkVersions({ ...message }, 'host');
      connection.isGreeted = true;
      this.send({ ...VERSIONS, ...this.#listener.hello() });
    }
  }

  #lose(error: CoopError): void {
    this.close();
    const ms = typeof this.#source === 'function' && WORTH_RETRYING.includes(error.code) && this.#retryMs;
    if (ms) {
      // At random, so that a host that restarts does not meet all its clients at once.
      this.#retry = setTimeout(() => this.#connect(), ms * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * ms, LONGEST_RETRY_MS);
    }
    this.#listener.onLost(error, !ms);
  }
}

function explained(what: string, cause: unknown): string {
  return cause instanceof Error && cause.message ? `${what}: ${cause.message}` : what;
}
