/** Averages frames between readings. While none are drawn, the last figure stands. */
export class FrameRate {
  #frames = 0;
  #seconds = 0;
  #perSecond = 0;

  add(seconds: number): void {
    this.#frames++;
    this.#seconds += seconds;
  }

  read(): number {
    if (this.#seconds > 0) this.#perSecond = this.#frames / this.#seconds;
    this.#frames = this.#seconds = 0;
    return this.#perSecond;
  }
}
