// three.js r188 sends bones to the GPU as float32 matrices in world space, so far from the origin a skin shakes apart.
import { Matrix4, type Skeleton, type SkinnedMesh, Vector3 } from 'three/webgpu';

const matrix = new Matrix4();
const shift = new Vector3();

/** Has a mesh's bones measured from `origin`, which the caller keeps near it. Returns what undoes that. */
export function steadySkin(mesh: SkinnedMesh, origin: Vector3): () => void {
  const { skeleton } = mesh;
  const { updateMatrixWorld, applyBoneTransform } = Object.getPrototypeOf(mesh) as SkinnedMesh;

  skeleton.update = () => writeBones(skeleton, origin);
  mesh.updateMatrixWorld = (force) => {
    updateMatrixWorld.call(mesh, force);
    mesh.bindMatrixInverse.multiply(matrix.makeTranslation(origin));
  };
  // Bounds and rays skin on the CPU, from the bones' own matrices. The origin is in each as often as its weight.
  mesh.applyBoneTransform = ((index: number, target: Vector3) => {
    applyBoneTransform.call(mesh, index, target);
    const weights = mesh.geometry.attributes.skinWeight;
    const weight = weights.getX(index) + weights.getY(index) + weights.getZ(index) + weights.getW(index);
    const isPoint = !('w' in target) || target.w !== 0;
    shift.copy(origin).applyMatrix4(matrix.copy(mesh.bindMatrixInverse).setPosition(0, 0, 0));
    const scale = isPoint ? weight : 0;
    target.x -= scale * shift.x;
    target.y -= scale * shift.y;
    target.z -= scale * shift.z;
    return target;
  }) as SkinnedMesh['applyBoneTransform'];

  return () => {
    Reflect.deleteProperty(skeleton, 'update');
    Reflect.deleteProperty(mesh, 'updateMatrixWorld');
    Reflect.deleteProperty(mesh, 'applyBoneTransform');
    mesh.updateMatrixWorld();
  };
}

function writeBones({ bones, boneInverses, boneMatrices, boneTexture }: Skeleton, origin: Vector3): void {
  for (let index = 0; index < bones.length; index++) {
    const { elements } = matrix.multiplyMatrices(bones[index].matrixWorld, boneInverses[index]);
    elements[12] -= origin.x;
    elements[13] -= origin.y;
    elements[14] -= origin.z;
    boneMatrices?.set(elements, 16 * index);
  }
  if (boneTexture) boneTexture.needsUpdate = true;
}
