import { PerspectiveCamera, Scene, Vector3 } from 'three/webgpu';
import { expect, onTestFinished, test } from 'vitest';
import { sightOf } from '../../../test/support/sight.ts';
import { housePlan, openWorld, pointOfHouse, presets } from '../../index.ts';
import { gapTo } from '../../math/space.ts';
import { Buildings } from '../frame/building.ts';
import { Houses } from './houses.ts';

const hamlets = { ...presets.town.hamlets, chance: 0, plans: ['cabin'] };
const world = openWorld({ ...presets.town, hamlets }, { seed: 1 });
const all = world.houses({ radius: 2000 });
const home = world.spawn().with(1, world.spawn()[1] + 2);
const idsOf = (things) => things.map(({ id }) => id).sort();

function setUp() {
  const burning = new Set();
  const add = (options) => burning.add(options) && { remove: () => burning.delete(options) };
  const parts = {
    scene: new Scene(),
    buildings: new Buildings(),
    doors: world.doors,
    cellars: world.cellars,
    clock: { isHeld: true, step: 0, seconds: 0 },
  };
  const houses = new Houses(world.hamlets, { ...parts, emitters: { add, update() {} }, viewDistance: 8000 });
  onTestFinished(() => houses.dispose());

  function frame(from, { pixels = 540, mayShow = undefined } = {}) {
    const camera = new PerspectiveCamera(60, 1.5, 0.1, 1e4);
    camera.position.set(...from);
    const sight = sightOf(camera, pixels);
    houses.prepare(sight);
    houses.show(mayShow ? { mayShow } : sight);
    return sight;
  }
  /** The houses that instances stand on. */
  const housesIn = (batches) =>
    batches
      .filter(({ visible, frustumCulled }) => visible && !frustumCulled)
      .flatMap(({ geometry, position }) =>
        Array.from({ length: geometry.instanceCount }, (_, slot) => {
          const at = new Vector3().fromBufferAttribute(geometry.attributes.place, slot).add(position);
          return all.find((house) => at.distanceTo(new Vector3(...house.position)) < 1e-3);
        }),
      );
  return { ...parts, houses, burning, frame, housesIn, shells: () => housesIn(parts.scene.children) };
}

test('each house in sight is either open or a shell, by its size on the screen, 24 at most, whatever is culled', () => {
  const { frame, buildings, shells } = setUp();
  for (const [from, pixels] of [
    [home, 300],
    [home, 1080],
    [home.with(0, home[0] + 140), 1080],
    [home, 540],
  ]) {
    const sight = frame(from, { pixels });
    const nearest = all.toSorted((a, b) => gapTo(a.bounds, from) - gapTo(b.bounds, from)).slice(0, 24);
    const isOpen = (house) =>
      nearest.includes(house) && sight.pixelsPerRadian / gapTo(house.bounds, from) >= 10;
    expect(buildings.all.length).toBeGreaterThan(5);
    expect(idsOf(buildings.all)).toEqual(idsOf(all.filter(isOpen)));
    expect(idsOf(shells())).toEqual(
      idsOf(all.filter((house) => !isOpen(house) && sight.mayShow(house.bounds))),
    );

    frame(from, { pixels, mayShow: () => false });
    expect([idsOf(buildings.all), shells()]).toEqual([idsOf(all.filter(isOpen)), []]);
  }
});

test('houses of about a pixel are dropped', () => {
  const { frame, shells } = setUp();
  const counts = [540, 100].map(
    (pixels) => frame(home.with(2, home[2] + 900), { pixels }) && shells().length,
  );
  expect(counts).toEqual([all.length, 0]);
});

test('shadows are cast by houses that are culled, and only the nearest let the sun in', () => {
  const { frame, houses, housesIn } = setUp();
  frame(home, { mayShow: () => false });
  houses.cast({ texelMetres: 0.02, mayCast: () => true });
  expect(idsOf(housesIn(houses.casters.children))).toEqual(idsOf(all));
  const holed = houses.casters.children.filter(({ geometry }) => geometry.index.count > 10_000);
  expect(idsOf(housesIn(holed))).toEqual(idsOf(all.filter(({ bounds }) => gapTo(bounds, home) <= 12)));
  expect(housesIn(holed).length).toBeGreaterThan(0);
});

test('a door swings, its portal shuts last, and its state outlasts a journey', () => {
  const { frame, buildings, doors, clock } = setUp();
  const house = all.find((each) => doors.isOpen(each, 'front'));
  const { hinge } = housePlan(house.plan).doors[0];
  const before = pointOfHouse(house, [hinge[0] + 0.5, 1.5, hinge[2] + 1]);
  const state = () => {
    frame(before);
    const { graph, parts } = buildings.all.find(({ id }) => id === house.id);
    const leaf = parts.find(({ cells }) => cells.length === 2 && cells[1] === null).object;
    return [Math.round((leaf.rotation.y * 180) / Math.PI), graph.openings[0][0].door.isOpen];
  };
  expect(state()).toEqual([86, true]);
  expect(doors.nearest(before)).toEqual({ house, name: 'front' });
  expect(doors.nearest(before, 0.5)).toBeUndefined();

  doors.setOpen(house, 'front', false);
  clock.step = 0.4;
  expect([state(), state()]).toEqual([
    [43, true],
    [0, false],
  ]);
  frame(before.with(0, 5000));
  expect(buildings.all).toEqual([]);
  expect(state()).toEqual([0, false]);

  expect(() => doors.setOpen(house, 'fornt', true)).toThrow(/has no door "fornt".*front/);
  expect(() => doors.isOpen(house.id, 'front')).toThrow(/must be one from world\.houses/);
});

test('fires burn only near the eye, and disposing leaves the scene as it was', () => {
  const { frame, burning, houses, scene, buildings } = setUp();
  frame(all[0].position);
  expect(new Set([...burning].map(({ kind }) => kind))).toEqual(new Set(['fire', 'smoke']));
  frame(home.with(0, home[0] + 700));
  expect(burning.size).toBe(0);
  frame(home);
  houses.dispose();
  expect([scene.children, buildings.all]).toEqual([[], []]);
});
