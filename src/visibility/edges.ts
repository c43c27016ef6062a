import { perAxis, type Vec3 } from '../math/space.ts';
import { cross, dot } from '../math/vectors.ts';
import { heightOver, type Plane } from './plane.ts';

const TOLERANCE = 1e-6;

/** The edges of the convex space behind some planes, but for any that has no end. */
export function edgesOf(planes: readonly Plane[]): [from: Vec3, to: Vec3][] {
  return planes.flatMap((first, i) =>
    planes.slice(i + 1).flatMap((second): [Vec3, Vec3][] => {
      const along = cross(first.normal, second.normal);
      const squared = dot(along, along);
      if (squared < TOLERANCE) return [];
      const [a, b] = [cross(second.normal, along), cross(along, first.normal)];
      const origin = perAxis((axis) => (first.offset * a[axis] + second.offset * b[axis]) / squared);

      let [start, end] = [-Infinity, Infinity];
      for (const plane of planes) {
        const [height, slope] = [heightOver(plane, origin), dot(plane.normal, along)];
        if (slope > TOLERANCE) end = Math.min(end, -height / slope);
        else if (slope < -TOLERANCE) start = Math.max(start, -height / slope);
        else if (height > TOLERANCE) return [];
      }
      const at = (share: number): Vec3 => perAxis((axis) => origin[axis] + share * along[axis]);
      return end - start > TOLERANCE && end - start < Infinity ? [[at(start), at(end)]] : [];
    }),
  );
}
