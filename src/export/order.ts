// What a GLB is to hold: the caller's options, checked, and the stretches of land that follow from them.

import { checkBox, checkPoint } from '../math/check.ts';
import { KarstError, show } from '../math/error.ts';
import { checkKeys, checkRange, checkSwitch, checkWorld } from '../math/options.ts';
import { list, oneOf, parse } from '../math/schema.ts';
import { AXES, type Box, boxAround, perAxis, sizeOf, type Vec3 } from '../math/space.ts';
import type { ChunkRequest } from '../mesh/chunk.ts';
import type { ChunkContents } from '../world/chunks/chunks.ts';
import { PLANT_LAYERS, type PlantLayer } from '../world/plants/layers.ts';
import type { World } from '../world/world.ts';
import type { Focus } from './focus-cut.ts';
import type { Host } from './host.ts';
import { EXPORT_PARTS, type ExportPart } from './parts.ts';
import { mayBePlanted } from './standing.ts';

/** What every format takes. */
export interface ExportOptions {
  /** The part of the world to write, in metres. */
  readonly box: Box;
  /** Told the share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  /** Gives the export up, and leaves the output as it was. */
  readonly signal?: AbortSignal;
}

/** What a GLB holds, and how it is written. */
export interface GlbOptions extends ExportOptions {
  /** Detail falls away from this point. By default all is at full detail. */
  readonly focus?: Vec3;
  /** With a focus: a factor on the distance at which each level of detail ends. */
  readonly detail?: number;
  /** With a focus: metres from it, ignoring height, within which the strata are meshed. */
  readonly caveDistance?: number;
  /** The parts to write. */
  readonly only?: readonly ExportPart[];
  /** The layers of plants to write. */
  readonly plants?: readonly PlantLayer[];
  /** The place in the world that becomes the file's origin. */
  readonly origin?: Vec3;
  /** Whether to compress it with `EXT_meshopt_compression`. */
  readonly meshopt?: boolean;
  /** Without them, all is in plain colours but for leaves. */
  readonly textures?: boolean;
  /** Without it, each plant is a node of its own. */
  readonly instancing?: boolean;
  /** Threads that mesh chunks; 0 meshes on this one. By default a small box uses none, and a large one most cores. */
  readonly workers?: number;
}

/** What the `GlbOptions` that are left out come to. */
export const GLB_DEFAULTS = Object.freeze({
  detail: 1,
  caveDistance: 256,
  only: EXPORT_PARTS,
  plants: PLANT_LAYERS,
  meshopt: false,
  textures: true,
  instancing: true,
});

export const GLB_RANGES = { detail: [1, 4], caveDistance: [0, 1000] } as const;

/** Metres from a focus within which things stand, at a detail of 1. They are those of a view. */
const REACH = { tree: 700, shrub: 200, herb: 50, house: 4000 };
/** Metres along the side of a box that has a focus, at most. */
const WIDEST_FOCUSED = 1e6;

export interface Order {
  readonly box: Box;
  readonly focus: Focus | undefined;
  readonly parts: readonly ExportPart[];
  /** Where houses are wanted, and each layer of plants, if anywhere. */
  readonly built: Box | undefined;
  readonly planted: readonly { readonly layer: PlantLayer; readonly box: Box }[];
  readonly textures: boolean;
  readonly instancing: boolean;
  readonly host: Host;
}

export function checkExport(world: World, options: ExportOptions, ownKeys: readonly string[]): void {
  checkWorld(world);
  checkBox(options?.box, 'box');
  checkKeys(options, ['box', 'onProgress', 'signal', ...ownKeys]);
  const { min, max } = options.box;
  if (AXES.some((axis) => min[axis] === max[axis]))
    throw new KarstError(`box runs from ${show(min)} to ${show(max)}; it must have some width on every axis`);
}

export function orderOf(world: World, options: GlbOptions, host: Host): Order {
  checkExport(world, options, [...Object.keys(GLB_DEFAULTS), 'focus', 'origin', 'workers']);
  const { box, origin, only = GLB_DEFAULTS.only, plants = GLB_DEFAULTS.plants } = options;
  if (origin !== undefined) checkPoint(origin, 'origin');
  const [, textures, instancing] = (['meshopt', 'textures', 'instancing'] as const).map((name) =>
    checkSwitch(name, options[name] ?? GLB_DEFAULTS[name]),
  );
  const { parts, plantLayers } = partsOf(only, plants);
  const focus = focusOf(options);

  const near = (thing: keyof typeof REACH): Box | undefined => {
    const reach = REACH[thing] * (focus?.detail ?? 1);
    return focus ? overlapOf(box, boxAround(focus.point, [reach, Infinity, reach])) : box;
  };
  const planted = plantLayers.flatMap((layer) => {
    const own = parts.includes('plants') && world.plants?.has(layer) && near(layer);
    return own && mayBePlanted(world, own) ? { layer, box: own } : [];
  });
  const built = parts.includes('buildings') && world.hamlets?.mayStandIn(box) ? near('house') : undefined;
  return { box, focus, parts, built, planted, textures, instancing, host };
}

/** Checks the options `only` and `plants`. Each list comes back in the usual order, with no repeats. */
export function partsOf(only: unknown, plants: unknown): { parts: ExportPart[]; plantLayers: PlantLayer[] } {
  const someOf = <Name extends string>(all: readonly Name[], given: unknown, option: string): Name[] => {
    const chosen: readonly string[] = parse(list(oneOf(all), 1, 16), given, option);
    return all.filter((name) => chosen.includes(name));
  };
  return { parts: someOf(EXPORT_PARTS, only, 'only'), plantLayers: someOf(PLANT_LAYERS, plants, 'plants') };
}

function focusOf(options: GlbOptions): Focus | undefined {
  const { box, focus: point } = options;
  const [detail, caveDistance] = (['detail', 'caveDistance'] as const).map((name) => {
    if (point === undefined && options[name] !== undefined)
      throw new KarstError(`${name} needs a focus; with none, all of the box is at full detail`);
    return checkRange(name, options[name] ?? GLB_DEFAULTS[name], GLB_RANGES[name][0], GLB_RANGES[name][1]);
  });
  if (point === undefined) return undefined;
  checkPoint(point, 'focus');
  const widest = Math.max(...sizeOf(box));
  checkRange("with a focus, the box's longest side", widest, 0, WIDEST_FOCUSED);
  return { point, detail, caveDistance };
}

type Wanted = Pick<ChunkContents, 'ground' | 'water'>;

/** Which of a chunk's meshes are wanted. One that walls off a cave has ground that no survey of it can see. */
export function wantedOf(
  { parts }: Order,
  { finerCorners }: ChunkRequest,
  { ground, water }: Wanted,
): Wanted {
  return {
    ground: parts.includes('ground') && (ground || Boolean(finerCorners)),
    water: parts.includes('water') && water,
  };
}

export const wantsChunks = ({ parts }: Order): boolean => parts.includes('ground') || parts.includes('water');

export function overlapOf(a: Box, b: Box): Box | undefined {
  const min = perAxis((axis) => Math.max(a.min[axis], b.min[axis]));
  const max = perAxis((axis) => Math.min(a.max[axis], b.max[axis]));
  return AXES.every((axis) => min[axis] < max[axis]) ? { min, max } : undefined;
}
