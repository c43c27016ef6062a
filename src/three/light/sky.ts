import { Discard, Fn, float, If, mix, renderGroup, smoothstep, uniform, vec3 } from 'three/tsl';
import {
  type Camera,
  Color,
  type Material,
  type Mesh,
  type Node,
  type Object3D,
  type Scene,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Caves, World } from '../../index.ts';
import { WORLD_LIMIT } from '../../math/space.ts';
import type { Clock } from '../frame/clock.ts';
import type { Quality } from '../post/quality.ts';
import { pictureHeightOf } from '../renderer/picture-height.ts';
import type { Murk } from '../water/murk.ts';
import { Backdrop } from './backdrop.ts';
import { LIGHT_BUDGETS } from './budgets.ts';
import type { Caster } from './caster.ts';
import { Haze } from './haze.ts';
import { HdriSky } from './hdri-sky.ts';
import { type Heavens, luminanceOf } from './heavens.ts';
import { PhysicalSky } from './physical-sky.ts';
import type { CheckedLightSettings } from './settings.ts';
import { Shadows } from './shadows.ts';
import { type Daylight, Sun } from './sun.ts';
import { SunPass } from './sun-pass.ts';
import { Viewpoint } from './viewpoint.ts';

/** Clouds lie at least this many metres over the valley floor, and over the highest that land can be. */
const CLOUD_CLEARANCE = { floor: 1500, peaks: 100 };
/** From the first roughness to the second, a reflection turns into the matte light, which needs no texture. */
const MATTE = [0.4, 0.7] as const;
/** A sun with less irradiance than this is not worth its shadows. */
const FAINTEST_SUN = 0.002;
/** The luminance of a white level surface at noon. */
const NOON = 1.2;
const LAND = vec3(0.09, 0.12, 0.05);
const UP = vec3(0, 1, 0);

export interface SkyOptions extends CheckedLightSettings {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly clock: Clock;
  readonly murk: Murk;
  readonly caves: Caves;
  readonly viewDistance: number;
  readonly quality: Quality;
}

/** The sun, the sky and the haze of one scene. A background or fog that the scene already has is kept. */
export class Sky implements Daylight {
  /** What casts shadows, beside the meshes in the scene. */
  readonly casters: Caster[] = [];
  readonly sunPass: SunPass;
  /** A unit vector in the world. */
  readonly toSun = uniform(new Vector3()).setGroup(renderGroup);
  /** The light of the sky alone on a level surface, and with the unshaded sun, as factors on its colour. */
  readonly skyLight = uniform(new Color()).setGroup(renderGroup);
  readonly lightOnLevelGround = uniform(new Color()).setGroup(renderGroup);

  readonly #options: SkyOptions;
  readonly #viewpoint = new Viewpoint();
  readonly #heavens: Heavens;
  readonly #shadows: Shadows | undefined;
  readonly #haze: Haze;
  readonly #fog: Node;
  readonly #sun = new Sun(this);
  readonly #backdrop: Backdrop;
  readonly #conditions = { hour: 12, overcast: 0 };
  #isOutdated = true;

  readonly #sunlight = uniform(this.#sun.color).setGroup(renderGroup);
  /** 1 while a plain stands in for missing ground, and 1 while the backdrop is only that plain. */
  readonly #standIn = uniform(0).setGroup(renderGroup);
  readonly #standInOnly = uniform(0).setGroup(renderGroup);
  /** The haze's reach if a ray that passes under the caves' ceiling without meeting ground must be in a cave. */
  readonly #caveReach = uniform(0).setGroup(renderGroup);

  constructor({ ground, recipe }: World, options: SkyOptions) {
    const { renderer, scene, clock, viewDistance, hdri, clouds } = options;
    const viewpoint = this.#viewpoint;
    const [lowest, highest] = ground?.bounds(-WORLD_LIMIT, -WORLD_LIMIT, WORLD_LIMIT, WORLD_LIMIT) ?? [0, 0];
    const floor = recipe.water ?? lowest;
    const cloudBase = Math.max(floor + CLOUD_CLEARANCE.floor, highest + CLOUD_CLEARANCE.peaks);
    const budget = LIGHT_BUDGETS[options.quality];

    this.#options = options;
    this.#heavens = hdri
      ? new HdriSky(hdri)
      : new PhysicalSky({ viewpoint, clock, clouds, cloudBase, cloudSteps: budget.cloudSteps });
    if (options.shadows)
      this.#shadows = new Shadows({ renderer, scene, viewpoint, ground, viewDistance, budget });
    this.sunPass = new SunPass({
      renderer,
      scene,
      camera: options.camera,
      isOn: options.sunPass,
      visibility: (normal) => this.#shadows?.onFragment(normal) ?? float(1),
    });
    this.#haze = new Haze(
      {
        air: (direction) => this.#heavens.air(direction),
        shade: this.skyLight.rgb,
        sunlitShare: () => smoothstep(0, 0.03, this.toSun.y).mul(this.#shadows?.inAir() ?? 1),
      },
      floor,
      options.haze,
    );
    this.#fog = options.murk.fogAround(this.#haze.node);
    this.#backdrop = new Backdrop((direction) => this.#backdropNode(direction));
    scene.add(this.#sun, this.#backdrop);
  }

  /** The time of day, 0 to 24. */
  set hour(hour: number) {
    this.#isOutdated ||= hour !== this.#conditions.hour;
    this.#conditions.hour = hour;
  }

  /** 0 in fair weather, and 1 under rain clouds, which hide the sun and thicken the haze. */
  set overcast(overcast: number) {
    this.#isOutdated ||= overcast !== this.#conditions.overcast;
    this.#conditions.overcast = overcast;
  }

  /** How bright the day is: about 1 at noon, and near 0 at night. */
  get brightness(): number {
    this.#applyConditions();
    const { r, g, b } = this.lightOnLevelGround.value;
    return luminanceOf(r, g, b) / NOON;
  }

  /** The sun's irradiance at the fragment being shaded, after all shadows. */
  get sunlight(): Node<'vec3'> {
    return this.#sunlight.rgb.mul(this.sunVisibility(UP));
  }

  get meshes(): Mesh[] {
    return [this.#backdrop];
  }

  /** Readies what lit shaders read. `update` does this too. */
  fit(): void {
    const { renderer, scene, camera } = this.#options;
    camera.getWorldPosition(this.#viewpoint.eye);
    this.#applyConditions();
    this.#shadows?.fit(pictureHeightOf(renderer));
    // Claimed here, since a view that is being replaced holds the scene's fog until it is disposed.
    if (!scene.fog) scene.fogNode ??= this.#fog;
  }

  /** Has the next frame draw all of its shadows. */
  catchUp(): void {
    this.#shadows?.outdate();
  }

  /** Builds the shaders with which some meshes cast. Resolves when they have been compiled. */
  rehearseShadows(meshes: readonly Object3D[]): Promise<unknown> | undefined {
    return this.#shadows?.rehearse(meshes, this.toSun.value);
  }

  /**
   * Call before each frame. The haze closes at `reach` metres, to hide where the ground ends. While the ground
   * around the eye is missing or coarse, a plain stands in for it below the horizon.
   */
  update(reach: number, isGroundMissing: boolean): void {
    const { renderer, scene, camera, clock, murk, caves } = this.#options;
    const { eye } = this.#viewpoint;
    this.fit();
    this.#heavens.update(renderer, pictureHeightOf(renderer));
    const isSunOut = this.#sun.color.r > FAINTEST_SUN && caves.sightFrom(eye.y).top >= caves.ceiling;
    if (clock.isLoneFrame) this.catchUp();
    this.#shadows?.update(isSunOut ? this.toSun.value : undefined, this.casters, camera.layers.mask);

    this.#haze.follow(eye.y, reach);
    const isWhole = murk.isEnclosed || !(scene.background || scene.backgroundNode);
    this.#standIn.value = Number(isGroundMissing);
    this.#standInOnly.value = Number(!isWhole);
    this.#caveReach.value = murk.isEnclosed || !isGroundMissing ? reach : 0;
    this.#backdrop.visible = isWhole || isGroundMissing;
  }

  sunVisibility(normal: Node<'vec3'>, material?: Material | null): Node<'float'> {
    if (!this.#shadows) return float(1);
    const isGround = material && this.sunPass.covers(material);
    const lit = isGround ? this.sunPass.onGround() : this.#shadows.onFragment(normal);
    return lit.mul(this.#heavens.clearness(this.#viewpoint.toFragment));
  }

  irradiance(normal: Node<'vec3'>): Node<'vec3'> {
    return this.#heavens.irradiance.on(normal);
  }

  radiance(towards: Node<'vec3'>, roughness: Node<'float'>): Node<'vec3'> {
    return Fn(() => {
      const direction = towards.toVar();
      const matteness = smoothstep(...MATTE, roughness).toVar();
      const seen = this.irradiance(direction).div(Math.PI).toVar();
      If(matteness.lessThan(1), () => {
        seen.assign(mix(this.#heavens.blurred(direction, roughness.pow2().mul(2)), seen, matteness));
      });
      return seen;
    })();
  }

  dispose(): void {
    const { scene } = this.#options;
    const backdrop = this.#backdrop;
    scene.remove(this.#sun, backdrop);
    if (scene.fogNode === this.#fog) scene.fogNode = null;
    for (const part of [
      this.#sun,
      this.sunPass,
      this.#heavens,
      this.#shadows,
      backdrop.geometry,
      backdrop.material,
    ])
      part?.dispose();
  }

  #applyConditions(): void {
    if (!this.#isOutdated) return;
    this.#isOutdated = false;
    this.#haze.setConditions(this.#conditions);
    this.#heavens.setConditions(this.#conditions);
    const { toSun, sunlight, irradiance } = this.#heavens;
    this.toSun.value.copy(toSun);
    this.#sun.position.copy(toSun);
    this.#sun.color.copy(sunlight);
    const skyLight = irradiance.onLevel(this.skyLight.value).multiplyScalar(1 / Math.PI);
    this.lightOnLevelGround.value
      .copy(sunlight)
      .multiplyScalar(Math.max(0, toSun.y) / Math.PI)
      .add(skyLight);
  }

  #backdropNode(towards: Node<'vec3'>): Node<'vec3'> {
    return Fn(() => {
      const direction = towards.toVar();
      Discard(direction.y.mul(this.#standInOnly).greaterThan(0));
      const land = smoothstep(0, 0.12, direction.y.negate()).mul(this.#standIn);
      const sky = this.#haze.overSky(this.#heavens.backdrop(direction), direction);
      const seen = mix(sky, LAND.mul(this.lightOnLevelGround), land);
      return this.#options.murk.over(seen, direction.y, this.#caveReach);
    })();
  }
}
