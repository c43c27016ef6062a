import { encode } from '../frames.ts';
import { PRESENCE_INTERVAL_MS, type Presence } from '../protocol.ts';
import type { Peer } from './peer.ts';

/** Tells players where the others are. A client that is behind gets only the latest, once it has caught up. */
export class Roster {
  readonly #present = new Map<number, { presence: Presence; version: number }>();
  /** The version that each listener has been told of. */
  readonly #told = new Map<Peer, number>();
  #version = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  presenceOf(player: number): Presence | undefined {
    return this.#present.get(player)?.presence;
  }

  set(player: number, presence: Presence | undefined): void {
    this.#version++;
    if (presence) this.#present.set(player, { presence, version: this.#version });
    else this.#present.delete(player);
    this.#tellSoon();
  }

  listen(peer: Peer): void {
    this.#told.set(peer, -1);
    this.#tellSoon();
  }

  forget(peer: Peer): void {
    this.#told.delete(peer);
  }

  #tellSoon(): void {
    if (this.#told.size > 0) this.#timer ??= setTimeout(() => this.#tell(), PRESENCE_INTERVAL_MS);
  }

  #tell(): void {
    this.#timer = undefined;
    const news = new Map<number, string>();
    for (const [peer, told] of this.#told) {
      if (told === this.#version) continue;
      if (!peer.isKeepingUp) {
        this.#tellSoon();
        continue;
      }
      if (!news.has(told)) news.set(told, this.#newsSince(told));
      this.#told.set(peer, this.#version);
      peer.send(news.get(told) as string);
    }
  }

  #newsSince(told: number): string {
    const changed = [...this.#present]
      .filter(([, { version }]) => version > told)
      .map(([player, { presence }]) => [player, presence] as const);
    return encode({ type: 'players', present: [...this.#present.keys()], changed });
  }
}
