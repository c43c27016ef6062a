import { BoxGeometry, Group, InstancedMesh, Matrix4, Mesh } from 'three/webgpu';
import { expect, test } from 'vitest';
import { play } from '../../../test/support/walking.ts';
import { Character, field, openWorld } from '../../index.ts';
import { obstacleOf } from './obstacle-of.ts';

function block(name, size, position) {
  const mesh = Object.assign(new Mesh(new BoxGeometry(...size)), { name });
  mesh.position.set(...position);
  return mesh;
}

test('a building 10,000 km out is walked: over its floor, through its portal, and up to its door and its posts', () => {
  const door = block('leaf', [0.05, 2, 4], [5, 1, 0]);
  const posts = new InstancedMesh(new BoxGeometry(0.2, 3, 4), undefined, 2);
  for (const copy of [0, 1]) posts.setMatrixAt(copy, new Matrix4().makeTranslation(20 - 12 * copy, 1.5, 0));
  const hall = block('cell_hall', [8, 3, 4], [6, 1.5, 0]).add(block('floor', [8, 0.4, 4], [0, -1.5, 0]));
  const hidden = Object.assign(block('scaffold', [0.1, 3, 4], [3, 1, 0]), { visible: false });
  const inn = new Group().add(hall, block('portal', [0.01, 2, 4], [2, 1, 0]), door, posts, hidden);
  inn.position.set(1e7, 0, 0);
  inn.rotation.y = -Math.PI / 2;

  const world = openWorld({ density: field.y });
  const [building, leaf] = [obstacleOf(inn, [door]), obstacleOf(door)].map((mesh) => world.addObstacle(mesh));
  const character = new Character(world, { position: [1e7, 0, 0] });
  const walk = () => play(character, 2, { velocity: [0, 0, 4] }).at(-1);
  const at = (y, z) => [1e7, y, z].map((metres) => expect.closeTo(metres));
  expect(walk()).toEqual(at(0.2, 4.675));
  leaf.isSolid = false;
  expect(walk()).toEqual(at(0.2, 7.6));
  expect(world.groundBelow([1e7, 1, 6])).toMatchObject({
    point: at(0.2, 6),
    obstacle: building,
    material: 'obstacle',
  });
  building.remove();
  expect(walk()[2]).toBeGreaterThan(14);
  expect(character.position[1]).toBeCloseTo(0);
});
