import { BufferAttribute, InstancedBufferAttribute, InstancedBufferGeometry } from 'three/webgpu';
import type { HouseMesh } from '../../world/houses/craft/mason.ts';
import { bake, type Lighting } from './baked-light.ts';

/** By a mesh's positions, which meshes that differ only in their triangles share. */
const lit = new WeakMap<Float32Array, Float32Array>();

/** Joins meshes into a geometry of one instance, with a group for each. A mesh's light is found only once. */
export function houseGeometry(
  parts: readonly (readonly [HouseMesh, () => Lighting])[],
): InstancedBufferGeometry {
  const meshes = parts.map(([mesh]) => mesh);
  for (const [mesh, lighting] of parts)
    if (!lit.has(mesh.positions)) lit.set(mesh.positions, bake(mesh, lighting()));
  const vertices = meshes.reduce((sum, { finishes }) => sum + finishes.length, 0);
  const joined = (size: number, valuesOf: (mesh: HouseMesh) => Float32Array): BufferAttribute => {
    const attribute = new BufferAttribute(new Float32Array(size * vertices), size);
    let offset = 0;
    for (const values of meshes.map(valuesOf)) {
      attribute.set(values, offset);
      offset += values.length;
    }
    return attribute;
  };

  const geometry = new InstancedBufferGeometry();
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0));
  let [start, firstVertex] = [0, 0];
  for (const mesh of meshes) {
    for (let index = 0; index < mesh.indices.length; index++)
      indices[start + index] = firstVertex + mesh.indices[index];
    geometry.addGroup(start, mesh.indices.length);
    start += mesh.indices.length;
    firstVertex += mesh.finishes.length;
  }
  geometry.attributes = {
    position: joined(3, ({ positions }) => positions),
    normal: joined(3, ({ normals }) => normals),
    grain: joined(3, ({ grains }) => grains),
    uv: joined(2, ({ uvs }) => uvs),
    baked: joined(4, ({ positions }) => lit.get(positions) as Float32Array),
    place: new InstancedBufferAttribute(new Float32Array(4), 4),
    facing: new InstancedBufferAttribute(new Float32Array([0, 1]), 2),
  };
  geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.instanceCount = 1;
  geometry.computeBoundingBox();
  geometry.computeBoundingSphere();
  return geometry;
}
