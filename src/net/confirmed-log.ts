import { hashText, stir } from '../math/hash.ts';
import type { Edit } from '../world/edits/edit.ts';

export type Checkpoint = [count: number, digest: number];

/** The edits that the host has confirmed, in its order. It keeps a digest of every start of the log. */
export class ConfirmedLog<Entry extends { readonly edit: Edit }> {
  readonly #entries: Entry[] = [];
  readonly #digests = [0];

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get digest(): number {
    return this.#digests[this.#entries.length];
  }

  /** Takes out the entries at some rising indexes, and adds others at the end. */
  amend(removed: readonly number[], added: readonly Entry[]): void {
    const keep = removed[0] ?? this.#entries.length;
    const isRemoved = new Set(removed);
    const kept = this.#entries.splice(keep).filter((_, i) => !isRemoved.has(keep + i));
    this.#digests.length = keep + 1;
    for (const entry of kept.concat(added)) {
      this.#digests.push(chained(this.digest, entry.edit));
      this.#entries.push(entry);
    }
  }

  /** Of the whole log, and then of all but its last 1, 2, 4, 8… edits. */
  checkpoints(): Checkpoint[] {
    const found: Checkpoint[] = [];
    const { length } = this.#entries;
    for (let back = 0; back < length; back = 2 * back || 1) {
      found.push([length - back, this.#digests[length - back]]);
    }
    return found;
  }

  /** How many edits another log, which gave these checkpoints, is known to start with too. */
  sharedWith(checkpoints: readonly Checkpoint[]): number {
    return checkpoints.find(([count, digest]) => this.#digests[count] === digest)?.[0] ?? 0;
  }
}

/** It has 53 bits, and guards against accidents: a client that lies about its log misleads only itself. */
function chained(digest: number, edit: Edit): number {
  const text = JSON.stringify(edit);
  const [high, low] = [Math.floor(digest / 2 ** 32), digest | 0];
  return (hashText(text, stir(high, low)) >>> 11) * 2 ** 32 + (hashText(text, stir(low, ~high)) >>> 0);
}
