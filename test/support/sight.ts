import { CameraLens } from '../../src/three/frame/camera-lens.ts';
import { Outlook } from '../../src/visibility/portals/outlook.ts';

export function lensOf(camera, heightPixels = 540) {
  camera.updateMatrixWorld();
  const lens = new CameraLens();
  lens.follow(camera, heightPixels);
  return lens;
}

/** All that a three.js camera has in its frustum. */
export const sightOf = (camera, heightPixels) =>
  new Outlook().close(lensOf(camera, heightPixels)).openScreen();
