// Every preset with every option on, and most of them far above their defaults.
import { heightOps, ops, presets } from '../../src/index.ts';

const WALL_DETAILS = [
  ...['fbm', 'ridged', 'mixed', 'cellular'].map((style) => ops.roughness({ style, depth: 2 })),
  ops.terraces({ step: 3 }),
  ...['grooves', 'ribs', 'shelves', 'cliffs', 'scallops'].map((name) => ops[name]({ depth: 3 })),
];
const ROOM_DETAILS = ['arches', 'columns', 'domes', 'pinches', 'floorFill'].map((name) => ({
  ops: [ops[name]({ most: 4, size: [2, 5], blend: 3 })],
}));
const DISTURBANCES = ['chasms', 'bridges', 'blades'].map((name) => ops[name]({ chance: 1, size: [3, 8] }));

const LOUDER = {
  rooms: { chance: 1, swell: 3, warp: 8, wander: 20, loops: 1, variety: 1 },
  pits: { chance: 1, length: 40 },
  chimneys: { chance: 1, length: 40 },
  worms: { radius: 4, reach: 30 },
  roughen: { amplitude: 3 },
  carve: { blend: 3 },
  fill: { blend: 3 },
  hall: { undulation: 8, hang: 20 },
  maze: { loops: 0.8 },
  shafts: { chance: 1, loops: 1 },
  islands: { chance: 1, depth: 2 },
  crystals: { chance: 1, length: [8, 20] },
  overhangs: { reach: 25, slope: 0 },
};

function turnUp(stack) {
  const shaping = [
    heightOps.terrace({ strength: 1 }),
    heightOps.bedding({ depth: 3 }),
    heightOps.cliff({ strength: 6 }),
  ];
  const louder = stack.map((op) =>
    op.op === 'terrain' ? { ...op, height: [...op.height, ...shaping] } : { ...op, ...LOUDER[op.op] },
  );
  const hasRooms = stack.some(({ op }) => op === 'rooms');
  return [
    ...louder,
    ...DISTURBANCES,
    ...(hasRooms ? [ops.perRoom({ chance: 1, pool: ROOM_DETAILS })] : []),
    ...WALL_DETAILS,
  ];
}

const TRANSITIONS = ['gradient', 'interleaved', 'hard', 'interleaved', 'gradient'];
const PASSAGES = ['steps', 'helix', 'meander', 'switchback'];

/** With `keepLand`, only the strata are turned up. */
export function turnedUp(name, { keepLand = false } = {}) {
  const { strata, ...recipe } = presets[name];
  const layers = strata?.layers.map((layer, index) => ({
    ...layer,
    ops: turnUp(layer.ops),
    transition: layer.water === undefined ? TRANSITIONS[index] : 'interleaved',
    passage: PASSAGES[index % PASSAGES.length],
    pinned: false,
  }));
  return {
    ...recipe,
    ops: keepLand || recipe.ops.length === 0 ? recipe.ops : turnUp(recipe.ops),
    strata: strata && { ...strata, layers, gap: 7, rim: 900_000 },
  };
}
