import { Fn, float, If, renderGroup, smoothstep, uniform } from 'three/tsl';
import { MathUtils, type Node, type Object3D, type Vector3, type WebGPURenderer } from 'three/webgpu';
import { clamp } from '../../math/space.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import type { LightBudget } from './budgets.ts';
import type { Caster } from './caster.ts';
import { MountainShade } from './mountain-shade.ts';
import { ShadowMaps } from './shadow-maps.ts';
import type { Viewpoint } from './viewpoint.ts';

/** Near the eye, land within this many metres towards the sun casts by its true shape, and not by its height. */
const TRUE_SHAPE_REACH = 120;

export interface ShadowOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Object3D;
  readonly viewpoint: Viewpoint;
  /** The world's height stack, if it has one. */
  readonly ground: Ground | undefined;
  readonly viewDistance: number;
  readonly budget: LightBudget;
}

/** What stands between the sun and a point: things near the eye in shadow maps, and the lie of the land beyond. */
export class Shadows {
  readonly #options: ShadowOptions;
  readonly #maps: ShadowMaps;
  readonly #mountains: MountainShade | undefined;
  readonly #isSunOut = uniform(0).setGroup(renderGroup);

  constructor(options: ShadowOptions) {
    const { renderer, ground, viewDistance, budget } = options;
    this.#options = options;
    this.#maps = new ShadowMaps(renderer, budget.reaches);
    this.#mountains = ground && new MountainShade(ground, viewDistance);
  }

  /** Sizes the maps for a picture so many pixels high. */
  fit(height: number): void {
    const { renderer, budget } = this.#options;
    this.#maps.resize(clamp(MathUtils.ceilPowerOfTwo(1.8 * height), 256, budget.mapTexels));
    this.#mountains?.resize(
      renderer,
      clamp(MathUtils.ceilPowerOfTwo(0.6 * height), 64, budget.mountainTexels),
    );
  }

  /** Call before each frame, after `fit`. With no `toSun`, nothing is drawn and all is in shadow. */
  update(toSun: Vector3 | undefined, casters: readonly Caster[], layerMask: number): void {
    const { renderer, scene, viewpoint } = this.#options;
    this.#isSunOut.value = Number(toSun !== undefined);
    if (!toSun) {
      this.outdate();
      return;
    }
    this.#mountains?.update(renderer, viewpoint.eye, toSun);
    this.#maps.draw(scene, casters, viewpoint.eye, toSun, layerMask);
  }

  /** Has the next `update` draw every map. */
  outdate(): void {
    this.#maps.outdate();
  }

  /** Builds the shaders of shadows even where there is no sun. Resolves when those of `meshes` have been compiled. */
  rehearse(meshes: readonly Object3D[], toSun: Vector3): Promise<unknown> {
    const { renderer, viewpoint } = this.#options;
    this.#mountains?.update(renderer, viewpoint.eye, toSun);
    return this.#maps.rehearse(meshes);
  }

  /** The share of the sun that reaches the fragment being shaded. */
  onFragment(normal: Node<'vec3'>): Node<'float'> {
    return Fn(() => {
      const fromEye = this.#options.viewpoint.toFragment.toVar();
      const lift = normal.toVar();
      const lit = float(this.#isSunOut).toVar();
      if (this.#mountains) {
        const nearness = smoothstep(0.4, 0.8, fromEye.length().div(this.#maps.reach)).oneMinus();
        lit.mulAssign(this.#mountains.visibility(fromEye, nearness.mul(TRUE_SHAPE_REACH)));
      }
      If(lit.greaterThan(0), () => {
        lit.mulAssign(this.#maps.visibility(fromEye, lift));
      });
      return lit;
    })();
  }

  /** About the share of the air between the eye and the fragment that the sun reaches. */
  inAir(): Node<'float'> {
    const lit = this.#mountains?.visibilityAlong(this.#options.viewpoint.toFragment) ?? float(1);
    return lit.mul(this.#isSunOut);
  }

  dispose(): void {
    this.#maps.dispose();
    this.#mountains?.dispose();
  }
}
