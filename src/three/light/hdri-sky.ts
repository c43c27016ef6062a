import { equirectUV, float, texture, vec3 } from 'three/tsl';
import {
  Color,
  DataTexture,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Node,
  RepeatWrapping,
  RGBAFormat,
  type Vector3,
} from 'three/webgpu';
import type { Hdri } from './hdri.ts';
import { type Conditions, type Heavens, levelSpanning } from './heavens.ts';
import { IRRADIANCE_ROWS, Irradiance } from './irradiance.ts';
import { type Panorama, resized, toHalfFloats } from './panorama.ts';

/** Haze takes the sky's colour blurred by this angle, from high enough to miss the photograph's own land. */
const HAZE = { blur: 0.3, leastRise: 0.25 };

function textureOf({ width, height, data }: Panorama<Uint16Array>): DataTexture {
  const map = new DataTexture(data, width, height, RGBAFormat, HalfFloatType);
  map.minFilter = map.magFilter = LinearFilter;
  map.wrapS = RepeatWrapping;
  map.needsUpdate = true;
  return map;
}

/** The light of a photograph. It has no time of day. */
export class HdriSky implements Heavens {
  readonly toSun: Vector3;
  readonly sunlight = new Color();
  readonly irradiance = new Irradiance();

  readonly #hdri: Hdri;
  readonly #backdrop: DataTexture;
  readonly #sunless: DataTexture;

  constructor(hdri: Hdri) {
    this.#hdri = hdri;
    this.toSun = hdri.toSun;
    this.#backdrop = textureOf(hdri.backdrop);
    this.#sunless = textureOf(toHalfFloats(hdri.sunless));
    this.#sunless.minFilter = LinearMipmapLinearFilter;
    this.#sunless.generateMipmaps = true;
    const { data } = resized(hdri.sunless, 2 * IRRADIANCE_ROWS);
    this.irradiance.fit((_, out, index) => out.fromArray(data, 4 * index));
  }

  setConditions({ overcast }: Conditions): void {
    this.sunlight.copy(this.#hdri.sunlight).multiplyScalar(1 - overcast);
  }

  update(): void {}

  backdrop(direction: Node<'vec3'>): Node<'vec3'> {
    return texture(this.#backdrop, equirectUV(direction)).level(float(0)).rgb;
  }

  blurred(direction: Node<'vec3'>, angle: Node<'float'>): Node<'vec3'> {
    const level = levelSpanning(angle, float(this.#hdri.sunless.width));
    return texture(this.#sunless, equirectUV(direction)).level(level).rgb;
  }

  air(direction: Node<'vec3'>): Node<'vec3'> {
    const lifted = vec3(direction.x, direction.y.max(HAZE.leastRise), direction.z).normalize();
    return this.blurred(lifted, float(HAZE.blur));
  }

  clearness(): Node<'float'> {
    return float(1);
  }

  dispose(): void {
    this.#backdrop.dispose();
    this.#sunless.dispose();
  }
}
