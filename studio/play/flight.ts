import { type Camera, MathUtils, Vector3 } from 'three/webgpu';
import type { Input } from '../input/input.ts';

const SPRINT = 6;
/** The time that the camera takes to gather or lose most of its speed. */
const EASE_SECONDS = 0.12;
/** Metres a second below which a gliding camera stops. */
const REST_SPEED = 0.01;
const NOTCHES_TO_DOUBLE = 3;

/** Moves a camera the way that it looks, through air and rock alike. */
export class Flight {
  /** Metres a second. */
  speed = 20;
  readonly #velocity = new Vector3();
  readonly #wish = new Vector3();

  stop(): void {
    this.#velocity.set(0, 0, 0);
  }

  changeSpeed(notches: number): void {
    this.speed = MathUtils.clamp(this.speed * 2 ** (notches / NOTCHES_TO_DOUBLE), 1, 500);
  }

  move(camera: Camera, input: Input, seconds: number): void {
    const [right, back] = input.steering;
    const wish = this.#wish.set(right, 0, back);
    wish.applyQuaternion(camera.quaternion);
    wish.y += input.axis('down', 'up');
    wish.clampLength(0, 1).multiplyScalar(this.speed * (input.isHeld('run') ? SPRINT : 1));

    this.#velocity.lerp(wish, 1 - Math.exp(-seconds / EASE_SECONDS));
    if (this.#velocity.length() < REST_SPEED && wish.length() === 0) this.stop();
    camera.position.addScaledVector(this.#velocity, seconds);
  }
}
