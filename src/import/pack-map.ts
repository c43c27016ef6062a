// Turns a file's values into the whole numbers that a recipe packs, losing as little as it can.
import { KarstError } from '../math/error.ts';
import type { Range } from '../math/schema.ts';
import { MAX_MAP_HEIGHT } from '../world/heights/heightmap.ts';
import { type GridSize, MOST_LEVELS, packSamples } from '../world/heights/packed-samples.ts';
import type { Elevations, Scaling, Spacing } from './elevations.ts';
import { fillVoids } from './fill-voids.ts';

/** Settings of `heightOps.heightmap`. */
export interface PackedMap {
  readonly size: GridSize;
  readonly spacing: Spacing;
  readonly base: number;
  readonly step: number;
  readonly samples: string;
}

export interface Packing {
  readonly map: PackedMap;
  readonly heights: Range;
  readonly voids: number;
}

/** Heights that are not whole numbers are kept in steps of at most this many metres, and this share of the spacing. */
const FINENESS = { metres: 1 / 256, share: 1 / 1024 };

/** It uses up `values`. */
export function packMap({ size, values }: Elevations, { scale, offset }: Scaling, spacing: Spacing): Packing {
  const [low, high] = rangeOf(values);
  if (low > high) throw new KarstError('all of its samples are marked as having no data');
  const heights = [offset + scale * low, offset + scale * high] as const;
  if (!(scale > 0 && heights.every((metres) => Math.abs(metres) <= MAX_MAP_HEIGHT))) {
    throw new KarstError(
      `its heights run from ${heights.join(' to ')} m; they must lie within ${MAX_MAP_HEIGHT} m of zero`,
    );
  }

  const divisor = commonDivisorOf(values, low);
  const voids = fillVoids(values, size);
  const wanted = Math.min(FINENESS.metres, FINENESS.share * Math.min(...spacing)) / scale;
  let fine = 1;
  while (fine > wanted) fine /= 2;
  while ((high - low) / fine > MOST_LEVELS) fine *= 2;
  const whole = voids > 0 ? Math.min(divisor, 1) : divisor;
  const unit = Math.max(whole, fine);
  for (let at = 0; at < values.length; at++) values[at] = Math.round((values[at] - low) / unit);
  return {
    map: { size, spacing, base: heights[0], step: scale * unit, samples: packSamples(values, size) },
    heights,
    voids,
  };
}

/** Of the values that are not NaN. */
export function rangeOf(values: Float32Array): Range {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (values[at] < low) low = values[at];
    if (values[at] > high) high = values[at];
  }
  return [low, high];
}

/** The greatest whole number that divides each value's rise over `low`, or 0 if there is none. */
function commonDivisorOf(values: Float32Array, low: number): number {
  let divisor = 0;
  for (let at = 0; at < values.length; at++) {
    let rise = values[at] - low;
    if (rise > Math.floor(rise)) return 0;
    while (divisor !== 1 && rise > 0) [divisor, rise] = [rise, divisor % rise];
  }
  return divisor;
}
