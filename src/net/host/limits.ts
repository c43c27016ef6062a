import * as z from 'zod/mini';
import { integer, number, object, parse } from '../../math/schema.ts';
import { MAX_EDIT_SPAN } from '../../world/edits/edit.ts';

/** What a host allows its players. `HOST_LIMITS` has the defaults. */
export interface HostLimits {
  /** Players connected at one time; 64 by default. */
  readonly players: number;
  /** For each player; 240 by default. Edits beyond either rate wait their turn. */
  readonly editsPerSecond: number;
  /** Cubic metres in the boxes around the edits that a player makes or undoes; 250,000 by default. */
  readonly volumePerSecond: number;
  /** Cubic metres in the shape of one edit; 50,000 by default. */
  readonly editVolume: number;
  /** Metres that one edit spans along any axis; 128 by default. */
  readonly editSpan: number;
  /** Players can add no more once the world has this many; 1,000,000 by default. */
  readonly edits: number;
  /** An edit can be undone until this many others have been made after it; 16,384 by default. */
  readonly undoDepth: number;
  /** A client that keeps sending more than this is dropped; 1,000 by default. */
  readonly messagesPerSecond: number;
  /**
   * A client is dropped when this much is waiting to be sent to it, besides what it needs to catch up; 32 MiB
   * by default.
   */
  readonly backlogBytes: number;
  /** A client that answers no ping for this long is dropped; 30 by default. */
  readonly silenceSeconds: number;
}

/** The limits of a host that is given none. */
export const HOST_LIMITS: HostLimits = Object.freeze({
  players: 64,
  editsPerSecond: 240,
  volumePerSecond: 250_000,
  editVolume: 50_000,
  editSpan: 128,
  edits: 1_000_000,
  undoDepth: 16_384,
  messagesPerSecond: 1000,
  backlogBytes: 32 * 2 ** 20,
  silenceSeconds: 30,
});

const limitsSchema = z.partial(
  object({
    players: integer(1, 4096),
    editsPerSecond: number(0.001, 1e9),
    volumePerSecond: number(0.001, 1e12),
    editVolume: number(0, 1e12),
    editSpan: number(0, MAX_EDIT_SPAN),
    edits: integer(0, 1e9),
    undoDepth: integer(0, 1e9),
    messagesPerSecond: number(100, 1e9),
    backlogBytes: integer(1, 1e12),
    silenceSeconds: integer(2, 86_400),
  }),
);

export function parseLimits(limits: Partial<HostLimits> = {}): HostLimits {
  const given = Object.entries(parse(limitsSchema, limits, 'limits'));
  return { ...HOST_LIMITS, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
}
