interface Tile {
  readonly name: string;
  readonly slot: number;
  usedIn: number;
}

/** Says which tile is in which of a fixed number of slots. A new tile takes that of the one longest unused. */
export class TileSlots {
  readonly #capacity: number;
  readonly #tiles = new Map<string, Tile>();
  #round = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Until this is called again, no tile that is used or claimed can lose its slot. */
  beginRound(): void {
    this.#round++;
  }

  clear(): void {
    this.#tiles.clear();
  }

  slotOf(name: string): number | undefined {
    return this.#tiles.get(name)?.slot;
  }

  /** Marks a tile as used, and returns whether it has a slot. */
  use(name: string): boolean {
    const tile = this.#tiles.get(name);
    if (!tile) return false;
    tile.usedIn = this.#round;
    return true;
  }

  /** Gives a slot to a tile that has none, unless all are in use. */
  claim(name: string): number | undefined {
    let slot = this.#tiles.size;
    if (slot === this.#capacity) {
      let oldest: Tile | undefined;
      for (const tile of this.#tiles.values())
        if (tile.usedIn < (oldest?.usedIn ?? this.#round)) oldest = tile;
      if (!oldest) return undefined;
      this.#tiles.delete(oldest.name);
      slot = oldest.slot;
    }
    this.#tiles.set(name, { name, slot, usedIn: this.#round });
    return slot;
  }
}
