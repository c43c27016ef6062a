// Takes players' requests in batches: it applies one, saves it, and only then tells anyone.
import { KarstError, messageOf } from '../../math/error.ts';
import type { Ranked } from '../edit-stack.ts';
import { encode } from '../frames.ts';
import type { Posted } from '../protocol.ts';
import type { Draft, Ledger } from './ledger.ts';
import type { Referee } from './referee.ts';
import type { Seat } from './seat.ts';

/** How long it waits to look again at requests that a rate holds back, and to try again a save that failed. */
const [THROTTLED_MS, RETRY_MS] = [10, 1000];
const UNSAVED = 'the host could not save it';

/** For each seat, the requests that were taken, with the reason of each that was refused. */
type Batch<Identity> = Map<Seat<Identity>, { seq: number; reason: string | undefined }[]>;

export interface SequencerOptions<Identity> {
  readonly ledger: Ledger;
  readonly referee: Referee<Identity>;
  readonly flush: () => unknown;
  readonly broadcast: (text: string) => void;
  readonly onError: (error: unknown) => void;
}

export function posted({ edit, by, seq }: Ranked): Posted {
  return { edit, by, seq };
}

export class Sequencer<Identity> {
  readonly #options: SequencerOptions<Identity>;
  readonly #waiting = new Set<Seat<Identity>>();
  #next: { timer: ReturnType<typeof setTimeout>; ms: number } | undefined;
  #turn: Promise<void> | undefined;
  #wasWoken = false;
  #isStopped = false;
  /** Set until a save succeeds again. The save may meanwhile hold edits that were taken back. */
  #failure: KarstError | undefined;

  constructor(options: SequencerOptions<Identity>) {
    this.#options = options;
  }

  /** Tells it that a seat has a request, or, given none, that the host has changed its world. */
  wake(seat?: Seat<Identity>): void {
    if (seat) this.#waiting.add(seat);
    this.#wasWoken = true;
    this.#plan(0);
  }

  /** Takes one last turn, and throws if that could not be saved. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#next?.timer);
    await this.#turn;
    await this.#takeTurn();
    if (this.#failure) throw this.#failure;
  }

  /** Even the soonest turn waits for a timer, so that all that has arrived shares its save. */
  #plan(ms: number): void {
    if (this.#turn || this.#isStopped || (this.#next && this.#next.ms <= ms)) return;
    clearTimeout(this.#next?.timer);
    const timer = setTimeout(() => {
      this.#next = undefined;
      this.#wasWoken = false;
      // It starts in a microtask, so that `#turn` is set for all of it.
      this.#turn = Promise.resolve().then(async () => {
        await this.#takeTurn();
        this.#turn = undefined;
        if (this.#wasWoken) this.#plan(0);
        else if (this.#waiting.size > 0) this.#plan(THROTTLED_MS);
        else if (this.#failure) this.#plan(RETRY_MS);
      });
    }, ms);
    this.#next = { timer, ms };
  }

  async #takeTurn(): Promise<void> {
    const { ledger } = this.#options;
    const batch = this.#applyRequests();
    const draft = ledger.draft();
    const isChanged = draft.removed.length + draft.added.length > 0;
    const isSaved = !(isChanged || this.#failure || this.#isStopped) || (await this.#save());
    if (isSaved) ledger.confirm(draft);
    else ledger.rollBack();

    for (const [seat, taken] of batch) {
      seat.settle(
        taken.flatMap(({ seq, reason }) => (isSaved && !reason ? [] : [[seq, reason ?? UNSAVED] as const])),
      );
    }
    if (isSaved && isChanged) this.#options.broadcast(this.#commitOf(draft));
    else for (const seat of batch.keys()) seat.peer?.send(this.#commitOf({ removed: [], added: [] }));
  }

  #applyRequests(): Batch<Identity> {
    const batch: Batch<Identity> = new Map();
    for (const seat of this.#waiting) {
      const taken = Array.from(seat.due(), (request) => ({
        seq: request.seq,
        reason: this.#options.referee.decide(seat, request),
      }));
      if (taken.length > 0) batch.set(seat, taken);
      if (!seat.isWaiting) this.#waiting.delete(seat);
    }
    return batch;
  }

  async #save(): Promise<boolean> {
    try {
      await this.#options.flush();
      this.#failure = undefined;
      return true;
    } catch (cause) {
      const isNews = !this.#failure && !this.#isStopped;
      this.#failure = new KarstError(`the host confirms no edits while it cannot save: ${messageOf(cause)}`, {
        cause,
      });
      if (isNews) this.#options.onError(this.#failure);
      return false;
    }
  }

  #commitOf({ removed, added }: Draft): string {
    return encode({
      type: 'commit',
      removed,
      added: added.map(posted),
      digest: this.#options.ledger.log.digest,
    });
  }
}
