import fc from 'fast-check';
import { Line3, Ray, Triangle, Vector3 } from 'three';
import { expect, test, vi } from 'vitest';
import { anyEdit, dig } from '../../../test/support/random-edits.ts';
import { boxMesh } from '../../../test/support/walking.ts';
import { field, heightOps, KarstError, openWorld, ops, presets } from '../../index.ts';

const vector = (point) => new Vector3(...point);
const within = (metres) =>
  fc.tuple(
    ...[0, 1, 2].map(() => fc.noBias(fc.integer({ min: -1000, max: 1000 })).map((n) => (n * metres) / 1000)),
  );
const anyWay = within(1).filter((way) => way.some(Boolean));
const ball = (center, radius) => ({ from: center, to: center, radius });

/** The triangles of the eight finest chunks around a point, measured from it. */
function trianglesAround(world, point) {
  const [x, y, z] = point.map((at) => Math.round(at / 16) - 1);
  return Array.from({ length: 8 }, (_, i) =>
    world.meshChunk({ x: x + (i & 1), y: y + ((i >> 1) & 1), z: z + (i >> 2), level: 0 }),
  )
    .filter(Boolean)
    .flatMap(({ origin, positions, indices }) => {
      const corner = (at) =>
        new Vector3().fromArray(positions, 3 * indices[at]).add(vector(origin).sub(vector(point)));
      return Array.from(
        { length: indices.length / 3 },
        (_, i) => new Triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)),
      );
    })
    .filter(({ a }) => a.length() < 9);
}

/** Brute force: the least distance from any triangle to 41 points along a line. */
function distanceTo(triangles, line) {
  const [point, nearest] = [new Vector3(), new Vector3()];
  let least = 1;
  for (const triangle of triangles) {
    if (line.closestPointToPoint(triangle.a, true, point).distanceTo(triangle.a) > least + 0.9) continue;
    for (let i = 0; i <= 40; i++)
      least = Math.min(
        least,
        triangle.closestPointToPoint(line.at(i / 40, point), nearest).distanceTo(point),
      );
  }
  return least;
}

test.each([
  ['surface', 1e7],
  ['crystal', 0],
  ['maze', 0],
])('sweeps stop at the triangles of %s, %d m out, and meet none before, as it is edited', (preset, out) => {
  const world = openWorld(presets[preset], { seed: 2 });
  const feet = out ? world.groundBelow([out, 5000, out]).point : world.spawn();
  const placed = (offset) => offset.map((along, axis) => feet[axis] + along);
  const sweeps = fc.sample(fc.tuple(within(2), within(0.8), anyWay, fc.constantFrom(0.15, 0.3, 0.7)), 50);
  const outcomes = { buried: 0, hit: 0, missed: 0 };
  for (const edits of [[], fc.sample(anyEdit(feet, 4, 2), 8)]) {
    for (const edit of edits) world.edit(edit);
    const triangles = trianglesAround(world, feet);
    for (const [[x, y, z], arm, way, radius] of sweeps) {
      const from = [x, y + 1.2, z];
      const to = from.map((along, axis) => along + arm[axis]);
      const hit = world.sweepCapsule({ from: placed(from), to: placed(to), radius }, way, 3.5);
      const gapAt = (metres) => {
        const [start, end] = [from, to].map((point) => vector(way).setLength(metres).add(vector(point)));
        return distanceTo(triangles, new Line3(start, end)) - radius;
      };
      const gone = hit?.distance ?? 3.5;
      outcomes[gone === 0 ? 'buried' : hit ? 'hit' : 'missed']++;
      if (gone === 0) {
        expect(gapAt(0) < 0.004 || world.density(...placed(from)) < 0).toBe(true);
        continue;
      }
      expect(world.density(...placed(from))).toBeGreaterThan(0);
      for (let metres = gone; metres > 0; metres -= 0.25) expect(gapAt(metres)).toBeGreaterThan(0);
      if (!hit) continue;
      expect(gapAt(gone)).toBeLessThan(0.004);
      const point = vector(hit.point).sub(vector(feet));
      expect(distanceTo(triangles, new Line3(point, point.clone().addScalar(1e-6)))).toBeLessThan(1e-4);
      expect(vector(hit.normal).dot(vector(way))).toBeLessThan(0);
    }
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(5);
});

test('a sweep names the material, ends where it is told to, and goes a kilometre', () => {
  const world = openWorld({ density: field.y });
  expect(world.sweepCapsule(ball([0, 1000, 0], 1), [0, -5, 0], 998.9)).toBeNull();
  expect(world.sweepCapsule(ball([0, 1000, 0], 1), [0, -5, 0], 1000)).toEqual({
    point: [0, expect.closeTo(0), 0],
    normal: [0, 1, 0],
    distance: expect.closeTo(999),
    material: 'grass',
  });
  expect(world.sweepCapsule(ball([0, -50, 0], 1), [0, 1, 0], 5).distance).toBe(0);
});

test('the largest capsule meets fine ground, and samples none of the air on its way', () => {
  const world = openWorld({ density: field.y.sub(field.x.mul(0.75)), voxelSize: 0.1 });
  const sampleGrid = vi.spyOn(world.field, 'sampleGrid');
  const hit = world.sweepCapsule({ from: [0, 40, 0], to: [0, 56, 0], radius: 8 }, [0, -1, 0], 1000);
  expect(hit.distance).toBeCloseTo(30);
  expect(sampleGrid.mock.calls.length).toBeLessThan(10_000);
});

test('a point is in rock just where it is behind the triangles', () => {
  const world = openWorld({ density: field.y.sub(field.x.mul(0.5)).sub(0.1) });
  const check = ([x, y, z]) => {
    const hit = world.sweepCapsule(ball([x, x / 2 + 0.1 + y / 10, z], 0), [0, 1, 0], 0);
    if (Math.abs(y) > 0.02) expect(hit !== null).toBe(y < 0);
  };
  fc.assert(fc.property(within(4), check));
});

test("rays meet an obstacle's triangles where three.js says, from either side", () => {
  const world = openWorld({ density: field.y.add(1000) });
  const corners = fc
    .sample(fc.tuple(within(6), within(2), within(2)), 300)
    .map(([a, ...others]) => [vector(a), ...others.map((each) => vector(each).add(vector(a)))]);
  world.addObstacle({ origin: [1e7, 0, 0], positions: corners.flat().flatMap((corner) => corner.toArray()) });
  let hits = 0;
  for (const [[x, y, z], way] of fc.sample(fc.tuple(within(5), anyWay), 200)) {
    const ray = new Ray(vector([x, y, z]), vector(way).normalize());
    const distances = corners.map(
      (each) => ray.intersectTriangle(...each, false, new Vector3())?.distanceTo(ray.origin) ?? Infinity,
    );
    const [expected, hit] = [Math.min(...distances), world.raycast([1e7 + x, y, z], way, 100)];
    expect(hit?.distance ?? Infinity).toBeCloseTo(expected, 1.5);
    hits += Number(hit !== null);
  }
  expect(hits).toBeGreaterThan(50);
});

test('sweeps and rays agree about houses', () => {
  const world = openWorld({
    ops: [ops.terrain({ height: [heightOps.landform({ mountains: 60 })] })],
    hamlets: {},
  });
  const { from } = world.shot('room');
  for (const way of fc.sample(anyWay, 100)) {
    const [ray, swept] = [world.raycast(from, way, 4), world.sweepCapsule(ball(from, 0), way, 4)];
    expect(swept?.house).toBe(ray?.house);
    expect(swept?.distance ?? 4).toBeCloseTo(ray?.distance ?? 4, 1);
  }
});

test('water is as deep as from its drawn surface to its drawn bed, from in it or above it', () => {
  const world = openWorld(presets.surface, { seed: 2 });
  const [x, , z] = world.landmarks({ kind: 'lake', radius: 3000 })[0].position;
  const bed = world.groundBelow([x, 100, z]).point;
  const down = new Ray(new Vector3(0, 5, 0), new Vector3(0, -1, 0));
  const [drawn] = trianglesAround(world, bed).flatMap(
    ({ a, b, c }) => down.intersectTriangle(a, b, c, true, new Vector3()) ?? [],
  );
  const depth = world.recipe.water - bed[1] - drawn.y;
  expect(depth).toBeGreaterThan(0.5);
  for (const y of [bed[1] + 0.2, 500]) expect(world.waterDepth(x, y, z)).toBeCloseTo(depth, 1);
  expect([world.waterDepth(x, bed[1] - 0.2, z), world.waterDepth(...world.spawn())]).toEqual([0, 0]);

  world.edit(dig(bed, 1));
  expect(world.waterDepth(x, 500, z)).toBeCloseTo(depth + 1, 1);
  world.addObstacle(boxMesh([x - 1, 50, z - 1], [x + 1, 51, z + 1]));
  expect(world.waterDepth(x, 500, z)).toBe(0);
});

test.each([
  [(world) => world.sweepCapsule({ from: [0, 0, 0], radius: 1 }, [1, 0, 0], 1), 'capsule.to is'],
  [(world) => world.sweepCapsule(ball([0, 0, 0], 9), [1, 0, 0], 1), 'capsule.radius is 9'],
  [
    (world) => world.sweepCapsule({ from: [0, 0, 0], to: [0, 17, 0], radius: 1 }, [1, 0, 0], 1),
    'the limit is 16',
  ],
  [(world) => world.sweepCapsule(ball([0, 0, 0], 1), [0, 0, 0], 1), 'direction is [0, 0, 0]'],
  [(world) => world.sweepCapsule(ball([0, 0, 0], 1), [1, 0, 0]), 'from 0 to 1000'],
  [(world) => world.waterDepth([0, 0, 0]), 'the point is'],
  [(world) => world.addObstacle({}), 'positions is'],
  [(world) => world.addObstacle({ positions: [0, 0, 0], indices: [0, 0, 1] }), 'indices[2] is 1'],
  [
    (world) => world.addObstacle({ positions: [0, Number.NaN, 0], indices: [0, 0, 0] }),
    'positions[1] is NaN',
  ],
  [
    (world) => world.addObstacle({ positions: [0, 0, 0], indices: new Uint8Array(3_000_003) }),
    '1000001 triangles',
  ],
])('bad input is refused: %#', (misuse, message) => {
  const call = () => misuse(openWorld({ density: field.y }));
  expect(call).toThrow(KarstError);
  expect(call).toThrow(message);
});
