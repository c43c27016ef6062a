import fc from 'fast-check';
import { Ray, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { dig } from '../../../test/support/random-edits.ts';
import { field, KarstError, openWorld, presets } from '../../index.ts';

/** The nearest of all the triangles that a ray meets. */
function hitOnMeshes(meshes, origin, direction) {
  const [a, b, c, at] = [0, 1, 2, 3].map(() => new Vector3());
  let nearest = { distance: Infinity };
  for (const { origin: corner, positions, normals, indices } of meshes) {
    const ray = new Ray(new Vector3(...origin).sub(new Vector3(...corner)), direction);
    for (let i = 0; i < indices.length; i += 3) {
      a.fromArray(positions, 3 * indices[i]);
      if (ray.distanceSqToPoint(a) > 1) continue;
      b.fromArray(positions, 3 * indices[i + 1]);
      c.fromArray(positions, 3 * indices[i + 2]);
      if (!ray.intersectTriangle(a, b, c, true, at) || at.distanceTo(ray.origin) >= nearest.distance)
        continue;
      const corners = [0, 1, 2].map((k) => new Vector3().fromArray(normals, 3 * indices[i + k]));
      const isSmooth = corners.every((normal, k) => normal.dot(corners[(k + 1) % 3]) > 0.98);
      nearest = { distance: at.distanceTo(ray.origin), normal: corners[0], isSmooth };
    }
  }
  return nearest;
}

test.each([
  ['valley', 1e7],
  ['tunnels', 0],
])('rays meet the meshes of %s, %d m out, to a tenth of a voxel', (preset, out) => {
  const world = openWorld(presets[preset], { seed: 2 });
  const feet = out ? world.groundBelow([out, 5000, out]).point : world.spawn();
  world.edit(dig([feet[0] + 3, feet[1], feet[2]], 4));
  const eye = [feet[0], feet[1] + 1.7, feet[2]];
  const [x, y, z] = eye.map((at) => Math.floor(at / 16) - 1);
  const meshes = Array.from({ length: 27 }, (_, i) =>
    world.meshChunk({ x: x + (i % 3), y: y + (Math.floor(i / 3) % 3), z: z + Math.floor(i / 9), level: 0 }),
  ).filter(Boolean);

  let compared = 0;
  for (let i = 0; i < 120; i++) {
    const direction = new Vector3().setFromSphericalCoords(1, Math.acos(i / 60 - 0.995), 2.4 * i);
    const [expected, hit] = [
      hitOnMeshes(meshes, eye, direction),
      world.raycast(eye, direction.toArray(), 16),
    ];
    if (expected.distance > 17) expect(hit).toBeNull();
    const squareness = expected.isSmooth ? -expected.normal.dot(direction) : 0;
    if (expected.distance > 15 || squareness < 0.2) continue;
    expect(Math.abs(hit.distance - expected.distance) * squareness).toBeLessThan(0.05);
    expect(expected.normal.dot(new Vector3(...hit.normal))).toBeGreaterThan(0.95);
    compared++;
  }
  expect(compared).toBeGreaterThan(30);
});

test.each([0.001, 1, 1000])(
  'a ray finds a wall 1 cm thick, where density is %d times the distance',
  (scale) => {
    const world = openWorld({ density: field.x.abs().sub(0.005).mul(scale) });
    const check = (start, lean) => {
      const { point, distance } = world.raycast([-start / 7, 0, 0], [3, lean / 10, 0]);
      expect(point[0]).toBeCloseTo(-0.005, 3);
      expect(distance).toBeCloseTo(Math.hypot(point[0] + start / 7, point[1]), 6);
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 20_000 }), fc.integer({ min: -50, max: 50 }), check));
  },
);

test('a ray finds half a voxel of rock that the density gives no warning of', () => {
  const world = openWorld({ density: field.x.sub(777).abs().sub(0.13).mul(1e4).min(50) });
  for (let start = 0; start < 40; start += 1.37) {
    expect(world.raycast([start, 0, 0], [1, 0, 0]).point[0]).toBeCloseTo(776.87, 3);
  }
});

test('a ray ends where it is told to, starts in rock, and names the material', () => {
  const world = openWorld({ density: field.y });
  world.edit({ op: 'paint', shape: 'sphere', center: [9, 0, 0], radius: 2, material: 'sand' });
  expect([world.groundBelow([0, 40, 0], 39.99), world.raycast([0, 1, 0], [1, 0, 0])]).toEqual([null, null]);
  expect(world.groundBelow([0, 40, 0], 40.01)).toMatchObject({ normal: [0, 1, 0], material: 'grass' });
  expect(world.groundBelow([9, 9000, 0]).material).toBe('sand');
  expect(world.groundBelow([0, -3, 0])).toMatchObject({ distance: 0, point: [0, -3, 0] });
  expect(world.raycast([1e9 - 100, 1, 0], [1, 0, 0])).toBeNull();
});

test.each([
  [
    [
      [0, Number.NaN, 0],
      [0, 1, 0],
    ],
    'origin is [0, NaN, 0]',
  ],
  [
    [
      [0, 0, 0],
      [0, 0, 0],
    ],
    'direction is [0, 0, 0]',
  ],
  [[[0, 0, 0], new Vector3(0, 1, 0)], 'direction is an object'],
  [[[0, 0, 0], [0, 1, 0], -1], 'maxDistance is -1'],
])('a bad ray is refused: %#', (ray, message) => {
  const cast = () => openWorld({ density: field.y }).raycast(...ray);
  expect(cast).toThrow(KarstError);
  expect(cast).toThrow(message);
});

test('rays stop at a roof, and then at a floor, before the ground under a house', () => {
  const world = openWorld(presets.town, { seed: 1 });
  const { from } = world.shot('room');
  const [roof, floor] = [[from[0], from[1] + 30, from[2]], from].map((point) => world.groundBelow(point));
  expect([roof.material, roof.point[1] > from[1], floor.house]).toEqual(['house', true, roof.house]);
  expect(world.density(...floor.point)).toBeGreaterThan(0);
  expect(world.raycast(floor.point, [0, 1, 0]).distance).toBeGreaterThan(1.8);
});
