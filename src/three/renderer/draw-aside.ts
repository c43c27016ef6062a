import { RendererUtils, type RenderTarget, type WebGPURenderer } from 'three/webgpu';

/** States that are not in use, so that a frame allocates none. */
const spareStates: RendererUtils.RendererState[] = [];

/** Calls `draw`, and then leaves the renderer's target, clearing and other settings as they were. */
export function keepingState(renderer: WebGPURenderer, draw: () => void): void {
  restoringAfter(renderer, RendererUtils.saveRendererState, draw);
}

/** Calls `draw` with the renderer reset and aimed at a target, and then leaves the renderer as it was. */
export function drawAside(renderer: WebGPURenderer, target: RenderTarget, draw: () => void): void {
  restoringAfter(renderer, RendererUtils.resetRendererState, () => {
    renderer.setRenderTarget(target);
    draw();
  });
}

function restoringAfter(
  renderer: WebGPURenderer,
  save: typeof RendererUtils.resetRendererState,
  draw: () => void,
): void {
  const state = spareStates.pop() ?? ({} as RendererUtils.RendererState);
  save(renderer, state);
  try {
    draw();
  } finally {
    RendererUtils.restoreRendererState(renderer, state);
    // A spare must keep nothing of the caller's alive.
    state.renderTarget = state.renderObjectFunction = state.mrt = null;
    spareStates.push(state);
  }
}
