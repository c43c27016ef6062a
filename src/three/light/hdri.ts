// Finds the sun in a panorama of the sky.

import { Color, MathUtils, Vector3 } from 'three/webgpu';
import { KarstError } from '../../math/error.ts';
import { MAX_TEXTURE_SIDE } from '../renderer/textures.ts';
import {
  directionOf,
  forEachTexelNear,
  luminanceAt,
  meanLuminanceOf,
  type Panorama,
  resized,
  toHalfFloats,
} from './panorama.ts';

/** Light from within this angle of the glare's middle can be the sun's. The sky just outside tells what is not. */
const SUN_RADIUS = MathUtils.degToRad(6);
const RIM_RADIUS = MathUtils.degToRad(8);
/** The mean irradiance, over every way that a surface can face, that a picture is scaled to: the default sky's. */
const MEAN_IRRADIANCE = 1.4;
const LIGHT_WIDTH = 512;

/** A photograph of a whole sky, split into its sun and the rest. Any number of views can share one. */
export class Hdri {
  /** A unit vector. It points straight up if the picture has no sun. */
  readonly toSun = new Vector3(0, 1, 0);
  /** The sun's irradiance on a surface that faces it. It is near zero if the picture has no sun. */
  readonly sunlight = new Color(0, 0, 0);
  /** @internal The picture in half floats, scaled as `sunlight` is. */
  readonly backdrop: Panorama<Uint16Array>;
  /** @internal A small copy with no sun, scaled likewise. */
  readonly sunless: Panorama;

  /** @internal It takes over the panorama's data. */
  constructor(panorama: Panorama) {
    const { width, height, data } = panorama;
    if (!(height >= 8 && Math.abs(width / height - 2) < 0.05)) {
      throw new KarstError(
        `it is ${width}x${height}, but a panorama is twice as wide as it is high, and at least 16x8`,
      );
    }
    // Lossy compression leaves negative texels, and a sun can overflow a half float.
    for (let i = 0; i < data.length; i++) data[i] = data[i] > 0 ? (data[i] < Infinity ? data[i] : 65_504) : 0;
    const mean = meanLuminanceOf(panorama);
    if (mean === 0) throw new KarstError('it is all black');
    const scale = MEAN_IRRADIANCE / (Math.PI * mean);
    for (let i = 0; i < data.length; i++) data[i] *= scale;

    this.backdrop = toHalfFloats(width > MAX_TEXTURE_SIDE ? resized(panorama, MAX_TEXTURE_SIDE) : panorama);
    this.#takeSunFrom(panorama);
    this.sunless = resized(panorama, LIGHT_WIDTH);
  }

  #takeSunFrom(panorama: Panorama): void {
    const { data } = panorama;
    const center = middleOfGlare(panorama);
    let [rim, rimAngle] = [0, 0];
    forEachTexelNear(panorama, center, RIM_RADIUS, (at, direction, solidAngle) => {
      if (direction.angleTo(center) <= SUN_RADIUS) return;
      rim += luminanceAt(data, at) * solidAngle;
      rimAngle += solidAngle;
    });
    const ceiling = rimAngle > 0 ? rim / rimAngle : meanLuminanceOf(panorama);

    const moment = new Vector3();
    const taken = new Color();
    forEachTexelNear(panorama, center, SUN_RADIUS, (at, direction, solidAngle) => {
      const luminance = luminanceAt(data, at);
      if (luminance <= ceiling) return;
      const kept = ceiling / luminance;
      this.sunlight.add(taken.fromArray(data, at).multiplyScalar((1 - kept) * solidAngle));
      moment.addScaledVector(direction, (luminance - ceiling) * solidAngle);
      for (let channel = 0; channel < 3; channel++) data[at + channel] *= kept;
    });
    if (moment.lengthSq() > 0) this.toSun.copy(moment).normalize();
  }
}

/** The brightest texel above the horizon may be at the edge of a sun that was clipped flat. */
function middleOfGlare(panorama: Panorama): Vector3 {
  const { width, height, data } = panorama;
  let [best, most] = [0, -1];
  for (let texel = width * Math.floor(height / 2); texel < width * height; texel++) {
    const luminance = luminanceAt(data, 4 * texel);
    if (luminance > most) [best, most] = [texel, luminance];
  }
  const brightest = directionOf(panorama, best % width, Math.floor(best / width), new Vector3());
  const sum = new Vector3();
  forEachTexelNear(panorama, brightest, 2 * SUN_RADIUS, (at, direction, solidAngle) => {
    if (luminanceAt(data, at) >= most / 2) sum.addScaledVector(direction, solidAngle);
  });
  return sum.normalize();
}
