import type { Action, Input } from './input.ts';

/** A swipe across a phone's width turns about a quarter of the way round. */
const RADIANS_PER_PIXEL = 0.005;
/** In radii of the stick: a thumb within the first rests, and one beyond the second runs. */
const STICK = { rest: 0.12, run: 1.35 };

interface Finger {
  move(event: PointerEvent): void;
  lift?(): void;
}

/** A stick moves, a drag looks, and buttons are held. Each finger does its own thing, all at once. */
export class Touch {
  /** Whether it was a finger or a pen, and not a mouse, that last pressed on the world. */
  isInUse = matchMedia('(pointer: coarse)').matches;

  readonly #input: Input;
  readonly #fingers = new Map<number, Finger>();

  /** `buttons` name their actions in `data-action`. */
  constructor(surface: HTMLElement, stick: HTMLElement, buttons: Iterable<HTMLElement>, input: Input) {
    this.#input = input;
    surface.addEventListener('pointerdown', ({ pointerType }) => {
      this.isInUse = pointerType !== 'mouse';
    });
    this.#listen(surface, (event) => this.#look(event));
    this.#listen(stick, (event) => this.#steer(stick, event));
    for (const button of buttons) this.#listen(button, (event) => this.#hold(button, event));
    // A button may be hidden while it is held, so the ends of gestures are heard on the window.
    addEventListener('pointermove', (event) => this.#fingers.get(event.pointerId)?.move(event));
    for (const end of ['pointerup', 'pointercancel'] as const) {
      addEventListener(end, ({ pointerId }) => {
        this.#fingers.get(pointerId)?.lift?.();
        this.#fingers.delete(pointerId);
      });
    }
  }

  #listen(element: HTMLElement, begin: (event: PointerEvent) => Finger): void {
    element.addEventListener('pointerdown', (event) => {
      if (event.pointerType === 'mouse') return;
      // Otherwise a tap would come again as a mouse's press.
      event.preventDefault();
      this.#fingers.set(event.pointerId, begin(event));
    });
    // It would also come as a click, on whatever is under the finger by then.
    element.addEventListener('touchend', (event) => event.cancelable && event.preventDefault());
    element.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  #look(start: PointerEvent): Finger {
    let last = start;
    return {
      move: (event) => {
        const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
        this.#input.turn(right * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
        last = event;
      },
    };
  }

  /** The finger on a button looks too, so that one thumb can dig and aim. */
  #hold(button: HTMLElement, start: PointerEvent): Finger {
    const action = button.dataset.action as Action;
    button.classList.add('held');
    this.#input.press(action);
    return {
      ...this.#look(start),
      lift: () => {
        button.classList.remove('held');
        this.#input.release(action);
      },
    };
  }

  #steer(stick: HTMLElement, start: PointerEvent): Finger {
    const { x, y, width } = stick.getBoundingClientRect();
    const radius = width / 2;
    const lean = (right: number, back: number): void => {
      const reach = Math.hypot(right, back);
      const scale = reach < STICK.rest ? 0 : 1 / Math.max(reach, 1);
      this.#input.lean(right * scale, back * scale);
      this.#input[reach > STICK.run ? 'press' : 'release']('run');
      stick.classList.toggle('held', reach > STICK.run);
      stick.style.setProperty('--lean', `${right * scale * radius}px ${back * scale * radius}px`);
    };
    const move = ({ clientX, clientY }: PointerEvent): void =>
      lean((clientX - x) / radius - 1, (clientY - y) / radius - 1);
    move(start);
    return { move, lift: () => lean(0, 0) };
  }
}
