import type { Action, Input } from './input.ts';

const RADIANS_PER_PIXEL = { locked: 0.0022, dragged: 0.0035 };
const WHEEL_NOTCH_PIXELS = 100;
/** With no lock, a press that moves this far is a drag, and one that rests this long is held. */
const DRAG_PIXELS = 4;
const HOLD_MS = 350;
const BUTTONS: Record<number, Action | undefined> = { 0: 'dig', 2: 'fill' };

/**
 * A click locks the pointer, and then the mouse looks and its buttons dig and fill. Where the browser refuses
 * the lock, as in a sandboxed frame, a drag looks and a press that stays still digs or fills.
 */
export class Mouse {
  readonly #surface: HTMLElement;
  readonly #input: Input;
  #hasLocked = false;
  #isRefused = false;
  /** A press with no lock, until it proves to be a drag, a click or a hold. */
  #undecided: { action: Action; pixels: number; timer: number } | undefined;

  constructor(surface: HTMLElement, input: Input) {
    this.#surface = surface;
    this.#input = input;
    surface.addEventListener('pointerdown', ({ pointerId, pointerType }) => {
      if (!this.isLocked && pointerType === 'mouse') surface.setPointerCapture(pointerId);
    });
    surface.addEventListener('pointermove', (event) => event.pointerType === 'mouse' && this.#move(event));
    // Pointer events tell only of the first button to go down, and of the last to go up.
    surface.addEventListener('mousedown', ({ button }) => this.#press(BUTTONS[button]));
    surface.addEventListener('mouseup', ({ button }) => this.#release(BUTTONS[button]));
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
    surface.addEventListener('wheel', ({ deltaY }) => input.scroll(-deltaY / WHEEL_NOTCH_PIXELS), {
      passive: true,
    });
    document.addEventListener('pointerlockerror', () => this.#noteRefusal());
    document.addEventListener('pointerlockchange', () => {
      this.#hasLocked = true;
      this.#isRefused = false;
      if (!this.isLocked) input.releaseAll();
    });
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.#surface;
  }

  get mode(): 'free' | 'locked' | 'dragging' {
    if (this.isLocked) return 'locked';
    return this.#isRefused ? 'dragging' : 'free';
  }

  #press(action: Action | undefined): void {
    if (!action) return;
    this.#decide();
    if (this.isLocked) this.#input.press(action);
    else if (this.#isRefused) {
      const timer = window.setTimeout(() => this.#input.press(this.#decide() ?? action), HOLD_MS);
      this.#undecided = { action, pixels: 0, timer };
    } else void this.#lock();
  }

  #release(action: Action | undefined): void {
    const clicked = this.#decide();
    if (clicked) this.#input.tap(clicked);
    if (action) this.#input.release(action);
  }

  #move({ pointerId, movementX, movementY }: PointerEvent): void {
    if (!this.isLocked && !this.#surface.hasPointerCapture(pointerId)) return;
    const scale = RADIANS_PER_PIXEL[this.isLocked ? 'locked' : 'dragged'];
    this.#input.turn(movementX * scale, movementY * scale);
    if (!this.#undecided) return;
    this.#undecided.pixels += Math.hypot(movementX, movementY);
    if (this.#undecided.pixels > DRAG_PIXELS) this.#decide();
  }

  /** Ends the wait on a press, and returns its action. */
  #decide(): Action | undefined {
    const press = this.#undecided;
    this.#undecided = undefined;
    clearTimeout(press?.timer);
    return press?.action;
  }

  async #lock(): Promise<void> {
    try {
      await this.#surface.requestPointerLock();
    } catch {
      this.#noteRefusal();
    }
  }

  /** Browsers that grant the lock still refuse it for a moment after Escape. */
  #noteRefusal(): void {
    this.#isRefused = !this.#hasLocked;
  }
}
