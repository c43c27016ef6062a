// Bounds of noise and rasters over a span of their lattice.
import { clamp, lerp } from '../math/space.ts';
import { roundingMargin } from './intervals.ts';
import { AXIS_SHIFTS, latticeHash, split } from './lattice.ts';
import type { NoiseOp } from './node.ts';
import { GRADIENT_SCALE, NOISES } from './noise.ts';
import type { MeasuredRaster } from './tables.ts';

/** A box in lattice cells. It is mutable, as is `Range`, so that bounding allocates nothing. */
export interface Span {
  readonly from: Float64Array;
  readonly to: Float64Array;
}

export interface Range {
  low: number;
  high: number;
}

/** Over a span wider than this, noise takes most of its values, and a closer look would not pay. */
const WIDEST_SPAN = 0.7;
const NOISE_MARGIN = 2e-5;

/** Sets `out` to bounds of the noise, which are infinite if the span is wide. */
export function boundNoise(out: Range, op: NoiseOp, salt: number, span: Span): void {
  const { from, to } = span;
  if (Math.max(to[0] - from[0], to[1] - from[1], to[2] - from[2]) > WIDEST_SPAN) {
    out.low = -Infinity;
    out.high = Infinity;
    return;
  }
  if (op === 'noise2' || op === 'noise3') boundGradient(out, salt, span, op === 'noise3');
  else boundCellular(out, op, salt, span);
  out.low -= NOISE_MARGIN;
  out.high += NOISE_MARGIN;
}

/** A distance changes no faster than its position does. */
function boundCellular(out: Range, op: NoiseOp, salt: number, { from, to }: Span): void {
  const middle = NOISES[op](
    salt,
    Array.from(from, (start, axis) => split((start + to[axis]) / 2, 0)),
  );
  const radius =
    Math.sqrt(from.reduce((sum, start, axis) => sum + (to[axis] - start) * (to[axis] - start), 0)) / 2;
  out.low = middle - radius;
  out.high = middle + radius;
}

const fractions: Span = { from: new Float64Array(3), to: new Float64Array(3) };
/** Corners are numbered with X in the lowest bit, then Z, then Y, so a flat cell's are the first four. */
const CORNER_AXES = [0, 2, 1];
const cornerLow = new Float64Array(8);
const cornerHigh = new Float64Array(8);

function boundGradient(out: Range, salt: number, { from, to }: Span, hasY: boolean): void {
  out.low = Infinity;
  out.high = -Infinity;
  const enter = (axis: number, cell: number): void => {
    fractions.from[axis] = Math.max(from[axis] - cell, 0);
    fractions.to[axis] = Math.min(to[axis] - cell, 1);
  };
  for (let y = Math.floor(from[1]); y <= to[1]; y++) {
    enter(1, y);
    for (let z = Math.floor(from[2]); z <= to[2]; z++) {
      enter(2, z);
      for (let x = Math.floor(from[0]); x <= to[0]; x++) {
        enter(0, x);
        boundCell(salt, x, y, z, hasY ? 3 : 2);
        out.low = Math.min(out.low, cornerLow[0]);
        out.high = Math.max(out.high, cornerHigh[0]);
      }
    }
  }
}

/** Bounds each corner's plane over `fractions`, then blends the bounds as the noise blends the planes. */
function boundCell(salt: number, x: number, y: number, z: number, dimensions: number): void {
  for (let corner = 0; corner < 1 << dimensions; corner++) {
    const hash = latticeHash(salt, x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1));
    let low = 0;
    let high = 0;
    for (let bit = 0; bit < dimensions; bit++) {
      const axis = CORNER_AXES[bit];
      const slope = (hash << AXIS_SHIFTS[axis]) * GRADIENT_SCALE;
      const side = (corner >> bit) & 1;
      const middle = (slope * (fractions.from[axis] + fractions.to[axis])) / 2 - slope * side;
      const half = (Math.abs(slope) * (fractions.to[axis] - fractions.from[axis])) / 2;
      low += middle - half;
      high += middle + half;
    }
    cornerLow[corner] = low;
    cornerHigh[corner] = high;
  }
  for (let bit = 0; bit < dimensions; bit++) {
    const least = fade(fractions.from[CORNER_AXES[bit]]);
    const most = fade(fractions.to[CORNER_AXES[bit]]);
    for (let pair = 0; pair < 1 << (dimensions - bit - 1); pair++) {
      const low0 = cornerLow[2 * pair];
      const low1 = cornerLow[2 * pair + 1];
      const high0 = cornerHigh[2 * pair];
      const high1 = cornerHigh[2 * pair + 1];
      cornerLow[pair] = lerp(low0, low1, low1 > low0 ? least : most);
      cornerHigh[pair] = lerp(high0, high1, high1 > high0 ? most : least);
    }
  }
}

function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

/** Past this many samples, a raster's whole range stands in for a scan. */
const MOST_SCANNED = 4096;
/** The negative weights of a Catmull-Rom surface sum to at most this. */
const OVERSHOOT = 9 / 32;

export function boundRaster(out: Range, { size, values, range }: MeasuredRaster, { from, to }: Span): void {
  const [width, depth] = size;
  const left = clamp(Math.floor(from[0]) - 1, 0, width - 1);
  const right = clamp(Math.floor(to[0]) + 2, 0, width - 1);
  const near = clamp(Math.floor(from[2]) - 1, 0, depth - 1);
  const far = clamp(Math.floor(to[2]) + 2, 0, depth - 1);
  let [low, high] = range;
  if ((right - left + 1) * (far - near + 1) <= MOST_SCANNED) {
    [low, high] = [high, low];
    for (let row = near; row <= far; row++) {
      for (let column = left; column <= right; column++) {
        low = Math.min(low, values[row * width + column]);
        high = Math.max(high, values[row * width + column]);
      }
    }
  }
  const margin = (high - low) * OVERSHOOT + 4 * roundingMargin(Math.max(-low, high));
  out.low = low - margin;
  out.high = high + margin;
}
