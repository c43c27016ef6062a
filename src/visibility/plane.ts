import { perAxis, type Vec3 } from '../math/space.ts';
import { cross, dot, magnitude, minus } from '../math/vectors.ts';

/** A point is in front of it by `normal · point − offset` metres. */
export interface Plane {
  /** A unit vector that points to its front. */
  readonly normal: Vec3;
  /** Metres from the origin to the plane, along `normal`. */
  readonly offset: number;
}

export function heightOver({ normal, offset }: Plane, point: Vec3): number {
  return dot(normal, point) - offset;
}

function planeThrough(point: Vec3, direction: Vec3): Plane | undefined {
  const length = magnitude(direction);
  if (length < 1e-12) return undefined;
  const normal = perAxis((axis) => direction[axis] / length);
  return { normal, offset: dot(normal, point) };
}

/** The plane of a polygon, facing whoever sees it wind counter-clockwise; nothing if it has no area. */
export function planeOf(polygon: readonly Vec3[]): Plane | undefined {
  const spokes = polygon.map((point) => minus(point, polygon[0]));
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
      planeThrough(point, cross(minus(polygon[(index + 1) % polygon.length], point), normal)) ?? [],
  );
}
