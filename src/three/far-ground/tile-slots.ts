/** Says which tile is in which of a fixed number of slots. A new tile takes that of the one longest unused. */
export class TileSlots {
  readonly #capacity: number;
  /** By name, least recently used first. */
  readonly #tiles = new Map<string, { readonly slot: number; usedIn: number }>();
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
    this.#tiles.delete(name);
    this.#tiles.set(name, tile);
    return true;
  }

  /** Gives a slot to a tile that has none, unless all are in use. */
  claim(name: string): number | undefined {
    let slot = this.#tiles.size;
    if (slot === this.#capacity) {
      const [[oldestName, oldest]] = this.#tiles;
      if (oldest.usedIn === this.#round) return undefined;
      this.#tiles.delete(oldestName);
      slot = oldest.slot;
    }
    this.#tiles.set(name, { slot, usedIn: this.#round });
    return slot;
  }
}
