import { safeHalfFloat, texture } from 'three/tsl';
import {
  type Camera,
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  HalfFloatType,
  RenderTarget,
  UnsignedInt248Type,
  Vector2,
  Vector4,
  WebGLCoordinateSystem,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Clock } from '../frame/clock.ts';
import { keepingState } from '../renderer/draw-aside.ts';
import { Bloom } from './bloom.ts';
import { Exposure } from './exposure.ts';
import { Finish, type Shade } from './finish.ts';
import { Governor } from './governor.ts';
import { Occlusion } from './occlusion.ts';
import type { PostPlan } from './settings.ts';
import { Thumbnail } from './thumbnail.ts';

const viewport = new Vector4();
const canvasSize = new Vector2();

/** The target that a frame is drawn into, and its way to the screen. The caller's own target may have no stencil. */
export class Output {
  readonly target: RenderTarget;

  readonly #renderer: WebGPURenderer;
  readonly #clock: Clock;
  readonly #plan: PostPlan;
  readonly #governor: Governor | undefined;
  readonly #occlusion: Occlusion | undefined;
  readonly #thumbnail: Thumbnail | undefined;
  readonly #bloom: Bloom | undefined;
  readonly #exposure: Exposure | undefined;
  /** Whether the frame covers only a part of where it goes, as in a split screen. */
  #isPartial = false;
  /** For the screen and for the caller's targets, since a program may draw to both in each frame. */
  readonly #finishes: (Finish | undefined)[] = [];

  constructor(renderer: WebGPURenderer, camera: Camera, clock: Clock, plan: PostPlan) {
    this.#renderer = renderer;
    this.#clock = clock;
    this.#plan = plan;
    this.target = new RenderTarget(1, 1, {
      type: HalfFloatType,
      stencilBuffer: true,
      samples: plan.quality === 'low' ? 0 : renderer.samples,
    });
    if (plan.frameRate) this.#governor = new Governor(plan.frameRate);
    if (plan.occlusion) this.#occlusion = new Occlusion(this.target, camera, plan.occlusion);
    if (!plan.bloom && !plan.exposure) return;
    this.#thumbnail = new Thumbnail(this.target);
    if (plan.bloom) this.#bloom = new Bloom(this.#thumbnail);
    if (plan.exposure) this.#exposure = new Exposure(this.#thumbnail);
  }

  /** The share of the picture's width and height that the scene is drawn at. */
  get scale(): number {
    return this.#plan.renderScale * (this.#governor?.scale ?? 1);
  }

  /** Call once before each frame, and then `fit`. */
  govern(): void {
    this.#governor?.note(this.#clock.step);
  }

  /** Sizes the target for wherever the renderer is to draw. */
  fit(): void {
    const { target } = this;
    const renderer = this.#renderer;
    const destination = renderer.getRenderTarget();
    const whole = destination ?? renderer.getSize(canvasSize);
    const { z: width, w: height } = destination?.viewport ?? renderer.getViewport(viewport);
    this.#isPartial =
      width < whole.width || height < whole.height || (destination?.scissorTest ?? renderer.getScissorTest());
    const ratio = destination ? 1 / (1 << renderer.getActiveMipmapLevel()) : renderer.getPixelRatio();
    target.setSize(this.#scaled(width * ratio), this.#scaled(height * ratio));
    // Not until the renderer has started is it known what depth it can have.
    target.depthTexture ??= createDepth(renderer);
  }

  /** Calls `drawScene` with the target bound. */
  drawInto(drawScene: () => void): void {
    const renderer = this.#renderer;
    keepingState(renderer, () => {
      renderer.autoClear =
        renderer.autoClearColor =
        renderer.autoClearDepth =
        renderer.autoClearStencil =
          true;
      renderer.setRenderTarget(this.target);
      drawScene();
    });
  }

  /** Draws into the target, and shows the result wherever the renderer was to draw. */
  present(drawScene: () => void): void {
    const renderer = this.#renderer;
    this.drawInto(drawScene);
    this.#occlusion?.render(renderer);
    this.#thumbnail?.render(renderer);
    this.#bloom?.render(renderer);
    this.#exposure?.render(renderer, this.#clock.step);

    keepingState(renderer, () => {
      // WebGPU would clear the rest as well.
      renderer.autoClear = !this.#isPartial;
      this.#finishFor(renderer.getRenderTarget() ? 1 : 0).render(this.target);
    });
  }

  dispose(): void {
    const effects = [this.#occlusion, this.#thumbnail, this.#bloom, this.#exposure];
    for (const resource of [...this.#finishes, ...effects, this.target]) resource?.dispose();
  }

  #scaled(pixels: number): number {
    return Math.max(1, Math.ceil(Math.floor(pixels) * this.scale));
  }

  #finishFor(destination: number): Finish {
    const known = this.#finishes[destination];
    if (known?.isCurrent) return known;
    known?.dispose();
    const options = { isFinished: this.#plan.isFinished, isMultisampled: this.target.samples > 1 };
    const finish = new Finish(this.#renderer, this.#shade, options);
    this.#finishes[destination] = finish;
    return finish;
  }

  readonly #shade: Shade = (uv) => {
    let color = safeHalfFloat(texture(this.target.texture, uv)).rgb;
    color = this.#occlusion?.apply(color, uv) ?? color;
    color = this.#bloom?.apply(color, uv) ?? color;
    return this.#exposure?.apply(color) ?? color;
  };
}

function createDepth(renderer: WebGPURenderer): DepthTexture {
  const hasFloats =
    renderer.coordinateSystem === WebGLCoordinateSystem || renderer.hasFeature('depth32float-stencil8');
  const depth = new DepthTexture(
    1,
    1,
    renderer.reversedDepthBuffer && hasFloats ? FloatType : UnsignedInt248Type,
  );
  depth.format = DepthStencilFormat;
  return depth;
}
