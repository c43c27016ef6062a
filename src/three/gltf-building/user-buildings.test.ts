import { Scene } from 'three/webgpu';
import { expect, test } from 'vitest';
import { markedHouse } from '../../../test/support/marked-house.ts';
import { Buildings } from '../frame/building.ts';
import { UserBuildings } from './user-buildings.ts';

function setUp() {
  const [scene, buildings, house] = [new Scene(), new Buildings(), markedHouse()];
  const users = new UserBuildings(scene, buildings);
  const building = users.add(house);
  users.update();
  return { scene, buildings, house, users, building };
}

test('a building follows its object, and leaves the walk while that is hidden or out of the scene', () => {
  const { scene, buildings, house, users, building } = setUp();
  house.position.set(1e7, 20, 0);
  house.rotation.y = Math.PI;
  expect(building.cellAt([1e7 + 2, 21, 0])).toBe('hall');
  users.update();
  expect(buildings.all).toHaveLength(1);
  expect(buildings.all[0].bounds.max[0]).toBeCloseTo(1e7 + 5);
  expect(buildings.all[0].fromWorld[12]).toBeCloseTo(1e7);

  const counts = [() => (house.visible = false), () => (house.visible = true), () => scene.clear()].map(
    (change) => {
      change();
      users.update();
      return buildings.all.length;
    },
  );
  expect(counts).toEqual([0, 1, 0]);
});

test('a mesh that is moved stops being a part of its room', () => {
  const { buildings, house, users } = setUp();
  const [table, barrel] = ['Table', 'Barrel'].map((name) => house.getObjectByName(name));
  expect(buildings.listingOf(table)).toBeDefined();
  table.position.x -= 4;
  users.update();
  expect(buildings.listingOf(table)).toBeUndefined();
  expect(buildings.listingOf(barrel).building).toBe(buildings.all[0]);
});

test('helpers are hidden, and their children are not', () => {
  const { house } = setUp();
  expect(['cell_hall', 'Walls of hall'].map((name) => house.getObjectByName(name).layers.mask)).toEqual([
    0, 1,
  ]);
});

test('each copy has its own doors, and removing one leaves the scene as it was', () => {
  const { scene, buildings, house, users, building } = setUp();
  expect(() => users.add(house)).toThrow('"house" has been added already');
  const copy = house.clone();
  scene.add(copy);
  users.add(copy);
  users.update();
  building.setOpen('Front', false);
  const closed = buildings.all.map(
    ({ graph }) => graph.openings[0].filter(({ door }) => !door.isOpen).length,
  );
  expect(closed).toEqual([1, 0]);
  expect(() => building.setOpen('frnt', true)).toThrow('did you mean "front"');

  users.dispose();
  expect(buildings.all).toEqual([]);
  expect(scene.children).toEqual([copy]);
});
