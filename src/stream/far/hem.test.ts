import { expect, test } from 'vitest';
import { field } from '../../field/builders.ts';
import { openWorld } from '../../world/world.ts';
import { hemOf, openSidesOf } from './hem.ts';

/** Each directed edge of some meshes' triangles that has no opposite, as its two ends in world metres. */
function openEdgesOf(meshes) {
  const edges = new Set();
  for (const { origin, positions, indices } of meshes) {
    const at = (vertex) => origin.map((start, axis) => start + positions[3 * vertex + axis]).join();
    for (let i = 0; i < indices.length; i++) {
      const [from, to] = [at(indices[i]), at(indices[i % 3 === 2 ? i - 2 : i + 1])];
      if (!edges.delete(`${to} ${from}`)) edges.add(`${from} ${to}`);
    }
  }
  return [...edges].map((edge) => edge.split(' ').map((end) => end.split(',').map(Number)));
}

const options = { sides: 0b1111, floor: -40, voxelSize: 0.5 };

test.each([0, -312_500])(
  'a hem closes the sides of chunk %i down to the floor, and shades as its edge',
  (x) => {
    const world = openWorld({
      density: field.fbm2({ wavelength: 30, octaves: 2 }).mul(9).add(field.y).sub(16),
    });
    const key = { x, y: 0, z: 3, level: 1 };
    const mesh = world.meshChunk(key);
    const hem = hemOf(mesh, key, options);
    expect(openEdgesOf([mesh]).length).toBeGreaterThan(128);
    expect(new Set(openEdgesOf([mesh, hem]).flatMap((ends) => ends.map(([, y]) => y)))).toEqual(
      new Set([-40]),
    );

    const normalsOf = ({ normals }) =>
      Array.from({ length: normals.length / 3 }, (_, i) => normals.slice(3 * i, 3 * i + 3).join());
    expect(normalsOf(mesh)).toEqual(expect.arrayContaining([...new Set(normalsOf(hem))]));
  },
);

test('a hem hangs only on the sides asked for, and never from a ceiling', () => {
  const slab = openWorld({ density: field.y.sub(8.2).abs().sub(3) });
  const key = { x: 0, y: 0, z: 0, level: 0 };
  const sides = openSidesOf(key, [
    { x: -1, z: 0, level: 3 },
    { x: 0, z: -1, level: 3 },
    { x: 0, z: 1, level: 0 },
  ]);
  const { positions } = hemOf(slab.meshChunk(key), key, { ...options, sides });
  expect(new Set(positions.filter((_, i) => i % 3 === 0))).toEqual(new Set([16]));
  expect(new Set(positions.filter((_, i) => i % 3 === 1).map(Math.round))).toEqual(new Set([11, -40]));
  expect(hemOf(slab.meshChunk(key), key, { ...options, floor: 12 })).toBe(null);
});
