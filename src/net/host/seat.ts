import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import { encode } from '../frames.ts';
import { MAX_UNANSWERED, type Refusals, type Request, type Verdicts } from '../protocol.ts';
import { Allowance } from './allowance.ts';
import type { HostLimits } from './limits.ts';
import type { Peer } from './peer.ts';

/** Milliseconds of the host's time that a player may take each second. An undo or a rule can cost far more than a dig. */
const WORK_MS = 200;
/** Beyond this, the host has more likely stalled by itself. */
const LONGEST_CHARGE_MS = 1000;
/** An undo has the save and every client make all newer edits again, and the host's time does not show that. */
const REMADE_PER_SECOND = 4096;

/** What a host knows of a player. It outlasts a connection, so that a request sent again is known as such. */
export class Seat<Identity> {
  readonly id: number;
  /** A secret, by which the client takes the seat again. */
  readonly key = bytesToHex(randomBytes(16));

  identity: Identity;
  peer: Peer | undefined;

  readonly #edits: Allowance;
  readonly #volume: Allowance;
  readonly #remade = new Allowance(REMADE_PER_SECOND, 1);
  readonly #work = new Allowance(WORK_MS, 1);
  #queue: Request[] = [];
  /** The numbers of the last request that was taken from the queue, and of the last that has a verdict. */
  #taken = 0;
  #settled = 0;
  /** As many of the latest as the client may have missed. */
  #refusals: Refusals = [];

  constructor(id: number, identity: Identity, limits: HostLimits) {
    this.id = id;
    this.identity = identity;
    this.#edits = new Allowance(limits.editsPerSecond, 1);
    this.#volume = new Allowance(limits.volumePerSecond, 1);
  }

  get isWaiting(): boolean {
    return this.#queue.length > 0;
  }

  get verdicts(): Verdicts {
    return { settled: this.#settled, refusals: this.#refusals };
  }

  add(request: Request): void {
    if (request.seq <= (this.#queue.at(-1)?.seq ?? this.#taken)) return;
    if (this.#queue.length < MAX_UNANSWERED) this.#queue.push(request);
    else this.peer?.dismiss('flood', `this client has over ${MAX_UNANSWERED} requests unanswered`);
  }

  /** Yields the requests that the player's rates allow now, and charges for the time that each is held. */
  *due(): Generator<Request> {
    const allowances = [this.#edits, this.#volume, this.#remade, this.#work];
    while (this.isWaiting && !allowances.some(({ isSpent }) => isSpent)) {
      const request = this.#queue.shift() as Request;
      this.#taken = request.seq;
      this.#edits.spend(1);
      const start = performance.now();
      yield request;
      this.#work.spend(Math.min(performance.now() - start, LONGEST_CHARGE_MS));
    }
    // A client that comes back sends the rest again.
    if (!this.peer) this.dropRequests();
  }

  /** For what a request costs everyone: cubic metres to mesh, and edits to make again. */
  charge(volume: number, remade = 0): void {
    this.#volume.spend(volume);
    this.#remade.spend(remade);
  }

  dropRequests(): void {
    this.#queue = [];
  }

  /** Gives a verdict on every request that was taken. */
  settle(refusals: Refusals): void {
    this.#settled = this.#taken;
    if (refusals.length > 0) this.#refusals = this.#refusals.concat(refusals).slice(-MAX_UNANSWERED);
    this.peer?.send(encode({ type: 'verdicts', settled: this.#settled, refusals }));
  }
}
