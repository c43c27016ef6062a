import { float } from 'three/tsl';
import { Mesh, MeshLambertNodeMaterial, PlaneGeometry, Vector3 } from 'three/webgpu';
import { pixelsOf } from './pictures.ts';

/** Adds a level sheet that shows the sun alone, in front of all else, to a view from `openView`. */
export function addSunSheet({ scene, camera, shoot }) {
  const material = new MeshLambertNodeMaterial({ aoNode: float(0), fog: false, depthTest: false });
  const sheet = new Mesh(new PlaneGeometry(1, 1).rotateX(-Math.PI / 2), material);
  sheet.renderOrder = 1;

  /** Looks down on the sheet at height `y`. Returns each pixel's place on it, and its level from 0 to 255. */
  return async function survey(from, y) {
    sheet.position.set(from[0], y, from[2]);
    sheet.scale.setScalar(20 * (from[1] - y));
    scene.add(sheet);
    const picture = await shoot(from, [0, -1, -1e-6]);
    scene.remove(sheet);
    const { width, height } = picture;
    return pixelsOf(picture).map(([level], i) => {
      const [u, v] = [((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height];
      const ray = new Vector3(2 * u - 1, 1 - 2 * v, 0.5)
        .applyMatrix4(camera.projectionMatrixInverse)
        .transformDirection(camera.matrixWorld);
      return { level, point: ray.multiplyScalar((y - from[1]) / ray.y).add(camera.position) };
    });
  };
}

export const sunOf = (scene) => scene.getObjectByName('karst sun').position.clone().normalize();

/** How many of the pixels that an oracle puts in sun, and in shade, the picture agrees with, as shares. */
export function agreement(pixels, isShaded) {
  const threshold = Math.max(...pixels.map(({ level }) => level)) * 0.7;
  const [sun, shade] = [[], []];
  for (const { point, level } of pixels) (isShaded(point) ? shade : sun).push(level > threshold);
  const share = (list, wanted) => list.filter((isLit) => isLit === wanted).length / list.length;
  return { sun: share(sun, true), shade: share(shade, false), shadedShare: shade.length / pixels.length };
}
