import type { Vec3 } from '../../math/space.ts';
import { enlarged } from '../enlarged.ts';
import { heightOver, type Plane } from '../plane.ts';
import type { View, Views } from '../portals/views.ts';
import { SCREEN_ROWS } from '../sight.ts';

/** An eye in an opening's plane is taken to be this many metres before it. */
const LEAST_HEIGHT = 1e-6;

/**
 * The clipped doors and windows that a frame punches or seals, as triangles on the screen. A vertex is X, Y and
 * nearness: one over the depth of the opening's plane there, which is negative where the plane is behind the eye.
 * The first three vertices are a triangle over the whole screen.
 */
export class Apertures {
  vertices = new Float32Array(3 * 256);
  count = 3;

  /** Nearness is linear on the screen, and these are its factors for X, Y and 1. */
  readonly #nearness = new Float64Array(3);

  constructor() {
    this.vertices.set([-1, -1, 1, 3, -1, 1, -1, 3, 1]);
  }

  clear(): void {
    this.count = 3;
  }

  /** Adds a view of an opening. The plane, the eye and the matrix share one frame. */
  add(views: Views, view: View, plane: Plane, eye: Vec3, viewProjection: ArrayLike<number>): void {
    const corners = views.cornerCount(view);
    const needed = 3 * (this.count + 3 * corners);
    if (needed > this.vertices.length) this.vertices = enlarged(this.vertices, needed);
    this.#solveNearness(plane, eye, viewProjection);
    for (let corner = 2; corner < corners; corner++) {
      this.#addVertex(views, view, 0);
      this.#addVertex(views, view, corner - 1);
      this.#addVertex(views, view, corner);
    }
  }

  #addVertex(views: Views, view: View, corner: number): void {
    const x = views.xOf(view, corner);
    const y = views.yOf(view, corner);
    const at = 3 * this.count++;
    this.vertices[at] = x;
    this.vertices[at + 1] = y;
    this.vertices[at + 2] = this.#nearness[0] * x + this.#nearness[1] * y + this.#nearness[2];
  }

  /** Writes the plane's normal as a sum of the matrix's rows for X, Y and W, by Cramer's rule. */
  #solveNearness(plane: Plane, eye: Vec3, matrix: ArrayLike<number>): void {
    const nearness = this.#nearness.fill(0);
    let determinant = 0;
    for (let term = 0; term < 3; term++) {
      const next = SCREEN_ROWS[(term + 1) % 3];
      const last = SCREEN_ROWS[(term + 2) % 3];
      for (let axis = 0; axis < 3; axis++) {
        const u = 4 * ((axis + 1) % 3);
        const v = 4 * ((axis + 2) % 3);
        const cofactor = matrix[next + u] * matrix[last + v] - matrix[next + v] * matrix[last + u];
        nearness[term] += plane.normal[axis] * cofactor;
        if (term === 0) determinant += matrix[4 * axis] * cofactor;
      }
    }
    const scale = -1 / (determinant * Math.max(heightOver(plane, eye), LEAST_HEIGHT));
    for (let term = 0; term < 3; term++) nearness[term] *= scale;
  }
}
