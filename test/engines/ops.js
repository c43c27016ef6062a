// A small recipe for each op and each way of joining strata. Most add one thing to a recipe that is also
// here, so two equal digests would show that the thing did nothing in the box.
import { field, hashWorld, heightOp, op, openWorld } from 'karst';
import { SMALL_MAP } from '../support/maps.js';

/** An op is its name, or its name and settings. */
const stack = (...entries) =>
  entries.map((entry) => (typeof entry === 'string' ? { op: entry } : { op: entry[0], ...entry[1] }));
const open = (...entries) => ({ ops: stack(...entries) });
const family = (prefix, recipes) =>
  Object.entries(recipes).map(([name, recipe]) => [`${prefix} ${name}`, recipe]);
const each = (names, recipeOf) => Object.fromEntries(names.map((name) => [name, recipeOf(name)]));

const often = { spacing: 40, chance: 1 };
const landform = ['landform', { base: 10, hills: 12, mountains: 70, wavelength: 150 }];
const terrain = (...entries) => ['terrain', { height: stack(landform, ...entries) }];
const rooms = ['rooms', often];
const inRooms = (...entries) => open('rock', rooms, 'carve', ...entries);
const inHall = (...entries) => open('rock', 'hall', 'carve', ...entries);
const lumps = field.fbm3({ wavelength: 30 });

const DENSITY_OPS = {
  rock: open('rock'),
  air: open('air'),
  terrain: open(terrain()),
  overhangs: open(terrain(), ['overhangs', { slope: 0 }]),
  rooms: inRooms(),
  ...each(['pits', 'chimneys'], (name) => open('rock', rooms, [name, { chance: 1 }], 'carve')),
  ...each(['worms', 'roughen'], (name) => open('rock', rooms, name, 'carve')),
  ...each(['maze', 'shafts'], (name) => open('rock', name, 'carve')),
  ...each(['roughness', 'terraces', 'grooves', 'ribs', 'shelves', 'cliffs', 'scallops'], inRooms),
  ...each(['arches', 'columns', 'domes', 'pinches', 'floorFill'], inRooms),
  ...each(['chasms', 'bridges', 'blades'], (name) => inHall([name, often])),
  hall: inHall(),
  crystals: inHall('crystals'),
  pillars: inHall('pillars', 'fill'),
  islands: open(['islands', often], 'fill'),
  carve: open(terrain(), rooms, ['carve', { blend: 3 }]),
  fill: open(rooms, 'fill'),
  paint: open(terrain(), ['paint', { material: 'snow', where: lumps }]),
  merge: inHall(['merge', { blend: 2, ops: stack(terrain()) }]),
  mask: inHall(['mask', { weight: lumps.mul(4), ops: stack('roughness') }]),
  perRoom: inRooms(['perRoom', { pool: [{ ops: stack('ribs') }, { ops: stack('columns') }] }]),
  custom: {
    ops: [
      ...stack('hall'),
      op(({ density, shape, altitude }) => ({ density: density.min(altitude), shape: shape.add(lumps) })),
      ...stack('carve'),
    ],
  },
};

const biomes = [
  { name: 'wet', moisture: [0.5, 1] },
  { name: 'dry', ground: 'sand', height: stack('terrace') },
];
const HEIGHT_OPS = {
  landform: open(terrain(['landform', { base: 0, mountains: 10 }])),
  heightmap: {
    plants: {},
    ...open(['terrain', { height: stack(['heightmap', { ...SMALL_MAP, beyond: stack(landform) }]) }]),
  },
  ...each(['erosion', 'cliff', 'terrace', 'bedding'], (name) => open(terrain(name))),
  beach: { water: 30, ...open(terrain('beach')) },
  bedrock: open(terrain(['bedrock', { level: 30 }])),
  biomes: open(terrain(['biomes', { biomes, size: 20, blend: 8 }])),
  custom: open(terrain(['custom', heightOp(({ height, relief }) => ({ rise: height.sqrt().mul(relief) }))])),
};

function twoStrata(upper, shared) {
  const layers = [
    { name: 'upper', height: 32, ops: stack(['hall', { height: 30 }], 'carve'), ...upper },
    { name: 'lower', height: 32, ops: stack(['hall', { height: 30 }], 'carve') },
  ];
  return { strata: { top: 64, layers, ...shared } };
}

const WORLD_PARTS = {
  lakes: { water: 30, ...open(terrain(), 'maze', 'carve') },
  ...each(['hard', 'gradient', 'interleaved'], (transition) => twoStrata({ transition })),
  // A short drop leaves a helix no room to turn.
  ...each(['switchback', 'meander', 'helix', 'steps'], (passage) => twoStrata({ passage }, { gap: 40 })),
  dykes: twoStrata({ water: 0.4 }),
};

export const RECIPES = Object.fromEntries([
  ...family('op', DENSITY_OPS),
  ...family('height op', HEIGHT_OPS),
  ...family('part', WORLD_PARTS),
]);

/** Wide voxels let four chunks hold many features. */
export function digestOfRecipe(recipe, seed) {
  return hashWorld(openWorld({ ...recipe, voxelSize: 2 }, { seed }), {
    min: [-64, 0, -64],
    max: [64, 64, 64],
  });
}
