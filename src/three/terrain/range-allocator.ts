/** A run of consecutive slots. */
export interface Slots {
  /** The index of the first. */
  readonly start: number;
  /** How many there are. */
  readonly count: number;
}

/** Hands out runs of an endless array, lowest first, so that the used part stays short. */
export class RangeAllocator {
  /** Free runs below `end`, in order. No two touch. */
  readonly #gaps: Slots[] = [];
  #firstUnused = 0;

  /** One past the last slot in use. */
  get end(): number {
    return this.#firstUnused;
  }

  /** Reserves `count` slots. */
  allocate(count: number): Slots {
    const at = this.#gaps.findIndex((gap) => gap.count >= count);
    if (at < 0) {
      this.#firstUnused += count;
      return { start: this.#firstUnused - count, count };
    }
    const { start, count: room } = this.#gaps[at];
    if (room === count) this.#gaps.splice(at, 1);
    else this.#gaps[at] = { start: start + count, count: room - count };
    return { start, count };
  }

  /** Takes back a range that `allocate` gave out. */
  free({ start, count }: Slots): void {
    if (count === 0) return;
    const gaps = this.#gaps;
    let end = start + count;
    let at = gaps.findLastIndex((gap) => gap.start < start) + 1;
    if (gaps[at]?.start === end) end += gaps.splice(at, 1)[0].count;
    if (at > 0 && gaps[at - 1].start + gaps[at - 1].count === start) start = gaps.splice(--at, 1)[0].start;

    if (end === this.#firstUnused) this.#firstUnused = start;
    else gaps.splice(at, 0, { start, count: end - start });
  }
}
