import {
  equirectDirection,
  equirectUV,
  Fn,
  float,
  If,
  mix,
  renderGroup,
  smoothstep,
  texture,
  uniform,
  vec2,
  vec4,
} from 'three/tsl';
import {
  Color,
  DataTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  type Node,
  RenderTarget,
  RepeatWrapping,
  RGBAFormat,
  Vector2,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Clock } from '../frame/clock.ts';
import { QuadPass } from '../renderer/quad-pass.ts';
import { atmosphere, SLICE } from './atmosphere.ts';
import { Clouds } from './clouds.ts';
import { type Conditions, type Heavens, levelSpanning, luminanceOf } from './heavens.ts';
import { Irradiance } from './irradiance.ts';
import { starsAndMoon } from './night.ts';
import type { Viewpoint } from './viewpoint.ts';

/** Early summer at middle latitudes: the sun is up from about 5 to 19 o'clock. */
const LATITUDE = MathUtils.degToRad(45);
const DECLINATION = MathUtils.degToRad(14);
const EAST = new Vector3(1, 0, 0);

/** The sun's irradiance in space, in the units of three.js's lights. */
const SUN = 3.9;
/** Three bands of colour leave the sky darker than a camera sees it. */
const SKY_GAIN = 1.45;
/** The eye adapts: a day that is a hundred times darker looks a hundred to this power times darker. */
const ADAPTED_CONTRAST = 0.33;
/** The sky's mean luminance at noon, and the least that the eye adapts to, for a sun of 1. */
const SKY_LUMINANCE = { noon: 0.04, least: 2e-6 };
/** Under a low sun, it also adapts to the land apart from the sky, whose light then counts this many times. */
const LOW_SUN_LIFT = 1.4;
/** Past this elevation of the sun, the air has no light left. */
const NIGHTFALL = MathUtils.degToRad(-16);
const NIGHT_SKY = new Color(0.0045, 0.0075, 0.016);
/** The moon casts no shadows. Its light is a part of the sky's, and this is its irradiance. */
const MOONLIGHT = new Color(0.1, 0.135, 0.22);
const LAND_ALBEDO = new Color(0.1, 0.115, 0.055);
const RAIN_CLOUD_TINT = new Color(0.93, 1, 1.1);
/** Seconds that drifting clouds may go without being drawn into reflections. */
const REFLECTION_INTERVAL = 0.25;

export interface PhysicalSkyOptions {
  readonly viewpoint: Viewpoint;
  readonly clock: Clock;
  /** The share of the sky that clouds cover in fair weather, and the height of their base. */
  readonly clouds: number;
  readonly cloudBase: number;
  readonly cloudSteps: number;
}

/** Towards the sun. It rises in +X (east), and stands in +Z (south) at noon. */
function sunDirectionAt(hour: number, out: Vector3): Vector3 {
  const angle = ((hour - 12) / 12) * Math.PI;
  return out
    .setFromSphericalCoords(1, Math.PI / 2 - DECLINATION, -angle)
    .applyAxisAngle(EAST, LATITUDE - Math.PI / 2);
}

const [mean, cloudColor, night, scratch] = [new Color(), new Color(), new Color(), new Color()];

/** Air, clouds, sun, moon and stars at a time of day. */
export class PhysicalSky implements Heavens {
  readonly toSun = new Vector3();
  readonly sunlight = new Color();
  readonly irradiance = new Irradiance();

  readonly #options: PhysicalSkyOptions;
  readonly #clouds: Clouds;
  readonly #slice = new Float32Array(3 * SLICE.width * SLICE.height);
  readonly #airTexels = new Uint16Array(4 * SLICE.width * SLICE.height);
  readonly #air = new DataTexture(this.#airTexels, SLICE.width, SLICE.height, RGBAFormat, HalfFloatType);
  /** The sun's direction on a map, as a unit vector. */
  readonly #bearing = uniform(new Vector2()).setGroup(renderGroup);
  readonly #disc = uniform(new Color()).setGroup(renderGroup);
  readonly #starlight = uniform(0).setGroup(renderGroup);
  readonly #land = uniform(new Color());

  readonly #panorama = new RenderTarget(1, 1, {
    type: HalfFloatType,
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: LinearMipmapLinearFilter,
    wrapS: RepeatWrapping,
  });
  readonly #panoramaWidth = uniform(1).setGroup(renderGroup);
  readonly #painter = new QuadPass('karst reflections', (uv) => this.#paint(uv));
  /** The clock's time when the panorama was painted, unless it is out of date. */
  #paintedAt: number | undefined;

  constructor(options: PhysicalSkyOptions) {
    this.#options = options;
    this.#clouds = new Clouds(options.cloudBase, options.cloudSteps);
    this.#air.minFilter = this.#air.magFilter = LinearFilter;
  }

  setConditions({ hour, overcast }: Conditions): void {
    const { toSun } = this;
    const clouds = this.#clouds;
    sunDirectionAt(hour, toSun);
    clouds.toSun.value.copy(toSun);
    this.#bearing.value.set(toSun.x, toSun.z).normalize();
    clouds.cover.value = MathUtils.lerp(this.#options.clouds, 1, overcast);
    // The last gaps close only as the sky turns grey.
    const gloom = MathUtils.smoothstep(clouds.cover.value, 0.55, 1);

    atmosphere().skyAt(Math.max(Math.asin(toSun.y), NIGHTFALL), this.#slice);
    const { r, g, b } = this.#meanSky();
    const luminance = Math.max(luminanceOf(r, g, b), SKY_LUMINANCE.least);
    const sun = SUN * Math.max(1, SKY_LUMINANCE.noon / luminance) ** (1 - ADAPTED_CONTRAST);
    atmosphere()
      .sunlightAt(0.5, toSun.y, this.sunlight)
      .multiplyScalar(sun * MathUtils.smoothstep(toSun.y, -0.005, 0.02));
    atmosphere()
      .sunlightAt(2.2, toSun.y, clouds.sunlit.value)
      .multiplyScalar(sun * 0.27 * (1 - 0.9 * gloom));
    atmosphere()
      .sunlightAt(7, toSun.y, clouds.cirrus.value)
      .multiplyScalar(sun * 0.22 * (1 - gloom));
    this.#colorAir(sun * SKY_GAIN, gloom);
    this.sunlight.multiplyScalar(1 - gloom);
    this.#disc.value.copy(this.sunlight).multiplyScalar(18);
    this.#starlight.value = (1 - MathUtils.smoothstep(toSun.y, -0.2, -0.06)) * (1 - gloom);

    clouds.skylit.value
      .copy(this.#meanSky())
      .lerp(scratch.setScalar(mean.g), 0.35)
      .multiplyScalar(1.25 - 0.3 * gloom);
    clouds.skylit.value.add(scratch.copy(MOONLIGHT).multiplyScalar(0.04 * this.#starlight.value));
    clouds.cirrus.value.add(clouds.skylit.value);
    this.#fitIrradiance();
    this.#paintedAt = undefined;
  }

  update(renderer: WebGPURenderer, pictureHeight: number): void {
    const { viewpoint, clock } = this.#options;
    const hasMoved = this.#clouds.follow(viewpoint.eye, clock.seconds);
    const width = MathUtils.clamp(MathUtils.ceilPowerOfTwo(pictureHeight / 2), 64, 512);
    if (this.#paintedAt !== undefined && width === this.#panorama.width) {
      const isDue = clock.step === 0 || Math.abs(clock.seconds - this.#paintedAt) > REFLECTION_INTERVAL;
      if (!hasMoved || !isDue) return;
    }
    this.#panoramaWidth.value = width;
    this.#panorama.setSize(width, width / 2);
    this.#painter.fill(renderer, this.#panorama);
    this.#paintedAt = clock.seconds;
  }

  backdrop(towards: Node<'vec3'>): Node<'vec3'> {
    return Fn(() => {
      const direction = towards.toVar();
      const { toSun } = this.#clouds;
      const air = this.air(direction).toVar();
      const fromSun = direction.distance(toSun).toVar();
      const glare = smoothstep(0.007, 0.01, fromSun).oneMinus().add(fromSun.mul(-45).exp().mul(0.04));
      const sky = air.add(this.#disc.mul(glare).mul(smoothstep(-0.01, 0, direction.y))).toVar();
      If(this.#starlight.greaterThan(0), () => {
        sky.addAssign(starsAndMoon(direction, toSun.negate()).mul(this.#starlight));
      });
      return this.#clouds.over(sky, air, direction);
    })();
  }

  blurred(direction: Node<'vec3'>, angle: Node<'float'>): Node<'vec3'> {
    const level = levelSpanning(angle, this.#panoramaWidth);
    return texture(this.#panorama.texture, equirectUV(direction)).level(level).rgb;
  }

  air(direction: Node<'vec3'>): Node<'vec3'> {
    const towardsSun = direction.xz.dot(this.#bearing).div(direction.xz.length().max(1e-4));
    const across = towardsSun.oneMinus().mul(0.5).saturate().sqrt().sqrt();
    const up = direction.y
      .saturate()
      .asin()
      .mul(2 / Math.PI)
      .sqrt();
    const size = vec2(SLICE.width, SLICE.height);
    return texture(this.#air, vec2(across, up).mul(size.sub(1)).add(0.5).div(size)).level(float(0)).rgb;
  }

  clearness(fromEye: Node<'vec3'>): Node<'float'> {
    return this.#clouds.clearness(fromEye);
  }

  dispose(): void {
    for (const part of [this.#clouds, this.#air, this.#panorama, this.#painter]) part.dispose();
  }

  /** The nearest texel of the slice to a direction above the horizon. */
  #airAlong({ x, y, z }: Vector3, out: Color): Color {
    const bearing = this.#bearing.value;
    const towardsSun = (x * bearing.x + z * bearing.y) / Math.sqrt(x * x + z * z);
    const column = Math.round(Math.max(0, (1 - towardsSun) / 2) ** 0.25 * (SLICE.width - 1));
    const row = Math.round(Math.sqrt(Math.asin(y) / (Math.PI / 2)) * (SLICE.height - 1));
    return out.fromArray(this.#slice, 3 * (row * SLICE.width + column));
  }

  /** Sets `mean` to the slice's mean radiance, each texel counting by its solid angle. */
  #meanSky(): Color {
    let total = 0;
    mean.setScalar(0);
    for (let row = 0; row < SLICE.height; row++) {
      const height = row * Math.cos((Math.PI / 2) * (row / (SLICE.height - 1)) ** 2);
      for (let column = 0; column < SLICE.width; column++) {
        total += height * column;
        mean.add(
          scratch.fromArray(this.#slice, 3 * (row * SLICE.width + column)).multiplyScalar(height * column),
        );
      }
    }
    return mean.multiplyScalar(1 / total);
  }

  /** Brings the slice into the scene's units, adds the night's own light, and greys it by `gloom`. */
  #colorAir(gain: number, gloom: number): void {
    const slice = this.#slice;
    // Rain clouds pass on a part of the sun's light as their own.
    const { r, g, b } = this.#meanSky().multiplyScalar(gain).add(NIGHT_SKY);
    const grey = 0.75 * luminanceOf(r, g, b) + 0.06 * this.sunlight.g * Math.max(0, this.toSun.y);
    cloudColor.copy(RAIN_CLOUD_TINT).multiplyScalar(grey);
    for (let texel = 0; texel < slice.length / 3; texel++) {
      const lowness = 1 - Math.floor(texel / SLICE.width) / SLICE.height;
      scratch
        .fromArray(slice, 3 * texel)
        .multiplyScalar(gain)
        .add(night.copy(NIGHT_SKY).multiplyScalar(0.6 + lowness));
      // Three bands of colour make twilight a magenta that it never is.
      scratch.g +=
        0.75 *
        Math.max(0, Math.min(scratch.r, scratch.b) + 0.25 * Math.max(0, scratch.b - scratch.r) - scratch.g);
      scratch.lerp(cloudColor, gloom).toArray(slice, 3 * texel);
      for (let channel = 0; channel < 3; channel++)
        this.#airTexels[4 * texel + channel] = DataUtils.toHalfFloat(slice[3 * texel + channel]);
    }
    this.#air.needsUpdate = true;
  }

  #fitIrradiance(): void {
    const { cover, sunlit, skylit } = this.#clouds;
    const land = this.#land.value.copy(this.sunlight).multiplyScalar(Math.max(0, this.toSun.y) / Math.PI);
    land.add(this.#meanSky()).multiply(LAND_ALBEDO);
    cloudColor.copy(sunlit.value).multiplyScalar(0.2).add(skylit.value);
    const lift = MathUtils.lerp(LOW_SUN_LIFT, 1, MathUtils.smoothstep(this.toSun.y, 0.1, 0.55));
    this.irradiance.fit((direction, out) => {
      if (direction.y < 0) return void out.copy(land);
      const moonward = Math.max(0, -direction.dot(this.toSun)) ** 8 * 1.6 * this.#starlight.value;
      this.#airAlong(direction, out)
        .lerp(cloudColor, 0.8 * cover.value)
        .multiplyScalar(lift);
      out.add(scratch.copy(MOONLIGHT).multiplyScalar(moonward));
    });
  }

  #paint(uv: Node<'vec2'>): Node<'vec4'> {
    const direction = equirectDirection(uv).toVar();
    const air = this.air(direction).toVar();
    const sky = this.#clouds.over(air, air, direction);
    return vec4(mix(this.#land, sky, smoothstep(-0.04, 0.01, direction.y)), 1);
  }
}
