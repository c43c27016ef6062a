import { Vector3 } from 'three/webgpu';
import { hashText, stir, toUnit } from '../../../math/hash.ts';
import { lerp } from '../../../math/space.ts';

/** A run of random numbers that a name fixes. Models are for display, and alike in every world. */
export class Random {
  readonly #salt: number;
  #drawn = 0;

  constructor(name: string) {
    this.#salt = hashText(name);
  }

  between(low: number, high: number): number {
    return lerp(low, high, toUnit(stir(this.#salt, this.#drawn++)));
  }

  within(most: number): number {
    return this.between(-most, most);
  }

  direction(): Vector3 {
    return new Vector3().setFromSphericalCoords(1, Math.acos(this.within(1)), this.within(Math.PI));
  }
}

/** A unit vector, by its bearing and its angle above the level. */
export function towards(bearing: number, rise = 0): Vector3 {
  return new Vector3().setFromSphericalCoords(1, Math.PI / 2 - rise, bearing);
}
