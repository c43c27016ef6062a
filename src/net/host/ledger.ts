import type { Edit } from '../../world/edits/edit.ts';
import type { World } from '../../world/world.ts';
import { ConfirmedLog } from '../confirmed-log.ts';
import { EditStack, type Ranked, ranked } from '../edit-stack.ts';

/** How the world differs from the confirmed log. */
export interface Draft {
  readonly removed: readonly number[];
  readonly added: readonly Ranked[];
}

/** A host's edits: those that are confirmed, and those in its world, which runs ahead of them until it is saved. */
export class Ledger {
  readonly log = new ConfirmedLog<Ranked>();

  readonly #stack: EditStack;
  #nextRank: number;
  /** What players have done since the last confirmation or rollback. */
  #made: Ranked[] = [];
  #undone: Ranked[] = [];

  /** `onOwnChange` tells of the host's own edits and undos. */
  constructor(world: World, onOwnChange: () => void, onError: (error: unknown) => void) {
    const onDirect = (_undone: Ranked[], made: Ranked[]): void => {
      for (const entry of made) entry.rank = this.#nextRank++;
      onOwnChange();
    };
    this.#stack = new EditStack(world, { onDirect, onError });
    this.#nextRank = world.editCount;
    this.log.amend([], this.#stack.entries);
  }

  make(edit: Edit, by: number, seq: number): void {
    const entry = ranked(edit, this.#nextRank++, by, seq);
    this.#stack.rearrange({ show: [entry] });
    this.#made.push(entry);
  }

  /** A player's edit, if it stands under no more than `depth` others. */
  find(by: number, seq: number, depth: number): Ranked | undefined {
    const { entries } = this.#stack;
    for (let place = entries.length - 1; place >= Math.max(entries.length - 1 - depth, 0); place--) {
      if (entries[place].by === by && entries[place].seq === seq) return entries[place];
    }
    return undefined;
  }

  undo(entry: Ranked): void {
    this.#stack.rearrange({ hide: [entry] });
    this.#undone.push(entry);
  }

  /** The world's edits are always some of the confirmed ones, in their order, and then new ones. */
  draft(): Draft {
    const confirmed = this.log.entries;
    const removed: number[] = [];
    for (let index = confirmed.length - 1; index >= 0 && confirmed[index].place !== index; index--) {
      if (confirmed[index].place < 0) removed.push(index);
    }
    return {
      removed: removed.reverse(),
      added: this.#stack.entries.slice(confirmed.length - removed.length),
    };
  }

  confirm({ removed, added }: Draft): void {
    this.log.amend(removed, added);
    [this.#made, this.#undone] = [[], []];
  }

  /** Takes back what players have done since the last confirmation. The host's own changes stand. */
  rollBack(): void {
    const made = new Set(this.#made);
    const show = this.#undone.filter((entry) => !made.has(entry));
    const hide = this.#made.filter(({ place }) => place >= 0);
    const lowest = show.reduce((least, { rank }) => Math.min(least, rank), Infinity);
    const { entries } = this.#stack;
    const lift = entries.slice(entries.findLastIndex(({ rank }) => rank < lowest) + 1);
    [this.#made, this.#undone] = [[], []];
    this.#stack.rearrange({ hide, show, lift });
  }

  dispose(): void {
    this.#stack.dispose();
  }
}
