// Where voxels end and patches begin, the two surfaces differ a little. Each side hangs a wall from its own edge,
// so that whichever is higher closes the gap. This is the wall of the voxels.

import { CHUNK_CELLS, type ChunkKey, chunkSize, ON_FACE } from '../../mesh/chunk.ts';
import type { ChunkMesh } from '../../world/chunks/chunks.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { holds, SIDES, sidesWhere } from '../detail/column-layout.ts';
import type { DrawnChunks } from '../residency/drawn.ts';

/** A bit for each side of a chunk beyond which there may be patches. */
export function openSidesOf(key: ChunkKey, voxelColumns: readonly Column[]): number {
  return sidesWhere(key, (beside) => !voxelColumns.some((column) => holds(column, beside)));
}

export interface HemOptions {
  /** From `openSidesOf`. */
  readonly sides: number;
  /** The height that the wall reaches down to, which no patch lies below. */
  readonly floor: number;
  readonly voxelSize: number;
}

/** The hems that some chunks may have, by ids that stand for their exact shapes. Each is made when it is read. */
export function hemsOf(
  chunks: DrawnChunks,
  voxelColumns: readonly Column[],
  options: Omit<HemOptions, 'sides'>,
): Map<string, { readonly mesh: ChunkMesh | null }> {
  const hems = new Map();
  for (const { id, key, mesh } of chunks.values()) {
    const sides = openSidesOf(key, voxelColumns);
    if (sides === 0) continue;
    hems.set(`${id} ${sides}`, {
      get mesh() {
        return hemOf(mesh, key, { ...options, sides });
      },
    });
  }
  return hems;
}

/** A wall that faces outwards under the ground's edge on some sides of a chunk, and is shaded as that edge is. */
export function hemOf(
  mesh: ChunkMesh,
  key: ChunkKey,
  { sides, floor, voxelSize }: HemOptions,
): ChunkMesh | null {
  const { origin, positions, indices } = mesh;
  const size = chunkSize(key.level, voxelSize);
  const bottom = floor - origin[1];
  const edges: number[] = [];

  SIDES.forEach(([dx, dz], side) => {
    if (!(sides & (1 << side))) return;
    const [axis, along] = dx ? [0, 2] : [2, 0];
    const face = ((dx ? key.x : key.z) + Math.max(dx, dz, 0)) * size - origin[axis];
    const isOnFace = (vertex: number): boolean =>
      Math.abs(positions[3 * vertex + axis] - face) < (ON_FACE * size) / CHUNK_CELLS;
    for (let corner = 0; corner < indices.length; corner++) {
      const from = indices[corner];
      const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
      if (!isOnFace(from) || !isOnFace(to) || positions[3 * from + 1] <= bottom) continue;
      // An edge that runs the other way is a ceiling's, and has air under it.
      if ((positions[3 * to + along] - positions[3 * from + along]) * (dz - dx) > 0) edges.push(from, to);
    }
  });
  if (edges.length === 0) return null;

  const sources = [...edges, ...edges];
  const hem = {
    origin,
    positions: copied(positions, sources, mesh),
    normals: copied(mesh.normals, sources, mesh),
    materials: copied(mesh.materials, sources, mesh),
    daylight: copied(mesh.daylight, sources, mesh),
    daylightReach: 0,
    indices: new Uint32Array(3 * edges.length),
  };
  for (let from = 0; from < edges.length; from += 2) {
    const [to, underFrom, underTo] = [from + 1, from + edges.length, from + edges.length + 1];
    hem.positions[3 * underFrom + 1] = hem.positions[3 * underTo + 1] = bottom;
    hem.indices.set([to, from, underFrom, to, underFrom, underTo], 3 * from);
  }
  return hem;
}

/** One of a mesh's attributes, for these of its vertices. */
function copied<Values extends Float32Array | Uint8Array>(
  values: Values,
  vertices: readonly number[],
  mesh: ChunkMesh,
): Values {
  const width = (3 * values.length) / mesh.positions.length;
  const copy = new (values.constructor as new (length: number) => Values)(width * vertices.length);
  vertices.forEach((vertex, i) => {
    copy.set(values.subarray(width * vertex, width * (vertex + 1)), width * i);
  });
  return copy;
}
