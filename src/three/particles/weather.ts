import {
  highpModelViewMatrix,
  ivec2,
  mix,
  select,
  smoothstep,
  textureLoad,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import { MathUtils, Mesh, type Scene, Vector3 } from 'three/webgpu';
import { oneOf, parse } from '../../math/schema.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { Clock } from '../frame/clock.ts';
import { type Scenery, withRole } from '../frame/scenery.ts';
import type { Sky } from '../light/sky.ts';
import { corner, createQuads, dice, ParticleMaterial, slot } from './particle-material.ts';
import { WIND } from './plumes.ts';
import { ROOF_STEP } from './roof.ts';
import { SHELTER_REACH, SHELTER_SIDE, type Shelter } from './shelter.ts';
import { WEATHERS, type WeatherKind } from './weathers.ts';

/** Metres, and metres a second. A drop's length is how far it falls while the eye sees it. */
const FALLS = {
  rain: { speed: 8, wind: 1, radius: 0.0018, length: 0.32, sway: 0, opacity: 0.4 },
  snow: { speed: 1.1, wind: 0.45, radius: 0.009, length: 0, sway: 0.22, opacity: 1 },
};
const DROPS = 30_000;
/**
 * The drops wrap round the eye in nested cubes of these widths, a third in each: dense near by, and fewer but
 * larger farther off. Each width is a whole fraction of the first, so one offset serves all.
 */
const WIDEST = 2 * (SHELTER_REACH - 1);
const NARROWING = [1, 2, 5];
/** Drops fall at this many eighths of their speed, or up to three more. Whole numbers keep the wrap seamless. */
const SLOWEST_EIGHTHS = 7;
const SECONDS_TO_CHANGE = 4;

export interface WeatherOptions {
  readonly scene: Scene;
  readonly clock: Clock;
  readonly sky: Sky;
  /** The weather disposes it. */
  readonly shelter: Shelter;
  /** The height under which there are only caves. */
  readonly ceiling: number;
}

export function checkWeather(weather: WeatherKind): WeatherKind {
  return parse(oneOf(WEATHERS), weather, 'weather');
}

/** Rain or snow around the eye, as one object. */
export class Weather implements Scenery {
  kind: WeatherKind;

  readonly #options: WeatherOptions;
  #mesh: Mesh | undefined;
  /** How hard it rains or snows, 0 to 1. It follows `kind` over a few seconds. */
  #strength = 0;
  #falling: keyof typeof FALLS = 'rain';

  /** In widths of the widest cube: how far the wind has blown, less the eye's place, and an eighth of the fall. */
  readonly #shift = uniform(new Vector3());
  readonly #fallen = uniform(0);
  readonly #streak = uniform(new Vector3());
  readonly #radius = uniform(0);
  readonly #sway = uniform(0);
  readonly #opacity = uniform(0);
  readonly #pixelRadians = uniform(0);
  /** From the shelter's centre to the eye. */
  readonly #eyeInShelter = uniform(new Vector3());

  constructor(kind: WeatherKind, options: WeatherOptions) {
    this.kind = kind;
    this.#options = options;
  }

  /** How hard it rains, 0 to 1. */
  get rain(): number {
    return this.#falling === 'rain' ? this.#strength : 0;
  }

  get meshes(): Mesh[] {
    this.#mesh ??= this.#createMesh();
    return [this.#mesh];
  }

  /** Call before each frame. What falls must stop before something else can. */
  advance(): void {
    const { step } = this.#options.clock;
    const change = step > 0 ? step / SECONDS_TO_CHANGE : 1;
    if (this.kind !== 'clear' && (this.#strength === 0 || step === 0)) this.#falling = this.kind;
    this.#strength = MathUtils.clamp(this.#strength + (this.kind === this.#falling ? change : -change), 0, 1);
    this.#options.sky.overcast = this.#strength;
  }

  show({ eye, seesLandscape, pixelsPerRadian }: Sight): number {
    const { clock, shelter, ceiling } = this.#options;
    const drops = seesLandscape && eye[1] + SHELTER_REACH > ceiling ? Math.round(this.#strength * DROPS) : 0;
    if (drops > 0) this.#mesh ??= this.#createMesh();
    if (this.#mesh) this.#mesh.visible = drops > 0;
    if (!this.#mesh?.visible) return 0;
    this.#mesh.geometry.setDrawRange(0, 6 * drops);
    const position = this.#mesh.position.fromArray(eye);
    shelter.update(eye);
    this.#eyeInShelter.value.subVectors(position, shelter.center);

    const { speed, wind, radius, length, sway, opacity } = FALLS[this.#falling];
    const shift = this.#shift.value
      .fromArray(WIND)
      .multiplyScalar(wind * clock.seconds)
      .sub(position)
      .divideScalar(WIDEST);
    shift.set(shift.x % 1, shift.y % 1, shift.z % 1);
    this.#fallen.value = ((speed * clock.seconds) / (8 * WIDEST)) % 1;
    this.#streak.value.fromArray(WIND).multiplyScalar(-wind).setY(speed).setLength(length);
    this.#radius.value = radius;
    this.#sway.value = sway;
    this.#opacity.value = opacity;
    this.#pixelRadians.value = 1 / pixelsPerRadian;
    return 2 * drops;
  }

  dispose(): void {
    this.#options.shelter.dispose();
    if (!this.#mesh) return;
    const { geometry, material } = this.#mesh.removeFromParent();
    for (const resource of [this.#mesh, geometry, material].flat()) resource.dispose();
  }

  #createMesh(): Mesh {
    const mesh = withRole('weather', new Mesh(createQuads(DROPS), this.#createMaterial()));
    Object.assign(mesh, { name: 'karst weather', visible: false, frustumCulled: false, raycast() {} });
    this.#options.scene.add(mesh);
    return mesh;
  }

  #createMaterial(): ParticleMaterial {
    const { sky, shelter } = this.#options;
    const [home, manner] = [dice(slot, 0), dice(slot, 1)];
    const cube = slot.mod(3);
    const narrowing = select(
      cube.lessThan(0.5),
      NARROWING[0],
      select(cube.lessThan(1.5), NARROWING[1], NARROWING[2]),
    ).toVar();
    const fallen = this.#fallen.mul(manner.x.mul(4).floor().add(SLOWEST_EIGHTHS)).toVar();
    const swing = fallen
      .mul(9)
      .add(manner.yz)
      .mul(2 * Math.PI)
      .sin()
      .mul(this.#sway.div(WIDEST));
    const moved = this.#shift.add(vec3(swing.x, fallen.negate(), swing.y));
    const inCube = moved.mul(narrowing).add(home).fract().sub(0.5).toVar();
    const head = inCube.mul(WIDEST).div(narrowing).toVar();

    const inShelter = head.add(this.#eyeInShelter).toVar();
    const roof = textureLoad(shelter.texture, ivec2(inShelter.xz.div(ROOF_STEP).add(SHELTER_SIDE / 2))).x;
    const isFalling = inShelter.y.greaterThan(roof);

    const headView = highpModelViewMatrix.mul(vec4(head, 1)).xyz.toVar();
    const distance = head.length().toVar();
    // The few far drops stand for many. None is thinner than a pixel, but is fainter for being drawn wider.
    const trueRadius = this.#radius
      .mul(manner.y.add(0.5))
      .mul(mix(1, 2.5, narrowing.reciprocal()))
      .toVar();
    const radius = trueRadius.max(distance.mul(this.#pixelRadians).mul(0.8)).toVar();
    const streak = highpModelViewMatrix.mul(vec4(this.#streak, 0)).xyz.toVar();
    const across = streak
      .add(vec3(1e-5, 1e-4, 0))
      .cross(headView)
      .normalize()
      .toVar();
    const along = headView.normalize().cross(across);
    const offset = across
      .mul(corner.x)
      .add(along.mul(corner.y))
      .mul(radius)
      .add(streak.mul(corner.y.max(0)));
    const positionView = headView.add(select(isFalling, offset, vec3(0)));

    const fade = smoothstep(0.38, 0.5, inCube.length())
      .oneMinus()
      .mul(smoothstep(0.3, 0.9, distance));
    const opacity = fade.mul(trueRadius.div(radius).sqrt()).mul(this.#opacity).toVarying();
    const color = vec4(
      sky.lightOnLevelGround.mul(1.25).toVarying(),
      corner.dot(corner).oneMinus().max(0).mul(opacity),
    );
    return new ParticleMaterial('karst weather', positionView, color);
  }
}
