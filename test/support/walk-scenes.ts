// Buildings and draws as plain data, for walks that need no GPU.
import { Matrix4, PerspectiveCamera } from 'three/webgpu';
import { createCellGraph } from '../../src/visibility/index.ts';
import { Pile } from '../../src/visibility/walk/pile.ts';
import { Transcript } from '../../src/visibility/walk/transcript.ts';
import { FrameWalk } from '../../src/visibility/walk/walk.ts';
import { lensOf } from './sight.ts';

const boxPart = (min, max) =>
  [0, 1, 2].flatMap((axis) => [
    { normal: [0, 0, 0].with(axis, 1), offset: max[axis] },
    { normal: [0, 0, 0].with(axis, -1), offset: -min[axis] },
  ]);

/** An opening in a wall that runs along X, seen counter-clockwise from +Z. */
export const opening = (cells, z, [left, right], [bottom, top], more = {}) => ({
  cells,
  polygon: [
    [left, bottom, z],
    [right, bottom, z],
    [right, top, z],
    [left, top, z],
  ],
  ...more,
});

/** A hall at the front, which is z = 4, with a door and a window; a back room through two doors; a window behind. */
export const PORTALS = [
  opening([null, 'hall'], 4, [-3, -2], [0, 2], { door: 'front' }),
  opening([null, 'hall'], 4, [2, 3], [1, 2], { door: 'shutter' }),
  opening(['hall', 'back'], 0, [-3, -2], [0, 2], { door: 'inner' }),
  opening(['hall', 'back'], 0, [2, 3], [0, 2], { door: 'inner' }),
  opening(['back', null], -4, [-3, -2], [1, 2], { door: 'rear' }),
];

export function house(
  id,
  position = [0, 0, 0],
  { closed = [], portals = PORTALS, turn = 0, reach = 6 } = {},
) {
  const graph = createCellGraph({
    portals,
    cells: [
      { id: 'hall', parts: [boxPart([-4, 0, 0], [4, 3, 4])] },
      { id: 'back', parts: [boxPart([-4, 0, -4], [4, 3, 0])] },
    ],
  });
  for (const door of closed) graph.setOpen(door, false);
  const toWorld = new Matrix4().makeRotationY(turn).setPosition(...position);
  const bounds = { min: position.map((at) => at - reach), max: position.map((at) => at + reach) };
  const building = {
    id,
    graph,
    bounds,
    toWorld: toWorld.elements,
    fromWorld: toWorld.clone().invert().elements,
  };
  const parts = [null, 'hall', 'back'].map((cell) =>
    item(`${id} ${cell ?? 'shell'}`, { building, cells: [cell] }),
  );
  return { building, parts };
}

export function item(name, { at = undefined, size = 0.4, ...more } = {}) {
  const half = [size / 2, size / 2, size / 2];
  return {
    name,
    role: 'thing',
    isTranslucent: false,
    readsFrame: false,
    building: undefined,
    cells: [],
    bounds: at && { min: half.map((side) => -side), max: half },
    toWorld: new Matrix4().setPosition(...(at ?? [0, 0, 0])).elements,
    ...more,
  };
}

export const emitter = (name, at, size = 1) => item(name, { at, size, role: 'emitter', isTranslucent: true });
export const rain = item('rain', { role: 'weather', isTranslucent: true });

export function lensAt(from, to, fov = 90) {
  const camera = new PerspectiveCamera(fov, 16 / 9);
  camera.position.set(...from);
  camera.lookAt(...to);
  return lensOf(camera);
}

/** A scene with a sky and ground. Its result walks one frame, and gives the turns and what replay would do. */
export function sceneOf(houses, things = [], { culls = true } = {}) {
  const items = new Pile();
  const all = [
    item('sky', { role: 'sky' }),
    item('ground', { role: 'land' }),
    ...houses.flatMap(({ parts }) => parts),
  ];
  for (const each of [...all, ...things]) items.add(each);
  const buildings = houses.map(({ building }) => building);
  const walk = Object.assign(new FrameWalk(), { culls });
  const collect = (lens) => walk.collect(walk.look(lens, buildings), buildings, items);

  function look(from, to) {
    let text = '';
    walk.transcript = new Transcript(
      (frame) => (text = frame),
      () => ['far', 'near'],
    );
    const record = collect(lensAt(from, to));
    walk.transcript = undefined;
    return {
      text,
      turns: text.replaceAll('\t', ' ').split('\n').slice(2, -2),
      record,
      steps: stepsOf(record, items),
    };
  }
  return { walk, collect, look, items };
}

/** Each event as a word, or as the names that it draws. */
export function stepsOf({ events, commands }, { items }) {
  const nameOf = (command) => (command < 0 ? `${items[~command].name} again` : items[command].name);
  return events
    .toArray()
    .map(({ kind, from, to }) =>
      kind === 'draw' ? commands.items.slice(from, to).map(nameOf).join(', ') : kind,
    );
}
