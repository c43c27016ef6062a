import fc from 'fast-check';
import { Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { farthestVertex } from './distance.ts';

const metres = fc.integer({ min: -80, max: 80 }).map((eighths) => eighths / 8);
const point = fc.tuple(metres, metres, metres);
const mesh = fc
  .record({
    origin: point,
    corners: fc.array(fc.tuple(point, point, point), { minLength: 1, maxLength: 40, size: 'max' }),
  })
  .map(({ origin, corners }) => ({
    origin: origin.map((along) => 1e7 + 4 * along),
    positions: new Float32Array(corners.flat(2)),
    indices: Uint16Array.from({ length: 3 * corners.length }, (_, i) => i),
  }));

const pointsOf = ({ origin, positions, indices }) =>
  Array.from(indices, (i) => new Vector3().fromArray(positions, 3 * i).add(new Vector3(...origin)));

test('the farthest vertex is the one that brute force finds', () => {
  const meshes = fc.array(mesh, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(meshes, meshes, (from, to) => {
      const corners = to.flatMap(pointsOf);
      const triangles = corners.flatMap((_, at) =>
        at % 3 ? [] : new Triangle(...corners.slice(at, at + 3)),
      );
      fc.pre(triangles.every((triangle) => triangle.getArea() > 0));
      const distanceOf = (vertex) =>
        Math.min(
          ...triangles.map((triangle) =>
            triangle.closestPointToPoint(vertex, new Vector3()).distanceTo(vertex),
          ),
        );
      expect(farthestVertex(from, to)).toBeCloseTo(Math.max(...from.flatMap(pointsOf).map(distanceOf)), 4);
    }),
    { numRuns: 40 },
  );
});

test('a triangle with no area counts as its edges', () => {
  const meshOf = (...corners) => ({
    origin: [0, 0, 0],
    positions: new Float32Array(corners.flat()),
    indices: new Uint16Array([0, 1, 2]),
  });
  const line = meshOf([0, 0, 0], [0, 0, 0], [4, 0, 0]);
  expect(farthestVertex([meshOf([2, 3, 0], [1, 0, 0], [5, 0, 0])], [line])).toBe(3);
});
