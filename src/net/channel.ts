import { KarstError, show } from '../math/error.ts';

/**
 * Carries text both ways, in order, until it closes. A `WebSocket` (a browser's, or one of `ws`), a `MessagePort` and
 * an `RTCDataChannel` all are one as they come.
 */
export type Channel = (
  | {
      /** Sends one message. */
      send(text: string): void;
    }
  | {
      /** Sends one message. */
      postMessage(text: string): void;
      /** Lets messages be delivered. */
      start(): void;
    }
) & {
  /** A message's event has its text as `data`. An error ends the channel. */
  addEventListener(type: 'message' | 'close' | 'error', listener: (event: object) => void): void;
  /** Ends the channel. */
  close(): void;
};

export interface LinkListener {
  onData(data: unknown): void;
  /** Called once, unless `close` was called first. */
  onLost(cause?: unknown): void;
}

/** A channel that never throws, never calls back from within a call, and says nothing once it is closed. */
export class Link {
  readonly #channel: Channel;
  readonly #listener: LinkListener;
  #isOpen = true;

  constructor(channel: Channel, listener: LinkListener) {
    if (typeof channel?.addEventListener !== 'function' || !('send' in channel || 'postMessage' in channel)) {
      throw new KarstError(`channel is ${show(channel)}; it must have send, close and addEventListener`);
    }
    this.#channel = channel;
    this.#listener = listener;
    channel.addEventListener('message', (event) => {
      const { data } = event as MessageEvent;
      queueMicrotask(() => this.#isOpen && listener.onData(data));
    });
    channel.addEventListener('close', () => this.#lose());
    channel.addEventListener('error', (event) => this.#lose((event as ErrorEvent).error));
    if ('start' in channel) channel.start();
  }

  send(text: string): void {
    if (!this.#isOpen) return;
    try {
      if ('send' in this.#channel) this.#channel.send(text);
      else this.#channel.postMessage(text);
    } catch (error) {
      this.#lose(error);
    }
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    try {
      this.#channel.close();
    } catch {
      // A channel that cannot be closed is broken already.
    }
  }

  #lose(cause?: unknown): void {
    queueMicrotask(() => {
      if (!this.#isOpen) return;
      this.close();
      this.#listener.onLost(cause);
    });
  }
}
