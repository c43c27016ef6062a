import { float, renderGroup, smoothstep, uniform, vec3 } from 'three/tsl';
import { Color, MathUtils, type Node } from 'three/webgpu';
import type { World } from '../../index.ts';
import { luminanceOf } from '../light/heavens.ts';

/** The air of caves that are seen from outside the strata. */
const OUTSIDE = { color: new Color(0x06080c), density: 0 };
/** One stratum's air turns into the next one's within this many metres of their boundary. */
const BLEND = 8;

/** The luminance of the fill, and the share of the fog's hue that it takes. */
const FILL = { luminance: 0.035, tint: 0.6 };
/** The fill comes mostly from this direction, so that far walls differ by the way they face. */
const FILL_FROM = vec3(0.5, 0.8, 0.33);
const WHITE = new Color(1, 1, 1);

/** The fog of the stratum that the eye is in, and a faint fill of its hue that keeps unlit caves legible. */
export class CaveAir {
  readonly #color = uniform(new Color()).setGroup(renderGroup);
  readonly #density = uniform(0).setGroup(renderGroup);
  readonly #fill = uniform(new Color()).setGroup(renderGroup);
  readonly #strata: readonly { top: number; color: Color; density: number }[];

  constructor({ strata, recipe }: World) {
    this.#strata = strata.flatMap(({ name, top }) =>
      (recipe.strata?.layers ?? [])
        .filter((layer) => layer.name === name)
        .map(({ fog }) => ({ top, color: new Color(fog.color), density: 1 / fog.distance })),
    );
    this.follow(Infinity);
  }

  get color(): Node<'vec3'> {
    return this.#color.rgb;
  }

  follow(height: number): void {
    const color = this.#color.value.copy(OUTSIDE.color);
    this.#density.value = OUTSIDE.density;
    for (const stratum of this.#strata) {
      const share = MathUtils.smoothstep(stratum.top - height, -BLEND, BLEND);
      color.lerp(stratum.color, share);
      this.#density.value = MathUtils.lerp(this.#density.value, stratum.density, share);
    }
    const luminance = luminanceOf(color.r, color.g, color.b);
    this.#fill.value
      .copy(color)
      .multiplyScalar(1 / Math.max(luminance, 1e-6))
      .lerp(WHITE, 1 - FILL.tint)
      .multiplyScalar(FILL.luminance);
  }

  /** The share that some metres of it hide. Caves are meshed no farther than `reach`, so by then it hides all. */
  opacityOf(metres: Node<'float'>, reach: Node<'float'>): Node<'float'> {
    const clear = smoothstep(0.25, 0.97, metres.div(reach)).oneMinus();
    return clear.mul(metres.mul(this.#density).negate().exp()).oneMinus();
  }

  /** The radiance that the fill gives a white matte surface. */
  fillOn(normalWorld: Node<'vec3'>, daylight: Node<'float'> = float(0)): Node<'vec3'> {
    const facing = normalWorld.dot(FILL_FROM).mul(0.5).add(0.5);
    return this.#fill.rgb.mul(facing.pow2().mul(0.85).add(0.15)).mul(daylight.oneMinus().pow2());
  }
}
