import {
  cameraViewMatrix,
  color,
  Discard,
  Fn,
  float,
  If,
  mix,
  output,
  positionView,
  renderGroup,
  smoothstep,
  texture3D,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  type Camera,
  Color,
  HemisphereLight,
  MathUtils,
  type Node,
  type Scene,
  type UniformNode,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Caves, World } from '../index.ts';
import { Backdrop } from './backdrop.ts';
import type { Caster } from './light/caster.ts';
import { Shadows } from './light/shadows.ts';
import { Sun } from './light/sun.ts';
import { Viewpoint } from './light/viewpoint.ts';
import type { Murk } from './murk.ts';
import type { NoiseVolumes } from './noise-volumes.ts';

/** Early summer at middle latitudes: the sun is up from about 5 to 19 o'clock. */
const LATITUDE = MathUtils.degToRad(45);
const DECLINATION = MathUtils.degToRad(14);
/** Metres of air that hide 63% of what lies behind, for red, green and blue. */
const HAZE_DEPTH = vec3(20_000, 14_000, 10_000);

/** Colours in sRGB, by the sine of the sun's elevation. */
const PALETTES = [
  { rise: -0.22, zenith: 0x070c1c, horizon: 0x161f36, glow: 0x000000, sun: 0x000000, ambient: 0x37456b },
  { rise: -0.03, zenith: 0x263a68, horizon: 0x8a7f92, glow: 0xd9702f, sun: 0x000000, ambient: 0x7c83a8 },
  { rise: 0.07, zenith: 0x3c62a0, horizon: 0xc4b4ae, glow: 0xf09040, sun: 0xffa862, ambient: 0xa6afcf },
  { rise: 0.28, zenith: 0x3f74c0, horizon: 0xbccde0, glow: 0xb09468, sun: 0xffe6c4, ambient: 0xb6cbee },
  { rise: 0.7, zenith: 0x3a72c4, horizon: 0xb9d0e8, glow: 0x8a8678, sun: 0xfff6e8, ambient: 0xc0d2ee },
] as const;

/** Towards the sun. It rises in +X (east), and stands in +Z (south) at noon. */
function sunDirectionAt(hour: number): Vector3 {
  const angle = ((hour - 12) / 12) * Math.PI;
  const daily = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - DECLINATION, -angle);
  return daily.applyAxisAngle(new Vector3(1, 0, 0), LATITUDE - Math.PI / 2);
}

const sharedColor = (): UniformNode<'color', Color> => uniform(new Color()).setGroup(renderGroup);

export interface SkyOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly volumes: NoiseVolumes;
  readonly murk: Murk;
  readonly caves: Caves;
  readonly viewDistance: number;
  readonly shadows: boolean;
}

/** The sun, the sky and the haze of one scene. A background or fog that the scene already has is kept. */
export class Sky {
  readonly backdrop: Backdrop;

  /** What casts shadows, beside the meshes in the scene. */
  readonly casters: Caster[] = [];

  readonly #options: SkyOptions;
  readonly #viewpoint = new Viewpoint();
  readonly #shadows: Shadows | undefined;
  readonly #sun = new Sun((normal) => this.#shadows?.onFragment(normal) ?? float(1));
  readonly #ambient = new HemisphereLight(0xffffff, 0xffffff, 1.9);
  readonly #reach = uniform(1).setGroup(renderGroup);
  readonly #toSun = uniform(new Vector3()).setGroup(renderGroup);
  readonly #colors = {
    zenith: sharedColor(),
    horizon: sharedColor(),
    glow: sharedColor(),
    sun: sharedColor(),
    ambient: sharedColor(),
  };
  /** 1 while a plain stands in for missing ground, and 1 while the backdrop is only that plain. */
  readonly #standIn = uniform(0).setGroup(renderGroup);
  readonly #standInOnly = uniform(0).setGroup(renderGroup);
  /** 1 if a ray that passes under the caves' ceiling without meeting ground must be in a cave. */
  readonly #endsInCaves = uniform(0).setGroup(renderGroup);
  readonly #volumes: NoiseVolumes;
  readonly #murk: Murk;
  readonly #scene: Scene;
  readonly #haze: Node;

  constructor({ ground }: World, options: SkyOptions) {
    const { renderer, scene, volumes, murk, viewDistance } = options;
    const budget = { reaches: [14, 60, 280], mapTexels: 2048, mountainTexels: 512 };
    const viewpoint = this.#viewpoint;
    this.#options = options;
    if (options.shadows)
      this.#shadows = new Shadows({ renderer, scene, viewpoint, ground, viewDistance, budget });
    this.#sun.intensity = 2.7;
    this.#scene = scene;
    this.#volumes = volumes;
    this.#murk = murk;
    this.backdrop = new Backdrop((direction) => this.#backdropNode(direction));
    this.#haze = this.#hazeNode();
    scene.add(this.#sun, this.#ambient, this.backdrop);
  }

  /** How bright the sky's light is: about 1 by day, and near 0 at night. */
  get brightness(): number {
    return this.#ambient.color.g / 0.6;
  }

  /** The light of sun and sky on a level surface, as a factor on its colour. */
  get lightOnLevelGround(): Node<'vec3'> {
    const { sun, ambient } = this.#colors;
    const direct = sun.mul(this.#toSun.y.max(0)).mul(this.#sun.intensity);
    return direct.add(ambient.mul(this.#ambient.intensity)).div(Math.PI);
  }

  /**
   * Call before each frame. The haze closes at `reach` metres, to hide where the ground ends. While the ground
   * around the eye is missing or coarse, a plain stands in for it below the horizon.
   */
  update(reach: number, isGroundMissing: boolean): void {
    // Claimed here, since a view that is being replaced holds the scene's fog until it is disposed.
    if (!this.#scene.fog) this.#scene.fogNode ??= this.#haze;
    const isWhole = this.#murk.isEnclosed || !(this.#scene.background || this.#scene.backgroundNode);
    this.#reach.value = reach;
    this.#standIn.value = Number(isGroundMissing);
    this.#standInOnly.value = Number(!isWhole);
    this.#endsInCaves.value = Number(this.#murk.isEnclosed || !isGroundMissing);
    this.backdrop.visible = isWhole || isGroundMissing;

    const { camera, caves } = this.#options;
    const eye = camera.getWorldPosition(this.#viewpoint.eye);
    const isSunOut = this.#toSun.value.y > 0 && caves.sightFrom(eye.y).top >= caves.ceiling;
    this.#shadows?.update(isSunOut ? this.#toSun.value : undefined, this.casters, camera.layers.mask);
  }

  /** What level water mirrors in a direction. Low down that is most likely land, so it is darker than the sky. */
  reflection(mirrored: Node<'vec3'>): Node<'vec3'> {
    const direction = vec3(mirrored.x, mirrored.y.abs(), mirrored.z).toVar();
    const glitter = this.#colors.sun.mul(direction.dot(this.#toSun).max(0).pow(700).mul(25));
    const land = smoothstep(0.03, 0.26, direction.y).oneMinus().mul(0.72);
    return mix(this.#skyNode(direction), this.#landNode(), land).add(glitter);
  }

  setHour(hour: number): void {
    const toSun = this.#toSun.value.copy(sunDirectionAt(hour));
    const rise = MathUtils.clamp(toSun.y, PALETTES[0].rise, PALETTES[PALETTES.length - 1].rise);
    const above = PALETTES.findIndex((palette, i) => i > 0 && palette.rise >= rise);
    const [low, high] = [PALETTES[above - 1], PALETTES[above]];
    const share = MathUtils.inverseLerp(low.rise, high.rise, rise);
    for (const name of ['zenith', 'horizon', 'glow', 'sun', 'ambient'] as const) {
      this.#colors[name].value.set(low[name]).lerp(new Color(high[name]), share);
    }

    this.#sun.position.copy(toSun);
    this.#sun.color.copy(this.#colors.sun.value);
    this.#ambient.color.copy(this.#colors.ambient.value);
    this.#ambient.groundColor.copy(this.#ambient.color).multiply(new Color(0xb0a582));
  }

  dispose(): void {
    const { backdrop } = this;
    this.#shadows?.dispose();
    this.#scene.remove(this.#sun, this.#ambient, backdrop);
    if (this.#scene.fogNode === this.#haze) this.#scene.fogNode = null;
    for (const resource of [this.#sun, this.#ambient, backdrop.geometry, backdrop.material])
      resource.dispose();
  }

  /** The colour of cloudless air in a direction. */
  #air(direction: Node<'vec3'>): Node<'vec3'> {
    const { zenith, horizon, glow } = this.#colors;
    const lowness = direction.y.max(0).mul(-4.2).exp();
    const sunward = direction.dot(this.#toSun).sub(1);
    const halo = sunward.mul(3).exp().mul(lowness).mul(0.55).add(sunward.mul(40).exp().mul(0.5));
    return mix(zenith, horizon, lowness).add(glow.mul(halo));
  }

  #landNode(): Node<'vec3'> {
    return color(0x566640).rgb.mul(this.lightOnLevelGround);
  }

  #backdropNode(towards: Node<'vec3'>): Node<'vec3'> {
    return Fn(() => {
      const direction = towards.toVar();
      Discard(direction.y.mul(this.#standInOnly).greaterThan(0));
      const land = smoothstep(0, 0.12, direction.y.negate()).mul(this.#standIn);
      const seen = mix(this.#skyNode(direction), this.#landNode(), land);
      return this.#murk.over(seen, direction.y, this.#reach.mul(this.#endsInCaves));
    })();
  }

  #skyNode(towards: Node<'vec3'>): Node<'vec3'> {
    const { mottle } = this.#volumes;
    const { sun, ambient, glow } = this.#colors;
    return Fn(() => {
      const direction = towards.toVar();
      const sunward = direction.dot(this.#toSun).toVar();
      const disc = smoothstep(0.99985, 0.99993, sunward).mul(8);
      const sky = this.#air(direction).add(sun.mul(disc)).toVar();

      If(direction.y.greaterThan(0.03), () => {
        // The offset in the divisor curves the cloud sheet down to the horizon.
        const sheet = direction.xz.div(direction.y.add(0.16)).toVar();
        const slice = vec3(sheet.x, sheet.dot(vec2(0.31, 0.17)), sheet.y);
        const banks = texture3D(mottle, slice.mul(0.13), 0).toVar();
        const wisps = texture3D(mottle, slice.zyx.mul(0.61), 0);
        const thickness = banks.w.mul(0.78).add(wisps.w.mul(0.22)).toVar();
        const cover = smoothstep(0.51, 0.7, thickness).mul(smoothstep(0.03, 0.22, direction.y));
        const lit = sun.mul(smoothstep(0.6, 0.85, thickness).mul(-0.2).add(0.55));
        const cloud = ambient
          .mul(0.6)
          .add(lit)
          .add(glow.mul(sunward.sub(1).mul(4).exp().mul(0.4)));
        sky.assign(mix(sky, cloud, cover.mul(0.9)));
      });
      return sky;
    })();
  }

  #hazeNode(): Node {
    return Fn(() => {
      const ray = vec4(positionView, 0).mul(cameraViewMatrix).xyz.toVar();
      const distance = ray.length().toVar();
      const closing = smoothstep(this.#reach.mul(0.72), this.#reach, distance);
      const clarity = vec3(distance).div(HAZE_DEPTH).negate().exp().mul(closing.oneMinus());
      return vec4(mix(this.#air(ray.div(distance)), output.rgb, clarity), output.a);
    })();
  }
}
