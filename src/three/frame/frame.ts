import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import { Outlook } from '../../visibility/outlook.ts';
import type { Terrain } from '../terrain.ts';
import type { Buildings } from './building.ts';
import { CameraLens } from './camera-lens.ts';
import type { Output } from './output.ts';
import { roleOf, type Scenery } from './scenery.ts';

export interface FrameOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly output: Output;
  /** Whether walls and rock cull. */
  readonly portals: boolean;
  readonly scenery: readonly Scenery[];
  readonly terrain: Terrain;
  readonly buildings: Buildings;
}

/** Finds what a camera sees, and draws it. */
export class Frame {
  /** Of the view's own objects, in the last frame. */
  triangles = 0;
  draws = 0;

  readonly #options: FrameOptions;
  readonly #lens = new CameraLens();
  readonly #outlook = new Outlook();

  constructor(options: FrameOptions) {
    this.#options = options;
  }

  draw(): void {
    const { renderer, scene, camera, output, portals, scenery, terrain } = this.#options;
    output.fit();
    this.#lens.follow(camera, output.target.height);
    const outlook = this.#outlook.close(this.#lens).openScreen();
    const sight = portals ? terrain.narrow(outlook) : outlook;
    this.triangles = this.draws = 0;
    for (const part of scenery) this.triangles += part.show(sight);
    scene.traverseVisible((object) => {
      if (roleOf(object)) this.draws++;
    });
    output.present(() => renderer.render(scene, camera));
  }
}
