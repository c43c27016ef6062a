import { clamp } from '../math/space.ts';
import { cached } from './cached.ts';

/** The vertices and triangles of one primitive, while they are gathered. It has UVs if its vertices are given some. */
export class Triangles {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  /** Linear RGBA, in 16 bits, since 8 would band in the dark. */
  readonly colors: number[] = [];
  readonly uvs: number[] = [];
  readonly indices: number[] = [];

  /** Starts a vertex, and returns its index. */
  position(x: number, y: number, z: number): number {
    return this.positions.push(x, y, z) / 3 - 1;
  }

  /** It need not be a unit vector. */
  normal(x: number, y: number, z: number): void {
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length > 0) this.normals.push(x / length, y / length, z / length);
    else this.normals.push(0, 1, 0);
  }

  color(red: number, green: number, blue: number, alpha = 1): void {
    this.colors.push(toShort(red), toShort(green), toShort(blue), toShort(alpha));
  }
}

const toShort = (share: number): number => Math.round(0xffff * clamp(share, 0, 1));

/**
 * Deals a mesh's triangles out among primitives, by the kind of each one's first vertex.
 *
 * @param copy Adds a vertex of the mesh to a primitive, and returns its index there.
 */
export function splitByKind<Kind>(
  indices: ArrayLike<number>,
  vertexCount: number,
  kindOf: (vertex: number) => Kind,
  copy: (vertex: number, triangles: Triangles) => number,
): Map<Kind, Triangles> {
  const kinds = new Map<Kind, { triangles: Triangles; copies: Int32Array }>();
  const start = () => ({ triangles: new Triangles(), copies: new Int32Array(vertexCount).fill(-1) });
  for (let at = 0; at < indices.length; at += 3) {
    const { triangles, copies } = cached(kinds, kindOf(indices[at]), start);
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = indices[corner];
      if (copies[vertex] < 0) copies[vertex] = copy(vertex, triangles);
      triangles.indices.push(copies[vertex]);
    }
  }
  return new Map([...kinds].map(([kind, { triangles }]) => [kind, triangles]));
}
