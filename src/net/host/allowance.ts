/** A token bucket that can be overdrawn, so that a cost need not be known before the work is done. */
export class Allowance {
  readonly #perMs: number;
  readonly #most: number;
  #left: number;
  #filledAt = performance.now();

  /** What goes unspent is saved up for at most `seconds`. */
  constructor(perSecond: number, seconds: number) {
    this.#perMs = perSecond / 1000;
    this.#most = perSecond * seconds;
    this.#left = this.#most;
  }

  get isSpent(): boolean {
    const now = performance.now();
    this.#left = Math.min(this.#left + (now - this.#filledAt) * this.#perMs, this.#most);
    this.#filledAt = now;
    return this.#left <= 0;
  }

  spend(amount: number): void {
    this.#left -= amount;
  }
}
