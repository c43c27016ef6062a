// Screen-space ambient occlusion, after McGuire's "Scalable Ambient Obscurance". three.js's own wants a target of
// normals, which every material would have to fill; this finds them from depth.
import {
  float,
  getViewPosition,
  If,
  ivec2,
  Loop,
  luminance,
  mix,
  PI2,
  projectionDepth,
  reference,
  select,
  smoothstep,
  texture,
  textureLoad,
  uniform,
  vec2,
  vec4,
} from 'three/tsl';
import {
  type Camera,
  type DepthTexture,
  HalfFloatType,
  type Node,
  RedFormat,
  RenderTarget,
  RGFormat,
  Vector2,
  type WebGPURenderer,
} from 'three/webgpu';
import { GOLDEN_ANGLE } from '../../math/turns.ts';
import { QuadPass } from '../renderer/quad-pass.ts';
import { overGrid } from './over-grid.ts';
import type { OcclusionEffort } from './settings.ts';

/** Metres within which things occlude, and how much that grows with each metre from the eye. */
const RADIUS = { near: 0.7, growth: 0.015 };
/** The radius never covers more of the picture's height than this. */
const WIDEST = 0.12;
/** Metres from the eye over which it fades out, since haze must not be darkened. */
const FADE = { from: 120, to: 350 };
/** The sine of the least angle that occludes, which keeps the facets of smooth ground from showing. */
const BIAS = 0.15;
const INTENSITY = 3;
const DARKEST = 0.3;
/** Pixels along the tile within which each takes other samples. */
const TILE = 3;
/** A tent this wide weighs every pixel of the tile alike, and so leaves no pattern. */
const BLUR = 2 * TILE - 1;

export class Occlusion {
  readonly #scene: RenderTarget;
  readonly #camera: Camera;
  readonly #effort: OcclusionEffort;
  /** Openness, and metres of depth. */
  readonly #noisy = new RenderTarget(1, 1, { type: HalfFloatType, format: RGFormat, depthBuffer: false });
  readonly #smooth = new RenderTarget(1, 1, { format: RedFormat, depthBuffer: false });
  readonly #sceneSize = uniform(new Vector2());
  readonly #size = uniform(new Vector2());
  readonly #projection;
  readonly #unprojection;
  readonly #sample = new QuadPass('karst occlusion', (uv) => this.#sampleAround(uv));
  readonly #blur = new QuadPass('karst occlusion blur', (uv) => this.#blurAround(uv));

  /** @param scene Must have a depth texture. */
  constructor(scene: RenderTarget, camera: Camera, effort: OcclusionEffort) {
    this.#scene = scene;
    this.#camera = camera;
    this.#effort = effort;
    this.#projection = uniform(camera.projectionMatrix);
    this.#unprojection = uniform(camera.projectionMatrixInverse);
  }

  /** Only light from all around is occluded. A bright pixel has most of its light from the sun, or is a flame. */
  apply(color: Node<'vec3'>, uv: Node<'vec2'>): Node<'vec3'> {
    const directness = smoothstep(0.1, 1, luminance(color));
    return color.mul(mix(texture(this.#smooth.texture, uv).r, 1, directness));
  }

  render(renderer: WebGPURenderer): void {
    const { width, height } = this.#scene;
    const shrinkage = Math.ceil(height / this.#effort.mostRows);
    const { x: columns, y: rows } = this.#size.value.set(width, height).divideScalar(shrinkage).ceil();
    this.#sceneSize.value.set(width, height);
    this.#noisy.setSize(columns, rows);
    this.#smooth.setSize(columns, rows);
    this.#sample.fill(renderer, this.#noisy);
    this.#blur.fill(renderer, this.#smooth);
  }

  dispose(): void {
    for (const resource of [this.#sample, this.#blur, this.#noisy, this.#smooth]) resource.dispose();
  }

  /** The point in view space at the very centre of a pixel. Anywhere else, ground seen at a slant would shade itself. */
  #pointAt(place: Node<'vec2'>): Node<'vec3'> {
    const pixel = place.floor().clamp(vec2(0), this.#sceneSize.sub(1)).toVar();
    const [near, far] = ['near', 'far'].map((plane) => reference(plane, 'float', this.#camera));
    const depth = textureLoad(this.#scene.depthTexture as DepthTexture, ivec2(pixel)).r;
    return getViewPosition(
      pixel.add(0.5).div(this.#sceneSize),
      projectionDepth(depth, near, far),
      this.#unprojection,
    ).toVar();
  }

  /** The step to the next pixel along a surface, taken on the side that does not cross an edge. */
  #tangentAt(pixel: Node<'vec2'>, point: Node<'vec3'>, step: Node<'vec2'>): Node<'vec3'> {
    const ahead = this.#pointAt(pixel.add(step)).sub(point).toVar();
    const behind = point.sub(this.#pointAt(pixel.sub(step))).toVar();
    return select(ahead.z.abs().lessThan(behind.z.abs()), ahead, behind);
  }

  #sampleAround(uv: Node<'vec2'>): Node<'vec4'> {
    const { samples } = this.#effort;
    // One pixel in from the picture's edge, so that there are neighbours on all sides.
    const pixel = uv
      .mul(this.#sceneSize)
      .add(0.25)
      .floor()
      .clamp(vec2(1), this.#sceneSize.sub(2))
      .add(0.5)
      .toVar();
    const point = this.#pointAt(pixel);
    const depth = point.z.negate().toVar();
    const openness = float(1).toVar();

    If(depth.lessThan(FADE.to), () => {
      const down = this.#tangentAt(pixel, point, vec2(0, 1));
      const normal = down
        .cross(this.#tangentAt(pixel, point, vec2(1, 0)))
        .normalize()
        .toVar();
      const edge = this.#projection.mul(vec4(0, 1, point.z, 1)).toVar();
      const centre = this.#projection.mul(vec4(0, 0, point.z, 1));
      const heightsPerMetre = edge.y.sub(centre.y).div(edge.w).abs().div(2).toVar();
      const radius = depth
        .mul(RADIUS.growth)
        .add(RADIUS.near)
        .min(float(WIDEST).div(heightsPerMetre))
        .toVar();
      const pixels = radius.mul(heightsPerMetre).mul(this.#sceneSize.y).toVar();
      const inTile = uv.mul(this.#size).floor().add(0.5).mod(TILE).floor();
      const turn = inTile
        .dot(vec2(1, TILE))
        .add(0.5)
        .div(TILE * TILE)
        .toVar();

      const sum = float(0).toVar();
      Loop(samples, ({ i }) => {
        const angle = float(i).mul(GOLDEN_ANGLE).add(turn.mul(PI2).mul(4)).toVar();
        const reach = float(i).add(turn).div(samples).mul(pixels).add(1);
        const away = this.#pointAt(pixel.add(vec2(angle.cos(), angle.sin()).mul(reach)))
          .sub(point)
          .toVar();
        const metres = away.length().toVar();
        const rise = away.dot(normal).div(metres.max(1e-4)).sub(BIAS).max(0);
        sum.addAssign(rise.mul(smoothstep(0.6, 2, metres.div(radius)).oneMinus()));
      });
      const strength = smoothstep(FADE.from, FADE.to, depth)
        .oneMinus()
        .mul(INTENSITY / samples);
      openness.assign(sum.mul(strength).oneMinus().max(DARKEST));
    });
    return vec4(openness, depth.min(2 * FADE.to), 0, 1);
  }

  #blurAround(uv: Node<'vec2'>): Node<'vec4'> {
    const noisy = this.#noisy.texture;
    const depth = texture(noisy, uv, 0).g.toVar();
    const sum = vec2(0).toVar();
    overGrid(BLUR, (tap) => {
      const offset = tap.sub(0.5).mul(BLUR).toVar();
      const tent = float(TILE).sub(offset.abs()).toVar();
      const read = texture(noisy, uv.add(offset.div(this.#size)), 0).toVar();
      const likeness = smoothstep(0.04, 0.15, read.g.sub(depth).abs().div(depth.abs().max(1e-3))).oneMinus();
      sum.addAssign(vec2(read.r, 1).mul(likeness.mul(tent.x).mul(tent.y)));
    });
    return vec4(sum.x.div(sum.y), 0, 0, 1);
  }
}
