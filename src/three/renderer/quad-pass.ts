import { Fn, uv } from 'three/tsl';
import {
  NoBlending,
  type Node,
  NodeMaterial,
  QuadMesh,
  type RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import { drawAside } from './draw-aside.ts';

/** A shader that fills a texture. */
export class QuadPass {
  readonly #material = new NodeMaterial();
  readonly #quad = new QuadMesh(this.#material);

  constructor(name: string, shade: (uv: Node<'vec2'>) => Node<'vec4'>) {
    this.#material.fragmentNode = Fn(() => shade(uv()))();
    this.#material.setValues({ name, blending: NoBlending, depthTest: false, depthWrite: false, fog: false });
  }

  /** Leaves the renderer as it was. */
  fill(renderer: WebGPURenderer, target: RenderTarget): void {
    drawAside(renderer, target, () => this.#quad.render(renderer));
  }

  dispose(): void {
    this.#material.dispose();
  }
}
