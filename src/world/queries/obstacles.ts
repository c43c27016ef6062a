// The meshes that users add to a world.
import { checkPoint, isCoordinate } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import type { Vec3 } from '../../math/space.ts';
import type { Obstacle } from './hit.ts';
import { type PieceSource, Pieces, type PieceVisitor, type Reach } from './pieces.ts';

/** Triangles that are solid from both sides. */
export interface ObstacleMesh {
  /** What `positions` are measured from; zero by default. */
  readonly origin?: Vec3;
  /** x, y, z, x, y, z… */
  readonly positions: ArrayLike<number>;
  /** Three vertices a triangle. Without them, the vertices are taken in order. */
  readonly indices?: ArrayLike<number>;
}

export const MAX_OBSTACLE_TRIANGLES = 1_000_000;

export class Obstacles implements PieceSource {
  readonly #added = new Map<Obstacle, Pieces>();

  add(mesh: ObstacleMesh): Obstacle {
    const obstacle: Obstacle = { isSolid: true, remove: () => void this.#added.delete(obstacle) };
    this.#added.set(obstacle, new Pieces(cornersOf(mesh), { material: 'obstacle', obstacle }));
    return obstacle;
  }

  visit(reach: Reach, visit: PieceVisitor): void {
    this.#added.forEach((pieces, { isSolid }) => {
      if (isSolid) pieces.visit(reach, visit);
    });
  }
}

function cornersOf(mesh: ObstacleMesh): Float64Array {
  const { origin = [0, 0, 0], positions, indices } = mesh ?? {};
  checkPoint(origin, 'origin');
  if (positions?.length % 3 !== 0)
    throw new KarstError(`positions is ${show(positions)}; it must be a flat list of x, y, z triples`);
  const vertices = positions.length / 3;
  const count = indices ? indices.length : vertices;
  if (count % 3 !== 0)
    throw new KarstError(
      `the mesh has ${show(count)} ${indices ? 'indices' : 'vertices'}; it must have three a triangle`,
    );
  if (count > 3 * MAX_OBSTACLE_TRIANGLES) {
    throw new KarstError(
      `the mesh has ${count / 3} triangles, and the limit is ${MAX_OBSTACLE_TRIANGLES}; give a simpler one`,
    );
  }
  const corners = new Float64Array(3 * count);
  for (let corner = 0; corner < count; corner++) {
    const vertex = indices ? indices[corner] : corner;
    if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < vertices))
      throw new KarstError(
        `indices[${corner}] is ${show(vertex)}; it must be a whole number below ${vertices}`,
      );
    for (let axis = 0; axis < 3; axis++) {
      const offset = positions[3 * vertex + axis];
      if (!isCoordinate(offset))
        throw new KarstError(
          `positions[${3 * vertex + axis}] is ${show(offset)}; it must be a finite number`,
        );
      corners[3 * corner + axis] = origin[axis] + offset;
    }
  }
  return corners;
}
