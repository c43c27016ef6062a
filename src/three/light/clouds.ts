// A layer of heaped clouds that rays are marched through, under a sheet of cirrus.
import {
  Break,
  Fn,
  float,
  If,
  int,
  Loop,
  mix,
  renderGroup,
  smoothstep,
  texture,
  texture3D,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { Color, type Node, Vector2, Vector3 } from 'three/webgpu';
import { COVER_TEXELS, createCloudNoise } from './cloud-noise.ts';

/** Metres after which the clouds repeat. Their lumps repeat a whole number of times in that. */
const PERIOD = 24_000;
const BILLOW_REPEATS = 16;
const FRAY_REPEATS = 67;
const THICKNESS = 800;
const CIRRUS_HEIGHT = 6000;
/** Metres a second, along X and Z. */
const WIND = new Vector2(9, 4);
/** However high the eye flies, the clouds stay this far above it, since they are drawn behind all else. */
const LEAST_CLEARANCE = 500;
/** Gives the layer a horizon, some tens of kilometres off. */
const CURVATURE = 0.03;
/** The share of light that a metre of dense cloud takes. */
const EXTINCTION = 0.016;
/** Metres that a ray can safely go, for each unit of its depth out of a cloud. */
const STRIDE = 330;
/** The share of the sun that a cloud takes from the ground under it. */
const SHADOW_DEPTH = 0.68;
/** Metres at which haze has hidden 63% of a cloud. */
const HAZE_DEPTH = 26_000;

export class Clouds {
  /** The share of the sky that they cover. */
  readonly cover = uniform(0).setGroup(renderGroup);
  readonly toSun = uniform(new Vector3()).setGroup(renderGroup);
  /** The radiance of a cloud's sunlit side, of the cirrus, and of a cloud that only the sky lights. */
  readonly sunlit = uniform(new Color()).setGroup(renderGroup);
  readonly cirrus = uniform(new Color()).setGroup(renderGroup);
  readonly skylit = uniform(new Color()).setGroup(renderGroup);

  readonly #noise = createCloudNoise();
  readonly #baseHeight: number;
  readonly #steps: Node<'int'>;
  /** The eye's place in the drifting layer, whose base is at a height of zero. */
  readonly #eye = uniform(new Vector3()).setGroup(renderGroup);

  /** @param steps Samples along each ray. */
  constructor(baseHeight: number, steps: number) {
    this.#baseHeight = baseHeight;
    // As a uniform, it keeps drivers from unrolling the march.
    this.#steps = uniform(steps, 'int');
  }

  /** Returns whether they have moved against the eye. */
  follow(eye: Vector3, seconds: number): boolean {
    const x = (eye.x - WIND.x * seconds) % PERIOD;
    const y = eye.y - this.#baseHeight;
    const z = (eye.z - WIND.y * seconds) % PERIOD;
    const place = this.#eye.value;
    const hasMoved = x !== place.x || y !== place.y || z !== place.z;
    place.set(x, y, z);
    return hasMoved;
  }

  /** The share of the sun that they let through to a point `fromEye`. */
  clearness(fromEye: Node<'vec3'>): Node<'float'> {
    const point = fromEye.add(this.#eye);
    const climb = float(THICKNESS / 5).sub(point.y);
    const crossing = point.xz.add(this.toSun.xz.mul(climb.div(this.toSun.y.max(0.12))));
    return smoothstep(0, 0.3, this.#fullness(crossing, float(0)))
      .mul(-SHADOW_DEPTH)
      .add(1);
  }

  /** Lays the clouds over the sky along a direction. They fade with distance into `air`. */
  over(sky: Node<'vec3'>, air: Node<'vec3'>, direction: Node<'vec3'>): Node<'vec3'> {
    return Fn(() => {
      const seen = sky.toVar();
      If(direction.y.greaterThan(0).and(this.cover.greaterThan(0)), () => {
        const rise = direction.y
          .mul(direction.y)
          .add(CURVATURE ** 2)
          .sqrt()
          .toVar();
        const ray = vec3(direction.x, rise, direction.z).toVar();
        seen.assign(mix(seen, this.cirrus, this.#cirrusAlong(ray)));

        const distance = this.#eye.y.negate().max(LEAST_CLEARANCE).div(rise).toVar();
        const heaps = this.#march(ray, distance, direction.dot(this.toSun)).toVar();
        const clarity = distance
          .div(-HAZE_DEPTH)
          .exp()
          .mul(smoothstep(0, 0.03, direction.y));
        seen.assign(seen.mul(heaps.a.oneMinus()).add(mix(air.mul(heaps.a), heaps.rgb, clarity)));
      });
      return seen;
    })();
  }

  dispose(): void {
    for (const each of Object.values(this.#noise)) each.dispose();
  }

  /** Above zero under a cloud, and about 1 under the tallest. */
  #fullness(place: Node<'vec2'>, level: Node<'float'>): Node<'float'> {
    const rank = texture(this.#noise.cover, place.div(PERIOD)).level(level).x;
    return rank.add(this.cover.mul(1.2)).sub(1).div(this.cover.mul(0.6).add(0.25));
  }

  /** How far inside a heap a point would be, were it smooth: heaps have flat bases and domed tops. */
  #depthAt(point: Node<'vec3'>, level: Node<'float'>): Node<'float'> {
    const height = point.y.div(THICKNESS).toVar();
    const fullness = this.#fullness(point.xz, level).min(1);
    return fullness.sub(height.mul(height.add(0.4)).mul(0.72)).min(height.mul(7).add(0.12));
  }

  #creasesAt(point: Node<'vec3'>): Node<'float'> {
    return texture3D(this.#noise.billows, point.mul(BILLOW_REPEATS / PERIOD), 0).x.mul(0.5);
  }

  #frayAt(point: Node<'vec3'>): Node<'float'> {
    return texture3D(this.#noise.billows, point.zxy.mul(FRAY_REPEATS / PERIOD), 0).x.mul(0.24);
  }

  #cirrusAlong(ray: Node<'vec3'>): Node<'float'> {
    const place = this.#eye.xz
      .add(ray.xz.mul(CIRRUS_HEIGHT).div(ray.y.add(0.1)))
      .div(PERIOD)
      .toVar();
    const wisps = (at: Node<'vec2'>): Node<'float'> => texture(this.#noise.cover, at).level(float(0)).y;
    const banks = wisps(place).toVar();
    const streaks = wisps(vec2(place.x.add(place.y), place.y.sub(place.x).mul(5)).add(banks.mul(0.08)));
    const amount = smoothstep(0.45, 1.1, banks).mul(streaks.mul(0.8).add(0.2));
    return amount.mul(smoothstep(0.04, 0.3, ray.y)).mul(this.cover.min(0.3).mul(0.6));
  }

  /** The light of the heaps along a ray that enters them at a distance, times its opacity. */
  #march(ray: Node<'vec3'>, distance: Node<'float'>, sunCosine: Node<'float'>): Node<'vec4'> {
    const even = float(THICKNESS).div(float(this.#steps)).div(ray.y).toVar();
    const level = even
      .mul(COVER_TEXELS / PERIOD)
      .max(1)
      .log2()
      .mul(0.6)
      .toVar();
    const softness = even.mul(0.0005).add(0.17).toVar();
    const point = this.#eye
      .add(ray.mul(distance))
      .mul(vec3(1, 0, 1))
      .toVar();
    // Thin edges scatter forwards, which lines a cloud with silver when the sun is behind it.
    const lining = sunCosine.sub(1).mul(7).exp().mul(2.2).add(0.8).toVar();
    const light = vec3(0).toVar();
    const clarity = float(1).toVar();

    Loop({ start: int(0), end: this.#steps, type: 'int' }, () => {
      const depth = this.#depthAt(point, level).toVar();
      const creases = float(0).toVar();
      If(depth.greaterThan(0), () => {
        creases.assign(this.#creasesAt(point).add(this.#frayAt(point)));
        depth.subAssign(creases);
      });
      // Steps shorten as they near a cloud, so that neighbouring rays meet its surface alike, with no dither.
      const length = depth.abs().mul(STRIDE).max(even.mul(0.45)).toVar();
      If(depth.greaterThan(0), () => {
        const sunward = point.add(this.toSun.mul(170)).toVar();
        const buried = this.#depthAt(sunward, level).sub(this.#creasesAt(sunward)).max(0);
        const overhead = this.#depthAt(point.add(this.toSun.mul(480)), level)
          .sub(0.2)
          .max(0);
        const shelter = buried.add(overhead.mul(0.6)).add(depth.mul(0.4)).toVar();
        const sun = shelter.mul(-7).exp().mul(lining).mul(0.6).add(shelter.mul(-2).exp().mul(0.4));
        const sky = point.y.div(THICKNESS).mul(0.5).add(0.62).add(creases.mul(0.8)).sub(shelter.mul(0.2));
        const density = smoothstep(0, softness, depth).mul(EXTINCTION);
        const taken = density.mul(length).negate().exp().oneMinus().mul(clarity).toVar();
        light.addAssign(this.sunlit.mul(sun).add(this.skylit.mul(sky)).mul(taken));
        clarity.subAssign(taken);
      });
      point.addAssign(ray.mul(length));
      If(clarity.lessThan(0.03).or(point.y.greaterThan(THICKNESS)), () => {
        Break();
      });
    });
    // What little the march left out must not let the sun's disc through.
    const opacity = clarity.oneMinus().div(0.97).min(1).toVar();
    return vec4(light.mul(opacity.div(clarity.oneMinus().max(1e-4))), opacity);
  }
}
