import type { GridSource, Surface } from '../../src/mesh/chunk.ts';

type Point = [number, number, number];

/** Samples a plain function of world position. */
export function sourceOf(density: (x: number, y: number, z: number) => number): GridSource {
  return {
    sampleGrid({ origin, step, size }, out) {
      for (let z = 0, i = 0; z < size[2]; z++) {
        for (let y = 0; y < size[1]; y++) {
          for (let x = 0; x < size[0]; x++) {
            out[i++] = density(origin[0] + x * step, origin[1] + y * step, origin[2] + z * step);
          }
        }
      }
      return out;
    },
  };
}

/** Joins surfaces wherever their world positions are exactly equal, and measures the result. */
export function weld(surfaces: Iterable<Surface | null>) {
  const ids = new Map<string, number>();
  const points: Point[] = [];
  const normals: string[] = [];
  const edges = new Set<number>();
  const faults = { repeatedEdges: 0, flatTriangles: 0, splitNormals: 0, badNormals: 0, unusedVertices: 0 };
  const SPAN = 2 ** 24;
  let [area, volume, triangles] = [0, 0, 0];

  for (const surface of surfaces) {
    if (!surface) continue;
    const welded = Array.from({ length: surface.positions.length / 3 }, (_, vertex) => {
      const point = surface.origin.map((at, axis) => at + surface.positions[3 * vertex + axis]) as Point;
      const normal = surface.normals.subarray(3 * vertex, 3 * vertex + 3);
      const [name, normalName] = [point.join(), normal.join()];
      const id = ids.get(name) ?? points.push(point) - 1;
      ids.set(name, id);
      normals[id] ??= normalName;
      if (normals[id] !== normalName) faults.splitNormals++;
      if (!(Math.abs(Math.hypot(normal[0], normal[1], normal[2]) - 1) < 1e-6)) faults.badNormals++;
      return id;
    });
    faults.unusedVertices += welded.length - new Set(surface.indices).size;

    for (let i = 0; i < surface.indices.length; i += 3, triangles++) {
      const corners = [0, 1, 2].map((corner) => welded[surface.indices[i + corner]]);
      corners.forEach((from, corner) => {
        const edge = from * SPAN + corners[(corner + 1) % 3];
        if (edges.has(edge)) faults.repeatedEdges++;
        edges.add(edge);
      });
      const [a, b, c] = corners.map((id) => points[id]);
      const normal = cross(minus(b, a), minus(c, a));
      if (Math.hypot(...normal) === 0) faults.flatTriangles++;
      area += Math.hypot(...normal) / 2;
      volume += dot(minus(a, points[0]), normal) / 6;
    }
  }

  const openEdges = [...edges]
    .map((edge) => [Math.floor(edge / SPAN), edge % SPAN])
    .filter(([from, to]) => !edges.has(to * SPAN + from))
    .map(([from, to]) => [points[from], points[to]]);
  const found = Object.entries({ ...faults, openEdges: openEdges.length }).filter(([, count]) => count > 0);
  return {
    /** Counts of whatever keeps this from being a closed, oriented manifold: empty when it is one. */
    faults: Object.fromEntries(found),
    eulerCharacteristic: points.length - edges.size / 2 + triangles,
    openEdges,
    points,
    triangles,
    area,
    volume,
  };
}

const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Point, b: Point): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

const rims = new WeakMap<Surface, [edge: string, opposite: string][]>();

/** Counts the border edges that do not meet exactly one opposite. Quick on surfaces that it has seen before. */
export function countCracks(surfaces: Surface[]): number {
  const borders = surfaces.flatMap(rimOf);
  const edges = new Set(borders.map(([edge]) => edge));
  return borders.length - edges.size + borders.filter(([, opposite]) => !edges.has(opposite)).length;
}

export const rimOf = (surface: Surface) => rims.get(surface) ?? findRim(surface);

function findRim(surface: Surface): [edge: string, opposite: string][] {
  const { origin, positions, indices } = surface;
  const span = positions.length / 3;
  const unmatched = new Set<number>();
  indices.forEach((from, i) => {
    const to = indices[i % 3 === 2 ? i - 2 : i + 1];
    if (!unmatched.delete(to * span + from)) unmatched.add(from * span + to);
  });
  const name = (vertex: number) => origin.map((at, axis) => at + positions[3 * vertex + axis]).join();
  const rim = [...unmatched].map((edge): [string, string] => {
    const [from, to] = [name(Math.floor(edge / span)), name(edge % span)];
    return [`${from} ${to}`, `${to} ${from}`];
  });
  rims.set(surface, rim);
  return rim;
}
