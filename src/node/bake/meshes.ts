// New meshes from parts of old ones.
import { type Clip, Clipped } from '../../export/clip.ts';
import type { Vec3 } from '../../math/space.ts';

/** Ground or water. Any other typed array in it has some numbers for each vertex. */
export interface Mesh {
  readonly origin: Vec3;
  readonly positions: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
}

/** The part of a mesh within a box, or null. */
export function clip<M extends Mesh>(mesh: M, to: Clip): M | null {
  const clipped = new Clipped(mesh, to);
  if (clipped.indices.length === 0) return null;
  if (clipped.indices === mesh.indices) return mesh;
  const renumbered = new Map<number, number>();
  const indices = Uint32Array.from(clipped.indices, (vertex) => {
    if (!renumbered.has(vertex)) renumbered.set(vertex, renumbered.size);
    return renumbered.get(vertex) as number;
  });
  const vertices = [...renumbered.keys()];
  const positions = new Float32Array(3 * vertices.length).map(
    (_, at) => clipped.points[3 * vertices[Math.floor(at / 3)] + (at % 3)] - mesh.origin[at % 3],
  );
  return { ...copyOf(mesh, vertices, (values, size) => clipped.carry(values, size)), positions, indices };
}

/** A mesh with copies of some vertices of another, whose attributes may first be extended. It still needs triangles. */
export function copyOf<M extends Mesh>(
  mesh: M,
  vertices: readonly number[],
  extend = (values: ArrayLike<number>, _size: number): ArrayLike<number> => values,
): M {
  const attributes = Object.entries(mesh).flatMap(([name, values]) => {
    if (!(values instanceof Float32Array || values instanceof Uint8Array)) return [];
    const size = (3 * values.length) / mesh.positions.length;
    const all = extend(values, size);
    const copies = new (values instanceof Uint8Array ? Uint8ClampedArray : Float32Array)(
      size * vertices.length,
    );
    for (let at = 0; at < copies.length; at++)
      copies[at] = all[size * vertices[Math.floor(at / size)] + (at % size)];
    return [[name, copies instanceof Float32Array ? copies : new Uint8Array(copies.buffer)]];
  });
  return { ...mesh, ...Object.fromEntries(attributes) };
}
