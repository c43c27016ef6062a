import { type Camera, Frustum, Matrix4, Vector3 } from 'three/webgpu';
import type { PooledChunk } from './mesh-pool.ts';

const frustum = new Frustum();
const viewProjection = new Matrix4();
const eye = new Vector3();

export function frustumOf(camera: Camera, into: Frustum): Frustum {
  viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  return into.setFromProjectionMatrix(viewProjection, camera.coordinateSystem, camera.reversedDepth);
}

/**
 * Lists the chunks that the camera can see within `reach` metres, nearest first, so that hidden ground fails the
 * depth test unshaded.
 */
export function collectVisible(
  chunks: Iterable<PooledChunk>,
  camera: Camera,
  reach = Infinity,
): PooledChunk[] {
  frustumOf(camera, frustum);
  eye.setFromMatrixPosition(camera.matrixWorld);

  const visible: { chunk: PooledChunk; distance: number }[] = [];
  for (const chunk of chunks) {
    const distance = chunk.bounds.distanceToPoint(eye);
    if (distance <= reach && frustum.intersectsBox(chunk.bounds)) visible.push({ chunk, distance });
  }
  // Ties are broken by place, so that the picture does not depend on which worker finished first.
  visible.sort((a, b) => a.distance - b.distance || comparePlaces(a.chunk, b.chunk));
  return visible.map(({ chunk }) => chunk);
}

function comparePlaces({ origin: a }: PooledChunk, { origin: b }: PooledChunk): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
