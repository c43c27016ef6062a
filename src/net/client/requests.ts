import type { Edit } from '../../world/edits/edit.ts';
import { MAX_UNANSWERED, type Request, type Verdicts } from '../protocol.ts';

/** What became of an edit or an undo. `ok` means that the host has saved it. */
export type Outcome =
  | {
      /** The host has saved it. */
      readonly ok: true;
    }
  | {
      /** It did not stand, and no longer shows. */
      readonly ok: false;
      /** Why not, in words fit to show to the player. */
      readonly reason: string;
    };

/** An edit or an undo of this player's that did not stand. */
export interface Refusal {
  /** The edit that was asked for, or that was to be undone. */
  readonly edit: Edit;
  /** Whether it was an undo. */
  readonly isUndo: boolean;
  /** Why, in words fit to show to the player. */
  readonly reason: string;
}

interface Pending {
  readonly request: Request;
  readonly edit: Edit;
  readonly outcome: Promise<Outcome>;
  readonly resolve: (outcome: Outcome) => void;
  /** On any connection, and on this one. */
  wasSent: boolean;
  isSent: boolean;
}

/** A client's requests that have no verdict yet, oldest first. */
export class Requests {
  readonly #pending = new Map<number, Pending>();
  readonly #onRefused: (refusal: Refusal) => void;
  #lastSeq = 0;

  constructor(onRefused: (refusal: Refusal) => void) {
    this.#onRefused = onRefused;
  }

  get all(): Readonly<Pending>[] {
    return [...this.#pending.values()];
  }

  get count(): number {
    return this.#pending.size;
  }

  /** Asks for an edit, or, given its number, for its undo. */
  add(edit: Edit, target?: number): Readonly<Pending> {
    const seq = ++this.#lastSeq;
    const request: Request =
      target === undefined ? { type: 'edit', seq, edit } : { type: 'undo', seq, target };
    let resolve!: Pending['resolve'];
    const outcome = new Promise<Outcome>((settle) => {
      resolve = settle;
    });
    const pending = { request, edit, outcome, resolve, wasSent: false, isSent: false };
    this.#pending.set(seq, pending);
    return pending;
  }

  /** Yields those that may be sent now, and counts them as sent. */
  *due(): Generator<Request> {
    let room = MAX_UNANSWERED;
    for (const pending of this.#pending.values()) {
      if (room-- === 0) return;
      if (pending.isSent) continue;
      pending.isSent = pending.wasSent = true;
      yield pending.request;
    }
  }

  sendAgain(): void {
    for (const pending of this.#pending.values()) pending.isSent = false;
  }

  settle({ settled, refusals }: Verdicts): void {
    const reasons = new Map(refusals);
    for (const seq of this.#pending.keys()) {
      if (seq > settled) return;
      this.settleOne(seq, reasons.get(seq));
    }
  }

  /** With no reason, it was granted. */
  settleOne(seq: number, reason?: string): void {
    const { request, edit, resolve } = this.#pending.get(seq) as Pending;
    this.#pending.delete(seq);
    if (reason !== undefined) this.#onRefused({ edit, isUndo: request.type === 'undo', reason });
    resolve(reason === undefined ? { ok: true } : { ok: false, reason });
  }
}
