import { Matrix4, Vector3, Vector4 } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import {
  emitter,
  house,
  item,
  lensAt,
  opening,
  PORTALS,
  rain,
  sceneOf,
  stepsOf,
} from '../../../test/support/walk-scenes.ts';
import { roomAt, roomsInSight } from './rooms.ts';

const AT_THE_DOOR = [
  [-2.5, 1.5, 12],
  [-2.5, 1.5, 0],
];
const OUT_OF_THE_HALL = [
  [0, 1.5, 0.5],
  [0, 1.5, 9],
];
const ALL_DOORS = ['front', 'shutter', 'inner', 'rear'];

const startingWith = (turns, ...kinds) => turns.filter((turn) => kinds.some((kind) => turn.startsWith(kind)));

describe('from outdoors', () => {
  test('a house with a door has its barrier, punch, look-in and shell, after the sky and the land', () => {
    const { turns, steps } = sceneOf([house('a', undefined, { closed: ['shutter', 'inner'] })]).look(
      ...AT_THE_DOOR,
    );
    expect(turns).toEqual([
      'landscape',
      'sky',
      'ground far',
      'ground near',
      'land contents ground',
      'building a',
      'barrier',
      'punch a portal 0',
      'flood look-in 0 hall',
      'room shell a/hall',
      'room contents a/hall',
      'shell a',
      'flush',
    ]);
    expect(steps).toEqual(['sky, ground', 'punch', 'a hall', 'a shell']);
  });

  test('a shut house is only a shell, and one with nothing to draw only a line', () => {
    const shut = sceneOf([house('a', undefined, { closed: ALL_DOORS })]).look(...AT_THE_DOOR);
    expect(shut.steps).toEqual(['sky, ground', 'a shell']);
    const empty = sceneOf([{ ...house('a'), parts: [] }]).look(...AT_THE_DOOR);
    expect(empty.turns.slice(-2)).toEqual(['building a', 'flush']);
    expect(empty.steps).toEqual(['sky, ground']);
  });

  test('spray behind a house is drained before its punch, and smoke before it afterwards', () => {
    const things = [emitter('spray', [-2.5, 1.5, -30]), emitter('smoke', [-2.5, 1.5, 8])];
    const { steps } = sceneOf([house('a')], things).look(...AT_THE_DOOR);
    expect(steps).toEqual(['sky, ground', 'spray', 'punch', 'a hall, a back', 'a shell', 'smoke']);
  });

  test('water is drawn over every shell, which is then mended where it was punched', () => {
    const { steps } = sceneOf([house('a')], [item('lake', { role: 'land', isTranslucent: true })]).look(
      ...AT_THE_DOOR,
    );
    expect(steps).toEqual(['sky, ground', 'a shell', 'lake', 'punch', 'a hall, a back', 'a shell again']);
  });

  test('with scenery and houses all about, the land is one run and houses go far to near', () => {
    const houses = [-40, 0, -20].map((z) => house(`at ${z}`, [0, 0, z]));
    const rocks = [8, -10, -30, -50].map((z) => item('rock', { at: [0, 0, z] }));
    const { turns, steps } = sceneOf(houses, rocks).look(...AT_THE_DOOR);
    expect(steps[0]).toBe('sky, ground, rock, rock, rock, rock');
    expect(startingWith(turns, 'building')).toEqual(['building at -40', 'building at -20', 'building at 0']);
  });

  test('a seam is looked through and not punched', () => {
    const portals = [{ ...PORTALS[0], seam: true }];
    const { look } = sceneOf([house('a', undefined, { portals })]);
    expect(look(...AT_THE_DOOR).steps).toEqual(['sky, ground', 'a hall', 'a shell']);
    expect(look(...OUT_OF_THE_HALL).steps).toEqual(['sky, ground', 'a shell', 'a hall']);
  });

  test('an eye in a wall draws every room', () => {
    const { steps } = sceneOf([house('a', undefined, { closed: ALL_DOORS })]).look([4.1, 1, 2], [0, 1, 2]);
    expect(steps).toContain('a hall, a back');
  });
});

describe('from indoors', () => {
  test('two windows have the landscape, sky and rain once, then a clear, a seal each, and the rooms', () => {
    const { turns, steps } = sceneOf([house('a')], [rain]).look(...OUT_OF_THE_HALL);
    expect(turns).toEqual([
      'inside a/hall',
      'flood root 2 hall',
      'landscape',
      'sky',
      'ground far',
      'ground near',
      'land contents ground',
      'building a',
      'shell a',
      'flush',
      'weather rain',
      'clear',
      'seal a portal 0',
      'seal a portal 1',
      'room shell a/hall',
      'room contents a/hall',
    ]);
    expect(steps).toEqual(['sky, ground', 'a shell', 'rain', 'clear', 'a hall']);
  });

  test('a closed room has no landscape, flush, clear or seal, whatever the frame before it had', () => {
    const home = house('a');
    const { look, items } = sceneOf([home], [rain]);
    // With nothing in sight, the ground does not offer itself.
    const ground = items.items[1];
    expect(look(...OUT_OF_THE_HALL).steps).toContain('clear');
    for (const door of ALL_DOORS) home.building.graph.setOpen(door, false);
    items.items[1] = rain;
    const { turns, steps } = look(...OUT_OF_THE_HALL);
    expect(turns).toEqual([
      'inside a/hall',
      'flood root 0 hall',
      'room shell a/hall',
      'room contents a/hall',
    ]);
    expect(steps).toEqual(['a hall']);
    items.items[1] = ground;
    home.building.graph.setOpen('front', true);
    expect(look(...OUT_OF_THE_HALL).steps).toContain('clear');
  });

  test('a room through two doors has two views, and is drawn once', () => {
    const { turns, steps } = sceneOf([house('a')]).look([0, 1.5, 3.5], [0, 1.5, -9]);
    expect(startingWith(turns, 'room shell')).toEqual([
      'room shell a/back',
      'room shell a/back',
      'room shell a/hall',
    ]);
    expect(steps.join().match(/a back/g)).toHaveLength(1);
  });

  test('a house through the second window is punched within that window, at its true depth', () => {
    const [from, to] = OUT_OF_THE_HALL;
    // Its wide door faces the eye, and is seen in part.
    const portals = [opening([null, 'hall'], 4, [-4, 4], [0, 3])];
    const other = house('b', [10, 0, 19], { portals, turn: Math.PI });
    const { record } = sceneOf([house('a'), other]).look(from, to);
    const punch = record.events.toArray().find(({ kind }) => kind === 'punch');
    expect(punch.exitsFrom).toBeGreaterThan(punch.from);

    const toWorld = new Matrix4().fromArray(lensAt(from, to).viewProjection).invert();
    for (let vertex = punch.from; vertex < punch.exitsFrom; vertex++) {
      const [x, y, nearness] = record.apertures.vertices.subarray(3 * vertex);
      const far = new Vector4(x, y, 0.5, 1).applyMatrix4(toWorld);
      const ray = new Vector3()
        .copy(far)
        .divideScalar(far.w)
        .sub(new Vector3(...from));
      const inWindow = ray
        .clone()
        .multiplyScalar(3.5 / ray.z)
        .add(new Vector3(...from));
      expect(Math.abs(inWindow.x - 2.5)).toBeLessThan(0.5001);
      expect(Math.abs(inWindow.y - 1.5)).toBeLessThan(0.5001);
      expect(1 / nearness).toBeCloseTo(15 - from[2], 4);
    }
  });

  test('a deep room sees the twelve houses that its windows frame, and none of the town beside them', () => {
    const framed = Array.from({ length: 12 }, (_, i) => house(`framed ${i}`, [-2.5, 0, 30 + 20 * i]));
    const beside = Array.from({ length: 12 }, (_, i) => house(`beside ${i}`, [-90 - 10 * i, 0, 90 + 20 * i]));
    const { turns } = sceneOf([house('a'), ...framed, ...beside]).look([-2.5, 1.5, -3], [-2.5, 1.5, 9]);
    expect(startingWith(turns, 'building framed')).toHaveLength(12);
    expect(startingWith(turns, 'building beside')).toEqual([]);
  });

  test('across the doorway, the outdoors shows in every frame and the hall from the plane on', () => {
    const { look } = sceneOf([house('a')]);
    for (const z of [3.9, 3.9995, 4, 4.0005, 4.1]) {
      const { steps } = look([-2.5, 1.5, z], [9, 1.5, z]);
      expect(steps[0], `at ${z}`).toBe('sky, ground');
      expect(steps.join(), `at ${z}`).toContain('a hall');
    }
  });
});

describe('things', () => {
  const drawn = ({ steps }, name) =>
    steps.flatMap((step) => step.split(', ')).filter((each) => each.startsWith(name));

  test('an emitter is drawn by its own cell, once, whether or not its owner shows', () => {
    const things = [
      item('owner', { at: [0, 1, -0.6] }),
      emitter('cloud', [0, 1, -0.6], 5),
      emitter('fire', [0, 1, 3]),
    ];
    const { look } = sceneOf([house('a')], things);
    const throughTheDoor = look([-2.5, 1.5, 3.5], [-2.5, 1.5, -9]);
    expect(drawn(throughTheDoor, 'owner')).toEqual([]);
    expect(drawn(throughTheDoor, 'cloud')).toEqual(['cloud']);
    const fromTheHall = look(...OUT_OF_THE_HALL);
    expect(drawn(fromTheHall, 'cloud')).toEqual([]);
    expect(drawn(fromTheHall, 'fire')).toEqual(['fire']);
  });

  test('a thing is sorted into cells as it moves, and in a doorway is drawn on both sides of the punch', () => {
    const cat = item('cat', { at: [0, 0, 0] });
    const { look } = sceneOf([house('a', undefined, { closed: ['inner'] })], [cat]);
    const stepsWithCatAt = (z) => {
      cat.toWorld = new Matrix4().setPosition(-2.5, 0.2, z).elements;
      return look(...AT_THE_DOOR).steps.slice(0, 3);
    };
    expect(stepsWithCatAt(6)).toEqual(['sky, ground, cat', 'punch', 'a hall']);
    expect(stepsWithCatAt(4)).toEqual(['sky, ground, cat', 'punch', 'a hall, cat again']);
    expect(stepsWithCatAt(3)).toEqual(['sky, ground', 'punch', 'a hall, cat']);
    expect(stepsWithCatAt(-2)).toEqual(['sky, ground', 'punch', 'a hall']);
  });

  test('a translucent thing in a doorway is blended once, after the rooms', () => {
    const { look } = sceneOf([house('a')], [item('ghost', { at: [-2.5, 1, 4], isTranslucent: true })]);
    for (const pose of [AT_THE_DOOR, OUT_OF_THE_HALL]) {
      const frame = look(...pose);
      expect(drawn(frame, 'ghost')).toEqual(['ghost']);
      expect(frame.steps.at(-1)).toBe('ghost');
    }
  });

  test("translucent things keep three.js's order, and glass waits for every room", () => {
    const far = emitter('far', [-2.5, 1.5, 30]);
    const glass = item('glass', { at: [-2.5, 1.5, 20], isTranslucent: true, readsFrame: true });
    const fog = item('fog', { at: [0, 1, 12], size: 22, isTranslucent: true });
    const near = emitter('near', [-2.5, 1.5, 6]);
    for (const waiting of [glass, fog]) {
      const { steps } = sceneOf([house('a')], [far, waiting, near]).look([-2.5, 1.5, 1], [-2.5, 1.5, 9]);
      expect(steps.slice(-4)).toEqual(['far', 'clear', 'a hall', `${waiting.name}, near`]);
    }
  });

  test('a building within another is drawn from its rooms, and they from it', () => {
    const [outer, inner] = [
      house('a', undefined, { closed: ALL_DOORS }),
      house('lift', [0, 0, 1], { reach: 2 }),
    ];
    expect(
      sceneOf([outer, inner])
        .look(...OUT_OF_THE_HALL)
        .steps.at(-1),
    ).toMatch(/lift shell, lift hall, lift back$/);
    expect(sceneOf([inner, outer]).look([0, 1, 2], [0, 1, 9]).steps).toContain('a hall, a back');
  });

  test('a thing in a room shows although rock would hide its place from the outdoors', () => {
    const home = house('a');
    const { walk, items } = sceneOf([home], [item('cat', { at: [-2.5, 1, 2] })]);
    const outlook = walk.look(lensAt(...AT_THE_DOOR), [home.building]);
    const aboveRock = { ...outlook, mayShow: ({ max }) => max[1] > 2 };
    expect(stepsOf(walk.collect(aboveRock, [home.building], items), items)).toContain('a hall, a back, cat');
  });

  test("a building's own part is culled by the views of its room", () => {
    const home = house('a');
    const part = (name, x) => item(name, { building: home.building, cells: ['hall'], at: [x, 1, 2] });
    const frame = sceneOf([home], [part('table', -2.5), part('chest', 0)]).look(...AT_THE_DOOR);
    expect([drawn(frame, 'table'), drawn(frame, 'chest')]).toEqual([['table'], []]);
  });

  test('what has no bounds, or shows through walls, is never culled', () => {
    const things = [item('crowd'), item('gizmo', { role: 'overlay', at: [0, 0, 50] })];
    const { steps } = sceneOf([house('a', undefined, { closed: ALL_DOORS })], things).look(
      ...OUT_OF_THE_HALL,
    );
    expect(steps.slice(-2)).toEqual([expect.stringMatching(/crowd$/), 'gizmo']);
  });
});

test('with culling off, every room and the outdoors are drawn, with the same punches and seals', () => {
  const scene = (culls) => sceneOf([house('a', undefined, { closed: ['inner'] })], [], { culls });
  for (const pose of [AT_THE_DOOR, OUT_OF_THE_HALL]) {
    const [on, off] = [true, false].map((culls) => scene(culls).look(...pose));
    expect(startingWith(off.turns, 'punch', 'seal')).toEqual(startingWith(on.turns, 'punch', 'seal'));
    expect(on.steps).toContain('a hall');
    expect(off.steps).toContain('a hall, a back');
  }
});

test('a frame is the same 10,000 km out, and with no transcript', () => {
  const far = [1e7, 0, -1e7];
  const shifted = (point) => point.map((at, axis) => at + far[axis]);
  const here = sceneOf([house('a')]).look(...AT_THE_DOOR);
  const { collect, items } = sceneOf([house('a', far)]);
  const record = collect(lensAt(...AT_THE_DOOR.map(shifted)));
  expect(stepsOf(record, items)).toEqual(here.steps);
  expect(record.apertures.count).toBe(here.record.apertures.count);
  record.apertures.vertices.forEach((value, i) => {
    expect(value).toBeCloseTo(here.record.apertures.vertices[i], 5);
  });
});

test('a warm walk refills the records and lists that it has', () => {
  const { collect, walk } = sceneOf([house('a'), house('b', [0, 0, 20], { turn: Math.PI })], [rain]);
  const holdings = (pose) => {
    const record = collect(lensAt(...pose));
    return [
      record,
      record.commands.items,
      record.apertures.vertices,
      ...record.events.items,
      ...walk.visits.items,
    ];
  };
  holdings(AT_THE_DOOR);
  const first = holdings(OUT_OF_THE_HALL);
  holdings(AT_THE_DOOR);
  expect(holdings(OUT_OF_THE_HALL).filter((held, i) => held !== first[i])).toEqual([]);
});

test('rooms are found by point and by sight, as the same objects', () => {
  const { building, parts } = house('a', [50, 0, 0], { closed: ['inner'] });
  const { look, walk } = sceneOf([{ building, parts }]);
  look([47.5, 1.5, 12], [47.5, 1.5, 0]);
  expect(roomsInSight(walk)).toEqual([{ building: 'a', cell: 'hall' }]);
  expect(roomAt([building], [50, 1, 2])).toBe(roomsInSight(walk)[0]);
  expect(roomAt([building], [50, 1, 5])).toBeNull();
});
