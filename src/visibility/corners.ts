import type { Box } from '../math/space.ts';
import type { Plane } from './plane.ts';

/** The eight corners of a box that may have been turned or sheared. */
export class Corners {
  /** X, Y and Z for each. */
  readonly points = new Float64Array(24);
  /** The upright box around them. */
  readonly around: { min: [number, number, number]; max: [number, number, number] } = {
    min: [0, 0, 0],
    max: [0, 0, 0],
  };

  ofBox({ min, max }: Box): this {
    for (let corner = 0; corner < 8; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        this.points[3 * corner + axis] = ((corner >> axis) & 1 ? max : min)[axis];
      }
    }
    return this;
  }

  /** Takes these or other corners through an affine, column-major matrix. */
  move(matrix: ArrayLike<number>, { points: from }: Corners = this): this {
    const { points, around } = this;
    for (let at = 0; at < 24; at += 3) {
      const x = from[at];
      const y = from[at + 1];
      const z = from[at + 2];
      for (let axis = 0; axis < 3; axis++) {
        const value = matrix[axis] * x + matrix[axis + 4] * y + matrix[axis + 8] * z + matrix[axis + 12];
        points[at + axis] = value;
        if (at === 0 || value < around.min[axis]) around.min[axis] = value;
        if (at === 0 || value > around.max[axis]) around.max[axis] = value;
      }
    }
    return this;
  }

  /** Whether no corner is more than `slack` outside a convex part. */
  lieWithin(part: readonly Plane[], slack: number): boolean {
    for (let i = 0; i < part.length; i++) if (this.#countOver(part[i], slack) > 0) return false;
    return true;
  }

  /** False is a proof that the box is farther than `slack` from a convex part. */
  mayTouch(part: readonly Plane[], slack: number): boolean {
    for (let i = 0; i < part.length; i++) if (this.#countOver(part[i], slack) === 8) return false;
    return true;
  }

  #countOver({ normal, offset }: Plane, slack: number): number {
    const { points } = this;
    let count = 0;
    for (let at = 0; at < 24; at += 3) {
      if (normal[0] * points[at] + normal[1] * points[at + 1] + normal[2] * points[at + 2] > offset + slack)
        count++;
    }
    return count;
  }
}
