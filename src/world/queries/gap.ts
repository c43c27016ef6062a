// The shortest way from a piece to a line segment.
import { clamp, type Vec3 } from '../../math/space.ts';
import { PIECE } from './pieces.ts';

/** Measures one gap at a time, and allocates nothing. */
export class Gap {
  /** From the triangle to the segment, ignoring radii. */
  distance = 0;
  /** The triangle's nearest point, and a unit vector from there towards the segment's. */
  readonly point = new Float64Array(3);
  readonly normal = new Float64Array(3);

  /** The segment's start, from the triangle's first corner, which keeps far places as exact as near ones. */
  readonly #start = new Float64Array(3);

  /** The segment runs from `from` along `arm`, after it has made `share` of `move`. */
  measure(data: Float64Array, at: number, from: Vec3, arm: Vec3, move: Vec3, share: number): void {
    const corners = at + PIECE.corners;
    for (let axis = 0; axis < 3; axis++)
      this.#start[axis] = from[axis] - data[corners + axis] + share * move[axis];
    if (this.#toFace(data, at, arm)) return;
    this.distance = Infinity;
    for (let edge = 0; edge < 3; edge++) this.#toEdge(data, corners, edge, arm);
  }

  /** Returns false, and measures nothing, unless the segment comes nearest to the triangle's plane over its face. */
  #toFace(data: Float64Array, at: number, arm: Vec3): boolean {
    const start = this.#start;
    const corners = at + PIECE.corners;
    const nx = data[at + PIECE.normal];
    const ny = data[at + PIECE.normal + 1];
    const nz = data[at + PIECE.normal + 2];
    if (nx === 0 && ny === 0 && nz === 0) return false;
    const over = nx * start[0] + ny * start[1] + nz * start[2];
    const rise = nx * arm[0] + ny * arm[1] + nz * arm[2];
    const along = rise === 0 ? 0 : clamp(-over / rise, 0, 1);
    const height = over + along * rise;
    const x = start[0] + along * arm[0] - height * nx;
    const y = start[1] + along * arm[1] - height * ny;
    const z = start[2] + along * arm[2] - height * nz;
    for (let edge = 0; edge < 3; edge++) {
      const a = corners + 3 * edge;
      const b = corners + 3 * ((edge + 1) % 3);
      const ex = data[b] - data[a];
      const ey = data[b + 1] - data[a + 1];
      const ez = data[b + 2] - data[a + 2];
      const px = x - (data[a] - data[corners]);
      const py = y - (data[a + 1] - data[corners + 1]);
      const pz = z - (data[a + 2] - data[corners + 2]);
      if (nx * (ey * pz - ez * py) + ny * (ez * px - ex * pz) + nz * (ex * py - ey * px) < 0) return false;
    }
    const side = height < 0 ? -1 : 1;
    this.distance = side * height;
    set(this.point, data[corners] + x, data[corners + 1] + y, data[corners + 2] + z);
    set(this.normal, side * nx + 0, side * ny + 0, side * nz + 0);
    return true;
  }

  /** Takes an edge's gap, if that is the least so far. See Ericson, Real-Time Collision Detection, 5.1.9. */
  #toEdge(data: Float64Array, corners: number, edge: number, arm: Vec3): void {
    const start = this.#start;
    const a = corners + 3 * edge;
    const b = corners + 3 * ((edge + 1) % 3);
    const ex = data[b] - data[a];
    const ey = data[b + 1] - data[a + 1];
    const ez = data[b + 2] - data[a + 2];
    const sx = start[0] - (data[a] - data[corners]);
    const sy = start[1] - (data[a + 1] - data[corners + 1]);
    const sz = start[2] - (data[a + 2] - data[corners + 2]);
    const armArm = arm[0] * arm[0] + arm[1] * arm[1] + arm[2] * arm[2];
    const armEdge = arm[0] * ex + arm[1] * ey + arm[2] * ez;
    const armStart = arm[0] * sx + arm[1] * sy + arm[2] * sz;
    const edgeEdge = ex * ex + ey * ey + ez * ez;
    const edgeStart = ex * sx + ey * sy + ez * sz;
    const skew = armArm * edgeEdge - armEdge * armEdge;
    const guess = skew > 0 ? clamp((armEdge * edgeStart - armStart * edgeEdge) / skew, 0, 1) : 0;
    const onEdge = edgeEdge > 0 ? clamp((armEdge * guess + edgeStart) / edgeEdge, 0, 1) : 0;
    const onArm = armArm > 0 ? clamp((armEdge * onEdge - armStart) / armArm, 0, 1) : 0;
    const x = sx + onArm * arm[0] - onEdge * ex;
    const y = sy + onArm * arm[1] - onEdge * ey;
    const z = sz + onArm * arm[2] - onEdge * ez;
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (distance >= this.distance) return;
    this.distance = distance;
    set(this.point, data[a] + onEdge * ex, data[a + 1] + onEdge * ey, data[a + 2] + onEdge * ez);
    if (distance > 0) set(this.normal, x / distance, y / distance, z / distance);
    else set(this.normal, 0, 1, 0);
  }
}

function set(vector: Float64Array, x: number, y: number, z: number): void {
  vector[0] = x;
  vector[1] = y;
  vector[2] = z;
}
