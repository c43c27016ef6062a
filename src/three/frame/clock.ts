import { renderGroup, uniform } from 'three/tsl';

/** Seconds after which `node` starts again from zero, so that a float32 keeps its milliseconds. */
export const CLOCK_PERIOD = 3600;
/** A longer pause between frames counts as this many seconds. */
const LONGEST_STEP = 0.25;

/** The time that all animation reads. The first frame is at zero. */
export class Clock {
  /** For shaders. Motion is seamless if it repeats a whole number of times in `CLOCK_PERIOD`. */
  readonly node = uniform(0).setGroup(renderGroup);
  seconds = 0;
  /** Seconds since the last frame. It is zero while the clock is held, and whatever eases must then settle at once. */
  step = 0;
  isHeld = false;

  #lastTickMs: number | undefined;

  /** Whether this frame stands alone, as when time is held or a program draws only after a change. */
  get isLoneFrame(): boolean {
    return this.step === 0 || this.step === LONGEST_STEP;
  }

  /** Stops the clock at a time or, given none, lets it run on. */
  hold(seconds: number | undefined): void {
    this.isHeld = seconds !== undefined;
    this.seconds = seconds ?? this.seconds;
  }

  tick(nowMs: number): void {
    this.step = this.isHeld ? 0 : Math.min((nowMs - (this.#lastTickMs ?? nowMs)) / 1000, LONGEST_STEP);
    this.#lastTickMs = nowMs;
    this.seconds += this.step;
    this.node.value = this.seconds % CLOCK_PERIOD;
  }
}
