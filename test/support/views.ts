import { openWorld } from 'karst';
import { WorldView } from 'karst/three';
import { PerspectiveCamera, Scene } from 'three/webgpu';
import { onTestFinished } from 'vitest';

/** A view that is disposed when the test ends. */
export function openView(headless, recipe, settings) {
  const opened = createView(headless, recipe, settings);
  onTestFinished(() => opened.view.dispose());
  return opened;
}

/** For tests that are not about light or materials, whose shaders take a software driver long to build and run. */
export const PLAIN_LOOK = { quality: 'low', shadows: false, sunPass: false, clouds: 0, tier: 'far' };

/** A short view of a recipe on a headless renderer. */
export function createView(headless, recipe, { scene = new Scene(), ...settings } = {}) {
  const camera = new PerspectiveCamera(60, 1.5, 0.1, 2000);
  const { renderer } = headless;
  const view = new WorldView(openWorld(recipe), {
    renderer,
    scene,
    camera,
    viewDistance: 150,
    time: 0,
    post: false,
    ...settings,
  });

  function aim(from, [dx, dy, dz]) {
    camera.position.set(...from);
    camera.lookAt(from[0] + dx, from[1] + dy, from[2] + dz);
  }

  /** One frame, with whatever has arrived. */
  async function draw() {
    await headless.frame(() => view.render());
    return headless.read();
  }

  /** One frame at full detail. */
  async function shoot(from, towards) {
    aim(from, towards);
    await view.ready();
    return draw();
  }
  return { view, scene, camera, aim, draw, shoot };
}
