// Where the ground of a tile meets the faces that it shares with other tiles.
import { AXES, type Axis, perAxis, type Vec3 } from '../../math/space.ts';
import { ON_FACE, type Surface } from '../../mesh/chunk.ts';
import type { Plan, Tile } from './plan.ts';

export interface Face {
  readonly axis: Axis;
  readonly at: number;
  /** The way out of the tile, along the axis. */
  readonly outwards: 1 | -1;
}

/** An edge that lies in a face: its vertices in the order of their triangle, and their places and normals in the world. */
export interface Edge {
  readonly vertices: readonly [number, number];
  readonly ends: readonly Vec3[];
  readonly normals: readonly Vec3[];
}

/** Those of a tile's faces that are inside the box of the bake. */
export function facesOf(plan: Plan, tile: Tile): Face[] {
  const { min, max } = plan.boxOf(tile);
  return AXES.flatMap((axis): Face[] => [
    { axis, at: min[axis], outwards: -1 },
    { axis, at: max[axis], outwards: 1 },
  ]).filter(({ axis, at }) => at > plan.box.min[axis] && at < plan.box.max[axis]);
}

/** The mesher lays no diagonal in a face, so every edge there is open. */
export function edgesIn({ origin, positions, normals, indices }: Surface, face: Face, cell: number): Edge[] {
  const [plane, tolerance] = [face.at - origin[face.axis], ON_FACE * cell];
  const edges: Edge[] = [];
  for (let i = 0; i < indices.length; i++) {
    if (Math.abs(positions[3 * indices[i] + face.axis] - plane) >= tolerance) continue;
    const vertices = [indices[i], indices[i % 3 === 2 ? i - 2 : i + 1]] as const;
    if (Math.abs(positions[3 * vertices[1] + face.axis] - plane) >= tolerance) continue;
    edges.push({
      vertices,
      ends: vertices.map((vertex) => perAxis((axis) => origin[axis] + positions[3 * vertex + axis])),
      normals: vertices.map((vertex) => perAxis((axis) => normals[3 * vertex + axis])),
    });
  }
  return edges;
}
