import { describe, expect, test } from 'vitest';
import { Character, HOUSE_PLANS, housePlan, openWorld, pointOfHouse, presets } from '../../index.ts';
import { boxAround, boxesOverlap, grownBy, middleOf, perAxis } from '../../math/space.ts';
import { minus } from '../../math/vectors.ts';
import { createCellGraph, floodPortals } from '../../visibility/index.ts';
import { flagstonesOf } from './craft/lining.ts';
import { CELLAR_FLOOR, LAYOUTS } from './layout.ts';
import { planOfHouse } from './plan.ts';

/** A world of one house, and a place on its cellar's floor that is clear of stairs and furniture. */
function openCellar(plan) {
  const hamlets = { chance: 0, houses: [1, 1], plans: [plan] };
  const world = openWorld({ ...presets.town, hamlets, plants: undefined });
  const [house] = world.houses({ radius: 2000 });
  const isClear = (point) => {
    const space = grownBy({ min: point, max: point }, [0.7, 0.1, 0.7]);
    return !housePlan(plan).solids.some((solid) => boxesOverlap(solid, space));
  };
  const [x, , z] = flagstonesOf(LAYOUTS[plan])
    .map((stone) => middleOf(stone).with(1, CELLAR_FLOOR + 0.2))
    .find(isClear);
  const inPlan = (height) => [x, CELLAR_FLOOR + height, z];
  const at = (height) => pointOfHouse(house, inPlan(height));
  const edit = (op, height, radius) => world.edit({ op, shape: 'sphere', center: at(height), radius });
  return { world, house, inPlan, at, edit };
}

test.each(HOUSE_PLANS)('%s: a dig opens the floor of the cellar, and a fill or an undo closes it', (plan) => {
  const { world, at, edit } = openCellar(plan);
  const below = () => world.groundBelow(at(1));
  expect(below()).toMatchObject({ material: 'house', distance: expect.closeTo(1, 2) });
  edit('dig', 0, 1.2);
  expect(below().house).toBeUndefined();
  expect(below().distance).toBeCloseTo(2.2, 1);
  edit('fill', -1.2, 1.1);
  expect(below()).toMatchObject({ material: 'house', distance: expect.closeTo(1, 2) });
  world.undo();
  expect(below().distance).toBeCloseTo(2.2, 1);
  world.undo();
  expect(below().distance).toBeCloseTo(1, 2);
});

test.each(HOUSE_PLANS)(
  '%s: a fill over the whole house blocks its door, and leaves its rooms as they were',
  (plan) => {
    const { world, house } = openCellar(plan);
    const { rooms, apertures } = LAYOUTS[plan];
    world.doors.setOpen(house, 'front', true);
    // A small ball reaches the corners, where a mesh cuts across.
    const toCorners = () =>
      rooms.flatMap(({ box }) =>
        Array.from({ length: 8 }, (_, corner) => {
          const at = perAxis((axis) => ((corner >> axis) & 1 ? box.max[axis] - 0.02 : box.min[axis] + 0.02));
          const from = pointOfHouse(house, at);
          return [
            world.sweepCapsule({ from, to: from, radius: 0.01 }, [0, 1, 0], 0)?.material,
            world.density(...from) > 0,
          ];
        }),
      );
    const before = toCorners();
    world.edit({ op: 'fill', shape: 'sphere', center: house.position, radius: 20, material: 'sand' });
    expect(toCorners()).toEqual(before);
    const [inside, outside] = [-0.3, 1].map((z) => pointOfHouse(house, apertures[0].frame.at(0, 1, z)));
    expect(world.raycast(inside, minus(outside, inside))).toMatchObject({
      material: 'sand',
      distance: expect.closeTo(0.3),
    });
    expect(world.classify(boxAround(inside, [0.1, 0.1, 0.1]))).not.toBe('solid');
  },
);

describe('in a cottage', () => {
  test('a fill that lies wholly in a room moves nothing', () => {
    expect(openCellar('cottage').edit('fill', 1, 0.5).volume).toBe(0);
  });

  test('a character falls through the hole that is dug under it', () => {
    const { world, at, edit } = openCellar('cottage');
    const character = new Character(world, { position: at(0.1) });
    edit('dig', -0.5, 1.5);
    character.step(1);
    expect(character.state).toBe('grounded');
    expect(character.position[1]).toBeCloseTo(at(-2)[1], 0);
  });

  test('stairs and furniture keep the flagstones that they stand on', () => {
    const { world, house, edit } = openCellar('cottage');
    edit('dig', 0, 20);
    const { box: air } = LAYOUTS.cottage.cellar;
    const standing = housePlan('cottage').solids.filter(
      (solid) => boxesOverlap(solid, air) && solid.min[1] === air.min[1],
    );
    expect(standing.length).toBeGreaterThan(3);
    for (const solid of standing) {
      const under = pointOfHouse(house, middleOf(solid).with(1, CELLAR_FLOOR - 1));
      expect(world.raycast(under, [0, 1, 0]).distance).toBeCloseTo(0.6, 2);
    }
  });

  test('the hole is a way out of the cellar, and the plan changes only when the hole does', () => {
    const { world, house, inPlan, edit } = openCellar('cottage');
    const seesOut = () => {
      const [x, y, z] = inPlan(1);
      // A right angle of view, straight down.
      const viewProjection = [1, 0, 0, 0, 0, 0, -1, -1, 0, -1, 0, 0, -x, z, y - 0.1, y];
      const graph = createCellGraph(planOfHouse(house, world.cellars).level);
      return floodPortals(graph, { cell: 'cellar', eye: [x, y, z], viewProjection }).viewsOf(null).length > 0;
    };
    expect(seesOut()).toBe(false);
    edit('dig', 0, 1);
    expect(seesOut()).toBe(true);
    const dug = planOfHouse(house, world.cellars);
    edit('dig', -0.2, 0.1);
    expect(planOfHouse(house, world.cellars)).toBe(dug);
    expect(dug.shell.indices.length).toBeLessThan(housePlan('cottage').shell.indices.length);
  });

  test('daylight is dim in a room, faint in the cellar, and gone under its floor', () => {
    const { world, house, at, edit } = openCellar('cottage');
    edit('dig', -1, 1.5);
    const [yard, room] = [12, 0].map((z) => world.daylight(...pointOfHouse(house, [0, 2, z])));
    expect(yard).toBe(1);
    expect(room).toBeGreaterThan(0.15);
    expect(room).toBeLessThan(0.7);
    expect(world.daylight(...at(1))).toBeLessThan(0.1);
    expect(world.daylight(...at(-1.5))).toBe(0);
  });
});
