/** A position or direction: metres, Y up, right-handed. */
export type Vec3 = readonly [x: number, y: number, z: number];

/** An axis-aligned box that includes its faces. */
export interface Box {
  /** Its lowest corner, in metres. */
  readonly min: Vec3;
  /** Its highest corner, in metres. */
  readonly max: Vec3;
}

/** A lattice of samples at `origin + index * step`, stored X fastest, then Y, then Z. */
export interface Grid {
  /** The first sample, in world metres. */
  readonly origin: Vec3;
  /** Metres between samples. */
  readonly step: number;
  /** Samples along each axis. */
  readonly size: Vec3;
}

/** No coordinate may be farther from zero than this, in metres. */
export const WORLD_LIMIT = 1e9;

/** The limit for a place that has land planned all round it. */
export const INNER_LIMIT = 0.9 * WORLD_LIMIT;

/** 0 is X, 1 is Y, 2 is Z. */
export type Axis = 0 | 1 | 2;
export const AXES: readonly Axis[] = [0, 1, 2];

export function perAxis(component: (axis: Axis) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** The box that reaches `extent` from `center` along each axis. */
export function boxAround(center: Vec3, extent: Vec3): Box {
  return {
    min: perAxis((axis) => center[axis] - extent[axis]),
    max: perAxis((axis) => center[axis] + extent[axis]),
  };
}

export function grown({ min, max }: Box, metres: number): Box {
  return { min: perAxis((axis) => min[axis] - metres), max: perAxis((axis) => max[axis] + metres) };
}

/** As `grown`, with a margin of its own along each axis. */
export function grownBy({ min, max }: Box, by: Vec3): Box {
  return { min: perAxis((axis) => min[axis] - by[axis]), max: perAxis((axis) => max[axis] + by[axis]) };
}

export function middleOf({ min, max }: Box): Vec3 {
  return perAxis((axis) => (min[axis] + max[axis]) / 2);
}

export function sizeOf({ min, max }: Box): Vec3 {
  return perAxis((axis) => max[axis] - min[axis]);
}

/** The least box around a few points. */
export function boxOver(points: readonly Vec3[]): Box {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], point[axis]);
      max[axis] = Math.max(max[axis], point[axis]);
    }
  }
  return { min, max };
}

/** The least box around the points from `first` up to `end`, which are given as x, y, z, x, y, z… */
export function boxOfPoints(points: ArrayLike<number>, first: number, end: number): Box {
  let [left, bottom, near] = [Infinity, Infinity, Infinity];
  let [right, top, far] = [-Infinity, -Infinity, -Infinity];
  for (let at = 3 * first; at < 3 * end; at += 3) {
    if (points[at] < left) left = points[at];
    if (points[at] > right) right = points[at];
    if (points[at + 1] < bottom) bottom = points[at + 1];
    if (points[at + 1] > top) top = points[at + 1];
    if (points[at + 2] < near) near = points[at + 2];
    if (points[at + 2] > far) far = points[at + 2];
  }
  return { min: [left, bottom, near], max: [right, top, far] };
}

export function boxContains({ min, max }: Box, x: number, y: number, z: number): boolean {
  return x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1] && z >= min[2] && z <= max[2];
}

export function boxHolds(outer: Box, { min, max }: Box): boolean {
  return boxContains(outer, min[0], min[1], min[2]) && boxContains(outer, max[0], max[1], max[2]);
}

/** The distance from a point to the nearest part of a box. */
export function gapTo({ min, max }: Box, point: Vec3): number {
  const x = Math.max(min[0] - point[0], 0, point[0] - max[0]);
  const y = Math.max(min[1] - point[1], 0, point[1] - max[1]);
  const z = Math.max(min[2] - point[2], 0, point[2] - max[2]);
  return Math.sqrt(x * x + y * y + z * z);
}

export function boxesTouch(a: Box, b: Box): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (a.min[axis] > b.max[axis] || a.max[axis] < b.min[axis]) return false;
  return true;
}

/** Whether they share more than a face. */
export function boxesOverlap(a: Box, b: Box): boolean {
  return AXES.every((axis) => a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis]);
}

export function distanceBetween(a: Vec3, b: Vec3): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return Math.sqrt(x * x + y * y + z * z);
}

/** The distance between two points, ignoring their heights. */
export function levelDistance(a: Vec3, b: Vec3): number {
  const [x, z] = [a[0] - b[0], a[2] - b[2]];
  return Math.sqrt(x * x + z * z);
}

/** The point `metres` from `from` along a level heading, and `rise` above it. */
export function advance(from: Vec3, [x, z]: readonly [number, number], metres: number, rise = 0): Vec3 {
  return [from[0] + x * metres, from[1] + rise, from[2] + z * metres];
}

export function raised([x, y, z]: Vec3, metres: number): Vec3 {
  return [x, y + metres, z];
}

/** The level heading from one point to another; +X if one is above the other. */
export function headingBetween(from: Vec3, to: Vec3): [x: number, z: number] {
  const distance = levelDistance(from, to);
  return distance > 0 ? [(to[0] - from[0]) / distance, (to[2] - from[2]) / distance] : [1, 0];
}

export function pointBetween(from: Vec3, to: Vec3, share: number): Vec3 {
  return perAxis((axis) => lerp(from[axis], to[axis], share));
}
