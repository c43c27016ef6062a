/** Averages frames between readings. While none are drawn, the last figure stands. */
export class FrameRate {
  #frames = 0;
  #seconds = 0;
  #perSecond = 0;
  #startMs: number | undefined;

  begin(): void {
    this.#startMs = performance.now();
  }

  /** A frame lasts until the next is due, whether or not that is drawn. */
  end(): void {
    if (this.#startMs === undefined) return;
    this.#frames++;
    this.#seconds += (performance.now() - this.#startMs) / 1000;
    this.#startMs = undefined;
  }

  read(): number {
    if (this.#seconds > 0) this.#perSecond = this.#frames / this.#seconds;
    this.#frames = this.#seconds = 0;
    return this.#perSecond;
  }
}
