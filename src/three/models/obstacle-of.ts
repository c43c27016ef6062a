import { type Mesh, type Object3D, Vector3 } from 'three/webgpu';
import { KarstError } from '../../math/error.ts';
import { MAX_OBSTACLE_TRIANGLES, type ObstacleMesh } from '../../world/queries/obstacles.ts';
import { markOf, meshesOf } from '../gltf-building/marks.ts';
import { checkObject, copiesOf, isMesh } from '../renderer/objects.ts';

/**
 * The triangles of an object where it now stands, for `world.addObstacle`. It leaves out a building's cells and
 * portals, children that are hidden, and those in `except`, such as doors that are to be obstacles of their own.
 */
export function obstacleOf(object: Object3D, except: readonly Object3D[] = []): ObstacleMesh {
  checkObject(object, 'the object');
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const [meshes, marks] = [[] as Mesh[], new Set<Object3D>()];
  const gather = (node: Object3D): void => {
    if (markOf(node)) for (const mesh of meshesOf(node)) marks.add(mesh);
    if (isMesh(node) && !marks.has(node)) meshes.push(node);
    for (const child of node.children) if (child.visible && !except.includes(child)) gather(child);
  };
  gather(object);

  const placed = meshes.map((mesh) => ({
    mesh,
    range: rangeOf(mesh),
    copies: copiesOf(mesh, mesh.matrixWorld),
  }));
  const corners = placed.reduce(
    (sum, { range, copies }) => sum + (range.end - range.start) * copies.length,
    0,
  );
  if (corners > 3 * MAX_OBSTACLE_TRIANGLES) {
    throw new KarstError(
      `the object has ${corners / 3} triangles, and the limit is ${MAX_OBSTACLE_TRIANGLES}; give a simpler one`,
    );
  }
  const positions = new Float64Array(3 * corners);
  const vertex = new Vector3();
  let at = 0;
  for (const { mesh, range, copies } of placed) {
    for (const toWorld of copies) {
      for (let corner = range.start; corner < range.end; corner++, at += 3) {
        mesh.getVertexPosition(mesh.geometry.index?.getX(corner) ?? corner, vertex);
        vertex.applyMatrix4(toWorld).toArray(positions, at);
      }
    }
  }
  return { positions };
}

/** The corners of the whole triangles that a mesh draws. */
function rangeOf({ geometry: { index, attributes, drawRange } }: Mesh): { start: number; end: number } {
  const { start } = drawRange;
  const count = Math.min(((index ?? attributes.position)?.count ?? 0) - start, drawRange.count);
  return { start, end: start + 3 * Math.floor(Math.max(count, 0) / 3) };
}
