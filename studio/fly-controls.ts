import type { Pose } from 'karst';
import { type Camera, MathUtils, Vector3 } from 'three/webgpu';

const RADIANS_PER_PIXEL = 0.0035;
const MAX_PITCH = MathUtils.degToRad(89);
const SPRINT = 6;
/** The time that the camera takes to gather or lose most of its speed. */
const EASE_SECONDS = 0.12;
/** Metres a second below which a gliding camera stops. */
const REST_SPEED = 0.01;
/** A pose's target is this many metres away, so that rounding it barely turns the view. */
const TARGET_DISTANCE = 100;

/** Keys by position, so that every layout has them under the left hand. */
const KEYS = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['KeyE', 'Space'],
  down: ['KeyQ', 'KeyC'],
  sprint: ['ShiftLeft', 'ShiftRight'],
};

/** A free camera that never rolls: drag to look, keys to move, the wheel for speed. */
export class FlyControls {
  /** Metres a second. */
  speed = 20;
  readonly #camera: Camera;
  readonly #held = new Set<string>();
  readonly #velocity = new Vector3();

  constructor(camera: Camera, surface: HTMLElement) {
    this.#camera = camera;
    camera.rotation.order = 'YXZ';

    surface.addEventListener('pointerdown', ({ pointerId }) => surface.setPointerCapture(pointerId));
    surface.addEventListener('pointermove', (event) => {
      if (surface.hasPointerCapture(event.pointerId)) this.#turn(event.movementX, event.movementY);
    });
    surface.addEventListener('wheel', (event) => this.#changeSpeed(event.deltaY), { passive: true });
    // Keys count only while the world has the focus, so typing a seed does not fly.
    surface.addEventListener('keydown', (event) => {
      if (!event.ctrlKey && !event.metaKey) this.#held.add(event.code);
    });
    surface.addEventListener('keyup', (event) => this.#held.delete(event.code));
    surface.addEventListener('blur', () => this.#held.clear());
  }

  get pose(): Pose {
    const { position } = this.#camera;
    const target = this.#camera
      .getWorldDirection(new Vector3())
      .multiplyScalar(TARGET_DISTANCE)
      .add(position);
    return { from: position.toArray(), to: target.toArray() };
  }

  set pose({ from, to }: Pose) {
    this.#camera.position.set(...from);
    this.#camera.lookAt(...to);
    this.#velocity.set(0, 0, 0);
  }

  update(seconds: number): void {
    const pressed = (action: keyof typeof KEYS): number =>
      Number(KEYS[action].some((key) => this.#held.has(key)));
    const wish = new Vector3(pressed('right') - pressed('left'), 0, pressed('back') - pressed('forward'));
    wish.applyQuaternion(this.#camera.quaternion);
    wish.y += pressed('up') - pressed('down');
    wish.setLength(this.speed * (pressed('sprint') ? SPRINT : 1));

    this.#velocity.lerp(wish, 1 - Math.exp(-seconds / EASE_SECONDS));
    if (this.#velocity.length() < REST_SPEED && wish.length() === 0) this.#velocity.set(0, 0, 0);
    this.#camera.position.addScaledVector(this.#velocity, seconds);
  }

  #turn(pixelsRight: number, pixelsDown: number): void {
    const { rotation } = this.#camera;
    const pitch = MathUtils.clamp(rotation.x - pixelsDown * RADIANS_PER_PIXEL, -MAX_PITCH, MAX_PITCH);
    rotation.set(pitch, rotation.y - pixelsRight * RADIANS_PER_PIXEL, 0);
  }

  #changeSpeed(wheelPixels: number): void {
    this.speed = MathUtils.clamp(this.speed * 2 ** (-wheelPixels / 300), 1, 500);
  }
}
