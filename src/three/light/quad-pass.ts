import { Fn, uv } from 'three/tsl';
import {
  NoBlending,
  type Node,
  NodeMaterial,
  QuadMesh,
  RendererUtils,
  type RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';

/** A shader that fills a texture. */
export class QuadPass {
  readonly #material = new NodeMaterial();
  readonly #quad = new QuadMesh(this.#material);
  readonly #rendererState = {} as RendererUtils.RendererState;

  constructor(name: string, shade: (uv: Node<'vec2'>) => Node<'vec4'>) {
    this.#material.fragmentNode = Fn(() => shade(uv()))();
    this.#material.setValues({ name, blending: NoBlending, depthTest: false, depthWrite: false, fog: false });
  }

  /** Leaves the renderer as it was. */
  fill(renderer: WebGPURenderer, target: RenderTarget): void {
    RendererUtils.resetRendererState(renderer, this.#rendererState);
    try {
      renderer.setRenderTarget(target);
      this.#quad.render(renderer);
    } finally {
      RendererUtils.restoreRendererState(renderer, this.#rendererState);
    }
  }

  dispose(): void {
    this.#material.dispose();
  }
}
