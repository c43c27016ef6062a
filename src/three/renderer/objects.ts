// Reads the user's own three.js objects. Their flags are tested, and not their classes, since a program may hold two
// copies of three.js.

import { type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three/webgpu';
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';

export const object3dSchema = z.custom<Object3D>((value) => Object(value).isObject3D, {
  error: 'it must be an Object3D',
});

/** @param name What the message calls it. */
export function checkObject(object: Object3D, name: string): void {
  if (object?.isObject3D) return;
  throw new KarstError(
    `${name} is ${show(object)}; it must be an Object3D, such as the scene of a loaded glTF`,
  );
}

export function isMesh(node: Object3D): node is Mesh {
  return 'isMesh' in node;
}

/** The matrix of each of a mesh's instances, or of the mesh alone, where `placement` is the mesh's own. */
export function copiesOf(mesh: Mesh, placement: Matrix4): Matrix4[] {
  if (!('isInstancedMesh' in mesh)) return [placement];
  const { count, instanceMatrix } = mesh as InstancedMesh;
  return Array.from({ length: count }, (_, copy) =>
    new Matrix4().fromArray(instanceMatrix.array, 16 * copy).premultiply(placement),
  );
}
