// What hides the distance where there is no open air: the dark of the caves, and water around the eye.
import {
  cameraViewMatrix,
  color,
  mix,
  positionView,
  renderGroup,
  select,
  smoothstep,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import { MathUtils, type Node, type Vector3 } from 'three/webgpu';
import type { Caves, World } from '../index.ts';

const DARKNESS = color(0x06080c).rgb;
/** The share of each of red, green and blue that a metre of water takes. */
const ABSORPTION = vec3(0.3, 0.1, 0.085);
const DEEP_WATER = color(0x12434a).rgb;
/** A height that stands for infinity in a shader, in metres. */
const ENDLESS = 1e7;

const shared = (): ReturnType<typeof uniform<'float'>> => uniform(0).setGroup(renderGroup);

export class Murk {
  /** Whether the eye is under the caves' ceiling or under water, where no sky or background may show. */
  isEnclosed = false;

  readonly #world: World;
  readonly #caves: Caves;
  /** Metres from the eye up to the caves' ceiling, and to the water's surface: zero or less if it is above. */
  readonly #ceiling = shared();
  readonly #surface = shared();
  readonly #caveDistance = shared();
  /** How brightly the water around the eye is lit. */
  readonly #waterLight = shared();

  constructor(world: World, caves: Caves) {
    this.#world = world;
    this.#caves = caves;
    this.#caveDistance.value = caves.distance;
  }

  /** Call before each frame. `skyLight` is 1 by day, and near 0 at night. */
  update({ x, y, z }: Vector3, skyLight: number): void {
    const { recipe, strata } = this.#world;
    const { ceiling } = this.#caves;
    // Asking the field costs a little, so it is asked only at heights where there is water.
    const mayBeWet =
      (y > ceiling && y < (recipe.water ?? -Infinity)) ||
      strata.some(({ water = -Infinity }, i) => y < water && y > (strata[i + 1]?.footing ?? -Infinity));
    const level = (mayBeWet ? this.#world.waterLevel(x, y, z) : null) ?? y;
    this.#ceiling.value = MathUtils.clamp(ceiling - y, -ENDLESS, ENDLESS);
    this.#surface.value = level - y;
    this.#waterLight.value = y > ceiling ? skyLight : 0.2;
    this.isEnclosed = y < ceiling || y < level;
  }

  /** Dims the colour of the fragment being shaded. */
  overFragment(lit: Node<'vec4'>): Node<'vec4'> {
    const ray = vec4(positionView, 0).mul(cameraViewMatrix).xyz.toVar();
    const distance = ray.length().toVar();
    return vec4(this.over(lit.rgb, ray.y.div(distance), distance), lit.a);
  }

  /** Dims a colour that lies `distance` metres off, along a unit vector whose Y is `rise`. */
  over(seen: Node<'vec3'>, rise: Node<'float'>, distance: Node<'float'>): Node<'vec3'> {
    /** How far from the eye the ray is last below a height. */
    const lastBelow = (height: Node<'float'>): Node<'float'> =>
      select(rise.mul(distance).lessThan(height), distance, height.max(0).div(rise.max(1e-6)));
    // Caves are meshed no farther than their distance, so whatever is seen through more of them must be hidden.
    const gloom = smoothstep(0.25, 0.97, lastBelow(this.#ceiling).div(this.#caveDistance));
    const wetMetres = lastBelow(this.#surface).mul(this.#surface.sign());
    const clarity = ABSORPTION.mul(wetMetres).negate().exp();
    return mix(DEEP_WATER.mul(this.#waterLight), mix(seen, DARKNESS, gloom), clarity);
  }
}
