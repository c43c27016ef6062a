import { type Camera, Color, MathUtils, Vector3 } from 'three/webgpu';
import { KarstError, type World } from '../../index.ts';
import { show } from '../../math/error.ts';
import { indoorsAt } from '../../world/houses/room-light.ts';
import type { Glow } from './lamp-light.ts';

/** `'auto'` lights it where daylight fails, except in houses. */
export type TorchSetting = boolean | 'auto';

/** It is held to the right and above, since light from the eye itself would flatten every shape. */
const HELD_AT = new Vector3(0.55, 0.3, 0.1);
/** Far softer than a flame, so that near walls do not dazzle while far ones still show. */
const SHAPE = { distance: 60, radius: 6 };
const POWER = new Color(0xffdcb0).multiplyScalar(60);
/** Under `'auto'` it is full at the first daylight, and out at the second. */
const DUSK = [0.05, 0.45];
/** Seconds in which it goes 63% of the way. */
const LAG = 0.3;
/** While time runs, daylight is looked up again after this many metres or seconds. */
const RECHECK = { metres: 0.5, seconds: 0.1 };

export function checkTorch(torch: TorchSetting): TorchSetting {
  if (typeof torch === 'boolean' || torch === 'auto') return torch;
  throw new KarstError(`torch is ${show(torch)}; it must be true, false or "auto"`);
}

/** A light that goes with the camera. */
export class Torch {
  setting: TorchSetting;

  readonly #world: World;
  readonly #glow: Glow = { position: new Vector3(), power: new Color(), ...SHAPE };
  #strength = 0;
  readonly #last = { eye: new Vector3(), darkness: 0, age: Infinity };

  constructor(world: World, setting: TorchSetting) {
    this.#world = world;
    this.setting = setting;
  }

  /** Adds itself to a list if it is lit. After zero seconds it is as bright as it will get. */
  listInto(glows: Glow[], camera: Camera, eye: Vector3, seconds: number): void {
    const wanted = this.setting === 'auto' ? this.#darknessNear(eye, seconds) : Number(this.setting);
    this.#strength = MathUtils.lerp(wanted, this.#strength, seconds && Math.exp(-seconds / LAG));
    if (this.#strength < 0.001) return;
    this.#glow.position
      .copy(HELD_AT)
      .transformDirection(camera.matrixWorld)
      .setLength(HELD_AT.length())
      .add(eye);
    this.#glow.power.copy(POWER).multiplyScalar(this.#strength);
    glows.push(this.#glow);
  }

  #darknessNear(eye: Vector3, seconds: number): number {
    const last = this.#last;
    last.age += seconds || Infinity;
    if (last.age < RECHECK.seconds && last.eye.distanceTo(eye) < RECHECK.metres) return last.darkness;
    last.eye.copy(eye);
    last.age = 0;
    last.darkness = this.#darknessAt(eye);
    return last.darkness;
  }

  #darknessAt({ x, y, z }: Vector3): number {
    // Every room has a candle or a fire.
    if (indoorsAt(this.#world.hamlets, [x, y, z])) return 0;
    return 1 - MathUtils.smoothstep(this.#world.daylight(x, y, z), DUSK[0], DUSK[1]);
  }
}
