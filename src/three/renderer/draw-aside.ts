import { RendererUtils, type RenderTarget, type WebGPURenderer } from 'three/webgpu';

/** States that are not in use, so that a frame allocates none. */
const spareStates: RendererUtils.RendererState[] = [];

/** Calls `draw` with the renderer reset and aimed at a target, and then leaves the renderer as it was. */
export function drawAside(renderer: WebGPURenderer, target: RenderTarget, draw: () => void): void {
  const state = spareStates.pop() ?? ({} as RendererUtils.RendererState);
  RendererUtils.resetRendererState(renderer, state);
  try {
    renderer.setRenderTarget(target);
    draw();
  } finally {
    RendererUtils.restoreRendererState(renderer, state);
    // A spare must keep nothing of the caller's alive.
    state.renderTarget = state.renderObjectFunction = state.mrt = null;
    spareStates.push(state);
  }
}
