// Reads a tileset by the 3D Tiles specification, with none of the code that wrote it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer';
import { Box3, Matrix4, Quaternion, Triangle, Vector3 } from 'three';

const io = new NodeIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });

/** The root tile, with external tilesets spliced in, and boxes turned from Z up to the world's Y up. */
export function readTileset(file) {
  const tileOf = ({ boundingVolume: { box }, geometricError: error, content, children = [] }) => {
    const bounds = new Box3().setFromCenterAndSize(
      new Vector3(box[0], box[2], -box[1]),
      new Vector3(box[3], box[11], box[7]).multiplyScalar(2),
    );
    const target = content && path.join(path.dirname(file), content.uri);
    if (!target?.endsWith('.json')) return { bounds, error, file: target, children: children.map(tileOf) };
    return { bounds, error, external: target, children: [readTileset(target)] };
  };
  return tileOf(JSON.parse(readFileSync(file, 'utf8')).root);
}

export const tilesOf = (tile) => [tile, ...tile.children.flatMap(tilesOf)];
export const leavesOf = (tile) => tilesOf(tile).filter(({ children }) => children.length === 0);

/** For each part of a tile's file: its meshes' places, and its vertices and triangles in world metres. */
export async function readContent(file) {
  await MeshoptDecoder.ready;
  const parts = {};
  for (const group of (await io.read(file)).getRoot().getDefaultScene().listChildren()) {
    const part = {
      things: group.listChildren().map((node) => node.getName()),
      places: [],
      points: [],
      triangles: [],
    };
    parts[group.getName()] = part;
    group.traverse((node) => {
      for (const matrix of node.getMesh() ? placementsOf(node) : []) {
        part.places.push(new Vector3().setFromMatrixPosition(matrix));
        for (const primitive of node.getMesh().listPrimitives()) {
          const [positions, indices] = [primitive.getAttribute('POSITION'), primitive.getIndices()].map(
            (each) => each.getArray(),
          );
          const points = [];
          for (let at = 0; at < indices.length; at += 3) {
            const corners = [0, 1, 2].map((corner) => {
              const vertex = indices[at + corner];
              points[vertex] ??= new Vector3().fromArray(positions, 3 * vertex).applyMatrix4(matrix);
              return points[vertex];
            });
            part.triangles.push(new Triangle(...corners));
          }
          for (const point of Object.values(points)) part.points.push(point);
        }
      }
    });
  }
  return parts;
}

function placementsOf(node) {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  const instances = node.getExtension('EXT_mesh_gpu_instancing');
  if (!instances) return [matrix];
  const [place, turn, scale] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) =>
    instances.getAttribute(name),
  );
  return Array.from({ length: place.getCount() }, (_, i) =>
    new Matrix4()
      .compose(
        new Vector3(...place.getElement(i, [])),
        new Quaternion(...turn.getElement(i, [])),
        new Vector3(...scale.getElement(i, [])),
      )
      .premultiply(matrix),
  );
}

/** Every file and folder under a folder, each file with the digest of its bytes. */
export function digestsOf(folder) {
  const digestOf = (file) =>
    statSync(file).isFile() ? createHash('sha256').update(readFileSync(file)).digest('hex') : 'folder';
  return Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => [name, digestOf(path.join(folder, name))]),
  );
}
