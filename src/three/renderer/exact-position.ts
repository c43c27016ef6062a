// Keeps vertices steady at any distance from the world's origin.
import { highpModelViewMatrix, positionLocal, vec4 } from 'three/tsl';
import { type Node, NodeMaterial, type Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';

const ORIGIN_SPACING = 64;

/** Sets `origin` to a round point near the eye, from which the offsets of what is drawn are exact in float32. */
export function originNear(eye: Vec3, origin: Vector3): void {
  origin.fromArray(eye).divideScalar(ORIGIN_SPACING).round().multiplyScalar(ORIGIN_SPACING);
}

/** Multiplies the model and view matrices in doubles, whatever `renderer.highPrecision` says. */
export const exactPositionView = (): Node<'vec3'> => highpModelViewMatrix.mul(vec4(positionLocal, 1)).xyz;

/** An unlit material whose vertices are exact at any distance from the origin. */
export class ExactMaterial extends NodeMaterial {
  override setupPositionView(): Node {
    return exactPositionView();
  }
}
