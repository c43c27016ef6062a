import type { Camera, Vector3 } from 'three/webgpu';

/** Metres in front of the eye at which points leave the picture. */
const NEAREST = 0.05;

/** Moves a point from the world to the page's pixels. It returns false if the point is behind the eye. */
export function toPixels(point: Vector3, camera: Camera): boolean {
  if (point.applyMatrix4(camera.matrixWorldInverse).z > -NEAREST) return false;
  point.applyMatrix4(camera.projectionMatrix);
  point.set(((1 + point.x) * innerWidth) / 2, ((1 - point.y) * innerHeight) / 2, 0);
  return true;
}
