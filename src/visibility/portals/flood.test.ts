import { describe, expect, test } from 'vitest';
import { cameraAt, exitsOf, posesIn, rayChains, realLevel } from '../../../test/support/portal-rays.js';
import { createCellGraph, floodPortals, KarstError, SightWatcher } from '../index.ts';
import { Flood } from './flood.ts';

/** An opening in the wall at `z`, from `left` to `right`, seen from the side of greater Z. */
const doorway = (cells, z, left = -0.5, right = 0.5, door = undefined) => ({
  cells,
  door,
  polygon: [
    [left, 0, z],
    [right, 0, z],
    [right, 2, z],
    [left, 2, z],
  ],
});
const look = (graph, cell, eye, target, more) => {
  const { viewProjection } = cameraAt(eye, target);
  return floodPortals(graph, { cell, eye, viewProjection, ...more });
};
const ahead = (graph, more) => look(graph, 'hall', [0, 1, 4], [0, 1, 0], more);

describe('a house', () => {
  const house = () =>
    createCellGraph({
      portals: [
        doorway(['hall', 'parlour'], 0),
        doorway(['parlour', 'study'], -4, -0.5, 0.5, 'study door'),
        doorway(['parlour', 'pantry'], -4, 3, 4),
        doorway(['study', null], -8, 0, 1),
        doorway([null, 'shed'], -30, 0, 1),
        doorway(['porch', 'hall'], 8),
      ],
    });

  test('shows the rooms in line, near to far, and not those to the side or behind', () => {
    expect(ahead(house()).cells).toEqual(['hall', 'parlour', 'study', 'shed']);
    expect(look(house(), 'hall', [0, 1, 4], [0, 1, 9]).cells).toEqual(['hall', 'porch']);
    expect(look(house(), 'hall', [-3, 1, 4], [0, 1, 0]).cells).toEqual(['hall', 'parlour', 'pantry']);
  });

  test('is seen into from outdoors, through an entrance that faces the eye', () => {
    expect(look(house(), null, [0.2, 1, -20], [0, 1, 0]).cells).toEqual([
      'study',
      'parlour',
      'hall',
      'porch',
    ]);
  });

  test('hides what is behind a closed door, and says when that changes', () => {
    const graph = house();
    const events = [];
    const watcher = new SightWatcher({
      onShow: (cell) => events.push(`+${cell}`),
      onHide: (cell) => events.push(`-${cell}`),
    });
    for (const isOpen of [false, false, true, false]) {
      graph.setOpen('study door', isOpen);
      watcher.update(ahead(graph));
    }
    expect(events).toEqual(['+hall', '+parlour', '+study', '+shed', '-study', '-shed']);
    expect(ahead(graph).viewsOf(null)).toEqual([]);
  });

  test('shows only the landscape that lies beyond its window', () => {
    const flood = ahead(house());
    const isShown = ([x, y, z]) =>
      flood.mayShow(null, { min: [x - 1, y - 1, z - 1], max: [x + 1, y + 1, z + 1] });
    expect(
      [
        [3, 1, -100],
        [-3, 1, -100],
        [12, 1, -100],
        [3, 30, -100],
        [-3, 1, 100],
      ].map(isShown),
    ).toEqual([true, false, false, false, false]);
  });

  test.each([-0.0005, 0, 0.0005, 0.05])('shows both rooms from %d m before the plane of a doorway', (z) => {
    for (const cell of z === 0.05 ? ['hall'] : ['hall', 'parlour']) {
      expect(look(house(), cell, [0, 1, z], [0, 1, -4]).cells).toContain('study');
      expect(look(house(), cell, [0, 1, z], [9, 1, z]).cells).toEqual(
        expect.arrayContaining(['hall', 'parlour']),
      );
    }
  });

  test('shows more, never less, from an unknown cell or with no budget left', () => {
    const graph = house();
    graph.setOpen('study door', false);
    expect(ahead(graph, { cell: 'attic' }).cells.toSorted()).toEqual([
      'hall',
      'pantry',
      'parlour',
      'porch',
      'shed',
      'study',
    ]);
    const spent = ahead(graph, { budget: 0 });
    expect([spent.isUnclipped, spent.cells.toSorted()]).toEqual([
      true,
      ['hall', 'pantry', 'parlour', 'porch'],
    ]);
  });
});

test('a room seen through two doors is listed once with two views, and what lies between them stays hidden', () => {
  const portals = [
    doorway(['hall', 'room'], 0, -2, -1),
    doorway(['hall', 'room'], 0, 1, 2),
    doorway(['room', 'closet'], -2),
  ];
  const flood = ahead(createCellGraph({ portals }));
  expect(flood.cells).toEqual(['hall', 'room']);
  const lefts = flood.viewsOf('room').map((corners) => Math.min(...corners.map(([x]) => x)));
  const halfWidth = 4 * Math.tan(Math.PI / 6) * (16 / 9);
  expect(lefts).toEqual([expect.closeTo(-2 / halfWidth, 9), expect.closeTo(1 / halfWidth, 9)]);
});

test('a point is in the cell one of whose parts holds it, or else outdoors', () => {
  const slab = (from, to) => [
    { normal: [-1, 0, 0], offset: -from },
    { normal: [1, 0, 0], offset: to },
  ];
  const graph = createCellGraph({
    portals: [],
    cells: [
      { id: 0, parts: [slab(0, 1), slab(4, 5)] },
      { id: 'b', parts: [slab(1, 3)] },
    ],
  });
  expect([0.5, 2, 3.5, 4.5].map((x) => graph.cellAt([x, 0, 0]))).toEqual([0, 'b', null, 0]);
});

/** A block of cubes in which most shared faces are portals: a great many ways to each cell. */
function honeycomb(side) {
  const portals = [];
  for (let index = 0; index < side ** 3; index++) {
    const cube = [index % side, Math.floor(index / side) % side, Math.floor(index / side ** 2)];
    for (const axis of [0, 1, 2]) {
      if (cube[axis] === side - 1 || (index * 7 + axis * 5) % 11 < 3) continue;
      const polygon = [
        [0, 0],
        [0, 1],
        [1, 1],
        [1, 0],
      ].map(([u, v]) => cube.map((at, each) => at + [1, u, v][(each - axis + 3) % 3]));
      portals.push({ cells: [index, index + side ** axis], polygon });
    }
  }
  return { portals };
}

describe.each([
  ['a honeycomb', honeycomb(7)],
  ['a real level', realLevel],
])('in %s', (_, level) => {
  test.skipIf(!level)('the flood holds every cell that rays reach, in their order, and few others', () => {
    const [graph, exits] = [createCellGraph(level), exitsOf(level)];
    const ratios = [];
    const flood = new Flood(graph);
    for (const pose of posesIn(exits).filter((_, index) => index % 6 === 0)) {
      floodPortals(graph, pose, flood);
      expect(flood.isUnclipped).toBe(false);
      expect(flood.cells).toEqual(floodPortals(graph, pose).cells);
      const ranks = new Map(flood.cells.map((cell, rank) => [cell, rank]));
      const chains = rayChains(exits, pose, 96, 54);
      expect(
        chains.find((chain) =>
          chain.some((cell, i) => !(ranks.get(cell) > (i > 0 ? ranks.get(chain[i - 1]) : -1))),
        ),
      ).toBeUndefined();
      ratios.push(flood.cells.length / new Set(chains.flat()).size);
    }
    expect(ratios.length).toBeGreaterThan(40);
    expect(ratios.reduce((sum, ratio) => sum + ratio) / ratios.length).toBeLessThanOrEqual(1.3);
  });
});

describe('a mistake gets a message that names it', () => {
  const withPolygon = (polygon) =>
    createCellGraph({ portals: [doorway([0, 1], 0), { cells: [1, 'b'], polygon }] });
  const graph = createCellGraph({ portals: [doorway(['hall', 1], 0)] });

  test.each([
    [() => createCellGraph({ portal: [] }), /did you mean "portals"/],
    [
      () => createCellGraph({ portals: [doorway([3, 3], 0)] }),
      /portals\[0\], between \[3, 3\], joins a cell to itself/,
    ],
    [
      () =>
        withPolygon([
          [0, 0, 0],
          [1, 0, 0],
          [2, 0, 0],
        ]),
      /portals\[1\], between \[1, "b"\], has no area/,
    ],
    [
      () =>
        withPolygon([
          [0, 0, 0],
          [1, 0, 0],
          [1, 1, 1],
          [0, 1, 0],
        ]),
      /is not flat/,
    ],
    [
      () =>
        withPolygon([
          [0, 0, 0],
          [2, 0, 0],
          [0.5, 0.5, 0],
          [0, 2, 0],
        ]),
      /is not convex/,
    ],
    [
      () =>
        withPolygon([
          [0, 0, 0],
          [1, NaN, 0],
          [0, 1, 0],
        ]),
      /polygon\[1\]\[1\] is NaN/,
    ],
    [() => graph.setOpen('gate', true), /no portal has the door "gate"/],
    [
      () => ahead(graph, { viewProjection: [1, 2] }),
      /viewProjection is \[1, 2\]; it must be 16 finite numbers/,
    ],
    [() => floodPortals({ portals: [] }, {}), /what createCellGraph\(level\) returns/],
    [() => ahead(graph, { eye: [0, 1] }), /eye is \[0, 1\]/],
    [() => floodPortals(createCellGraph({ portals: [] }), {}, ahead(graph)), /only with the graph/],
  ])('%#: %s', (attempt, message) => {
    expect(attempt).toThrow(KarstError);
    expect(attempt).toThrow(message);
  });
});
