import { MathUtils, type PerspectiveCamera, type WebGPURenderer } from 'three/webgpu';
import { MOST_PIXEL_RATIO } from './device.ts';

/** Degrees from top to bottom. An upright window opens from the first towards the last, to see more across. */
const FIELD_OF_VIEW = { usual: 60, widest: 85 };

/** Gives the picture the size and the shape that the page gives the canvas. */
export class CanvasFit {
  readonly #renderer: WebGPURenderer;
  readonly #camera: PerspectiveCamera;
  #hasChanged = true;
  #pixelRatio = devicePixelRatio;

  constructor(renderer: WebGPURenderer, camera: PerspectiveCamera) {
    this.#renderer = renderer;
    this.#camera = camera;
    this.update();
    // As a phone turns, the window's resize event may come before its new size does.
    new ResizeObserver(() => {
      this.#hasChanged = true;
    }).observe(renderer.domElement);
  }

  /** Call it just before drawing, since a new size empties the canvas. It returns whether there is one. */
  update(): boolean {
    if (!this.#hasChanged && this.#pixelRatio === devicePixelRatio) return false;
    this.#hasChanged = false;
    this.#pixelRatio = devicePixelRatio;
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    // A hidden frame has no size.
    const [width, height] = [clientWidth || 1, clientHeight || 1];
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
    const { usual, widest } = FIELD_OF_VIEW;
    this.#camera.aspect = width / height;
    this.#camera.fov = MathUtils.clamp(usual / this.#camera.aspect, usual, widest);
    this.#camera.updateProjectionMatrix();
    return true;
  }
}
