import {
  attribute,
  Fn,
  float,
  If,
  mix,
  positionView,
  positionViewDirection,
  reflect,
  renderGroup,
  screenUV,
  select,
  smoothstep,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  DoubleSide,
  type LightingModel,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  type Texture,
} from 'three/webgpu';
import type { World } from '../../index.ts';
import type { Clock } from '../frame/clock.ts';
import type { Sky } from '../light/sky.ts';
import type { Quality } from '../post/quality.ts';
import { toView, toWorld } from '../renderer/directions.ts';
import { exactPositionView } from '../renderer/exact-position.ts';
import { Behind } from './behind.ts';
import { Horizon } from './horizon.ts';
import { mirrored } from './mirror.ts';
import type { Murk } from './murk.ts';
import { caustics, DEEP_ALBEDO, REFRACTIVE_INDEX, reflectance, transmittance } from './optics.ts';
import { type Ripples, ripplesAt } from './ripples.ts';
import { daylight, surface, WaterLighting } from './water-lighting.ts';

/** The water fades in over this many metres of depth, which hides the line where it meets the ground. */
const SHORE_DEPTH = 0.03;
const FOAM_DEPTH = 0.04;
const FOAM_ALBEDO = 0.8;
/** Wet ground is this much darker. */
const WETNESS = 0.72;
/** Land that is not in the picture is mirrored in this colour. */
const LAND_ALBEDO = vec3(0.075, 0.095, 0.07);

const MIRROR_STEPS = { low: 6, medium: 10, high: 14, ultra: 24 };

const eachFrame = (read: () => number): Node<'float'> =>
  uniform(0).setGroup(renderGroup).onRenderUpdate(read);

export interface WaterOptions {
  readonly world: World;
  readonly viewDistance: number;
  readonly waves: Texture;
  readonly clock: Clock;
  readonly sky: Sky;
  readonly murk: Murk;
  readonly quality: Quality;
  /** How hard it rains, 0 to 1. */
  rain(): number;
  /** Whether the eye is in a building. */
  isIndoors(): boolean;
}

/** Still water. It refracts and mirrors what has been drawn, so it comes after all that is opaque. */
export class WaterMaterial extends NodeMaterial {
  readonly #options: WaterOptions;
  readonly #behind = new Behind();
  readonly #horizon: Horizon;

  constructor(options: WaterOptions) {
    super();
    this.#options = options;
    this.#horizon = new Horizon(options.world, options.viewDistance);
    this.colorNode = Fn(() => this.#shade())();
    this.setValues({
      name: 'karst water',
      lights: true,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  override setupLightingModel(): LightingModel {
    return new WaterLighting();
  }

  /** Fog is linear in what it covers, so the water's own share can be fogged alone. */
  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    const share = surface.borrowedShare.oneMinus().max(1e-3).toVar();
    const own = vec4(lit.rgb.div(share), 1);
    const fogged = this.#options.murk.overLit(own, (clear) => super.setupFog(builder, clear), daylight);
    return vec4(fogged.rgb.mul(share).add(surface.borrowed), 1);
  }

  override dispose(): void {
    this.#behind.dispose();
    this.#horizon.dispose();
    super.dispose();
  }

  /** Fills in `surface`, and returns the albedo of what scatters light. */
  #shade(): Node<'vec3'> {
    const { waves, clock, sky, murk, quality, rain, isIndoors } = this.#options;
    const fromEye = toWorld(positionView).toVar();
    const ray = toWorld(positionViewDirection).negate().toVar();
    const isBelow = ray.y.greaterThan(0).toVar();
    const steepness = ray.y.abs().toVar();
    const ripples = ripplesAt(waves, clock, fromEye.xz, daylight, eachFrame(rain));

    // Of ripples too small to see, the eye meets mostly the faces that lean towards it.
    const unresolved = smoothstep(0.02, 0.8, fromEye.xz.fwidth().length()).toVar();
    const roughness = unresolved.mul(ripples.gust.mul(0.035).add(0.004)).toVar();
    const tilt = ripples.slope
      .mul(select(isBelow, 2.5, 1))
      .add(ray.xz.mul(roughness))
      .negate();
    const normal = vec3(tilt.x, select(isBelow, -1, 1), tilt.y)
      .normalize()
      .toVar();
    const facing = ray.dot(normal).abs().toVar();
    // Beyond the critical angle no light leaves the water, and the surface is a mirror from below.
    const inAir = facing
      .pow2()
      .oneMinus()
      .mul(REFRACTIVE_INDEX ** 2)
      .oneMinus()
      .max(0)
      .sqrt();
    const { bed, depth, clarity, dapple } = this.#lookThrough(fromEye, ray, ripples);
    const presence = select(isBelow, 1, smoothstep(0, SHORE_DEPTH, depth)).toVar();
    const foam = select(isBelow, 0, foamAt(depth, ripples).mul(unresolved.oneMinus())).mul(presence).toVar();
    const mirrorShare = reflectance(select(isBelow, inAir, facing))
      .mul(presence)
      .mul(foam.oneMinus())
      .toVar();
    const throughShare = mirrorShare.add(foam).oneMinus().toVar();

    // A ripple that would mirror the water itself is hidden behind the next one.
    const bounce = reflect(ray, normal).toVar();
    bounce.assign(
      vec3(bounce.x, bounce.y.abs().max(steepness.mul(0.3)).mul(normal.y.sign()), bounce.z).normalize(),
    );
    // Indoors, the picture so far holds only what the windows let through, cut off wherever culling chose.
    const steps = eachFrame(() => (isIndoors() ? 0 : MIRROR_STEPS[quality]));
    const found = mirrored(this.#behind, steps, toView(bounce).toVar(), unresolved.mul(0.03).add(roughness));

    const caveLight = murk.air.fillOn(vec3(0, 1, 0), daylight).toVar();
    const ambient = sky.skyLight.rgb.mul(daylight).add(caveLight).toVar();
    const land = select(found.endsInSky, 0, this.#horizon.landTowards(bounce));
    const outdoors = mix(
      sky.radiance(bounce, roughness.mul(5)),
      LAND_ALBEDO.mul(sky.lightOnLevelGround),
      land,
    );
    const elsewhere = select(
      isBelow,
      murk.glowTowards(bounce.y.negate()),
      outdoors.mul(daylight).add(caveLight.mul(0.04)),
    );
    const albedo = DEEP_ALBEDO.mul(clarity.oneMinus()).mul(throughShare).add(foam.mul(FOAM_ALBEDO)).toVar();

    surface.normalView.assign(toView(normal));
    surface.sharpness.assign(float(1).div(unresolved.mul(ripples.gust.mul(0.012).add(0.003)).add(0.0004)));
    surface.gloss.assign(select(isBelow, 0, presence));
    surface.ambient.assign(albedo.mul(ambient).add(elsewhere.mul(mirrorShare).mul(found.trust.oneMinus())));
    const [bedShare, foundShare] = [clarity.mul(throughShare).toVar(), mirrorShare.mul(found.trust).toVar()];
    surface.dapple.assign(bed.mul(bedShare).mul(dapple));
    surface.borrowed.assign(bed.mul(bedShare).add(found.color.mul(foundShare)));
    surface.borrowedShare.assign(bedShare.add(foundShare));
    return albedo;
  }

  /** What lies beyond the surface, the metres of water over it, and the share of its light that those let by. */
  #lookThrough(
    fromEye: Node<'vec3'>,
    ray: Node<'vec3'>,
    { slope }: Ripples,
  ): { bed: Node<'vec3'>; depth: Node<'float'>; clarity: Node<'vec3'>; dapple: Node<'float'> } {
    const ahead = positionView.z.negate().toVar();
    const beyondAt = (uv: Node<'vec2'>): Node<'float'> =>
      this.#behind.distanceAt(uv).div(ahead).sub(1).toVar();
    const drop = fromEye.y.abs().toVar();
    const straight = beyondAt(screenUV);
    // At the antialiased edge of something in front, the depth is that thing's. The sheet's own rough depth serves.
    const depth = select(
      straight.greaterThan(-0.002),
      straight.mul(drop),
      attribute<'float'>('depth', 'float'),
    )
      .max(0)
      .toVar();

    const sway = toView(vec3(slope.x, 0, slope.y)).xy.mul(vec2(1, -1));
    const bent = screenUV
      .add(sway.mul(select(ray.y.greaterThan(0), 5, depth.min(1.5).mul(1.6)).div(ahead.add(1))))
      .clamp(0.001, 0.999)
      .toVar();
    const beyond = beyondAt(bent);
    const isClear = beyond.greaterThan(0).toVar();
    const bedDepth = select(isClear, beyond.mul(drop), depth).toVar();
    const bed = this.#behind.colorAt(select(isClear, bent, screenUV)).toVar();

    const [clarity, dapple] = [vec3(1).toVar(), float(0).toVar()];
    If(ray.y.lessThan(0), () => {
      // The light goes down to the bed, and comes back along the refracted ray.
      const inWater = ray.y
        .pow2()
        .oneMinus()
        .div(REFRACTIVE_INDEX ** 2)
        .oneMinus()
        .sqrt();
      clarity.assign(transmittance(bedDepth.mul(inWater.reciprocal().add(1))));
      const onBed = fromEye.mul(bedDepth.div(drop).add(1));
      dapple.assign(caustics(this.#options.clock, onBed, bedDepth));
      bed.mulAssign(mix(1, WETNESS, smoothstep(0, SHORE_DEPTH, depth)));
    });
    return { bed, depth, clarity, dapple };
  }
}

/** A line of lace in the shallows, which the swell washes in and out. Caves are too calm for it. */
function foamAt(depth: Node<'float'>, { swell, froth, gust }: Ripples): Node<'float'> {
  const nearness = depth
    .div(swell.mul(2 * FOAM_DEPTH).add(0.01))
    .sub(1)
    .abs()
    .mul(-2)
    .add(1);
  const lace = smoothstep(0.2, 0.8, froth).mul(smoothstep(0.5, 1.2, nearness.add(froth.mul(0.4))));
  return lace.mul(gust.mul(0.3).add(0.4)).mul(daylight);
}
