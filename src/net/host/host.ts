import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { keep } from '../../math/keep.ts';
import { callback, object, parse } from '../../math/schema.ts';
import { World } from '../../world/world.ts';
import type { Channel } from '../channel.ts';
import type { Ranked } from '../edit-stack.ts';
import { encode } from '../frames.ts';
import { type Hello, type Presence, presenceSchema } from '../protocol.ts';
import { describeWorld } from '../world-message.ts';
import { Ledger } from './ledger.ts';
import { type HostLimits, parseLimits } from './limits.ts';
import { Peer } from './peer.ts';
import { Referee, type Rule } from './referee.ts';
import { Roster } from './roster.ts';
import { Seat } from './seat.ts';
import { posted, Sequencer } from './sequencer.ts';

/** A world, and what keeps it. A `Save` is one. */
export interface HostedWorld {
  /** The world to share. */
  readonly world: World;
  /** Makes lasting all that was done to the world before the call, or throws or rejects. */
  flush?(): unknown;
}

/** For `hostWorld`. `Identity` is the type of what you pass to `accept`. */
export interface HostOptions<Identity> {
  /** Asked about each edit and undo of a player, with the world as that would find it. By default, all are allowed. */
  readonly rule?: Rule<Identity>;
  /** Those left out are as in `HOST_LIMITS`. */
  readonly limits?: Partial<HostLimits>;
  /** Told when a save fails, or the rule or a listener of the world throws. `console.error` by default. */
  readonly onError?: (error: unknown) => void;
}

/** A connected player, as the host sees them. */
export interface Player<Identity> {
  /** Their number, from 1 up. Clients know each other by it. */
  readonly id: number;
  /** As given to `accept`. */
  readonly identity: Identity;
  /** Where they last said that they were, if they have. */
  readonly presence: Presence | undefined;
}

/** Strict, since a misspelt `rule` would allow everything. */
const optionsSchema = object({ rule: callback(), limits: z.optional(z.unknown()), onError: callback() });

const HOST_ID = 0;
/** Beyond these many, the oldest go: connections that have not said hello, and seats that are not in use. */
const [MOST_STRANGERS, MOST_VACANT] = [256, 1024];
const EDITS_PER_MESSAGE = 256;

/** Shares a world. The host orders its players' edits, checks them by the rule, and saves before it confirms. */
export function hostWorld<Identity = void>(
  hosted: HostedWorld,
  options: HostOptions<Identity> = {},
): WorldHost<Identity> {
  if (!(hosted?.world instanceof World)) {
    throw new KarstError(`hostWorld was given ${show(hosted)}; it needs a save, or { world, flush }`);
  }
  parse(optionsSchema, options, 'options');
  return new WorldHost(hosted, options);
}

/** The authority over a shared world. `hostWorld` makes one. */
export class WorldHost<Identity = void> {
  /** Its own edits and undos reach the players, and answer to no rule or limit. */
  readonly world: World;

  readonly #limits: HostLimits;
  readonly #description: { id: string; text: string };
  readonly #ledger: Ledger;
  readonly #sequencer: Sequencer<Identity>;
  readonly #roster = new Roster();
  readonly #strangers = new Set<Peer>();
  /** Both by key. */
  readonly #seated = new Map<string, Seat<Identity>>();
  readonly #vacant = new Map<string, Seat<Identity>>();
  #lastId = HOST_ID;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(hosted: HostedWorld, options: HostOptions<Identity>) {
    const { world } = hosted;
    const { rule = () => true, onError = console.error } = options;
    const limits = parseLimits(options.limits);
    const description = describeWorld(world);
    const ledger = new Ledger(world, () => this.#sequencer.wake(), onError);
    this.world = world;
    this.#limits = limits;
    this.#description = { id: description.id, text: encode(description) };
    this.#ledger = ledger;
    this.#sequencer = new Sequencer({
      ledger,
      referee: new Referee({ world, ledger, limits, rule, onError }),
      flush: () => hosted.flush?.(),
      broadcast: (text) => {
        for (const { peer } of this.#seated.values()) peer?.send(text);
      },
      onError,
    });
  }

  /** Those who are connected. */
  get players(): Player<Identity>[] {
    return Array.from(this.#seated.values(), ({ id, identity }) => ({
      id,
      identity,
      presence: this.#roster.presenceOf(id),
    }));
  }

  /** Takes over an open channel to a client. `identity` is whatever your log-in found, and never leaves the host. */
  accept(channel: Channel, identity: Identity): void {
    let seat: Seat<Identity> | undefined;
    const peer: Peer = new Peer(channel, this.#limits, {
      onMessage: (message) => {
        if (message.type === 'hello') seat = this.#admit(peer, identity, message);
        else if (seat && message.type === 'presence') this.#roster.set(seat.id, message.presence);
        else if (seat && message.type !== 'presence') {
          seat.add(message);
          this.#sequencer.wake(seat);
        }
      },
      onClose: () => {
        this.#strangers.delete(peer);
        this.#roster.forget(peer);
        if (seat) this.#vacate(seat);
      },
    });
    this.#strangers.add(peer);
    const [oldest] = this.#strangers;
    if (this.#closing) peer.dismiss('closed', 'the host has closed');
    else if (this.#strangers.size > MOST_STRANGERS) oldest.dismiss('slow', 'this client did not say hello');
  }

  /** Shows the host to its players, as player 0. */
  setPresence(presence: Presence): void {
    this.#roster.set(HOST_ID, parse(presenceSchema, presence, 'presence'));
  }

  /** Drops a player, whose client does not reconnect. To keep them out is the job of your log-in. */
  kick(player: number, reason = 'the host removed this player'): void {
    const seat = [...this.#seated.values()].find(({ id }) => id === player);
    seat?.dropRequests();
    seat?.peer?.dismiss('kicked', reason);
  }

  /** Saves and confirms what is in hand, and ends every connection. It rejects if that save fails. */
  close(): Promise<void> {
    this.#closing ??= this.#sequencer.stop().finally(() => {
      this.#ledger.dispose();
      const peers = [...this.#strangers, ...Array.from(this.#seated.values(), ({ peer }) => peer)];
      for (const peer of peers) peer?.dismiss('closed', 'the host has closed');
    });
    return this.#closing;
  }

  #admit(
    peer: Peer,
    identity: Identity,
    { key = '', world, checkpoints }: Hello,
  ): Seat<Identity> | undefined {
    if (world !== undefined && world !== this.#description.id) {
      peer.dismiss('world', 'the host now has a world with another recipe or seed; join it afresh');
      return undefined;
    }
    this.#seated.get(key)?.peer?.dismiss('lost', 'this player has connected again');
    if (this.#seated.size >= this.#limits.players) {
      peer.dismiss('full', `the host is full: it takes ${this.#limits.players} players`);
      return undefined;
    }
    const seat = this.#vacant.get(key) ?? new Seat(++this.#lastId, identity, this.#limits);
    seat.identity = identity;
    seat.peer = peer;
    this.#vacant.delete(key);
    this.#strangers.delete(peer);
    this.#seated.set(seat.key, seat);
    this.#roster.listen(peer);

    const { log } = this.#ledger;
    const keep = log.sharedWith(checkpoints);
    if (world === undefined) peer.stream([this.#description.text]);
    peer.stream(inPieces(log.entries.slice(keep)));
    peer.stream([
      encode({ type: 'verdicts', ...seat.verdicts }),
      encode({ type: 'welcome', player: seat.id, key: seat.key, keep, digest: log.digest }),
    ]);
    return seat;
  }

  #vacate(seat: Seat<Identity>): void {
    seat.peer = undefined;
    this.#seated.delete(seat.key);
    keep(this.#vacant, seat.key, seat, MOST_VACANT);
    this.#roster.set(seat.id, undefined);
  }
}

function* inPieces(entries: readonly Ranked[]): Generator<string> {
  for (let at = 0; at < entries.length; at += EDITS_PER_MESSAGE) {
    yield encode({ type: 'edits', edits: entries.slice(at, at + EDITS_PER_MESSAGE).map(posted) });
  }
}
