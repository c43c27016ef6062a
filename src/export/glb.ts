// Makes a box of a world into the bytes of one GLB.
import { KarstError } from '../math/error.ts';
import { type Box, clamp, distanceBetween, lerp, perAxis, type Vec3 } from '../math/space.ts';
import type { ChunkRequest } from '../mesh/chunk.ts';
import { ChunkPool } from '../stream/chunk-pool.ts';
import { pause } from '../stream/next-task.ts';
import { LAYERS } from '../world/plants/layers.ts';
import type { World } from '../world/world.ts';
import { blocksOf, type Meshed, quantumAt } from './blocks.ts';
import { glbOf } from './document.ts';
import { cutAround } from './focus-cut.ts';
import { addGround } from './ground.ts';
import { addHouse } from './houses.ts';
import { checkSize } from './limits.ts';
import { type GlbOptions, type Order, overlapOf, wantedOf, wantsChunks } from './order.ts';
import { addPlants } from './plants.ts';
import { type Counts, Scene } from './scene.ts';
import { chunksIn, spanOf } from './spans.ts';
import { housesIn, mayBePlanted, plantsIn } from './standing.ts';
import { addWater } from './water.ts';

/** What a GLB holds. */
export interface GlbResult extends Readonly<Counts> {
  /** The file's length. */
  readonly bytes: number;
  /** Holds all that was written, in world metres. */
  readonly bounds: Box;
}

/** A GLB in memory. */
export interface Glb extends GlbResult {
  /** The file's bytes. */
  readonly data: Uint8Array<ArrayBuffer>;
}

/** Tells the share of a stage that is done, and gives timers, signals and workers their turn. */
type Tick = (share: number) => Promise<void>;

/** Fewer chunks are meshed sooner than workers could start. */
const CHUNKS_WORTH_WORKERS = 400;
/** Sites along the side of a square of plants, which a viewer can cull as one. */
const SQUARE_SITES = { tree: 16, shrub: 24, herb: 128 };
/** Metres from a focus within which things have all their detail, at a detail of 1. */
const DETAILED = { plants: 32, houses: 150 };

/** Its progress stops short of 1. `name` is what a message calls the file. */
export async function makeGlb(world: World, name: string, order: Order, options: GlbOptions): Promise<Glb> {
  const { onProgress, signal } = options;
  const stage =
    (from: number, to: number): Tick =>
    async (share) => {
      onProgress?.(lerp(from, to, share));
      await pause();
      signal?.throwIfAborted();
    };
  const scene = new Scene(options);

  await stage(0, 0)(0);
  if (wantsChunks(order)) await addChunks(scene, world, order, options.workers, stage(0, 0.75));
  for (const house of order.built ? housesIn(world, order.built) : [])
    addHouse(scene, world, house, isFar(order, house.position, DETAILED.houses));
  await addSquares(scene, world, order, stage(0.75, 0.9));

  const { document, bounds, ...counts } = await scene.finish(order.host);
  if (!bounds) throw new KarstError(`the box holds no ${listed(order.parts)}, so ${name} was not written`);
  const data = await glbOf(document, options);
  await stage(0.9, 1)(0.5);
  return { data, bytes: data.length, ...counts, bounds };
}

const listed = (words: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);

function isFar({ focus }: Order, point: Vec3, metres: number): boolean {
  return focus !== undefined && distanceBetween(point, focus.point) > metres * focus.detail;
}

async function addChunks(
  scene: Scene,
  world: World,
  order: Order,
  workers: number | undefined,
  tick: Tick,
): Promise<void> {
  const { box, focus } = order;
  const { voxelSize } = world;
  const requests: ChunkRequest[] = [];
  for (const request of focus ? cutAround(world, box, focus) : chunksIn(world, spanOf(box, 0, voxelSize))) {
    if (requests.push(request) % 256 > 0) continue;
    // About half of them prove empty.
    checkSize({ chunks: requests.length / 2 }, order, 'over');
    await tick(0);
  }
  const coarsest = requests.reduce((most, { level }) => Math.max(most, level), 0);
  const clip = { box, quantum: quantumAt(coarsest, voxelSize) };
  const blocks = blocksOf(requests, (request) => request, voxelSize);

  const pool = new ChunkPool(world, {
    workers: workers ?? (requests.length < CHUNKS_WORTH_WORKERS ? 0 : undefined),
  });
  const meshesOf = async (chunks: readonly ChunkRequest[]) => {
    // Only simplified chunks need a survey. The others make a cheaper proof of their own.
    const surveys = focus && (await pool.survey(chunks));
    const wanted = chunks.map((chunk, at) =>
      wantedOf(order, chunk, surveys?.[at] ?? { ground: true, water: true }),
    );
    const all = async <Mesh>(
      kind: 'ground' | 'water',
      mesh: (request: ChunkRequest) => Promise<Mesh | null | undefined>,
    ): Promise<Meshed<Mesh>[]> => {
      const meshes = await Promise.all(chunks.filter((_, at) => wanted[at][kind]).map(mesh));
      return meshes.flatMap((mesh) => (mesh ? { level: chunks[0].level, mesh } : []));
    };
    return Promise.all([
      all('ground', (request) => pool.submit(request).result),
      all('water', (request) => pool.submitWater(request).result),
    ]);
  };

  try {
    let done = 0;
    for await (const [block, [ground, water]] of ahead(blocks, 4 * pool.concurrency, ({ items }) =>
      meshesOf(items),
    )) {
      addGround(scene, world, { ...block, items: ground }, clip);
      addWater(scene, { ...block, items: water }, clip);
      checkSize({ bytes: scene.bytes }, order, 'over');
      done += block.items.length;
      await tick(done / requests.length);
    }
  } finally {
    pool.dispose();
  }
}

/** Gives each item with its result, in order, and keeps work on the next `count` under way. */
async function* ahead<Item, Result>(
  items: readonly Item[],
  count: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const start = (item: Item): Promise<Result> => {
    const result = work(item);
    // Only the first failure is awaited.
    result.catch(() => {});
    return result;
  };
  const started = items.slice(0, count).map(start);
  for (const [at, item] of items.entries()) {
    if (at + count < items.length) started.push(start(items[at + count]));
    yield [item, await (started.shift() as Promise<Result>)];
  }
}

async function addSquares(scene: Scene, world: World, order: Order, tick: Tick): Promise<void> {
  const { planted, instancing, focus } = order;
  for (const [index, { layer, box }] of planted.entries()) {
    const side = SQUARE_SITES[layer] * LAYERS[layer].spacing;
    const [left, near] = [0, 2].map((axis) => Math.floor(box.min[axis] / side));
    const [columns, rows] = [Math.ceil(box.max[0] / side) - left, Math.ceil(box.max[2] / side) - near];
    for (let at = 0; at < columns * rows; at++) {
      const [x, z] = [left + (at % columns), near + Math.floor(at / columns)];
      const square = overlapOf(box, {
        min: [x * side, -Infinity, z * side],
        max: [(x + 1) * side, Infinity, (z + 1) * side],
      });
      if (!square || !mayBePlanted(world, square)) continue;
      const nearest = perAxis((axis) => clamp(focus?.point[axis] ?? 0, square.min[axis], square.max[axis]));
      const coarse = isFar(order, nearest, DETAILED.plants);
      addPlants(scene, world, plantsIn(world, square, layer), { coarse, instancing });
      checkSize({ bytes: scene.bytes, plants: scene.counts.plants }, order, 'over');
      await tick((index + at / (columns * rows)) / planted.length);
    }
  }
}
