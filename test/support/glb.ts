import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Saves a tree of objects, and loads it again. */
export async function throughGlb(root) {
  return (await new GLTFLoader().parseAsync(new Uint8Array(glbOf(root)).buffer, '')).scene;
}

/**
 * Saves a tree of objects as Blender would. Vertices are split and indexed, `userData` becomes
 * extras, and a mesh with `groups` has a primitive for each. A geometry's name and `userData` go to its mesh data.
 */
export function glbOf(root) {
  const file = { asset: { version: '2.0' }, nodes: [], meshes: [], accessors: [], bufferViews: [] };
  const chunks = [];
  let byteLength = 0;

  function accessor(array, fields) {
    const bufferView =
      file.bufferViews.push({ buffer: 0, byteOffset: byteLength, byteLength: array.byteLength }) - 1;
    chunks.push(Buffer.from(array.buffer));
    byteLength += array.byteLength;
    return file.accessors.push({ bufferView, ...fields }) - 1;
  }
  function mesh(geometry) {
    const { array, count } = geometry.attributes.position;
    geometry.computeBoundingBox();
    const [min, max] = [geometry.boundingBox.min.toArray(), geometry.boundingBox.max.toArray()];
    const POSITION = accessor(array, { componentType: 5126, type: 'VEC3', count, min, max });
    const primitives = (geometry.groups.length ? geometry.groups : [{ start: 0, count }]).map(
      ({ start, count }) => ({
        attributes: { POSITION },
        indices: accessor(
          Uint32Array.from({ length: count }, (_, i) => start + i),
          { componentType: 5125, type: 'SCALAR', count },
        ),
      }),
    );
    return file.meshes.push({ name: geometry.name || 'Cube', primitives, extras: geometry.userData }) - 1;
  }
  function node({ name, position, quaternion, scale, geometry, userData, children }) {
    const transform = {
      translation: position.toArray(),
      rotation: quaternion.toArray(),
      scale: scale.toArray(),
    };
    const fields = { mesh: geometry && mesh(geometry), children: children.map(node), extras: userData };
    return file.nodes.push({ name, ...transform, ...fields }) - 1;
  }

  const scenes = [{ name: 'Scene', nodes: root.children.map(node) }];
  const text = Buffer.from(JSON.stringify({ ...file, scenes, buffers: [{ byteLength }] }));
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    Buffer.from('glTF'),
    words(2, 28 + json.length + byteLength, json.length),
    Buffer.from('JSON'),
    json,
    words(byteLength),
    Buffer.from('BIN\0'),
    ...chunks,
  ]);
}
