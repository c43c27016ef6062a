// Turns a user's object, such as a glTF's scene, into the parts of a model. The object is left as it is.

import { attribute, color, texture, textureMatrix, uv, vec3, vec4 } from 'three/tsl';
import {
  Box3,
  type BufferGeometry,
  Matrix3,
  Matrix4,
  type Mesh,
  type MeshStandardMaterial,
  type Node,
  type Object3D,
  Vector3,
} from 'three/webgpu';
import { KarstError } from '../../../math/error.ts';
import { checkObject, copiesOf, isMesh } from '../../renderer/objects.ts';
import type { Part } from './model.ts';
import type { Shape } from './shape.ts';

/** The meshes in `object`, with its own origin as the foot. `name` is what errors call it. */
export function partsOf(object: Object3D, name: string): Part[] {
  checkObject(object, name);
  const meshes: { mesh: Mesh; copies: Matrix4[] }[] = [];
  const visit = (node: Object3D, toParent: Matrix4): void => {
    if (!node.visible) return;
    const local = node.matrixAutoUpdate
      ? new Matrix4().compose(node.position, node.quaternion, node.scale)
      : node.matrix;
    const toFoot = toParent.clone().multiply(local);
    // Where the object itself stands in its scene is beside the point.
    if (node === object) toFoot.setPosition(0, 0, 0);
    if (isMesh(node)) meshes.push({ mesh: node, copies: copiesOf(node, toFoot) });
    for (const child of node.children) visit(child, toFoot);
  };
  visit(object, new Matrix4());

  const placed = meshes.map(({ mesh, copies }) => {
    const { count } = mesh.geometry.getAttribute('position');
    const own = Array.from({ length: count }, (_, index) => mesh.getVertexPosition(index, new Vector3()));
    const points = copies.flatMap((toFoot) => own.map((point) => point.clone().applyMatrix4(toFoot)));
    return { mesh, copies, points };
  });
  const top = new Box3().setFromPoints(placed.flatMap(({ points }) => points)).max.y;
  if (!(top > 0)) throw new KarstError(`${name} has no visible mesh above its origin, which is its foot`);

  return placed.flatMap(({ mesh: { geometry, material }, copies, points }) => {
    const position = Float32Array.from(points.flatMap((point) => point.divideScalar(top).toArray()));
    const groups = Array.isArray(material)
      ? geometry.groups
      : [{ start: 0, count: Infinity, materialIndex: 0 }];
    return groups.map(({ start, count, materialIndex = 0 }) => {
      const own = [material].flat()[materialIndex] as MeshStandardMaterial;
      const indices = indicesOf(geometry, start, count, copies.length);
      const shape = { ...verticesOf(geometry, own, position, copies), indices, coarseCount: indices.length };
      return { shape, surface: surfaceOf(own, Boolean(shape.color)) };
    });
  });
}

const isCutOut = ({ alphaTest, transparent }: MeshStandardMaterial): boolean => alphaTest > 0 || transparent;

/** A run of a geometry's corners, once for each of its copies. */
function indicesOf(
  { index, attributes }: BufferGeometry,
  start: number,
  count: number,
  copies: number,
): Uint32Array {
  const length = Math.min(count, (index ?? attributes.position).count - start);
  return Uint32Array.from({ length: length * copies }, (_, at) => {
    const corner = start + (at % length);
    return (index?.getX(corner) ?? corner) + Math.floor(at / length) * attributes.position.count;
  });
}

/** `position` holds the vertices of one copy after another. */
function verticesOf(
  source: BufferGeometry,
  material: MeshStandardMaterial,
  position: Float32Array,
  copies: readonly Matrix4[],
): Omit<Shape, 'indices' | 'coarseCount'> {
  const count = position.length / 3;
  const perCopy = count / copies.length;
  const geometry = source.hasAttribute('normal') ? source : source.clone();
  if (geometry !== source) geometry.computeVertexNormals();
  // Attributes may be interleaved or quantised, so they are read number by number.
  const read = (name: string, size: number): Float32Array => {
    const values = geometry.getAttribute(name);
    return Float32Array.from(
      { length: size * count },
      (_, at) => values?.getComponent(Math.floor(at / size) % perCopy, at % size) ?? 0,
    );
  };
  const normal = read('normal', 3);
  const turnings = copies.map((toFoot) => new Matrix3().getNormalMatrix(toFoot));
  const facing = new Vector3();
  for (let vertex = 0; vertex < count; vertex++) {
    facing.fromArray(normal, 3 * vertex).applyNormalMatrix(turnings[Math.floor(vertex / perCopy)]);
    facing.toArray(normal, 3 * vertex);
  }
  const look = [0, 0.8, Number(isCutOut(material)), 1];
  return {
    position,
    coarse: position,
    normal,
    uv: read(material.map?.channel ? `uv${material.map.channel}` : 'uv', 2),
    look: Float32Array.from({ length: 4 * count }, (_, at) => look[at % 4]),
    color: material.vertexColors && geometry.hasAttribute('color') ? read('color', 3) : undefined,
  };
}

function surfaceOf(material: MeshStandardMaterial, hasColors: boolean): Node<'vec4'> {
  const { map } = material;
  const texel = map ? texture(map, textureMatrix(map).mul(vec3(uv(), 1)).xy) : vec4(1);
  const painted = hasColors ? attribute<'vec3'>('color', 'vec3') : vec3(1);
  const alpha = isCutOut(material) ? texel.a.mul(0.5 / (material.alphaTest || 0.5)) : 1;
  return vec4(texel.rgb.mul(painted).mul(color(material.color ?? 0xffffff).rgb), alpha);
}
