import { parse } from '../../math/schema.ts';
import { type PlayersMessage, PRESENCE_INTERVAL_MS, type Presence, presenceSchema } from '../protocol.ts';

/** A client's half of presence: it sends its own when that has changed, and keeps the others'. */
export class Company {
  readonly others = new Map<number, Presence>();

  #own: Presence | undefined;
  /** Undefined while there is no connection. */
  #send: ((presence: Presence) => void) | undefined;
  #sentText = '';
  #pause: ReturnType<typeof setTimeout> | undefined;

  setOwn(presence: Presence): void {
    this.#own = parse(presenceSchema, presence, 'presence');
    this.#sendOwn();
  }

  meet({ present, changed }: PlayersMessage, self: number): void {
    const isPresent = new Set(present);
    for (const id of this.others.keys()) if (!isPresent.has(id)) this.others.delete(id);
    for (const [id, presence] of changed) if (id !== self) this.others.set(id, presence);
  }

  connect(send: (presence: Presence) => void): void {
    this.#send = send;
    this.#sendOwn();
  }

  disconnect(): void {
    this.#send = undefined;
    this.#sentText = '';
    this.others.clear();
  }

  #sendOwn(): void {
    if (!this.#own || !this.#send || this.#pause) return;
    const text = JSON.stringify(this.#own);
    if (text === this.#sentText) return;
    this.#sentText = text;
    this.#send(this.#own);
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      this.#sendOwn();
    }, PRESENCE_INTERVAL_MS);
  }
}
