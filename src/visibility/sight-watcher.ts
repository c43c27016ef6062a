import type { CellId } from './cell-graph.ts';
import type { Flood } from './flood.ts';

export interface SightChanges {
  /** A cell has come into view. */
  onShow?(cell: CellId): void;
  /** A cell has gone out of view. */
  onHide?(cell: CellId): void;
}

/** Tells, from one flood to the next, which cells came into view and which went out of it. */
export class SightWatcher {
  readonly #changes: SightChanges;
  /** The update at which each visible cell was last seen. */
  readonly #lastSeen = new Map<CellId, number>();
  #updates = 0;

  constructor(changes: SightChanges) {
    this.#changes = changes;
  }

  update({ cells }: Pick<Flood, 'cells'>): void {
    const now = ++this.#updates;
    for (const cell of cells) {
      const isNew = !this.#lastSeen.has(cell);
      this.#lastSeen.set(cell, now);
      if (isNew) this.#changes.onShow?.(cell);
    }
    for (const [cell, seen] of this.#lastSeen) {
      if (seen === now) continue;
      this.#lastSeen.delete(cell);
      this.#changes.onHide?.(cell);
    }
  }
}
