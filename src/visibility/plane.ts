import { perAxis, type Vec3 } from '../math/space.ts';

/** A point is in front of it by `normal · point − offset` metres. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function heightOver({ normal, offset }: Plane, point: Vec3): number {
  return dot(normal, point) - offset;
}

function between(from: Vec3, to: Vec3): Vec3 {
  return perAxis((axis) => to[axis] - from[axis]);
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function planeThrough(point: Vec3, direction: Vec3): Plane | undefined {
  const length = Math.sqrt(dot(direction, direction));
  if (length < 1e-12) return undefined;
  const normal = perAxis((axis) => direction[axis] / length);
  return { normal, offset: dot(normal, point) };
}

/** The plane of a polygon, facing whoever sees it wind counter-clockwise; nothing if it has no area. */
export function planeOf(polygon: readonly Vec3[]): Plane | undefined {
  const spokes = polygon.map((point) => between(polygon[0], point));
  const areas = spokes.slice(1).map((spoke, index) => cross(spokes[index], spoke));
  return planeThrough(
    polygon[0],
    perAxis((axis) => areas.reduce((sum, area) => sum + area[axis], 0)),
  );
}

/** The planes that stand on a polygon's edges, facing out. */
export function rimsOf(polygon: readonly Vec3[], { normal }: Plane): Plane[] {
  return polygon.flatMap(
    (point, index) =>
      planeThrough(point, cross(between(point, polygon[(index + 1) % polygon.length]), normal)) ?? [],
  );
}
