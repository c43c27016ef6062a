import { texture, vec4 } from 'three/tsl';
import { HalfFloatType, RenderPipeline, RenderTarget, Vector2, type WebGPURenderer } from 'three/webgpu';

const size = new Vector2();

/** The target that a frame is drawn into, and its way to the screen. The caller's own target may have no stencil. */
export class Output {
  readonly target: RenderTarget;

  readonly #renderer: WebGPURenderer;
  readonly #pipeline: RenderPipeline;

  constructor(renderer: WebGPURenderer) {
    this.#renderer = renderer;
    this.target = new RenderTarget(1, 1, {
      type: HalfFloatType,
      stencilBuffer: true,
      samples: renderer.samples,
    });
    // The edges of leaves leave their cover in the alpha.
    this.#pipeline = new RenderPipeline(renderer, vec4(texture(this.target.texture).rgb, 1));
  }

  /** Call before each frame. */
  fit(): void {
    const { width, height } = this.#renderer.getRenderTarget() ?? this.#renderer.getDrawingBufferSize(size);
    this.target.setSize(width, height);
  }

  /** Calls `drawScene` with the target bound, and shows the result wherever the renderer was to draw. */
  present(drawScene: () => void): void {
    const renderer = this.#renderer;
    const { autoClear } = renderer;
    const destination = renderer.getRenderTarget();
    renderer.autoClear = true;
    renderer.setRenderTarget(this.target);
    try {
      drawScene();
    } finally {
      renderer.autoClear = autoClear;
      renderer.setRenderTarget(destination);
    }
    // three.js leaves a render target's colours linear.
    if (this.#pipeline.outputColorTransform !== !destination) this.#pipeline.needsUpdate = true;
    this.#pipeline.outputColorTransform = !destination;
    this.#pipeline.render();
  }

  dispose(): void {
    this.#pipeline.dispose();
    this.target.dispose();
  }
}
