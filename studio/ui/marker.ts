// It is drawn on the page and not in the scene, so it needs no shader and stays legible at any exposure.
import type { Vec3 } from 'karst';
import { type Camera, Quaternion, Vector3 } from 'three/webgpu';
import { byId } from './page.ts';
import { toPixels } from './projection.ts';

export interface Ring {
  readonly center: Vec3;
  readonly normal: Vec3;
  readonly radius: number;
}

const SIDES = 48;
const UP = new Vector3(0, 1, 0);
const [point, center, tilt] = [new Vector3(), new Vector3(), new Quaternion()];

/** Marks where a tool would land, or nothing. */
export function showMarker(ring: Ring | undefined, camera: Camera): void {
  const path = ring ? pathOf(ring, camera) : '';
  if (byId('marker').getAttribute('d') !== path) byId('marker').setAttribute('d', path);
}

function pathOf(ring: Ring, camera: Camera): string {
  center.fromArray(ring.center);
  tilt.setFromUnitVectors(UP, point.fromArray(ring.normal));
  let path = '';
  let isJoined = false;
  for (let side = 0; side <= SIDES; side++) {
    point.setFromCylindricalCoords(ring.radius, (2 * Math.PI * side) / SIDES, 0);
    const isInFront = toPixels(point.applyQuaternion(tilt).add(center), camera);
    if (isInFront) path += `${isJoined ? 'L' : 'M'}${point.x.toFixed(1)} ${point.y.toFixed(1)}`;
    isJoined = isInFront;
  }
  return path;
}
