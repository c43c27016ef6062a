// Convex polygons on the screen, counter-clockwise in [-1, 1]², kept in one growing buffer so that making one
// allocates nothing. A view is its place in that buffer.

import type { Vec3 } from '../../math/space.ts';
import { enlarged } from '../enlarged.ts';
import { MAX_PORTAL_VERTICES } from './cell-graph.ts';

export type View = number;
/** A view's corners, in normalised device coordinates. */
export type ScreenPolygon = [x: number, y: number][];

export const NO_VIEW = -1;

/** A view starts with its number of corners and its bounds. */
const [COUNT, LEFT, BOTTOM, RIGHT, TOP, CORNERS] = [0, 1, 2, 3, 4, 5];
/** A view with more corners gives way to its bounds, which only ever shows more. */
const MAX_CORNERS = 24;
/** Far less than a pixel, and far more than rounding. */
const SLIVER = 1e-9;
const LEAST_AREA = 1e-15;

/** Sutherland–Hodgman clipping goes back and forth between two of these: x, y and w for each corner. */
const SCRATCH_LENGTH = 3 * 2 * (MAX_PORTAL_VERTICES + MAX_CORNERS);

// Lines go in arrays, since V8 allocates for each double that is passed to a function which it has not inlined.
const SCREEN_SIDES = [
  [1, 0, 1],
  [-1, 0, 1],
  [0, 1, 1],
  [0, -1, 1],
].map((line) => Float64Array.from(line));
const edge = new Float64Array(3);

export class Views {
  #data = new Float64Array(2048);
  #end = 0;
  #points = new Float64Array(SCRATCH_LENGTH);
  #spare = new Float64Array(SCRATCH_LENGTH);
  #count = 0;

  /** Whether an edge is long enough to have a direction. */
  static isEdge(dx: number, dy: number): boolean {
    return Math.abs(dx) + Math.abs(dy) >= SLIVER;
  }

  clear(): void {
    this.#end = 0;
  }

  rectangle(left: number, bottom: number, right: number, top: number): View {
    const points = this.#points;
    points[0] = points[9] = left;
    points[1] = points[4] = bottom;
    points[3] = points[6] = right;
    points[7] = points[10] = top;
    this.#count = 4;
    return this.#keep();
  }

  /**
   * The part of the screen that a polygon facing the eye covers. It is clipped to the sides of the frustum
   * alone: the near plane would hide the next room from a camera in a doorway.
   */
  project(polygon: readonly Vec3[], matrix: ArrayLike<number>): View {
    for (let i = 0; i < polygon.length; i++) {
      const point = polygon[i];
      for (let part = 0; part < 3; part++) {
        const row = part === 2 ? 3 : part;
        this.#points[3 * i + part] =
          matrix[row] * point[0] + matrix[row + 4] * point[1] + matrix[row + 8] * point[2] + matrix[row + 12];
      }
    }
    this.#count = polygon.length;
    for (const side of SCREEN_SIDES) if (!this.#clip(side)) return NO_VIEW;

    const points = this.#points;
    for (let at = 0; at < 3 * this.#count; at += 3) {
      points[at] /= points[at + 2];
      points[at + 1] /= points[at + 2];
    }
    // A mirrored camera turns polygons over.
    if (this.#winding() < 0) this.#reverse();
    return this.#keep();
  }

  copy(from: Views, view: View): View {
    this.#load(from, view);
    return this.#keep();
  }

  /** What two views share. */
  intersect(a: View, b: View): View {
    const data = this.#data;
    if (data[a + LEFT] >= data[b + RIGHT] || data[a + RIGHT] <= data[b + LEFT]) return NO_VIEW;
    if (data[a + BOTTOM] >= data[b + TOP] || data[a + TOP] <= data[b + BOTTOM]) return NO_VIEW;

    this.#load(this, a);
    const end = b + CORNERS + 2 * data[b + COUNT];
    for (let to = b + CORNERS, from = end - 2; to < end; from = to, to += 2) {
      const dx = data[to] - data[from];
      const dy = data[to + 1] - data[from + 1];
      if (!Views.isEdge(dx, dy)) continue;
      edge[0] = -dy;
      edge[1] = dx;
      edge[2] = dy * data[from] - dx * data[from + 1];
      if (!this.#clip(edge)) return NO_VIEW;
    }
    return this.#keep();
  }

  contains(outer: View, inner: View): boolean {
    const data = this.#data;
    if (
      data[inner + LEFT] < data[outer + LEFT] - SLIVER ||
      data[inner + RIGHT] > data[outer + RIGHT] + SLIVER
    )
      return false;
    if (
      data[inner + BOTTOM] < data[outer + BOTTOM] - SLIVER ||
      data[inner + TOP] > data[outer + TOP] + SLIVER
    )
      return false;
    const outerEnd = outer + CORNERS + 2 * data[outer + COUNT];
    const innerEnd = inner + CORNERS + 2 * data[inner + COUNT];
    for (let to = outer + CORNERS, from = outerEnd - 2; to < outerEnd; from = to, to += 2) {
      const dx = data[to] - data[from];
      const dy = data[to + 1] - data[from + 1];
      const slack = -SLIVER * (Math.abs(dx) + Math.abs(dy));
      for (let at = inner + CORNERS; at < innerEnd; at += 2) {
        if (dx * (data[at + 1] - data[from + 1]) - dy * (data[at] - data[from]) < slack) return false;
      }
    }
    return true;
  }

  /** The rectangle around two views. */
  around(a: View, b: View): View {
    const data = this.#data;
    return this.rectangle(
      Math.min(data[a + LEFT], data[b + LEFT]),
      Math.min(data[a + BOTTOM], data[b + BOTTOM]),
      Math.max(data[a + RIGHT], data[b + RIGHT]),
      Math.max(data[a + TOP], data[b + TOP]),
    );
  }

  /** The area of that rectangle. */
  areaAround(a: View, b: View): number {
    const data = this.#data;
    const width = Math.max(data[a + RIGHT], data[b + RIGHT]) - Math.min(data[a + LEFT], data[b + LEFT]);
    return width * (Math.max(data[a + TOP], data[b + TOP]) - Math.min(data[a + BOTTOM], data[b + BOTTOM]));
  }

  /** False only if all of some points, given as x, y and w in clip space, lie beyond one edge of a view. */
  mayShow(view: View, points: Float64Array): boolean {
    const data = this.#data;
    const end = view + CORNERS + 2 * data[view + COUNT];
    for (let to = view + CORNERS, from = end - 2; to < end; from = to, to += 2) {
      const dx = data[to] - data[from];
      const dy = data[to + 1] - data[from + 1];
      const w = dy * data[from] - dx * data[from + 1];
      let isBeyond = Views.isEdge(dx, dy);
      for (let at = 0; isBeyond && at < points.length; at += 3) {
        isBeyond = dx * points[at + 1] - dy * points[at] + w * points[at + 2] < 0;
      }
      if (isBeyond) return false;
    }
    return true;
  }

  cornerCount(view: View): number {
    return this.#data[view + COUNT];
  }

  xOf(view: View, corner: number): number {
    return this.#data[view + CORNERS + 2 * corner];
  }

  yOf(view: View, corner: number): number {
    return this.#data[view + CORNERS + 2 * corner + 1];
  }

  cornersOf(view: View): ScreenPolygon {
    return Array.from({ length: this.cornerCount(view) }, (_, i) => [this.xOf(view, i), this.yOf(view, i)]);
  }

  /** Makes a view the working polygon. */
  #load(from: Views, view: View): void {
    this.#count = from.cornerCount(view);
    for (let i = 0; i < this.#count; i++) {
      this.#points[3 * i] = from.xOf(view, i);
      this.#points[3 * i + 1] = from.yOf(view, i);
      this.#points[3 * i + 2] = 1;
    }
  }

  /** Keeps the part of the working polygon where `x·byX + y·byY + w·byW ≥ 0`, and says whether any is left. */
  #clip(line: Float64Array): boolean {
    const byX = line[0];
    const byY = line[1];
    const byW = line[2];
    const points = this.#points;
    const kept = this.#spare;
    const end = 3 * this.#count;
    let count = 0;
    let from = end - 3;
    let fromSide = points[from] * byX + points[from + 1] * byY + points[from + 2] * byW;
    for (let to = 0; to < end; from = to, to += 3) {
      const toSide = points[to] * byX + points[to + 1] * byY + points[to + 2] * byW;
      if (fromSide * toSide < 0) {
        const share = fromSide / (fromSide - toSide);
        for (let part = 0; part < 3; part++)
          kept[count++] = points[from + part] + share * (points[to + part] - points[from + part]);
      }
      if (toSide >= 0) for (let part = 0; part < 3; part++) kept[count++] = points[to + part];
      fromSide = toSide;
    }
    this.#points = kept;
    this.#spare = points;
    this.#count = count / 3;
    return count >= 9;
  }

  /** 1 for counter-clockwise, -1 for clockwise, and 0 for a sliver. */
  #winding(): number {
    const points = this.#points;
    let area = 0;
    for (let at = 6; at < 3 * this.#count; at += 3) {
      area +=
        (points[at - 3] - points[0]) * (points[at + 1] - points[1]) -
        (points[at] - points[0]) * (points[at - 2] - points[1]);
    }
    return area > LEAST_AREA ? 1 : area < -LEAST_AREA ? -1 : 0;
  }

  #reverse(): void {
    const [points, reversed] = [this.#points, this.#spare];
    for (let at = 0, last = 3 * this.#count - 3; at <= last; at += 3) {
      reversed[at] = points[last - at];
      reversed[at + 1] = points[last - at + 1];
    }
    this.#points = reversed;
    this.#spare = points;
  }

  /** Makes a view of the working polygon, unless it is a sliver. */
  #keep(): View {
    if (this.#winding() <= 0) return NO_VIEW;
    const view = this.#end;
    const end = view + CORNERS + 2 * this.#count;
    if (end > this.#data.length) this.#data = enlarged(this.#data, end);
    const data = this.#data;
    data[view + COUNT] = this.#count;
    data[view + LEFT] = data[view + BOTTOM] = Infinity;
    data[view + RIGHT] = data[view + TOP] = -Infinity;
    for (let i = 0; i < this.#count; i++) {
      for (let axis = 0; axis < 2; axis++) {
        const at = this.#points[3 * i + axis];
        data[view + CORNERS + 2 * i + axis] = at;
        if (at < data[view + LEFT + axis]) data[view + LEFT + axis] = at;
        if (at > data[view + RIGHT + axis]) data[view + RIGHT + axis] = at;
      }
    }
    if (this.#count > MAX_CORNERS) return this.around(view, view);
    this.#end = end;
    return view;
  }
}
