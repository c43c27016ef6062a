/** Each step down draws about a quarter fewer pixels. */
const SCALES = [1, 0.87, 0.76, 0.66, 0.58, 0.5];
/** Frames are judged by their median over this many seconds, so a hitch changes nothing. */
const WINDOW_SECONDS = 0.5;
const FEWEST_FRAMES = 5;
/** Frames are slow when they take this many times their budget. */
const SLOW = 1.12;
/** Windows of good frames before a larger scale is tried. Each failure doubles the wait. */
const PATIENCE = { least: 4, most: 64 };

/**
 * Picks a render scale that holds a frame rate, from the time between frames alone. A display's refresh hides any
 * time to spare, so the only way to learn that a larger scale would do is to try it.
 */
export class Governor {
  readonly #wantedSeconds: number;
  /** More than is wanted while something other than pixels sets the pace: a slow display, or the main thread. */
  #budgetSeconds: number;
  readonly #window: number[] = [];
  #elapsed = 0;

  #step = 0;
  #patience = PATIENCE.least;
  #goodWindows = 0;
  #isOnTrial = false;
  /** Where the present run of steps down began, and how long frames took there. */
  #descent: { readonly step: number; readonly seconds: number } | undefined;

  constructor(frameRate: number) {
    this.#wantedSeconds = this.#budgetSeconds = 1 / frameRate;
  }

  get scale(): number {
    return SCALES[this.#step];
  }

  /** Notes the seconds since the last frame. Zero, as from a clock that is held, says nothing. */
  note(seconds: number): void {
    if (seconds === 0) return;
    const frames = this.#window;
    frames.push(seconds);
    this.#elapsed += seconds;
    if (this.#elapsed < WINDOW_SECONDS || frames.length < FEWEST_FRAMES) return;

    const median = frames.sort((a, b) => a - b)[frames.length >> 1];
    frames.length = this.#elapsed = 0;
    if (median > SLOW * this.#budgetSeconds) this.#shrink(median);
    else this.#grow(median);
  }

  #shrink(seconds: number): void {
    if (this.#isOnTrial) this.#patience = Math.min(2 * this.#patience, PATIENCE.most);
    this.#isOnTrial = false;
    this.#goodWindows = 0;
    this.#descent ??= { step: this.#step, seconds };
    if (this.#step < SCALES.length - 1) this.#step++;
    else if (SLOW * seconds > this.#descent.seconds && this.#descent.step < this.#step) {
      // Fewer pixels gained nothing.
      this.#step = this.#descent.step;
      this.#budgetSeconds = this.#descent.seconds;
    }
  }

  #grow(seconds: number): void {
    if (this.#isOnTrial) this.#patience = PATIENCE.least;
    this.#descent = undefined;
    if (SLOW * seconds < this.#budgetSeconds) this.#budgetSeconds = Math.max(seconds, this.#wantedSeconds);
    this.#isOnTrial = this.#step > 0 && ++this.#goodWindows >= this.#patience;
    if (!this.#isOnTrial) return;
    this.#step--;
    this.#goodWindows = 0;
  }
}
