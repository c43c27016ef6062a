import { expect, test } from 'vitest';
import { compileField, field, HOUSE_PLANS, openWorld, pointInPlan, presets } from '../../index.ts';
import { boxContains } from '../../math/space.ts';
import { EditLog } from '../edits/edit-log.ts';
import { LAYOUTS } from '../houses/layout.ts';
import { columnAt, FIRST, LAST, Probes, STEPS } from './probes.ts';

const town = openWorld(presets.town, { seed: 1 });
const houses = town.houses({ near: [0, 0, 0], radius: 700 });
const emptySky = { field: compileField(field.y.add(1000)), output: 'density' };

const isUnder = (house, point) =>
  point[1] <= house.position[1] &&
  boxContains(house.bounds, ...point) &&
  LAYOUTS[house.plan].wings.some((wing) => boxContains(wing.box, ...pointInPlan(house, point)));

test.each(HOUSE_PLANS)('with no ground, the probes in rock are those in the footings of a %s', (plan) => {
  const house = houses.find((candidate) => candidate.plan === plan);
  const probes = new Probes({
    voxelSize: 0.5,
    edits: new EditLog(),
    densityAbove: () => emptySky,
    hamlets: { reaching: () => [house] },
  });
  const chunk = house.position.with(1, house.position[1] - 1).map((at) => Math.floor(at / STEPS));
  const { columns } = probes.airIn(...chunk, 0);

  const [found, expected] = [[], []];
  for (let z = FIRST; z <= LAST; z++) {
    for (let y = FIRST; y <= LAST; y++) {
      for (let x = FIRST; x <= LAST; x++) {
        const point = [x, y, z].map((along, axis) => STEPS * chunk[axis] + along);
        if (!((columns[columnAt(x, z)] >> (y - FIRST)) & 1)) found.push(point);
        if (isUnder(house, point)) expected.push(point);
      }
    }
  }
  expect(expected.length).toBeGreaterThan(10);
  expect(found).toEqual(expected);
});
