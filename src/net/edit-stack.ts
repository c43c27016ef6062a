import type { Edit } from '../world/edits/edit.ts';
import { type Entry, entriesBetween } from '../world/edits/entry.ts';
import type { World } from '../world/world.ts';

/** An edit, with where it is and where it belongs. */
export interface Ranked {
  /** Checked already. */
  readonly edit: Edit;
  /** Edits of a higher rank are meant to come later. */
  rank: number;
  /** Its index among the world's edits, or -1. */
  place: number;
  /** The player who asked for it, and the number of that request. */
  by?: number;
  seq?: number;
}

export interface Rearrangement {
  readonly hide?: readonly Ranked[];
  readonly show?: readonly Ranked[];
  /** These are in the world, and must be made again to come after some of `show`. */
  readonly lift?: readonly Ranked[];
}

export interface StackListener {
  /** Someone called the world's own `undo` or `edit`. The stack has followed, and the new entries need ranks. */
  onDirect(undone: Ranked[], made: Ranked[]): void;
  /** One of the world's listeners threw. */
  onError(error: unknown): void;
}

export function ranked(edit: Edit, rank = Infinity, by?: number, seq?: number): Ranked {
  return { edit, rank, place: -1, by, seq };
}

/** A world's edits, as a stack that can be changed below its top: by undoing down to there, and editing again. */
export class EditStack {
  readonly #world: World;
  readonly #listener: StackListener;
  readonly #entries: Ranked[] = [];
  #head: Entry | undefined;
  readonly dispose: () => void;

  constructor(world: World, listener: StackListener) {
    this.#world = world;
    this.#listener = listener;
    this.#head = world.editLog.head;
    for (const edit of world.edits) this.#push(ranked(edit, this.#entries.length));
    this.dispose = world.onEdit(() => this.follow());
  }

  /** In the world's order. */
  get entries(): readonly Ranked[] {
    return this.#entries;
  }

  /** Takes in what was done to the world directly. Within a listener, that may not have been told yet. */
  follow(): void {
    const { head } = this.#world.editLog;
    if (head === this.#head) return;
    const { undone, added } = entriesBetween(this.#head, head);
    this.#head = head;
    const lost = undone.map(() => this.#pop());
    const made = added.map(({ edit }) => this.#push(ranked(edit)));
    this.#listener.onDirect(lost, made);
  }

  /** All that lies above the lowest change is made again, by rank. */
  rearrange({ hide = [], show = [], lift = [] }: Rearrangement): void {
    const world = this.#world;
    const floor = hide.concat(lift).reduce((least, { place }) => Math.min(least, place), world.editCount);
    const isHidden = new Set(hide);
    const wanted = this.#entries.slice(floor).filter((entry) => !isHidden.has(entry));
    try {
      world.editTogether(() => {
        while (this.#entries.length > floor && world.undo()) this.#pop();
        for (const entry of wanted.concat(show).sort((a, b) => a.rank - b.rank)) {
          world.makeChecked(entry.edit);
          this.#push(entry);
        }
        this.#head = world.editLog.head;
      });
    } catch (error) {
      this.#listener.onError(error);
    }
  }

  #push(entry: Ranked): Ranked {
    entry.place = this.#entries.push(entry) - 1;
    return entry;
  }

  #pop(): Ranked {
    const entry = this.#entries.pop() as Ranked;
    entry.place = -1;
    return entry;
  }
}
