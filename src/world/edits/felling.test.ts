import { expect, test } from 'vitest';
import { dig } from '../../../test/support/random-edits.ts';
import { field, KarstError, openWorld, ops } from '../../index.ts';
import { boxAround } from '../../math/space.ts';
import { PLANT, plantTileSize } from '../plants/tiles.ts';

const everywhere = (count) => ({ forest: count, edge: count, open: count });
const species = [
  { name: 'oak', height: [8, 12], ...everywhere(100) },
  { name: 'hazel', height: [1, 2], ...everywhere(300) },
  { name: 'daisy', height: [0.2, 0.4], ...everywhere(2000) },
];
const open = () => openWorld({ ops: [ops.terrain({ height: [] })], plants: { species } });
const around = (x, z, half = 20) => boxAround([x, 0, z], [half, 9, half]);
const fell = ({ id }) => ({ op: 'fell', id });

/** How many trees a renderer is given, in the tiles over a place, when it is far from them all. */
function countFromAfar(world, [x, , z]) {
  const exact = around(1e6, 1e6, 0);
  return [0, 1, 2].reduce((sum, level) => {
    const [tileX, tileZ] = [x, z].map((metres) => Math.floor(metres / plantTileSize('tree', level)));
    const tile = world.plants.tile({ layer: 'tree', level, x: tileX, z: tileZ, exact });
    return sum + tile.plants.length / PLANT.stride;
  }, 0);
}

test.each([100, -1e7])('felling takes one plant of any layer, in land never seen, %d m out', (out) => {
  const plants = open().plants.within(around(out, out));
  const chosen = species.map(({ name }) => plants.find((plant) => plant.species === name));
  const [world, heard] = [open(), []];
  world.onEdit(({ edit, isUndo, volume }) => heard.push([edit, isUndo, volume]));
  for (const plant of chosen) world.edit(fell(plant));
  expect(world.plants.within(around(out, out))).toEqual(plants.filter((plant) => !chosen.includes(plant)));
  expect([world.editCount, world.edits]).toEqual([3, chosen.map(fell)]);
  expect(heard).toEqual(chosen.map((plant) => [fell(plant), false, 0]));

  while (world.undo());
  expect(world.plants.within(around(out, out))).toEqual(plants);
});

test('just the ids of the plants that were generated are accepted', () => {
  const world = open();
  const trees = new Set(world.plants.within(around(0, 0, 48), 'tree').map(({ id }) => id));
  expect(trees.size).toBeGreaterThan(20);
  for (let site = 0; site < 256; site++) {
    const id = `tree/${(site % 16) - 8},${(site >> 4) - 8}`;
    if (trees.has(id)) world.edit({ op: 'fell', id });
    else expect(() => world.edit({ op: 'fell', id })).toThrow('this world has no such plant');
  }
  expect(world.editCount).toBe(trees.size);
});

test.each([
  [{ op: 'fell' }, 'edit.id is missing'],
  [{ op: 'fell', id: 7 }, 'the id of a plant'],
  [{ op: 'fell', id: 'tree/-0,01' }, 'the id of a plant'],
  [{ op: 'fell', id: 'tree/9999999999,0' }, 'the id of a plant'],
  [{ op: 'fell', id: 'tree/1,1', radius: 2 }, 'unknown key "radius"'],
  [{ op: 'fell', id: 'tree/1,1' }, 'no such plant'],
])('a bad felling is refused: %j', (edit, message) => {
  const world = openWorld({ density: field.y });
  expect(() => world.edit(edit)).toThrow(KarstError);
  expect(() => world.edit(edit)).toThrow(message);
  expect(world.editCount).toBe(0);
});

test('a plant that is gone may be felled again, and comes back only when all is undone', () => {
  const world = open();
  const [tree] = world.plants.within(around(100, 100), 'tree');
  const stands = () => world.plants.within(around(100, 100), 'tree').some(({ id }) => id === tree.id);
  for (const edit of [fell(tree), dig(tree.position, 2), fell(tree)]) world.edit(edit);
  const seen = [stands()];
  while (world.undo()) seen.push(stands());
  expect(seen).toEqual([false, false, false, true]);
});

test('a felled or undermined tree is gone from distant tiles too', () => {
  const world = open();
  const [{ id, position }] = world.plants.within(around(100, 100), 'tree');
  const before = countFromAfar(world, position);
  for (const edit of [fell({ id }), dig(position, 0.5)]) {
    world.edit(edit);
    expect(countFromAfar(world, position)).toBe(before - 1);
    world.undo();
  }
});

test('a felled trunk stops nobody', () => {
  const world = open();
  const [tree] = world.plants.within(around(100, 100), 'tree');
  const [x, , z] = tree.position;
  const sweep = () =>
    world.sweepCapsule({ from: [x - 1.4, 2.5, z], to: [x - 1.4, 3, z], radius: 0.2 }, [1, 0, 0], 2);
  expect(sweep()).not.toBeNull();
  world.edit(fell(tree));
  expect(sweep()).toBeNull();
  world.undo();
  expect(sweep()).not.toBeNull();
});

test('a hollow just under the turf takes the plants over it, and a deeper one none', () => {
  const world = open();
  const plants = world.plants.within(around(100, 100));
  const hollow = (roof) => ({ op: 'dig', shape: 'box', center: [100, roof - 1, 100], size: [20, 2, 20] });
  world.edit(hollow(-0.6));
  expect(world.plants.within(around(100, 100))).toEqual(plants);
  world.edit(hollow(-0.1));
  const isBeside = ({ position: [x, , z] }) => Math.max(Math.abs(x - 100), Math.abs(z - 100)) > 10;
  expect(world.plants.within(around(100, 100))).toEqual(plants.filter(isBeside));
});
