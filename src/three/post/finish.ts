import { fxaa } from 'three/addons/tsl/display/FXAANode.js';
import { renderOutput, texture, uv, vec4 } from 'three/tsl';
import {
  ACESFilmicToneMapping,
  type Node,
  NoToneMapping,
  RenderPipeline,
  RenderTarget,
  type ToneMapping,
  type WebGPURenderer,
} from 'three/webgpu';
import { QuadPass } from '../renderer/quad-pass.ts';

/** Gives the linear colour at a place in the picture. */
export type Shade = (uv: Node<'vec2'>) => Node<'vec3'>;

/** The share of light that the picture's corners lose. */
const VIGNETTE = 0.22;

/** The last passes of a frame, for one state of the renderer. */
export class Finish {
  readonly #renderer: WebGPURenderer;
  readonly #toneMapping: ToneMapping;
  readonly #colorSpace: string;
  readonly #pipeline: RenderPipeline;
  /** FXAA reads colours that are ready for the screen, so it needs a pass before it. */
  readonly #jagged: { readonly pass: QuadPass; readonly target: RenderTarget } | undefined;

  constructor(
    renderer: WebGPURenderer,
    shade: Shade,
    options: { isFinished: boolean; isMultisampled: boolean },
  ) {
    this.#renderer = renderer;
    const isOffscreen = renderer.getRenderTarget() !== null;
    this.#toneMapping = renderer.toneMapping;
    this.#colorSpace = renderer.outputColorSpace;
    // Leaves that are cut out by coverage leave holes in the scene's alpha.
    this.#pipeline = new RenderPipeline(renderer, vec4(shade(uv()), 1));
    // three.js leaves a render target's colours linear.
    this.#pipeline.outputColorTransform = !isOffscreen && !options.isFinished;
    if (isOffscreen || !options.isFinished) return;

    const curve = this.#toneMapping === NoToneMapping ? ACESFilmicToneMapping : this.#toneMapping;
    const onScreen = (at: Node<'vec2'>): Node<'vec4'> => {
      const kept = at.sub(0.5).lengthSq().mul(2).pow2().mul(VIGNETTE).oneMinus();
      return renderOutput(vec4(shade(at).mul(kept), 1), curve, this.#colorSpace, true);
    };
    if (!options.isMultisampled) {
      this.#jagged = {
        pass: new QuadPass('karst finish', onScreen),
        target: new RenderTarget(1, 1, { depthBuffer: false }),
      };
    }
    this.#pipeline.outputNode = this.#jagged ? fxaa(texture(this.#jagged.target.texture)) : onScreen(uv());
  }

  /** Whether the renderer is still as it was when this was made. */
  get isCurrent(): boolean {
    const renderer = this.#renderer;
    return this.#toneMapping === renderer.toneMapping && this.#colorSpace === renderer.outputColorSpace;
  }

  /** Draws wherever the renderer is to draw, from a scene of this size. */
  render({ width, height }: RenderTarget): void {
    this.#jagged?.target.setSize(width, height);
    this.#jagged?.pass.fill(this.#renderer, this.#jagged.target);
    this.#pipeline.render();
  }

  dispose(): void {
    for (const resource of [this.#pipeline, this.#jagged?.pass, this.#jagged?.target]) resource?.dispose();
  }
}
