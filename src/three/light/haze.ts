import { Fn, float, mix, output, renderGroup, select, smoothstep, uniform, vec3, vec4 } from 'three/tsl';
import { MathUtils, type Node } from 'three/webgpu';
import type { Conditions } from './heavens.ts';
import { cameraToFragment } from './viewpoint.ts';

/** The share of red, green and blue that a metre of clear air takes. */
const CLEAR_AIR = vec3(3.4e-5, 5e-5, 8.2e-5);
/** Mist lies on the valley floor: the share of light that a metre takes there, and the height over which it thins by 63%. */
const MIST = {
  fair: { density: 5e-5, height: 420 },
  dawn: { density: 5e-4, height: 70 },
  rain: { density: 9e-4, height: 600 },
};
/** The morning's mist is thickest at this hour, and gone this many hours either side. */
const DAWN = { hour: 5.5, span: 3.5 };

/** The light that haze scatters towards the eye. */
export interface HazeLight {
  /** In the sun, along a unit vector. */
  air(direction: Node<'vec3'>): Node<'vec3'>;
  /** In the shade. */
  readonly shade: Node<'vec3'>;
  /** The share of the air before the fragment that is in the sun. */
  sunlitShare(): Node<'float'>;
}

/** Aerial perspective and height fog, as a scene's `fogNode`. */
export class Haze {
  readonly node: Node;

  readonly #light: HazeLight;
  readonly #floor: number;
  readonly #amount: number;
  readonly #reach = uniform(1).setGroup(renderGroup);
  readonly #density = uniform(0).setGroup(renderGroup);
  readonly #height = uniform(1).setGroup(renderGroup);
  readonly #eyeHeight = uniform(0).setGroup(renderGroup);

  /**
   * @param floor The height of the valley floor.
   * @param amount A factor on all of it.
   */
  constructor(light: HazeLight, floor: number, amount: number) {
    this.#light = light;
    this.#floor = floor;
    this.#amount = amount;
    this.node = Fn(() => this.#overFragment())();
  }

  setConditions({ hour, overcast }: Conditions): void {
    const earliness = 1 - MathUtils.smoothstep(Math.abs(hour - DAWN.hour), 0, DAWN.span);
    // Mixing logarithms keeps the mist that a ray meets between that of the two kinds.
    const blend = (key: 'density' | 'height'): number =>
      (MIST.fair[key] ** (1 - earliness) * MIST.dawn[key] ** earliness) ** (1 - overcast) *
      MIST.rain[key] ** overcast;
    this.#density.value = blend('density');
    this.#height.value = blend('height');
  }

  /** It closes at `reach` metres, to hide where the ground ends. */
  follow(eyeHeight: number, reach: number): void {
    this.#eyeHeight.value = eyeHeight - this.#floor;
    this.#reach.value = reach;
  }

  /** Lays the mist over the sky, which has the clear air's haze already. */
  overSky(sky: Node<'vec3'>, direction: Node<'vec3'>): Node<'vec3'> {
    const above = this.#eyeHeight
      .max(0)
      .div(this.#height)
      .negate()
      .exp()
      .mul(this.#density)
      .mul(this.#height);
    const clarity = above.mul(-this.#amount).div(direction.y.max(1e-3)).exp();
    return mix(this.#light.air(direction), sky, clarity);
  }

  #overFragment(): Node<'vec4'> {
    const light = this.#light;
    const ray = cameraToFragment.toVar();
    const distance = ray.length().toVar();
    // The mean of an exponential between the ray's ends. Below the floor, mist gets no thicker.
    const [from, to] = [this.#eyeHeight, this.#eyeHeight.add(ray.y)].map((height) =>
      height.max(0).div(this.#height).toVar(),
    );
    const climb = to.sub(from).abs().toVar();
    const spread = select(climb.greaterThan(0.01), climb.negate().exp().oneMinus().div(climb), float(1));
    const mist = from.min(to).negate().exp().mul(spread).mul(this.#density);
    const clarity = CLEAR_AIR.add(mist).mul(distance.mul(-this.#amount)).exp().toVar();

    // The horizon's glow takes tens of kilometres to build up. Nearer haze has the colour of the sky higher up.
    const closing = smoothstep(this.#reach.mul(0.72), this.#reach, distance).toVar();
    const nearness = smoothstep(0, 12_000, distance).max(closing).oneMinus();
    const direction = ray.div(distance).toVar();
    const lifted = vec3(
      direction.x,
      direction.y.max(0).add(nearness.mul(direction.y.min(0).negate().add(0.1))),
      direction.z,
    );
    const air = light.air(lifted.normalize()).toVar();
    // Far haze is lit whatever the valleys near by are, and has to meet the sky.
    const scattered = mix(light.shade.min(air), air, light.sunlitShare().max(clarity.g.oneMinus().pow2()));
    return vec4(mix(mix(scattered, output.rgb, clarity), air, closing), output.a);
  }
}
