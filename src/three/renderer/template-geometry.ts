import { Float32BufferAttribute, InstancedBufferGeometry } from 'three/webgpu';

/**
 * Triangles that a vertex shader gives their shape, so `position` holds whatever that shader needs. three.js shades
 * a geometry with no normals flat, so they all point up.
 */
export function templateGeometry(positions: number[], indices: number[]): InstancedBufferGeometry {
  const up = positions.map((_, at) => Number(at % 3 === 1));
  return new InstancedBufferGeometry()
    .setIndex(indices)
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('normal', new Float32BufferAttribute(up, 3));
}
