/** What a player can ask for, whatever the device. */
export type Action =
  | 'forward'
  | 'back'
  | 'left'
  | 'right'
  | 'up'
  | 'down'
  | 'run'
  | 'dig'
  | 'fill'
  | 'size'
  | 'undo'
  | 'door'
  | 'torch'
  | 'fly'
  | 'spawn'
  | 'keys'
  | 'cells'
  | 'freeze';

export interface InputListener {
  /** Comes before any change, so that the time until then can be played with the input that it had. */
  catchUp(): void;
  press(action: Action): void;
  /** In radians. */
  turn(right: number, down: number): void;
  /** In notches of a wheel, away from the player. */
  scroll(notches: number): void;
}

/** Devices write to it, and the game reads it. */
export class Input {
  listener: InputListener | undefined;
  readonly #held = new Set<Action>();
  #lean = [0, 0];

  isHeld(action: Action): boolean {
    return this.#held.has(action);
  }

  /** -1, 0 or 1. */
  axis(negative: Action, positive: Action): number {
    return Number(this.isHeld(positive)) - Number(this.isHeld(negative));
  }

  /** Where the keys or the stick point, as [right, back]. It may be longer than 1. */
  get steering(): [right: number, back: number] {
    return [this.axis('left', 'right') + this.#lean[0], this.axis('forward', 'back') + this.#lean[1]];
  }

  /** Sets the stick, each way from -1 to 1. */
  lean(right: number, back: number): void {
    this.listener?.catchUp();
    this.#lean = [right, back];
  }

  press(action: Action): void {
    this.listener?.catchUp();
    this.#held.add(action);
    this.listener?.press(action);
  }

  release(action: Action): void {
    this.listener?.catchUp();
    this.#held.delete(action);
  }

  tap(action: Action): void {
    this.press(action);
    this.release(action);
  }

  releaseAll(): void {
    for (const action of this.#held) this.release(action);
  }

  turn(right: number, down: number): void {
    this.listener?.catchUp();
    this.listener?.turn(right, down);
  }

  scroll(notches: number): void {
    this.listener?.scroll(notches);
  }
}
