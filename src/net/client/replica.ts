// A client's world: the host's log, and on top of it guesses, which are the player's edits that await a verdict.
import { type Box, boxesTouch } from '../../math/space.ts';
import { type Edit, type GroundEdit, parseEdit } from '../../world/edits/edit.ts';
import { Stroke } from '../../world/edits/stroke.ts';
import type { World } from '../../world/world.ts';
import { ConfirmedLog } from '../confirmed-log.ts';
import { EditStack, type Ranked, ranked, type StackListener } from '../edit-stack.ts';

/** An edit of the host's log. It has a `seq` if it is this player's. */
export interface Confirmed {
  readonly edit: Edit;
  readonly seq?: number;
}

/** Guesses rank above all that is confirmed. */
const FIRST_GUESS = 2 ** 50;
/** To make a guess again costs about as much as to compare it with this many edits. */
const MOST_COMPARED = 64;

/**
 * The world's order is the host's, except between edits that give the same bits either way. So an edit from the host
 * goes under a guess, which spoils the caches around that guess, only where their order matters.
 */
export class Replica {
  readonly world: World;
  readonly log = new ConfirmedLog<Ranked>();
  readonly stack: EditStack;

  /** By `seq`, rising. */
  readonly #guesses = new Map<number, Ranked>();
  readonly #influences = new WeakMap<Edit, Box>();
  #nextRank: number;

  /** The edits that the world has are confirmed. */
  constructor(world: World, listener: StackListener) {
    this.world = world;
    this.stack = new EditStack(world, listener);
    this.#nextRank = world.editCount;
    this.log.amend([], this.stack.entries);
  }

  /** Marks an entry of the stack as the player's newest. */
  guess(entry: Ranked, seq: number): void {
    entry.seq = seq;
    entry.rank = FIRST_GUESS + seq;
    this.#guesses.set(seq, entry);
  }

  isGuess(seq: number): boolean {
    return this.#guesses.has(seq);
  }

  /** The player's newest edit that stands, or is guessed to, among those whose numbers pass. */
  newestOwn(passes: (seq: number) => boolean): Ranked | undefined {
    const isWanted = ({ seq }: Ranked): boolean => seq !== undefined && passes(seq);
    return [...this.#guesses.values()].findLast(isWanted) ?? this.log.entries.findLast(isWanted);
  }

  /** Forgets which of the confirmed edits are the player's. */
  disown(): void {
    for (const entry of this.log.entries) entry.seq = undefined;
  }

  /** Follows a change of the host's log. Guesses up to `settled` are rolled back unless they are among `added`. */
  follow(removed: readonly number[], added: readonly Confirmed[], settled: number): void {
    // First, so that a bad one changes nothing. The host has looked for felled plants, which can take long.
    const edits = added.map(({ edit }) => parseEdit(edit));
    const guesses = [...this.#guesses.values()];
    const hide = removed.map((index) => this.log.entries[index]);
    const show: Ranked[] = [];
    const entries = added.map(({ seq }, i) => {
      const guess = seq === undefined ? undefined : this.#guesses.get(seq);
      const entry = guess ?? ranked(edits[i], 0, undefined, seq);
      entry.rank = this.#nextRank++;
      if (!guess) show.push(entry);
      return entry;
    });
    for (const [seq, guess] of this.#guesses) {
      if (seq > settled) break;
      this.#guesses.delete(seq);
      if (guess.rank >= FIRST_GUESS) hide.push(guess);
    }
    const isOvertaken = (guess: Ranked): boolean =>
      show.some(({ edit, rank }) => rank < guess.rank && !this.#commute(edit, guess.edit));
    const lift = show.length > MOST_COMPARED ? guesses : guesses.filter(isOvertaken);
    this.log.amend(removed, entries);
    this.stack.rearrange({ hide, show, lift });
  }

  #commute(a: Edit, b: Edit): boolean {
    if (a.op === 'fell' || b.op === 'fell' || (a.op === 'dig' && b.op === 'dig')) return true;
    return !boxesTouch(this.#influenceOf(a), this.#influenceOf(b));
  }

  #influenceOf(edit: GroundEdit): Box {
    const box = this.#influences.get(edit) ?? new Stroke(edit, undefined, this.world.voxelSize).influence;
    this.#influences.set(edit, box);
    return box;
  }
}
