import fc from 'fast-check';
import { Ray, Scene, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { markedHouse } from '../../../test/support/marked-house.ts';
import { Buildings } from '../frame/building.ts';
import { UserBuildings } from '../gltf-building/user-buildings.ts';
import { ROOF_STEP, Roof } from './roof.ts';
import { SHELTER_REACH, SHELTER_SIDE, Shelter } from './shelter.ts';

const metres = fc.integer({ min: -400, max: 400 }).map((centimetres) => centimetres / 100);
const point = fc.tuple(metres, metres, metres);

test('a roof is nowhere below its triangle, and adds nothing far from it', () => {
  const isWall = fc.boolean();
  const property = fc.property(
    point,
    point,
    point,
    isWall,
    fc.constantFrom(8, 100),
    (a, b, c, isWall, maxSide) => {
      const corners = [a, b, isWall ? a.with(1, c[1]) : c].map((at) => new Vector3(...at));
      const origin = [1e7 + 0.1, 30, -1e7 - 0.7];
      const positions = new Float32Array(corners.flatMap((corner) => corner.toArray()));
      const { step, left, back, columns, heights } = new Roof(
        origin,
        [{ positions, indices: [0, 1, 2] }],
        maxSide,
      );

      const touched = new Map();
      for (let u = 0; u <= 48; u++) {
        for (let v = 0; u + v <= 48; v++) {
          const { x, y, z } = corners[0]
            .clone()
            .multiplyScalar(48 - u - v)
            .addScaledVector(corners[1], u)
            .addScaledVector(corners[2], v)
            .divideScalar(48);
          const at =
            Math.floor((origin[0] + x) / step) - left + columns * (Math.floor((origin[2] + z) / step) - back);
          touched.set(at, Math.max(y, touched.get(at) ?? y));
        }
      }
      expect([...touched].filter(([at, y]) => !(heights[at] >= y - 1e-4))).toEqual([]);
      const around = [-2, -1, 0, 1, 2].flatMap((dz) => [-2, -1, 0, 1, 2].map((dx) => dx + columns * dz));
      expect(
        heights.filter((height, at) => height > -Infinity && !around.some((by) => touched.has(at + by))),
      ).toHaveLength(0);
    },
  );
  fc.assert(property, { numRuns: 100 });
});

function heightAt({ heights, center }, x, z) {
  const [column, row] = [x - center.x, z - center.z].map((by) =>
    Math.floor(by / ROOF_STEP + SHELTER_SIDE / 2),
  );
  return heights[column + SHELTER_SIDE * row] + center.y;
}

test('a slope is followed closely', () => {
  const corners = [
    [0, 0, 0],
    [16, 8, 0],
    [0, 0, 16],
  ];
  const mesh = { origin: [0, 0, 0], positions: new Float32Array(corners.flat()), indices: [0, 1, 2] };
  const drawn = new Map([['a', { key: { x: 0, y: 0, z: 0, level: 0 }, mesh }]]);
  const shelter = new Shelter({ drawn, water: new Map() }, { all: [] }, 0.5);
  shelter.update([0, 0, 0]);
  const ray = new Ray(new Vector3(5.1, 50, 3.3), new Vector3(0, -1, 0));
  const { y } = ray.intersectTriangle(...corners.map((at) => new Vector3(...at)), false, new Vector3());
  expect(heightAt(shelter, 5.1, 3.3) - y).toBeCloseTo(0.1, 1);
});

test('the map follows the eye, chunks and buildings, and is not made again while they stay', () => {
  const [ground, buildings, house] = [{ drawn: new Map(), water: new Map() }, new Buildings(), markedHouse()];
  const users = new UserBuildings(new Scene(), buildings);
  const shelter = new Shelter(ground, buildings, 0.5);
  const seenFrom = (x, spot) => {
    users.update();
    shelter.update([x, 2, 0]);
    return Math.round(Math.max(heightAt(shelter, spot, 1), -100));
  };
  expect(seenFrom(0, 4.9)).toBe(-100);
  users.add(house);
  expect([seenFrom(0, 4.9), seenFrom(0, 5.6), seenFrom(4.9 - SHELTER_REACH, 4.9)]).toEqual([3, -100, 3]);
  house.position.set(1, 10, 0);
  expect(seenFrom(0, 5.6)).toBe(13);

  const { version } = shelter.texture;
  ground.drawn = new Map();
  seenFrom(1, 0);
  expect(shelter.texture.version).toBe(version);

  const positions = new Float32Array([0, 7, 0, 256, 7, 0, 0, 7, 256]);
  const island = {
    key: { x: 0, y: 1, z: 0, level: 4 },
    mesh: { origin: [0, 256, 0], positions, indices: [0, 1, 2] },
  };
  ground.drawn = new Map([['island', island]]);
  expect(seenFrom(1, 20)).toBe(263);
});
