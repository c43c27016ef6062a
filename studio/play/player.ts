import { Character, type Pose, type Vec3, type World } from 'karst';
import { type Camera, MathUtils, Vector3 } from 'three/webgpu';
import type { Input } from '../input/input.ts';
import { EYE_HEIGHT } from './eye-height.ts';
import { Flight } from './flight.ts';

export interface Place extends Pose {
  readonly isFlying: boolean;
}

export type Travel = 'walk' | 'swim' | 'fly';

const MAX_PITCH = MathUtils.degToRad(89);
/** Metres a second: at ease, and in a hurry. */
const SPEEDS = { walk: [4, 7.5], swim: [2.5, 4] };
/** A swimmer who looks down less steeply than this stays at the surface. */
const DIVING_PITCH = MathUtils.degToRad(-25);
/** The eye follows the feet up a step over these seconds, and is never farther behind than these metres. */
const EYE_LAG = { seconds: 0.07, most: 0.6, least: 0.001 };
/** A pose's target is this many metres away, so that rounding it barely turns the view. */
const TARGET_DISTANCE = 100;

export const spawnOf = (world: World): Place => ({ ...world.shot('spawn'), isFlying: false });

/** Carries the camera, on foot or in flight. It never rolls. */
export class Player {
  readonly flight = new Flight();

  readonly #world: World;
  readonly #camera: Camera;
  readonly #wish = new Vector3();
  /** There is none in flight. */
  #character: Character | undefined;

  constructor(world: World, camera: Camera, place: Place) {
    this.#world = world;
    this.#camera = camera;
    this.goTo(place);
  }

  get travel(): Travel {
    if (!this.#character) return 'fly';
    return this.#character.state === 'swimming' ? 'swim' : 'walk';
  }

  get eye(): Vec3 {
    return this.#camera.position.toArray();
  }

  get feet(): Vec3 {
    const { x, y, z } = this.#camera.position;
    return this.#character?.position ?? [x, y - EYE_HEIGHT, z];
  }

  /** A unit vector. */
  get facing(): Vec3 {
    return this.#camera.getWorldDirection(new Vector3()).toArray();
  }

  get place(): Place {
    const to = new Vector3(...this.facing).multiplyScalar(TARGET_DISTANCE).add(this.#camera.position);
    return { from: this.eye, to: to.toArray(), isFlying: !this.#character };
  }

  /** In metres a second. */
  get fallSpeed(): number {
    return -(this.#character?.velocity[1] ?? 0);
  }

  goTo({ from, to, isFlying }: Place): void {
    this.#camera.position.set(...from);
    this.#camera.lookAt(...to);
    this.#character = undefined;
    this.flight.stop();
    if (!isFlying) this.toggleFlight();
  }

  toggleFlight(): void {
    this.#character = this.#character ? undefined : new Character(this.#world, { position: this.feet });
    this.flight.stop();
    if (this.#character) this.#carryEye(this.#character, Infinity);
  }

  turn(right: number, down: number): void {
    const { rotation } = this.#camera;
    rotation.set(MathUtils.clamp(rotation.x - down, -MAX_PITCH, MAX_PITCH), rotation.y - right, 0);
  }

  move(input: Input, seconds: number): void {
    if (this.#character) this.#step(this.#character, input, seconds);
    else this.flight.move(this.#camera, input, seconds);
  }

  #step(character: Character, input: Input, seconds: number): void {
    character.step(seconds, { velocity: this.#wishedVelocity(input), jump: input.isHeld('up') });
    this.#carryEye(character, seconds);
  }

  #wishedVelocity(input: Input): Vec3 {
    const { rotation, quaternion, up } = this.#camera;
    const isSwimming = this.travel === 'swim';
    const [right, back] = input.steering;
    const wish = this.#wish.set(right, 0, back);
    if (isSwimming && (rotation.x > 0 || rotation.x < DIVING_PITCH)) wish.applyQuaternion(quaternion);
    else wish.applyAxisAngle(up, rotation.y);
    if (isSwimming) wish.y += input.axis('down', 'up');
    return wish
      .clampLength(0, 1)
      .multiplyScalar(SPEEDS[isSwimming ? 'swim' : 'walk'][Number(input.isHeld('run'))])
      .toArray();
  }

  /** The eye lags only from below, since above the head there may be a ceiling. */
  #carryEye({ position: [x, y, z] }: Character, seconds: number): void {
    const { position } = this.#camera;
    const lag = Math.min(y + EYE_HEIGHT - position.y, EYE_LAG.most) * Math.exp(-seconds / EYE_LAG.seconds);
    position.set(x, y + EYE_HEIGHT - (lag > EYE_LAG.least ? lag : 0), z);
  }
}
