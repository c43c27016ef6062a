// Writes a box of a world as 3D Tiles.
import { availableParallelism } from 'node:os';
import { checkExport, type ExportOptions, type GlbOptions, partsOf } from '../../export/order.ts';
import { EXPORT_PARTS } from '../../export/parts.ts';
import { checkPoint } from '../../math/check.ts';
import { KarstError } from '../../math/error.ts';
import { checkRange, checkSwitch } from '../../math/options.ts';
import { number, object, parse, setting } from '../../math/schema.ts';
import type { Box } from '../../math/space.ts';
import type { World } from '../../world/world.ts';
import { reasonFor } from '../files/reason.ts';
import { type BakeTotals, Coordinator } from './coordinator.ts';
import { localRunner } from './local-runner.ts';
import { type Order, type Runner, type SealedOrder, seal, VERSION } from './order.ts';
import { Plan } from './plan.ts';
import { QueueRunner } from './queue-runner.ts';
import { Staging } from './staging.ts';
import { MOST_THREADS } from './threads.ts';
import {
  boxAroundAll,
  errorOfOmitting,
  type Location,
  placeOnEarth,
  ROOT_FILE,
  tilesetJson,
} from './tileset.ts';

/** What a tileset holds, and who bakes it. */
export interface BakeOptions
  extends Omit<ExportOptions, 'onProgress'>,
    Pick<GlbOptions, 'focus' | 'only' | 'plants' | 'meshopt'> {
  /** Puts the tileset on a globe. By default it lies about the origin. */
  readonly location?: Location;
  /** Threads that bake on this machine; by default, one for each core. 0 bakes on the calling thread. */
  readonly workers?: number;
  /** A `redis://` or `rediss://` URL, whose workers then do all the baking. */
  readonly queue?: string;
  /** With a queue: seconds without a worker after which the bake fails. */
  readonly wait?: number;
  /** Told an estimate of the share that is done, from 0 to 1, and of the seconds left once there is one. */
  readonly onProgress?: (share: number, secondsLeft?: number) => void;
  /** Hears that a queue has no worker, or one of another version. */
  readonly onNotice?: (message: string) => void;
}

/** What `bakeTiles` wrote. */
export interface BakeResult extends BakeTotals {
  /** Holds all that was written, in world metres. */
  readonly bounds: Box;
}

/** What the `BakeOptions` that are left out come to. `wait` is in seconds. */
export const BAKE_DEFAULTS = Object.freeze({
  only: EXPORT_PARTS,
  plants: Object.freeze(['tree', 'shrub'] as const),
  meshopt: false,
  wait: 60,
});

export const WAIT_RANGE = [1, 86_400] as const;

const locationSchema = object({
  longitude: number(-180, 180),
  latitude: number(-90, 90),
  height: setting(number(-100_000, 100_000), 0, 'metres over the ellipsoid'),
});

/**
 * Writes `folder/tileset.json` and its tiles, with no GPU. Until they are whole, the folder stays as it was, and the
 * work so far lies in `folder.partial`, from which the same call resumes.
 */
export async function bakeTiles(world: World, folder: string, options: BakeOptions): Promise<BakeResult> {
  const order = orderOf(world, options);
  const { location, signal } = options;
  const transform =
    location === undefined ? undefined : placeOnEarth(order.box, parse(locationSchema, location, 'location'));
  const plan = new Plan(world, order);
  const tops = plan.tops();
  const sealed = seal(Buffer.from(JSON.stringify(order)));
  const runner = runnerFor(sealed, options);
  // Whoever waits on the runner then fails, and what was finished is kept.
  const stop = (): void => void runner.close();
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);

  let staging: Staging | undefined;
  try {
    staging = await Staging.open(folder, sealed.digest, plan);
    await runner.open();
    const coordinator = new Coordinator(plan, staging, runner, options);
    const trees = await coordinator.bake(tops);
    if (trees.length === 0) {
      await staging.discard();
      throw new KarstError(`the box holds none of ${order.parts.join(', ')}, so ${folder} was not written`);
    }
    const bounds = boxAroundAll(trees.map((tree) => tree.bounds));
    const root =
      trees.length === 1 ? trees[0] : { bounds, error: errorOfOmitting(bounds, trees), children: trees };
    staging.write(ROOT_FILE, tilesetJson(ROOT_FILE, root, transform));
    signal?.throwIfAborted();
    await staging.publish();
    options.onProgress?.(1, 0);
    return { ...coordinator.totals, bounds };
  } catch (cause) {
    signal?.throwIfAborted();
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new KarstError(`cannot write ${folder}: ${reasonFor(cause)}`, { cause });
  } finally {
    signal?.removeEventListener('abort', stop);
    await runner.close();
    await staging?.close();
  }
}

/** Its lists are in a fixed order, so that the same bake has the same digest. */
function orderOf(world: World, options: BakeOptions): Order {
  checkExport(world, options, [
    ...Object.keys(BAKE_DEFAULTS),
    'focus',
    'location',
    'workers',
    'queue',
    'onNotice',
  ]);
  const { box, focus, only = BAKE_DEFAULTS.only, plants = BAKE_DEFAULTS.plants } = options;
  if (focus !== undefined) checkPoint(focus, 'focus');
  return {
    version: VERSION,
    recipe: world.recipe,
    seed: world.seed,
    edits: world.edits,
    box: { min: [...box.min], max: [...box.max] },
    focus: focus && [...focus],
    ...partsOf(only, plants),
    meshopt: checkSwitch('meshopt', options.meshopt ?? BAKE_DEFAULTS.meshopt),
  };
}

function runnerFor(order: SealedOrder, { queue, wait, workers, onNotice = () => {} }: BakeOptions): Runner {
  if (queue !== undefined) {
    if (workers !== undefined)
      throw new KarstError('with a queue, this machine bakes nothing; give workers to each bake-worker');
    const waitSeconds = checkRange('wait', wait ?? BAKE_DEFAULTS.wait, ...WAIT_RANGE);
    return new QueueRunner(order, { queue, waitSeconds, onNotice });
  }
  if (wait !== undefined) throw new KarstError('wait needs a queue');
  return localRunner(order, checkRange('workers', workers ?? availableParallelism(), 0, MOST_THREADS, true));
}
