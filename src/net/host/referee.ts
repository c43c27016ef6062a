// Decides on players' requests, and carries out those that it grants.

import { KarstError, show } from '../../math/error.ts';
import type { Edit } from '../../world/edits/edit.ts';
import { frameOf } from '../../world/edits/moved.ts';
import { Stroke } from '../../world/edits/stroke.ts';
import type { World } from '../../world/world.ts';
import type { Request } from '../protocol.ts';
import type { Ledger } from './ledger.ts';
import type { HostLimits } from './limits.ts';
import type { Seat } from './seat.ts';

/** What a player asks for: an edit, or to take back one of their own. */
export interface Proposal<Identity> {
  /** Checked, within the host's limits, and with its defaults filled in. */
  readonly edit: Edit;
  /** Whether the player asks to take `edit` back. */
  readonly isUndo: boolean;
  /** As given to `accept`. */
  readonly identity: Identity;
  /** The player's number. */
  readonly player: number;
}

/** Only `true` allows. A string refuses, and is the reason that the player gets. */
export type Rule<Identity> = (proposal: Proposal<Identity>) => boolean | string;

const RULE_FAILED = "the host's rule failed";

export interface RefereeOptions<Identity> {
  readonly world: World;
  readonly ledger: Ledger;
  readonly limits: HostLimits;
  readonly rule: Rule<Identity>;
  readonly onError: (error: unknown) => void;
}

export class Referee<Identity> {
  readonly #options: RefereeOptions<Identity>;

  constructor(options: RefereeOptions<Identity>) {
    this.#options = options;
  }

  /** Returns the reason if it refuses. */
  decide(seat: Seat<Identity>, request: Request): string | undefined {
    try {
      if (request.type === 'undo') this.#undo(seat, request.target);
      else this.#edit(seat, this.#options.world.checkEdit(request.edit as Edit), request.seq);
      return undefined;
    } catch (error) {
      return error instanceof KarstError ? error.message : 'that is not an edit';
    }
  }

  #edit(seat: Seat<Identity>, edit: Edit, seq: number): void {
    const { world, ledger, limits } = this.#options;
    const { volume, span, bulk } = sizeOf(edit, world.voxelSize);
    if (volume > limits.editVolume) {
      throw new KarstError(`the edit holds ${Math.ceil(volume)} m³; the host allows ${limits.editVolume}`);
    }
    if (span > limits.editSpan) {
      throw new KarstError(`the edit spans ${Math.ceil(span)} m; the host allows ${limits.editSpan}`);
    }
    if (world.editCount >= limits.edits) {
      throw new KarstError(`the world has ${limits.edits} edits, and the host allows no more`);
    }
    this.#askRule(seat, edit, false);
    seat.charge(bulk);
    ledger.make(edit, seat.id, seq);
  }

  #undo(seat: Seat<Identity>, target: number): void {
    const { world, ledger, limits } = this.#options;
    const entry = ledger.find(seat.id, target, limits.undoDepth);
    if (entry) this.#askRule(seat, entry.edit, true);
    // The rule may have undone it.
    if (!entry || entry.place < 0) {
      throw new KarstError(`that edit is gone, or lies under more than ${limits.undoDepth} newer ones`);
    }
    seat.charge(sizeOf(entry.edit, world.voxelSize).bulk, world.editCount - 1 - entry.place);
    ledger.undo(entry);
  }

  #askRule({ id: player, identity }: Seat<Identity>, edit: Edit, isUndo: boolean): void {
    const { rule, onError } = this.#options;
    let answer: unknown;
    try {
      answer = rule({ edit, isUndo, identity, player });
    } catch (error) {
      // Its message may hold what players should not see.
      onError(error);
      throw new KarstError(RULE_FAILED);
    }
    if (answer === true) return;
    if (!answer) throw new KarstError('the host does not allow that');
    if (typeof answer === 'string') throw new KarstError(answer);
    if (answer instanceof Promise) answer.catch(onError);
    const found = answer instanceof Promise ? 'a promise' : show(answer);
    onError(new KarstError(`the rule returned ${found}; it must return true, false or a reason, at once`));
    throw new KarstError(RULE_FAILED);
  }
}

/**
 * `bulk` is the volume of the box around an edit, with a voxel to spare. That is what everyone must mesh again, however
 * little of it a sheet or a slanted needle fills.
 */
function sizeOf(edit: Edit, voxelSize: number): { volume: number; span: number; bulk: number } {
  if (edit.op === 'fell') return { volume: 0, span: 0, bulk: 0 };
  const stroke = new Stroke(edit, undefined, voxelSize);
  const bulk = stroke.extent.reduce((product, half) => product * 2 * (half + voxelSize), 1);
  return { volume: frameOf(stroke).volume, span: 2 * Math.max(...stroke.extent), bulk };
}
