import type { Vec3 } from 'karst';
import type { WorldView } from 'karst/three';
import { type Camera, Vector3 } from 'three/webgpu';

/** Once it has a picture, it may take this much longer to sharpen it unseen. */
const SHARPENING_MS = 1200;
/** It needs frames only to take in what its workers have made. */
const FRAME_INTERVAL_MS = 100;

/** The view of the next world. It is drawn under the one on show, until it has a picture to take over with. */
export class Understudy {
  /** Rejects if the view fails, or with the signal's reason. */
  readonly ready: Promise<void>;

  readonly #view: WorldView;
  readonly #shift: Vector3;
  #resolve!: () => void;
  #reject!: (error: unknown) => void;
  #drawnMs = -Infinity;
  #pictureMs = Infinity;

  /** `shift` is how far the camera will be moved when it takes over, in metres. */
  constructor(view: WorldView, shift: Vec3, signal: AbortSignal) {
    this.#view = view;
    this.#shift = new Vector3(...shift);
    this.ready = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    signal.addEventListener('abort', () => this.#reject(signal.reason));
  }

  /** Returns whether it drew on the canvas, which must then be drawn over. */
  rehearse(camera: Camera): boolean {
    const nowMs = performance.now();
    if (nowMs - this.#drawnMs < FRAME_INTERVAL_MS) return false;
    this.#drawnMs = nowMs;
    const position = camera.position.clone();
    camera.position.add(this.#shift);
    try {
      this.#view.render();
      const { stats, progress } = this.#view;
      if (stats.chunks + stats.patches > 0) this.#pictureMs = Math.min(this.#pictureMs, nowMs);
      if (progress === 1 || nowMs - this.#pictureMs >= SHARPENING_MS) this.#resolve();
    } catch (error) {
      this.#reject(error);
    }
    camera.position.copy(position);
    camera.updateMatrixWorld();
    return true;
  }
}
