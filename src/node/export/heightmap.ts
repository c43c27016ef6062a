// Writes the top of the ground in a box as a 16-bit PNG, in the conventions of `karst import`, and its scale as JSON.
import { setImmediate } from 'node:timers/promises';
import { encode } from 'fast-png';
import { describeBytes } from '../../export/describe-bytes.ts';
import { checkExport, type ExportOptions } from '../../export/order.ts';
import { snapshotOf } from '../../export/snapshot.ts';
import type { Spacing } from '../../import/elevations.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkRange } from '../../math/options.ts';
import { parse, type Range, range } from '../../math/schema.ts';
import { type Box, clamp, WORLD_LIMIT } from '../../math/space.ts';
import { MAX_MAP_SAMPLES } from '../../world/heights/heightmap.ts';
import type { World } from '../../world/world.ts';
import { checkReplaceable, replaceFiles } from '../files/replace-files.ts';
import { topSurface } from './top-surface.ts';

/** Where a heightmap is sampled, and what its values stand for. Lengths are metres. */
export interface HeightmapOptions extends ExportOptions {
  /** Metres between samples, or between columns and between rows. The default is the world's `voxelSize`. */
  readonly spacing?: number | Spacing;
  /** In place of `spacing`: how many samples run from one face of the box to the other. */
  readonly size?: { readonly width: number; readonly height: number };
  /** The heights that 0 and 65535 stand for. By default they are the lowest and the highest found. */
  readonly range?: Range;
}

/** The sample in column `i` and row `j` lies at `origin + [i, j] * spacing`. */
export interface HeightmapScale {
  /** Columns, which run along X. */
  readonly width: number;
  /** Rows, which run along Z. */
  readonly height: number;
  /** Where the first sample lies, in world metres. */
  readonly origin: readonly [x: number, z: number];
  /** Metres between columns, and between rows. */
  readonly spacing: Spacing;
  /** The heights that 0 and 65535 stand for, in metres. */
  readonly range: Range;
}

type Layout = Omit<HeightmapScale, 'range'>;

/** What `exportHeightmap` wrote. */
export interface HeightmapResult extends HeightmapScale {
  /** The PNG's length. */
  readonly bytes: number;
  /** The JSON file that holds the scale. */
  readonly scaleFile: string;
  /** Samples whose ground lies above or below the box or the range, and which take the height of its end. */
  readonly clamped: number;
}

const HIGHEST_VALUE = 0xffff;
/** The heights of a tile are found together. It has at most so many samples a side, and is about so wide. */
const TILE = { samples: 32, metres: 512 };
/** Away from any surface, the search for one steps by this many voxels, or by the spacing if that is more. */
const STRIDE_VOXELS = 4;

/**
 * Writes the top of the ground in a box, as it is now, as a 16-bit PNG, and its scale to `${file}.json`. If it fails,
 * both are left as they were.
 */
export async function exportHeightmap(
  world: World,
  file: string,
  options: HeightmapOptions,
): Promise<HeightmapResult> {
  checkExport(world, options, ['spacing', 'size', 'range']);
  const { box, onProgress } = options;
  const { width, height, origin, spacing } = layoutOf(world, options);
  const wantedRange = options.range && checkHeights(options.range);
  // Its name keeps the picture's ending, so that the scale of world.png never replaces the recipe world.json.
  const scaleFile = `${file}.json`;
  const snapshot = snapshotOf(world);
  for (const each of [file, scaleFile]) await checkReplaceable(each);

  const [bottom, top] = [box.min[1], box.max[1]];
  const heights = await heightsOf(snapshot, { width, height, origin, spacing }, options);
  if (!heights.some((each) => each > bottom && each < Math.fround(top)))
    throw new KarstError(`the box holds no ground that can be seen from its top, so ${file} was not written`);

  const [low, high] = wantedRange ?? rangeOf(heights, box);
  const data = new Uint16Array(heights.length);
  let clamped = 0;
  heights.forEach((metres, at) => {
    if (metres < Math.max(low, bottom) || metres > high || metres >= Math.fround(top)) clamped++;
    data[at] = Math.round(HIGHEST_VALUE * clamp((Math.max(metres, bottom) - low) / (high - low), 0, 1));
  });
  const png = encode({ width, height, data, depth: 16, channels: 1 });
  const scale: HeightmapScale = { width, height, origin, spacing, range: [low, high] };
  await replaceFiles(
    new Map<string, Uint8Array | string>([
      [file, png],
      [scaleFile, `${JSON.stringify(scale, null, 2)}\n`],
    ]),
  );
  onProgress?.(1);
  return { bytes: png.length, ...scale, scaleFile, clamped };
}

async function heightsOf(
  world: World,
  { width, height, origin, spacing }: Layout,
  { box, onProgress, signal }: ExportOptions,
): Promise<Float32Array> {
  const heights = new Float32Array(width * height);
  const stride = Math.max(STRIDE_VOXELS * world.voxelSize, Math.min(...spacing));
  const side = clamp(Math.floor(TILE.metres / Math.max(...spacing)), 2, TILE.samples);
  const across = Math.ceil(width / side);
  const tiles = across * Math.ceil(height / side);
  for (let tile = 0; tile < tiles; tile++) {
    onProgress?.((0.95 * tile) / tiles);
    const [left, near] = [side * (tile % across), side * Math.floor(tile / across)];
    const [columns, rows] = [Math.min(side, width - left), Math.min(side, height - near)];
    const places = Array.from({ length: columns * rows }, (_, at): [number, number] => [
      origin[0] + (left + (at % columns)) * spacing[0],
      origin[1] + (near + Math.floor(at / columns)) * spacing[1],
    ]);
    const found = topSurface(world, places, [box.min[1], box.max[1]], stride);
    for (let row = 0; row < rows; row++)
      heights.set(found.slice(row * columns, (row + 1) * columns), (near + row) * width + left);
    await setImmediate();
    signal?.throwIfAborted();
  }
  return heights;
}

function layoutOf({ voxelSize }: World, { box, size, spacing }: HeightmapOptions): Layout {
  if (size !== undefined && spacing !== undefined)
    throw new KarstError('give a spacing or a size, and not both');
  const extents = [box.max[0] - box.min[0], box.max[2] - box.min[2]];
  const given = spacing ?? voxelSize;
  const steps = size
    ? (['width', 'height'] as const).map(
        (side, axis) =>
          extents[axis] / (checkRange(`size.${side}`, size[side], 2, MAX_MAP_SAMPLES, true) - 1),
      )
    : [0, 1].map((axis) =>
        checkRange('spacing', Array.isArray(given) ? given[axis] : given, 0.001, WORLD_LIMIT),
      );
  // Division may fall just short of a whole number of steps.
  const [width, height] = extents.map((metres, axis) => Math.floor(metres / steps[axis] + 1e-6) + 1);
  if (width < 2 || height < 2)
    throw new KarstError(
      `the spacing is ${show(given)}; it must not exceed the box's sides, ${show(extents)}`,
    );
  if (width * height > MAX_MAP_SAMPLES) {
    throw new KarstError(
      `the heightmap would have ${width} by ${height} samples, about ${describeBytes(2 * width * height)}, and the limit is 8193 by 8193 in all; give a wider --spacing or a --size, or use --format 3dtiles`,
    );
  }
  return { width, height, origin: [box.min[0], box.min[2]], spacing: [steps[0], steps[1]] };
}

function checkHeights(heights: Range): Range {
  const [low, high] = parse(range(-WORLD_LIMIT, WORLD_LIMIT), heights, 'range');
  if (low < high) return [low, high];
  throw new KarstError(`range is ${show(heights)}; its second height must be above its first`);
}

/** In whole metres, which are easy to type into another program. */
function rangeOf(heights: Float32Array, { min }: Box): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const metres of heights) {
    low = Math.min(low, Math.max(metres, min[1]));
    high = Math.max(high, metres);
  }
  return [Math.floor(low), Math.floor(high) + 1];
}
