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
import { KarstError, show } from '../../../math/error.ts';
import type { Part } from './model.ts';
import type { Shape } from './shape.ts';

/** The meshes in `object`, with its own origin as the foot. `name` is what errors call it. */
export function partsOf(object: Object3D, name: string): Part[] {
  if (!object?.isObject3D)
    throw new KarstError(
      `${name} is ${show(object)}; it must be an Object3D, such as the scene of a loaded glTF`,
    );
  const meshes: { mesh: Mesh; toFoot: Matrix4 }[] = [];
  const visit = (node: Object3D, toParent: Matrix4): void => {
    if (!node.visible) return;
    const local = node.matrixAutoUpdate
      ? new Matrix4().compose(node.position, node.quaternion, node.scale)
      : node.matrix;
    const toFoot = toParent.clone().multiply(local);
    // Where the object itself stands in its scene is beside the point.
    if (node === object) toFoot.setPosition(0, 0, 0);
    if ((node as Mesh).isMesh) meshes.push({ mesh: node as Mesh, toFoot });
    for (const child of node.children) visit(child, toFoot);
  };
  visit(object, new Matrix4());

  const placed = meshes.map(({ mesh, toFoot }) => {
    const { count } = mesh.geometry.getAttribute('position');
    const points = Array.from({ length: count }, (_, index) =>
      mesh.getVertexPosition(index, new Vector3()).applyMatrix4(toFoot),
    );
    return { mesh, points, turning: new Matrix3().getNormalMatrix(toFoot) };
  });
  const top = new Box3().setFromPoints(placed.flatMap(({ points }) => points)).max.y;
  if (!(top > 0)) throw new KarstError(`${name} has no visible mesh above its origin, which is its foot`);

  return placed.flatMap(({ mesh: { geometry, material }, points, turning }) => {
    const position = Float32Array.from(points.flatMap((point) => point.divideScalar(top).toArray()));
    const groups = Array.isArray(material)
      ? geometry.groups
      : [{ start: 0, count: Infinity, materialIndex: 0 }];
    return groups.map(({ start, count, materialIndex = 0 }) => {
      const own = [material].flat()[materialIndex] as MeshStandardMaterial;
      const shape = shapeOf(geometry, own, position, turning);
      const indices = shape.indices.slice(start, start + count);
      return {
        shape: { ...shape, indices, coarseCount: indices.length },
        surface: surfaceOf(own, Boolean(shape.color)),
      };
    });
  });
}

const isCutOut = ({ alphaTest, transparent }: MeshStandardMaterial): boolean => alphaTest > 0 || transparent;

function shapeOf(
  source: BufferGeometry,
  material: MeshStandardMaterial,
  position: Float32Array,
  turning: Matrix3,
): Omit<Shape, 'coarseCount'> {
  const count = position.length / 3;
  const geometry = source.hasAttribute('normal') ? source : source.clone();
  if (geometry !== source) geometry.computeVertexNormals();
  // Attributes may be interleaved or quantised, so they are read number by number.
  const read = (name: string, size: number): Float32Array => {
    const values = geometry.getAttribute(name);
    return Float32Array.from(
      { length: size * count },
      (_, at) => values?.getComponent(Math.floor(at / size), at % size) ?? 0,
    );
  };
  const normal = read('normal', 3);
  const facing = new Vector3();
  for (let at = 0; at < normal.length; at += 3)
    facing.fromArray(normal, at).applyNormalMatrix(turning).toArray(normal, at);
  const look = [0, 0.8, Number(isCutOut(material)), 1];
  return {
    position,
    coarse: position,
    normal,
    uv: read(material.map?.channel ? `uv${material.map.channel}` : 'uv', 2),
    look: Float32Array.from({ length: 4 * count }, (_, at) => look[at % 4]),
    color: material.vertexColors && geometry.hasAttribute('color') ? read('color', 3) : undefined,
    indices: Uint32Array.from(
      { length: geometry.index?.count ?? count },
      (_, at) => geometry.index?.getX(at) ?? at,
    ),
  };
}

function surfaceOf(material: MeshStandardMaterial, hasColors: boolean): Node<'vec4'> {
  const { map } = material;
  const texel = map ? texture(map, textureMatrix(map).mul(vec3(uv(), 1)).xy) : vec4(1);
  const painted = hasColors ? attribute<'vec3'>('color', 'vec3') : vec3(1);
  const alpha = isCutOut(material) ? texel.a.mul(0.5 / (material.alphaTest || 0.5)) : 1;
  return vec4(texel.rgb.mul(painted).mul(color(material.color ?? 0xffffff).rgb), alpha);
}
