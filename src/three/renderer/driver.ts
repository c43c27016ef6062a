import type { WebGPURenderer } from 'three/webgpu';

/** What an initialised renderer's GPU or software driver calls itself. A browser may say little, or nothing. */
export function driverOf(renderer: WebGPURenderer): string {
  const { device, gl } = renderer.backend as { device?: GPUDevice; gl?: WebGL2RenderingContext };
  if (gl)
    return gl.getParameter(
      gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
    );
  const info = (device as GPUDevice).adapterInfo;
  return `${info.architecture} ${info.device} ${info.description}`.trim();
}
