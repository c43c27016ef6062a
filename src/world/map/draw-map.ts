// Draws a world from above, with no GPU: chooses the kind of map and its frame, then has it painted and marked.

import * as z from 'zod/mini';
import { compileField } from '../../field/compile.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkWorld } from '../../math/options.ts';
import { callback, flag, integer, number, object, parse, text, vec3 } from '../../math/schema.ts';
import { type Grid, INNER_LIMIT, type Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import type { Ground } from '../assembly/ground.ts';
import { PLAYER } from '../places/footing.ts';
import type { World } from '../world.ts';
import { MapCanvas } from './canvas.ts';
import { markHouses, markMouths, markRoutes, markScale, markSpawn } from './marks.ts';
import { type Cover, paintRelief } from './relief.ts';
import { paintSlice } from './slice.ts';
import { firstSurface, type Progress } from './surface.ts';

/** `relief` shows the height stack, `slice` a level cut, and `overhead` the first rock under the sky. */
export type MapKind = 'relief' | 'slice' | 'overhead';

/** For `drawMap`. */
export interface MapOptions {
  /** The point in the middle; its height is ignored. The spawn by default, or the origin if there is none. */
  readonly center?: Vec3;
  /** Metres along the longer side. `MAP_SPANS` has the default and the limit for each kind. */
  readonly span?: number;
  /** Pixels, up to `MAX_MAP_SIDE`; 768 by default. */
  readonly width?: number;
  /** Pixels; the same as `width` by default. */
  readonly height?: number;
  /** Asks for a slice at this height, in metres. */
  readonly slice?: number;
  /** Asks for a slice at eye height above the footing of the stratum with this name. */
  readonly stratum?: string;
  /** Whether to draw the spawn, mouths, routes and scale bar; true by default. */
  readonly marks?: boolean;
  /** Told the share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

/** A picture in which right is +X and down is +Z. */
export interface WorldMap {
  /** What it shows. */
  readonly kind: MapKind;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** RGBA, row by row from the top, as `ImageData` takes it. */
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  /** The point in the middle. Its height is that of the cut for a slice, and otherwise 0. */
  readonly center: Vec3;
  /** Metres along the longer side. */
  readonly span: number;
  /** Its scale, along both sides. */
  readonly metresPerPixel: number;
}

/** The most pixels along a side of a map. */
export const MAX_MAP_SIDE = 4096;

/** Metres along a map's longer side: the default and the limit for each kind. */
export const MAP_SPANS = {
  /** The only kind that can be drawn without planning everything under it. */
  relief: { usual: 4000, most: 100_000 },
  /** A level cut. */
  slice: { usual: 400, most: 4000 },
  /** The first rock under the sky. */
  overhead: { usual: 600, most: 4000 },
} as const;

/** An overhead map looks for rock within this many metres of height 0. */
const CEILING = 10_000;

const coordinate = number(-INNER_LIMIT, INNER_LIMIT);
const side = integer(1, MAX_MAP_SIDE);
const optionsSchema = object({
  center: z.optional(vec3(coordinate)),
  span: z.optional(number(1, MAP_SPANS.relief.most)),
  width: z._default(side, 768),
  height: z.optional(side),
  slice: z.optional(coordinate),
  stratum: z.optional(text(200)),
  marks: z._default(flag(), true),
  onProgress: callback<Progress>(),
});

/**
 * Draws a map. Unless a slice is asked for, a world with terrain gets relief, one with no sky a slice at its
 * spawn, and any other an overhead view.
 *
 * ```ts
 * const { data, width } = drawMap(world, { stratum: 'flooded' });
 * context.putImageData(new ImageData(data, width), 0, 0);
 * ```
 */
export function drawMap(world: World, options: MapOptions = {}): WorldMap {
  checkWorld(world);
  const {
    width,
    height = width,
    marks,
    onProgress = () => {},
    ...asked
  } = parse(optionsSchema, options, 'map');
  const spawn = spawnIfAny(world);
  const cut = heightOfCut(world, asked, spawn);
  const kind = cut !== undefined ? 'slice' : world.ground ? 'relief' : 'overhead';
  const { span = MAP_SPANS[kind].usual, center: [x, , z] = spawn ?? [0, 0, 0] } = asked;
  if (span > MAP_SPANS[kind].most) {
    throw new KarstError(
      `map.span is ${span}; for this ${kind} map it must be at most ${MAP_SPANS[kind].most}`,
    );
  }

  const canvas = new MapCanvas([x, cut ?? 0, z], width, height, span / Math.max(width, height));
  if (cut === undefined) paintFromSky(canvas, world, onProgress);
  else paintSlice(canvas, world, cut, onProgress);
  if (marks) {
    if (cut === undefined) {
      markHouses(canvas, world);
      markMouths(canvas, world);
    } else markRoutes(canvas, world, cut);
    if (spawn && (cut === undefined || Math.abs(cut - spawn[1]) <= 2 * PLAYER.height))
      markSpawn(canvas, spawn);
    markScale(canvas);
  }
  onProgress(1);
  const { data, center, metresPerPixel } = canvas;
  return { kind, width, height, data, center, span, metresPerPixel };
}

/** The spawn, unless the world has nowhere to stand. */
export function spawnIfAny(world: World): Vec3 | undefined {
  try {
    return world.spawn();
  } catch (error) {
    if (error instanceof KarstError) return undefined;
    throw error;
  }
}

function heightOfCut(world: World, { slice, stratum }: MapOptions, spawn?: Vec3): number | undefined {
  if (stratum !== undefined) {
    if (slice !== undefined) throw new KarstError('a map takes a slice or a stratum, and not both');
    const found = world.strata.find(({ name }) => name === stratum);
    if (found) return found.footing + PLAYER.eyeHeight;
    const names = world.strata.map(({ name }) => name);
    const advice = names.length > 0 ? suggest(stratum, names) : 'this world has no strata';
    throw new KarstError(`there is no stratum ${show(stratum)}; ${advice}`);
  }
  if (slice !== undefined || world.ground) return slice;
  const [x, y, z] = spawn ?? [0, 0, 0];
  return world.density(x, CEILING, z) < 0 ? y + PLAYER.eyeHeight : undefined;
}

function paintFromSky(canvas: MapCanvas, world: World, onProgress: Progress): void {
  const grid = canvas.gridAt(CEILING);
  const heights = world.ground?.sampleGrid(grid) ?? firstSurface(world, grid, -CEILING, onProgress);
  const { water, ops } = world.recipe;
  const snowLine = ops.findLast(({ op }) => op === 'terrain')?.snowLine as number | undefined;
  paintRelief(canvas, heights, { water, snowLine, photo: world.ground && photoOn(world.ground, grid) });
}

function photoOn({ chart, options }: Ground, grid: Grid): Cover['photo'] {
  if (!chart?.cover) return undefined;
  const [share, snow] = [chart.cover.share, chart.cover.snow].map((graph) =>
    compileField(graph, options).sampleGrid(grid),
  );
  return { share, snow };
}
