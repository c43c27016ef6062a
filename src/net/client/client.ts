import { KarstError } from '../../math/error.ts';
import { callback, object, parse } from '../../math/schema.ts';
import type { Edit } from '../../world/edits/edit.ts';
import type { World } from '../../world/world.ts';
import type { Channel } from '../channel.ts';
import { type Ranked, ranked } from '../edit-stack.ts';
import {
  CoopError,
  type Hello,
  type Posted,
  type Presence,
  type Verdicts,
  type Welcome,
} from '../protocol.ts';
import { openDescribedWorld } from '../world-message.ts';
import { Company } from './company.ts';
import { recover } from './recover.ts';
import { type Confirmed, Replica } from './replica.ts';
import { type Outcome, type Refusal, Requests } from './requests.ts';
import { type Connect, type News, Uplink } from './uplink.ts';

/**
 * The state of a client's connection. While it is `'reconnecting'`, edits show at once and are sent later.
 */
export type ClientStatus = 'connected' | 'reconnecting' | 'closed';

/** For `joinWorld`. */
export interface JoinOptions {
  /** Told of each edit or undo of this player's that did not stand. */
  readonly onRefused?: (refusal: Refusal) => void;
  /** Told of each change of `status` after the join, with its cause. */
  readonly onStatus?: (status: ClientStatus, error?: CoopError) => void;
  /** Told when a listener of the world throws. `console.error` by default. */
  readonly onError?: (error: unknown) => void;
}

const optionsSchema = object({ onRefused: callback(), onStatus: callback(), onError: callback() });

/** Over four minutes of digging at 60 edits a second, while the host cannot be reached. */
const MOST_PENDING = 16_384;
const NO_VERDICTS: Verdicts = { settled: 0, refusals: [] };

/**
 * Joins a host, and resolves once the world has caught up. Given a function, the client calls it again whenever the
 * connection is lost. It rejects with a `CoopError`.
 */
export function joinWorld(connect: Channel | Connect, options: JoinOptions = {}): Promise<WorldClient> {
  return new Promise((resolve, reject) => {
    parse(optionsSchema, options, 'options');
    const client: WorldClient = new WorldClient(connect, options, (error) =>
      error ? reject(error) : resolve(client),
    );
  });
}

/** A player's end of a shared world. `joinWorld` makes one. */
export class WorldClient {
  readonly #options: JoinOptions;
  readonly #uplink: Uplink;
  readonly #requests: Requests;
  readonly #company = new Company();
  #onJoined: ((error?: CoopError) => void) | undefined;
  #status: ClientStatus = 'reconnecting';
  #replica!: Replica;
  #source: { id: string; world: World } | undefined;
  #seat: Pick<Welcome, 'player' | 'key'> | undefined;
  /** What has come for the next `welcome` or `commit`. */
  #staged = { edits: [] as Posted[], verdicts: NO_VERDICTS };

  /** @internal */
  constructor(connect: Channel | Connect, options: JoinOptions, onJoined: (error?: CoopError) => void) {
    this.#options = options;
    this.#onJoined = onJoined;
    // Callbacks wait until the client's own work is done.
    this.#requests = new Requests((refusal) => queueMicrotask(() => options.onRefused?.(refusal)));
    this.#uplink = new Uplink(connect, {
      hello: () => this.#hello(),
      onNews: (news) => this.#hear(news),
      onLost: (error, isFinal) => (isFinal ? this.#end(error) : this.#setStatus('reconnecting', error)),
    });
  }

  /** Its `edit` is shared, as the client's own is. Its `undo` throws, since the newest edit may be another's. */
  get world(): World {
    return this.#replica.world;
  }

  /** This player's number among the others' `players`. It may change when the host restarts. */
  get id(): number {
    return this.#seat?.player as number;
  }

  /** The state of its connection. `'closed'` is final. */
  get status(): ClientStatus {
    return this.#status;
  }

  /** How many edits and undos await the host's verdict. */
  get pendingCount(): number {
    return this.#requests.count;
  }

  /** The other players who have a presence, by their numbers. */
  get players(): ReadonlyMap<number, Presence> {
    return this.#company.others;
  }

  /** Shows an edit at once, and rolls it back if the host refuses. A mistake throws, as in `world.edit`. */
  edit(edit: Edit): Promise<Outcome> {
    const entry = ranked(this.world.checkEdit(edit));
    const { stack } = this.#replica;
    const obstacle = this.#obstacle;
    if (obstacle) return this.#refuse(entry.edit, false, obstacle);
    let outcome!: Promise<Outcome>;
    this.world.editTogether(() => {
      stack.follow();
      stack.rearrange({ show: [entry] });
      outcome = this.#propose(entry);
    });
    return outcome;
  }

  /** Takes back this player's newest edit, whatever others have made since. It shows once the host has agreed. */
  undo(): Promise<Outcome> {
    if (this.#status !== 'closed') this.#replica.stack.follow();
    const taken = new Set(this.#requests.all.map(({ request }) => request.type === 'undo' && request.target));
    const entry = this.#replica.newestOwn((seq) => !taken.has(seq));
    if (!entry) return Promise.resolve({ ok: false, reason: 'this player has no edit to undo' });
    const obstacle = this.#obstacle;
    if (obstacle) return this.#refuse(entry.edit, true, obstacle);
    const { outcome } = this.#requests.add(entry.edit, entry.seq);
    this.#sendRequests();
    return outcome;
  }

  /** Resolves when all that is pending now has its outcome. */
  async settled(): Promise<void> {
    await Promise.all(this.#requests.all.map(({ outcome }) => outcome));
  }

  /** Tells the others where this player is. Call it as often as you like: the latest goes, 20 times a second. */
  setPresence(presence: Presence): void {
    this.#company.setOwn(presence);
  }

  /** Leaves, and rolls back what is pending. The world is then an ordinary one, shared with nobody. */
  close(): void {
    this.#uplink.close();
    this.#end();
    this.#replica.stack.dispose();
  }

  /** Why nothing can be asked for now, if so. */
  get #obstacle(): string | undefined {
    if (this.#status === 'closed') return 'this client has left the shared world';
    return this.#requests.count < MOST_PENDING ? undefined : `${MOST_PENDING} edits already await the host`;
  }

  #refuse(edit: Edit, isUndo: boolean, reason: string): Promise<Outcome> {
    queueMicrotask(() => this.#options.onRefused?.({ edit, isUndo, reason }));
    return Promise.resolve({ ok: false, reason });
  }

  #propose(entry: Ranked): Promise<Outcome> {
    const { request, outcome } = this.#requests.add(entry.edit);
    this.#replica.guess(entry, request.seq);
    this.#sendRequests();
    return outcome;
  }

  #onDirect(undone: Ranked[], made: Ranked[]): void {
    const obstacle = undone.length > 0 ? "a shared world is undone by its client's undo()" : this.#obstacle;
    if (obstacle) {
      this.#replica.stack.rearrange({ hide: made, show: undone });
      throw new KarstError(obstacle);
    }
    for (const entry of made) this.#propose(entry);
  }

  #sendRequests(): void {
    if (this.#status === 'connected') for (const request of this.#requests.due()) this.#uplink.send(request);
  }

  #hello(): Hello {
    this.#staged = { edits: [], verdicts: NO_VERDICTS };
    const checkpoints = this.#seat ? this.#replica.log.checkpoints() : [];
    return { type: 'hello', key: this.#seat?.key, world: this.#source?.id, checkpoints };
  }

  #hear(news: News): void {
    if (news.type === 'edits') this.#staged.edits.push(...news.edits);
    else if (news.type === 'verdicts') this.#staged.verdicts = news;
    else if (news.type === 'players') this.#company.meet(news, this.id);
    else if (news.type === 'welcome') this.#catchUp(news);
    else if (news.type === 'commit') {
      this.#follow(news.removed, this.#ownIn(news.added), news.digest);
      this.#sendRequests();
    } else if (news.type === 'world' && !this.#source) {
      this.#source = { id: news.id, world: openDescribedWorld(news) };
    } else throw new CoopError('protocol', 'the host sent a message that is not of the co-op protocol');
  }

  /** Nobody is listening yet, so the log can go in the quick way. */
  #start(): void {
    const world = this.#source?.world as World;
    world.restoreEdits(this.#staged.edits.splice(0).map(({ edit }) => edit));
    this.#replica = new Replica(world, {
      onDirect: (undone, made) => this.#onDirect(undone, made),
      onError: this.#options.onError ?? console.error,
    });
  }

  #catchUp({ player, key, keep, digest }: Welcome): void {
    const replaced = this.#seat ? this.#replica.log.entries.slice(keep) : [];
    if (!this.#seat) this.#start();
    const removed = replaced.map((_, i) => keep + i);
    const isForgotten = this.#seat !== undefined && this.#seat.key !== key;
    this.#seat = { player, key };
    if (isForgotten) this.#recover(replaced, removed, digest);
    else this.#follow(removed, this.#ownIn(this.#staged.edits), digest);
    // One of the world's listeners may have closed it.
    if (this.#status === 'closed') return;

    this.#setStatus('connected');
    this.#requests.sendAgain();
    this.#sendRequests();
    this.#company.connect((presence) => this.#uplink.send({ type: 'presence', presence }));
  }

  #recover(replaced: readonly Ranked[], removed: readonly number[], digest: number): void {
    const [replica, requests] = [this.#replica, this.#requests];
    const inFlight = requests.all
      .filter(({ request, wasSent }) => wasSent && request.type === 'edit')
      .map(({ request, edit }) => ({ edit, seq: request.seq }));
    const incoming = this.#staged.edits.map(({ edit }) => edit);
    const { added, verdicts } = recover(replaced, incoming, inFlight);
    replica.follow(removed, added, verdicts.settled);
    this.#checkDigest(digest);
    const own = new Set(replica.log.entries.map(({ seq }) => seq));
    for (const { request } of requests.all) {
      if (request.type !== 'undo' || replica.isGuess(request.target)) continue;
      const stands = own.has(request.target);
      requests.settleOne(request.seq, stands ? 'the host no longer knows whose edit that is' : undefined);
    }
    replica.disown();
    this.#settle(verdicts);
  }

  #follow(removed: readonly number[], added: readonly Confirmed[], digest: number): void {
    const { verdicts } = this.#staged;
    this.#replica.follow(removed, added, verdicts.settled);
    this.#checkDigest(digest);
    this.#settle(verdicts);
  }

  #settle(verdicts: Verdicts): void {
    this.#staged = { edits: [], verdicts: NO_VERDICTS };
    this.#requests.settle(verdicts);
  }

  #checkDigest(digest: number): void {
    if (this.#replica.log.digest === digest) return;
    throw new CoopError('digest', "the digest of this world's edits differs from the host's; join it afresh");
  }

  #ownIn(edits: readonly Posted[]): Confirmed[] {
    return edits.map(({ edit, by, seq }) => ({ edit, seq: by === this.id ? seq : undefined }));
  }

  #end(error?: CoopError): void {
    if (this.#status === 'closed') return;
    this.#setStatus('closed', error);
    if (this.#requests.count === 0) return;
    this.#replica.follow([], [], Infinity);
    for (const { request, wasSent } of this.#requests.all) {
      const fate = wasSent ? 'the host answered, and it may yet have saved this' : 'this was sent';
      this.#requests.settleOne(request.seq, `the connection ended before ${fate}`);
    }
  }

  #setStatus(status: ClientStatus, error?: CoopError): void {
    if (status === this.#status) return;
    this.#status = status;
    if (status !== 'connected') this.#company.disconnect();
    if (this.#onJoined) this.#onJoined(error);
    else queueMicrotask(() => this.#options.onStatus?.(status, error));
    this.#onJoined = undefined;
  }
}
