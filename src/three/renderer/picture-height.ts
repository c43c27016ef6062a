import { Vector2, type WebGPURenderer } from 'three/webgpu';

const size = new Vector2();

/** The rows of pixels in whatever the renderer is about to draw to. Levels of detail are fitted to it. */
export function pictureHeightOf(renderer: WebGPURenderer): number {
  return (renderer.getRenderTarget() ?? renderer.getDrawingBufferSize(size)).height;
}
