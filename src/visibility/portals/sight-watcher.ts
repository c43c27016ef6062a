import type { CellId } from './cell-graph.ts';

/** What a `SightWatcher` calls. */
export interface SightChanges<Cell = CellId> {
  /** A cell has come into view. */
  onShow?(cell: Cell): void;
  /** A cell has gone out of view. */
  onHide?(cell: Cell): void;
}

/** Tells, from one flood to the next, which cells came into view and which went out of it. */
export class SightWatcher<Cell = CellId> {
  readonly #changes: SightChanges<Cell>;
  /** The update at which each visible cell was last seen. */
  readonly #lastSeen = new Map<Cell, number>();
  #updates = 0;

  /** At first, no cell is in view. */
  constructor(changes: SightChanges<Cell>) {
    this.#changes = changes;
  }

  /** Takes the next flood, and calls `onShow` and then `onHide` for each cell that has changed. */
  update({ cells }: { readonly cells: readonly Cell[] }): void {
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
