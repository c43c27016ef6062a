// Everything that has a golden digest, by name. Every engine runs this same file.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { hashWorld, openWorld, presets } from 'karst';
import { digestOfNode, NODES } from './nodes.js';
import { digestOfRecipe, RECIPES } from './ops.js';

const SEED = 'golden';

/** The last two are one word, composed and decomposed. */
export const SEEDS = [0, 1, -1, 2 ** 31, 2 ** 32 + 1, 2 ** 53 - 1]
  .concat(['karst', 'Karst', 'карст', '喀斯特', 'كارست', 'कार्स्ट', '🪨', '🗻'])
  .concat(['h\u00f6hle', 'ho\u0308hle']);

const FAR = [9_000_000, 0, -70_000_000];

function boxAround(center, [across, up]) {
  const corner = (sign) => center.map((metres, axis) => metres + sign * (axis === 1 ? up : across));
  return { min: corner(-1), max: corner(1) };
}

/** A box must hold some surface, or its digest would freeze nothing. */
function digestAround(world, center, extent = [8, 8]) {
  const box = boxAround(center, extent);
  const size = [extent[0], extent[1], extent[0]].map((half) => half + 1);
  const samples = world.sampleGrid({ origin: box.min, step: 2, size });
  if (samples.some((density) => density < 0) && samples.some((density) => density >= 0)) {
    return hashWorld(world, box);
  }
  throw new Error(`there is no surface around ${center}`);
}

const digestAtSpawn = (world) => digestAround(world, world.spawn(), [8, 8]);

function digestFarOut(world) {
  const [x, , z] = FAR;
  if (world.ground) return digestAround(world, [x, world.ground.heightAt(x, z), z]);
  const [landing] = world.landmarks({ kind: 'landing', near: FAR });
  return landing ? digestAround(world, landing.position) : digestAround(world, [x, 32, z], [64, 64]);
}

function presetCases(name) {
  const open = () => openWorld(presets[name], { seed: SEED });
  return [
    [`preset ${name}`, () => digestAtSpawn(open())],
    [`preset ${name}, far out`, () => digestFarOut(open())],
  ];
}

function routeCases(label, near) {
  let world;
  const nearest = (kind, name) =>
    world.landmarks({ kind, near, radius: 3000 }).find(({ stratum }) => stratum === name);
  const around = (name, find, extent) => [
    `preset valley, ${name}${label}`,
    () => {
      world ??= openWorld(presets.valley, { seed: SEED });
      return digestAround(world, find(), extent);
    },
  ];
  const middleOf = (path) => path[Math.floor(path.length / 2)];
  return [
    around('mouth', () => nearest('mouth').position),
    ...presets.valley.strata.layers.flatMap(({ name }) => [
      around(`passage to ${name}`, () => middleOf(nearest('passage', name).path)),
      around(`stratum ${name}`, () => nearest('landing', name).position, [16, 8]),
    ]),
  ];
}

/** Names seeds in ASCII, so that no editor can recompose the fixture's keys. */
export const seedCaseName = (seed) => `seed ${encodeURI(seed)}`;

function digestOfSeed(seed) {
  return hashWorld(openWorld(presets.tunnels, { seed }), { min: [0, -48, 0], max: [32, -32, 16] });
}

function digestOfPlants() {
  const world = openWorld(presets.valley, { seed: SEED });
  const [x, y, z] = world.spawn();
  const plants = [
    ['tree', 150],
    ['shrub', 80],
    ['herb', 15],
  ].flatMap(([layer, reach]) => world.plants.within(boxAround([x, y, z], [reach, 500]), layer));
  return bytesToHex(sha256(Uint8Array.from(JSON.stringify(plants), (letter) => letter.charCodeAt(0))));
}

/** Pairs of a name and a function that computes its digest. */
export const CASES = [
  ...Object.entries(NODES).map(([name, graph]) => [`node ${name}`, () => digestOfNode(graph, SEED)]),
  ...Object.entries(RECIPES).map(([name, recipe]) => [name, () => digestOfRecipe(recipe, SEED)]),
  ...Object.keys(presets).flatMap(presetCases),
  ...routeCases('', [0, 0, 0]),
  ...routeCases(', far out', FAR),
  ['plants', digestOfPlants],
  ...SEEDS.map((seed) => [seedCaseName(seed), () => digestOfSeed(seed)]),
];

/** Those whose names match a regular expression, given as text. */
export function digestAll(pattern = '') {
  return Object.fromEntries(
    CASES.filter(([name]) => name.match(pattern)).map(([name, digest]) => [name, digest()]),
  );
}
