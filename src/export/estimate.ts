// How large a GLB would be, from a sample of its chunks and plants. It takes about as long for any size of box.
import { stir, toUnit } from '../math/hash.ts';
import { type Box, boxContains, lerp, type Vec3 } from '../math/space.ts';
import type { ChunkRequest, Surface } from '../mesh/chunk.ts';
import { LAYERS } from '../world/plants/layers.ts';
import type { World } from '../world/world.ts';
import { cutAround } from './focus-cut.ts';
import { type Order, overlapOf, wantedOf, wantsChunks } from './order.ts';
import { countOf, halvesOf, keysOf, type Span, spanOf, widthsOf } from './spans.ts';
import { plantsIn } from './standing.ts';

/** The size that a GLB would have. */
export interface Estimate {
  /** Uncompressed, and without the models of houses and plants or any picture. */
  readonly bytes: number;
  /** Those that would have to be meshed. */
  readonly chunks: number;
  /** How many stand in the box. */
  readonly plants: number;
}

/** Some items, and how many each stands for. */
interface Sample<Item> {
  readonly items: readonly Item[];
  readonly weight: number;
}

/** A triangle of the ground has half a vertex of 40 bytes, some copies where pictures meet, and its three indices. */
const BYTES = { textured: 31, plain: 23, water: 30, instance: 40, node: 220 };
/** Places sampled along each side of the box, for the best estimate. */
const CLOSELY = 10;
/** Sites along the side of a patch in which plants are counted. */
const PATCH_SITES = 12;

/**
 * @param side It samples this many places along each side of the box.
 * @param enough If ground and water alone take more bytes than this, plants are not counted: they are slow to place.
 */
export function estimateOf(world: World, order: Order, side = CLOSELY, enough = Infinity): Estimate {
  const candidates = wantsChunks(order) ? candidatesOf(world, order, side) : { items: [], weight: 1 };
  const surveyed = candidates.items
    .map((request) => ({ request, ...wantedOf(order, request, world.surveyChunk(request)) }))
    .filter(({ ground, water }) => ground || water);
  const meshed = thinned({ items: surveyed, weight: candidates.weight }, 2 * side * side);
  const groundBytes = BYTES[order.textures ? 'textured' : 'plain'];
  const meshBytes = sumOver(
    meshed,
    ({ request, ground, water }) =>
      (ground ? trianglesIn(order.box, world.meshChunk(request)) * groundBytes : 0) +
      (water ? trianglesIn(order.box, world.meshWater(request)) * BYTES.water : 0),
  );

  let plants = 0;
  for (const { layer, box } of meshBytes > enough ? [] : order.planted) {
    const patches = patchesOf(box, PATCH_SITES * LAYERS[layer].spacing, side);
    plants += sumOver(patches, (patch) => plantsIn(world, patch, layer).length);
  }
  const bytes = meshBytes + plants * BYTES[order.instancing ? 'instance' : 'node'];
  return {
    bytes: Math.round(bytes),
    chunks: Math.round(surveyed.length * candidates.weight),
    plants: Math.round(plants),
  };
}

/** Goes by the first corner of each. */
function trianglesIn(box: Box, mesh: Omit<Surface, 'normals'> | null): number {
  if (!mesh) return 0;
  const { origin, positions, indices } = mesh;
  let count = 0;
  for (let corner = 0; corner < indices.length; corner += 3) {
    const at = 3 * indices[corner];
    if (
      boxContains(
        box,
        origin[0] + positions[at],
        origin[1] + positions[at + 1],
        origin[2] + positions[at + 2],
      )
    )
      count++;
  }
  return count;
}

function candidatesOf(world: World, { box, focus }: Order, side: number): Sample<ChunkRequest> {
  const most = 16 * side * side;
  if (focus) return thinned({ items: cutAround(world, box, focus), weight: 1 }, most);

  const whole = spanOf(box, 0, world.voxelSize);
  const { first, end } = whole;
  const [width, , depth] = widthsOf(whole);
  const { items, weight } = scatteredOver(width, depth, side);
  const columns = items.map(([x, z]): Span => {
    const cornerAt = (y: number, by: number): Vec3 => [first[0] + x + by, y, first[2] + z + by];
    return { first: cornerAt(first[1], 0), end: cornerAt(end[1], 1), level: 0 };
  });
  const found = chunksOf(world, { items: columns, weight }, most);
  // Columns are cheap, since few caves must be planned for them, but they can all miss a thing that is alone in the box.
  return found.items.length > 0 ? found : chunksOf(world, { items: [whole], weight: 1 }, most);
}

/** Halves spans down to chunks, and keeps `most` of them at each step. */
function chunksOf(world: World, sample: Sample<Span>, most: number): Sample<ChunkRequest> {
  let spans = sample;
  while (spans.items.some((span) => countOf(span) > 1)) {
    const items = spans.items.flatMap((span) => (countOf(span) > 1 ? halvesOf(world, span) : span));
    spans = thinned({ ...spans, items }, most);
  }
  return { ...spans, items: spans.items.flatMap(keysOf) };
}

function patchesOf(box: Box, metres: number, side: number): Sample<Box> {
  const { min, max } = box;
  const [width, depth] = [0, 2].map((axis) => Math.ceil((max[axis] - min[axis]) / metres));
  const { items, weight } = scatteredOver(width, depth, side);
  const patchAt = ([x, z]: readonly number[]): Box | [] =>
    overlapOf(box, {
      min: [min[0] + x * metres, min[1], min[2] + z * metres],
      max: [min[0] + (x + 1) * metres, max[1], min[2] + (z + 1) * metres],
    }) ?? [];
  return { items: items.flatMap(patchAt), weight };
}

/** Squares of a grid: one at random from each of `side`² equal parts, or all along a side that has fewer. */
function scatteredOver(width: number, depth: number, side: number): Sample<readonly [number, number]> {
  const [columns, rows] = [Math.min(width, side), Math.min(depth, side)];
  const items = Array.from({ length: columns * rows }, (_, at): [number, number] => [
    pick(at % columns, columns, width, 2 * at),
    pick(Math.floor(at / columns), rows, depth, 2 * at + 1),
  ]);
  return { items, weight: (width * depth) / items.length };
}

function thinned<Item>({ items, weight }: Sample<Item>, most: number): Sample<Item> {
  if (items.length <= most) return { items, weight };
  return {
    items: Array.from({ length: most }, (_, part) => items[pick(part, most, items.length, part)]),
    weight: (weight * items.length) / most,
  };
}

/** A whole number at random from one of the equal parts of 0 to `count`. The same draw gives the same number. */
const pick = (part: number, parts: number, count: number, draw: number): number =>
  Math.floor(lerp(0, count, (part + toUnit(stir(count | 0, draw))) / parts));

function sumOver<Item>({ items, weight }: Sample<Item>, amountOf: (item: Item) => number): number {
  return weight * items.reduce((sum, item) => sum + amountOf(item), 0);
}
