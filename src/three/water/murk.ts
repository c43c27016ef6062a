// What hides the distance where there is no open air: the dark of the caves, and water around the eye.

import {
  Fn,
  float,
  If,
  mix,
  output,
  positionView,
  renderGroup,
  select,
  smoothstep,
  uniform,
  vec4,
} from 'three/tsl';
import { MathUtils, type Node, type Vector3 } from 'three/webgpu';
import type { Caves, World } from '../../index.ts';
import { CaveAir } from '../dark/cave-air.ts';
import type { Clock } from '../frame/clock.ts';
import { toWorld } from '../renderer/directions.ts';
import { caustics, DEEP_ALBEDO, transmittance } from './optics.ts';

/** Water seems this much brighter from within than from above, since it scatters light forwards. */
const INNER_GLOW = 2.2;
/** A height that stands for infinity in a shader, in metres. */
const ENDLESS = 1e7;

const sharedFloat = (): ReturnType<typeof uniform<'float'>> => uniform(0).setGroup(renderGroup);

export class Murk {
  /** Whether the eye is under the caves' ceiling or under water, where no sky or background may show. */
  isEnclosed = false;
  readonly air: CaveAir;

  /** How sharp the light on the water is: 1 in sunshine, and 0 at night or in a cave. */
  readonly #sunniness = sharedFloat();
  readonly #clock: Clock;
  #fog: { readonly node: Node; readonly haze: Node } | undefined;
  readonly #world: World;
  readonly #caves: Caves;
  /** Metres from the eye up to the caves' ceiling, and to the water's surface: zero or less if it is above. */
  readonly #ceiling = sharedFloat();
  readonly #surface = sharedFloat();
  readonly #caveDistance = sharedFloat();
  /** How brightly the water around the eye is lit. */
  readonly #waterLight = sharedFloat();

  constructor(world: World, caves: Caves, clock: Clock) {
    this.air = new CaveAir(world);
    this.#clock = clock;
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
    this.air.follow(y);
    this.#ceiling.value = MathUtils.clamp(ceiling - y, -ENDLESS, ENDLESS);
    this.#surface.value = level - y;
    this.#waterLight.value = y > ceiling ? skyLight * Math.exp(-0.06 * (level - y)) : 0.2;
    this.#sunniness.value = y > ceiling ? MathUtils.smoothstep(skyLight, 0.4, 0.9) : 0;
    this.isEnclosed = y < ceiling || y < level;
  }

  /** Makes a scene's `fogNode` of the open air's haze, with the murk over it, so that every material takes both. */
  fogAround(haze: Node): Node {
    // Haze is sunlit air, so there is none on what lies under the caves' ceiling.
    const node = Fn(() => {
      const isOutdoors = toWorld(positionView).y.greaterThan(this.#ceiling);
      return this.#overAir(output, () => haze, float(isOutdoors));
    })();
    this.#fog = { node, haze };
    return node;
  }

  /**
   * The fog of a material that knows its own daylight. It takes the murk even where the scene has a fog of its own.
   *
   * @param fogged Lays the scene's fog over a colour.
   */
  overLit(lit: Node<'vec4'>, fogged: (clear: Node<'vec4'>) => Node, daylight: Node<'float'>): Node<'vec4'> {
    return Fn((builder) => {
      const { fogNode } = builder as { fogNode?: Node };
      const fog = this.#fog;
      if (!fog || fog.node !== fogNode) return this.#overAir(lit, fogged, daylight);
      output.assign(lit);
      return this.#overAir(output, () => fog.haze, daylight);
    })();
  }

  /** The colour of endless water around the eye, along a unit vector whose Y is `rise`. */
  glowTowards(rise: Node<'float'>): Node<'vec3'> {
    return DEEP_ALBEDO.mul(this.#waterLight.mul(INNER_GLOW).mul(rise.exp()));
  }

  /** Dims a colour that lies `distance` metres off, along a unit vector whose Y is `rise`. */
  over(seen: Node<'vec3'>, rise: Node<'float'>, distance: Node<'float'>): Node<'vec3'> {
    /** How far from the eye the ray is last below a height. */
    const lastBelow = (height: Node<'float'>): Node<'float'> =>
      select(rise.mul(distance).lessThan(height), distance, height.max(0).div(rise.max(1e-6)));
    const gloom = this.air.opacityOf(lastBelow(this.#ceiling), this.#caveDistance);
    const wetMetres = lastBelow(this.#surface).mul(this.#surface.sign());
    return mix(this.glowTowards(rise), mix(seen, this.air.color, gloom), transmittance(wetMetres));
  }

  #overAir(lit: Node<'vec4'>, hazed: (clear: Node<'vec4'>) => Node, daylight: Node<'float'>): Node<'vec4'> {
    const clear = lit.toVar();
    const ray = toWorld(positionView).toVar();
    const distance = ray.length().toVar();
    // A cave so far off must be seen from outdoors.
    const haziness = smoothstep(150, 400, distance).max(daylight);
    const seen = mix(clear.rgb, (hazed(clear) as Node<'vec4'>).rgb, haziness).toVar();
    If(this.#surface.greaterThan(0), () => {
      // Its light has come down through the water, and the ripples have gathered it.
      const depth = this.#surface.sub(ray.y).max(0).toVar();
      const dapple = caustics(this.#clock, ray, depth).mul(this.#sunniness).add(1);
      seen.mulAssign(transmittance(depth.mul(this.#sunniness)).mul(dapple));
    });
    return vec4(this.over(seen, ray.y.div(distance), distance), clear.a);
  }
}
