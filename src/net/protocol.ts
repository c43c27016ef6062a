// What a host and a client say to each other. docs/co-op.md tells of the order in which they say it.
import * as z from 'zod/mini';
import { KarstError, show } from '../math/error.ts';
import { integer, list, object, text, vec3 } from '../math/schema.ts';
import type { Vec3 } from '../math/space.ts';
import type { Edit } from '../world/edits/edit.ts';
import type { Recipe } from '../world/recipes/recipe.ts';
import { GENERATOR_VERSION } from '../world/version.ts';

export const VERSIONS = { protocol: 1, generator: GENERATOR_VERSION };

/** Characters in the longest message that a client may send, and in the JSON of its presence. */
export const MAX_CLIENT_MESSAGE = 2048;
const MAX_PRESENCE = 1024;
/** A client sends no more requests while this many have no verdict. */
export const MAX_UNANSWERED = 256;
export const HEARTBEAT_MS = 1000;
export const PRESENCE_INTERVAL_MS = 50;

/**
 * Why a connection ended. After `'lost'`, `'closed'`, `'slow'` and `'full'`, a client that was given a
 * function connects again. `docs/co-op.md` explains each.
 */
export type CoopErrorCode =
  'version' | 'digest' | 'world' | 'protocol' | 'kicked' | 'flood' | 'full' | 'slow' | 'closed' | 'lost';

/** Why a connection ended. */
export class CoopError extends KarstError {
  /** Always `'CoopError'`. */
  override readonly name = 'CoopError';
  /** The cause, for a program to read. */
  readonly code: CoopErrorCode;

  /** @internal */
  constructor(code: CoopErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Where a player is, for the others to draw. It is the player's own word. */
export interface Presence {
  /** In world metres. */
  readonly position: Vec3;
  /** The direction in which they look. */
  readonly facing?: Vec3;
  /** At most 64 characters. */
  readonly name?: string;
  /** Any JSON. The whole presence may take 1,024 characters of it. */
  readonly data?: unknown;
}

export const presenceSchema = object({
  position: vec3(),
  facing: z.optional(vec3()),
  name: z.optional(text(64)),
  data: z.optional(z.unknown()),
}).check(
  z.refine((presence) => JSON.stringify(presence).length <= MAX_PRESENCE, {
    error: `its JSON must be at most ${MAX_PRESENCE} characters long`,
  }),
);

const count = integer(0, Number.MAX_SAFE_INTEGER);

export const clientMessageSchema = z.discriminatedUnion(
  'type',
  [
    z.object({
      type: z.literal('hello'),
      /** From an earlier `welcome`, to take that seat again. */
      key: z.optional(text(64)),
      /** The `id` of the world that the client has. */
      world: z.optional(text(64)),
      checkpoints: list(z.tuple([count, count]), 0, 64),
    }),
    z.object({ type: z.literal('edit'), seq: count, edit: z.unknown() }),
    z.object({ type: z.literal('undo'), seq: count, target: count }),
    z.object({ type: z.literal('presence'), presence: presenceSchema }),
    z.object({ type: z.literal('pong'), nonce: count }),
  ],
  { error: 'it must be a message of the co-op protocol' },
);

export type ClientMessage = z.output<typeof clientMessageSchema>;
export type Hello = Extract<ClientMessage, { type: 'hello' }>;
/** A client numbers its requests upwards, by `seq`. An undo's `target` is the number of an edit. */
export type Request = Extract<ClientMessage, { seq: number }>;

/** An edit in the host's log, with the player and the request that it came from, if the host knows of one. */
export interface Posted {
  readonly edit: Edit;
  readonly by?: number;
  readonly seq?: number;
}

export type Refusals = readonly (readonly [seq: number, reason: string])[];

export interface Verdicts {
  /** Every request up to this one has been granted and saved, unless it is among the refusals. */
  readonly settled: number;
  readonly refusals: Refusals;
}

export interface Welcome {
  readonly type: 'welcome';
  readonly player: number;
  readonly key: string;
  /** How many of the client's edits are the start of the host's log. Those just sent follow them. */
  readonly keep: number;
  readonly digest: number;
}

interface Commit {
  readonly type: 'commit';
  /** Indexes in the log as it was, rising. */
  readonly removed: readonly number[];
  readonly added: readonly Posted[];
  readonly digest: number;
}

export interface WorldMessage {
  readonly type: 'world';
  readonly id: string;
  readonly recipe: Recipe;
  readonly seed: string;
  readonly ground: string;
}

export interface PlayersMessage {
  readonly type: 'players';
  readonly present: readonly number[];
  readonly changed: readonly (readonly [id: number, presence: Presence])[];
}

/** `edits` and `verdicts` take effect with the next `welcome` or `commit`, so that a lost link cannot part them. */
export type HostMessage =
  | ({ readonly type: 'greeting' } & typeof VERSIONS)
  | WorldMessage
  | { readonly type: 'edits'; readonly edits: readonly Posted[] }
  | ({ readonly type: 'verdicts' } & Verdicts)
  | Welcome
  | Commit
  | PlayersMessage
  | { readonly type: 'ping'; readonly nonce: number }
  | { readonly type: 'bye'; readonly code: CoopErrorCode; readonly reason: string };

export function checkVersions(theirs: Record<string, unknown>, them: 'host' | 'client'): void {
  for (const [name, own] of Object.entries(VERSIONS)) {
    if (theirs[name] === own) continue;
    const [host, client] = (them === 'host' ? [theirs[name], own] : [own, theirs[name]]).map((v) => show(v));
    throw new CoopError(
      'version',
      `the host has ${name} version ${host}, and the client ${client}; run the same release of Karst on both`,
    );
  }
}
