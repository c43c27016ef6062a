import type { WebGPURenderer } from 'three/webgpu';

const SOFTWARE_DRIVER = /swiftshader|llvmpipe|software|basic render/i;

/** Whether to animate from the start. A software driver would spend every core on it, for a frame or two a second. */
export function suitsAnimation(renderer: WebGPURenderer): boolean {
  return !matchMedia('(prefers-reduced-motion)').matches && !SOFTWARE_DRIVER.test(driverOf(renderer));
}

function driverOf(renderer: WebGPURenderer): string {
  const context = renderer.getContext() as GPUCanvasContext | WebGL2RenderingContext;
  if ('getCurrentTexture' in context) {
    const { architecture, description } = (renderer.backend as unknown as { device: GPUDevice }).device
      .adapterInfo;
    return `${architecture} ${description}`;
  }
  return context.getParameter(
    context.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER,
  );
}
