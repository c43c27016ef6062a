// The shade of the height stack, out to the horizon. For each place, a map holds the lowest height that the sun
// reaches there, so one fetch serves ground, treetops and air alike.
import {
  Fn,
  float,
  If,
  int,
  Loop,
  mix,
  renderGroup,
  select,
  smoothstep,
  texture,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  HalfFloatType,
  MathUtils,
  type Node,
  RenderTarget,
  RGFormat,
  type TextureNode,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { clamp, WORLD_LIMIT } from '../../math/space.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import { QuadPass } from '../renderer/quad-pass.ts';
import { TslField } from '../tsl-field/tsl-field.ts';

/** Squares about one centre, side by side in a texture, each this many times as wide as the last. */
const LEVELS = 3;
const GROWTH = 4;
/** Metres across the finest square, unless the view is too long for the coarsest. */
const LEAST_WIDTH = 2048;
/** The share of a square around the eye that is read. The rest lets the centre lag behind the eye. */
const USED_SHARE = 0.72;
/** Half the height of a shadow's soft edge, for each metre from the ridge that casts it. */
const PENUMBRA = 0.012;
/** What a half float holds, and then some room to subtract. */
const HEIGHT_LIMIT = 30_000;

const createMap = (): RenderTarget =>
  new RenderTarget(1, 1, { type: HalfFloatType, format: RGFormat, depthBuffer: false });

export class MountainShade {
  readonly #ground: Ground;
  readonly #field: TslField<'height'>;
  /** Metres across the finest square. */
  readonly #width: number;

  /** Each holds a height over the centre's, and the distance to the ridge that it is due to. */
  readonly #heights = createMap();
  readonly #shade = createMap();
  readonly #spare = createMap();
  readonly #survey = new QuadPass('karst heights', (uv) => this.#heightAt(uv));
  readonly #sweep = new QuadPass('karst mountain shade', (uv) => this.#sweepAt(uv));

  readonly #center = new Vector3(Number.NaN, 0, 0);
  readonly #datum = uniform(0);
  readonly #swept = texture(this.#heights.texture);
  readonly #strideTexels = uniform(1);
  readonly #taps = uniform(1, 'int');
  readonly #texels = uniform(0).setGroup(renderGroup);
  readonly #toSun = uniform(new Vector3()).setGroup(renderGroup);
  readonly #eyeFromCenter = uniform(new Vector3()).setGroup(renderGroup);

  constructor(ground: Ground, viewDistance: number) {
    this.#ground = ground;
    this.#field = new TslField({ height: ground.graph }, ground.options);
    this.#width = Math.max(
      LEAST_WIDTH,
      MathUtils.ceilPowerOfTwo((2 * viewDistance) / GROWTH ** (LEVELS - 1)),
    );
  }

  /** Sets the texels along the side of a square: a power of two, 64 or more. */
  resize(renderer: WebGPURenderer, texels: number): void {
    if (texels === this.#texels.value) return;
    this.#texels.value = texels;
    // Three sweeps must carry a shadow well out of the square that it ends in.
    this.#taps.value = Math.ceil(Math.cbrt(3 * texels));
    this.#center.x = Number.NaN;
    for (const map of [this.#heights, this.#shade, this.#spare]) map.setSize(LEVELS * texels, texels);
    renderer.initRenderTarget(this.#shade);
  }

  /** Redraws what the eye's or the sun's move has outdated. */
  update(renderer: WebGPURenderer, eye: Vector3, toSun: Vector3): void {
    const hasMoved = this.#recenter(eye);
    this.#eyeFromCenter.value.subVectors(eye, this.#center);
    if (hasMoved) this.#survey.fill(renderer, this.#heights);
    else if (this.#toSun.value.equals(toSun)) return;
    this.#toSun.value.copy(toSun);

    // Each sweep strides as far as all of the last one's taps reached, so no texel is stepped over.
    const maps = [this.#heights, this.#shade, this.#spare, this.#shade];
    for (let sweep = 0; sweep < 3; sweep++) {
      this.#swept.value = maps[sweep].texture;
      this.#strideTexels.value = this.#taps.value ** sweep;
      this.#sweep.fill(renderer, maps[sweep + 1]);
    }
  }

  /**
   * The share of the sun that the land lets through to a point `fromEye`.
   *
   * @param ignored Metres towards the sun within which land does not count.
   */
  visibility(fromEye: Node<'vec3'>, ignored: Node<'float'>): Node<'float'> {
    return Fn(() => {
      const point = fromEye.add(this.#toSun.mul(ignored)).toVar();
      const level = this.#levelHolding(point.xz.div(USED_SHARE)).toVar();
      const finer = level
        .ceil()
        .clamp(0, LEVELS - 1)
        .toVar();
      const lit = this.#litAt(point, finer).toVar();
      const nextShare = smoothstep(-0.2, 0, level.sub(finer)).toVar();
      If(nextShare.greaterThan(0).and(finer.lessThan(LEVELS - 1)), () => {
        lit.assign(mix(lit, this.#litAt(point, finer.add(1)), nextShare));
      });
      return lit;
    })();
  }

  /** A rough mean of the sun's share over the ray from the eye to a point. */
  visibilityAlong(fromEye: Node<'vec3'>): Node<'float'> {
    const ray = fromEye.toVar();
    const softness = ray.length().mul(0.06).add(20).toVar();
    const shade = texture(this.#shade.texture);
    const [near, far] = [0.3, 0.75].map((share) => {
      const point = ray.mul(share).add(this.#eyeFromCenter).toVar();
      return smoothstep(
        -1,
        1,
        point.y
          .sub(this.#read(shade, point.xz, float(LEVELS - 1)).x)
          .div(softness)
          .add(0.6),
      );
    });
    return near.add(far).mul(0.5);
  }

  dispose(): void {
    const parts = [this.#field, this.#heights, this.#shade, this.#spare, this.#survey, this.#sweep];
    for (const part of parts) part.dispose();
  }

  /** Returns whether the centre moved. It moves by whole texels of every square, so that no shadow shifts. */
  #recenter(eye: Vector3): boolean {
    const widest = this.#width * GROWTH ** (LEVELS - 1);
    const step = Math.max(this.#width / 8, widest / this.#texels.value);
    const limit = Math.floor((WORLD_LIMIT - widest) / step);
    const x = clamp(Math.round(eye.x / step), -limit, limit) * step;
    const z = clamp(Math.round(eye.z / step), -limit, limit) * step;
    if (x === this.#center.x && z === this.#center.z) return false;

    this.#datum.value = Math.round(this.#ground.heightAt(x, z) / 64) * 64;
    this.#center.set(x, this.#datum.value, z);
    this.#field.setSites(
      Array.from({ length: LEVELS }, (_, level) => {
        const half = (this.#width * GROWTH ** level) / 2;
        return { origin: [x, z], box: { min: [x - half, 0, z - half], max: [x + half, 0, z + half] } };
      }),
    );
    return true;
  }

  #widthOf(level: Node<'float'>): Node<'float'> {
    return level.mul(Math.log2(GROWTH)).exp2().mul(this.#width);
  }

  /** The level, with its fraction, whose edge passes through a point that is measured from its middle. */
  #levelHolding(point: Node<'vec2'>): Node<'float'> {
    const widths = point.x
      .abs()
      .max(point.y.abs())
      .mul(2 / this.#width);
    return widths.max(1e-6).log2().div(Math.log2(GROWTH));
  }

  #placeOf(uv: Node<'vec2'>): { level: Node<'float'>; point: Node<'vec2'> } {
    const across = uv.x.mul(LEVELS);
    const level = across.floor().toVar();
    return { level, point: vec2(across.fract(), uv.y).sub(0.5).mul(this.#widthOf(level)).toVar() };
  }

  #read(map: TextureNode, point: Node<'vec2'>, level: Node<'float'>): Node<'vec2'> {
    const edge = float(0.5).sub(float(0.5).div(this.#texels));
    const inSquare = point.div(this.#widthOf(level)).clamp(vec2(edge.negate()), vec2(edge)).add(0.5);
    return map.sample(vec2(inSquare.x.add(level).div(LEVELS), inSquare.y)).level(float(0)).xy;
  }

  #heightAt(uv: Node<'vec2'>): Node<'vec4'> {
    const { level, point } = this.#placeOf(uv);
    const { height } = this.#field.read(int(level), vec3(point.x, 0, point.y));
    return vec4(height.sub(this.#datum).clamp(-HEIGHT_LIMIT, HEIGHT_LIMIT), 0, 0, 1);
  }

  #sweepAt(uv: Node<'vec2'>): Node<'vec4'> {
    const { level, point } = this.#placeOf(uv);
    const stride = this.#widthOf(level).mul(this.#strideTexels).div(this.#texels).toVar();
    const step = this.#toSun.mul(stride.div(this.#toSun.xz.length().max(0.01))).toVar();
    const highest = vec2(-HEIGHT_LIMIT, 0).toVar();
    Loop({ start: int(0), end: this.#taps, type: 'int' }, ({ i }) => {
      const along = step.mul(float(i)).toVar();
      const at = point.add(along.xz).toVar();
      const holder = this.#levelHolding(at).ceil().max(level).toVar();
      const cast = this.#read(this.#swept, at, holder.min(LEVELS - 1))
        .add(vec2(along.y.negate(), stride.mul(float(i))))
        .toVar();
      highest.assign(select(cast.x.greaterThan(highest.x).and(holder.lessThan(LEVELS)), cast, highest));
    });
    return vec4(highest.x, highest.y.min(HEIGHT_LIMIT), 0, 1);
  }

  #litAt(fromEye: Node<'vec3'>, level: Node<'float'>): Node<'float'> {
    // The map knows the ground only to a texel, so a point is looked up from farther along its ray.
    const texel = this.#widthOf(level).div(this.#texels).toVar();
    const point = fromEye
      .add(this.#eyeFromCenter)
      .add(this.#toSun.mul(texel.mul(2)))
      .toVar();
    const shade = this.#read(texture(this.#shade.texture), point.xz, level).toVar();
    const softness = shade.y.mul(PENUMBRA).add(texel.mul(0.15));
    return smoothstep(-1, 1, point.y.add(texel.mul(0.15)).sub(shade.x).div(softness));
  }
}
