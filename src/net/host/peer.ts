// A host's end of one connection. It checks what comes in, and sends no faster than the client proves that it reads.

import { randomBytes } from '@noble/hashes/utils.js';
import { KarstError } from '../../math/error.ts';
import { parse } from '../../math/schema.ts';
import { type Channel, Link } from '../channel.ts';
import { encode, framesOf } from '../frames.ts';
import {
  type ClientMessage,
  CoopError,
  type CoopErrorCode,
  checkVersions,
  clientMessageSchema,
  HEARTBEAT_MS,
  MAX_CLIENT_MESSAGE,
  VERSIONS,
} from '../protocol.ts';
import { Allowance } from './allowance.ts';
import type { HostLimits } from './limits.ts';

/** Bytes that may be in the channel, unread, and those between one ping and the next. */
const [WINDOW, PING_BYTES] = [2 ** 20, 2 ** 16];
/** After a stall, the messages of this many seconds may come at once. */
const BURST_SECONDS = 5;

export interface PeerListener {
  /** The first is a `hello`, and no other is. */
  onMessage(message: Exclude<ClientMessage, { type: 'pong' }>): void;
  onClose(): void;
}

export class Peer {
  readonly #link: Link;
  readonly #limits: HostLimits;
  readonly #listener: PeerListener;
  readonly #messages: Allowance;
  readonly #heartbeat: ReturnType<typeof setInterval>;
  #state: 'greeting' | 'joined' | 'closed' = 'greeting';
  #silentBeats = 0;

  readonly #queue: { frames: Iterator<string>; bytes: number }[] = [];
  #backlog = 0;
  /** Bytes sent in all, as of now, of the last ping, and of the last ping that was answered. */
  #sent = 0;
  #pinged = 0;
  #read = 0;
  /** `#sent` as of each unanswered ping. The keys are random, so that a client cannot answer unread. */
  readonly #pings = new Map<number, number>();

  constructor(channel: Channel, limits: HostLimits, listener: PeerListener) {
    this.#limits = limits;
    this.#listener = listener;
    this.#messages = new Allowance(limits.messagesPerSecond, BURST_SECONDS);
    this.#link = new Link(channel, { onData: (data) => this.#receive(data), onLost: () => this.#close() });
    this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
    this.#greet();
  }

  /** Whether a message would go at once. */
  get isKeepingUp(): boolean {
    return this.#queue.length === 0 && this.#sent - this.#read < WINDOW;
  }

  send(text: string): void {
    if (this.#backlog > this.#limits.backlogBytes) this.dismiss('slow', 'this client fell too far behind');
    else this.#enqueue([text], text.length);
  }

  /** The messages are drawn only as the client can take them, and are no part of its backlog. */
  stream(texts: Iterable<string>): void {
    this.#enqueue(texts, 0);
  }

  dismiss(code: CoopErrorCode, reason: string): void {
    this.#link.send(encode({ type: 'bye', code, reason }));
    this.#close();
  }

  #close(): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.#queue.length = 0;
    clearInterval(this.#heartbeat);
    this.#link.close();
    this.#listener.onClose();
  }

  #receive(data: unknown): void {
    let message: ClientMessage;
    try {
      message = this.#check(data);
    } catch (error) {
      const reason = error instanceof KarstError ? error.message : 'a message is not JSON of the protocol';
      this.dismiss(error instanceof CoopError ? error.code : 'protocol', reason);
      return;
    }
    this.#state = 'joined';
    if (message.type === 'pong') this.#hear(message.nonce);
    else this.#listener.onMessage(message);
  }

  #check(data: unknown): ClientMessage {
    if (typeof data !== 'string' || data.length > MAX_CLIENT_MESSAGE) {
      throw new KarstError(`a message must be text of at most ${MAX_CLIENT_MESSAGE} characters`);
    }
    const json = JSON.parse(data);
    if (json.type === 'hello') checkVersions(json, 'client');
    const message = parse(clientMessageSchema, json, 'message');
    if ((message.type === 'hello') !== (this.#state === 'greeting')) {
      throw new KarstError('the first message, and no other, must be a hello');
    }
    if (message.type === 'pong') {
      if (!this.#pings.has(message.nonce)) throw new KarstError('a pong answers no ping');
    } else if (this.#messages.isSpent) {
      throw new CoopError(
        'flood',
        `this client sent over ${this.#limits.messagesPerSecond} messages a second`,
      );
    } else this.#messages.spend(1);
    return message;
  }

  /** Silence is counted in beats, so a stall of the host's own is not held against a client. */
  #beat(): void {
    const { silenceSeconds } = this.#limits;
    if (++this.#silentBeats * HEARTBEAT_MS > silenceSeconds * 1000) {
      this.dismiss('slow', `this client did not answer for ${silenceSeconds} s`);
    } else if (this.#state === 'joined') this.#ping();
    // The client may not have been listening yet.
    else this.#greet();
  }

  #greet(): void {
    this.#link.send(encode({ type: 'greeting', ...VERSIONS }));
  }

  #ping(): void {
    const [nonce] = new Uint32Array(randomBytes(4).buffer);
    this.#pinged = this.#sent;
    this.#pings.set(nonce, this.#sent);
    this.#link.send(encode({ type: 'ping', nonce }));
  }

  #hear(nonce: number): void {
    for (const [each, sent] of this.#pings) {
      this.#pings.delete(each);
      this.#read = sent;
      if (each === nonce) break;
    }
    this.#silentBeats = 0;
    this.#drain();
  }

  #enqueue(texts: Iterable<string>, bytes: number): void {
    if (this.#state === 'closed') return;
    this.#queue.push({ frames: framesOf(texts), bytes });
    this.#backlog += bytes;
    this.#drain();
  }

  #drain(): void {
    while (this.#queue.length > 0 && this.#sent - this.#read < WINDOW) {
      const { frames, bytes } = this.#queue[0];
      const { done, value: frame } = frames.next();
      if (done) {
        this.#queue.shift();
        this.#backlog -= bytes;
        continue;
      }
      this.#link.send(frame);
      this.#sent += frame.length;
      if (this.#sent - this.#pinged >= PING_BYTES) this.#ping();
    }
  }
}
