// Bounds of noise over a span of its lattice.
import { clamp, lerp } from '../math/space.ts';
import { roundingMargin } from './intervals.ts';
import { AXIS_SHIFTS, latticeHash } from './lattice.ts';
import type { NoiseOp } from './node.ts';
import { GRADIENT_SCALE } from './noise.ts';

/** A box in lattice cells, then any operands' intervals. It is mutable, as is `Interval`, to save allocation. */
export interface Span {
  readonly from: Float64Array;
  readonly to: Float64Array;
}

export interface Interval {
  low: number;
  high: number;
}

/** Over a span wider than this, noise takes most of its values, and a closer look would not pay. */
const WIDEST_SPAN = 0.7;
const NOISE_MARGIN = 2e-5;

/** Sets `out` to bounds of the noise, which are infinite if the span is wide. */
export function boundNoise(out: Interval, op: NoiseOp, salt: number, span: Span): void {
  const { from, to } = span;
  if (Math.max(to[0] - from[0], to[1] - from[1], to[2] - from[2]) > WIDEST_SPAN) {
    out.low = -Infinity;
    out.high = Infinity;
    return;
  }
  if (op === 'cellular2' || op === 'cellular3') boundCellular(out, salt, span, op === 'cellular3');
  else boundBlended(out, op, salt, span);
  out.low -= NOISE_MARGIN;
  out.high += NOISE_MARGIN;
}

/** The nearest that any cell's point comes to the span, and the least distance within which one is sure to lie. */
function boundCellular(out: Interval, salt: number, { from, to }: Span, hasY: boolean): void {
  const layers = hasY ? 1 : 0;
  let [nearest, surest] = [1, 1];
  for (let y = Math.floor(from[1]) - layers; y <= to[1] + layers; y++) {
    for (let z = Math.floor(from[2]) - 1; z <= to[2] + 1; z++) {
      for (let x = Math.floor(from[0]) - 1; x <= to[0] + 1; x++) {
        const hash = latticeHash(salt, x, y, z);
        let [least, most] = [0, 0];
        for (let axis = 0; axis < 3; axis += hasY ? 1 : 2) {
          const point =
            (axis === 0 ? x : axis === 1 ? y : z) + (1 + (hash << AXIS_SHIFTS[axis]) * GRADIENT_SCALE) / 2;
          const gap = Math.max(from[axis] - point, point - to[axis], 0);
          const reach = Math.max(point - from[axis], to[axis] - point);
          least += gap * gap;
          most += reach * reach;
        }
        nearest = Math.min(nearest, least);
        surest = Math.min(surest, most);
      }
    }
  }
  // Far from the origin, a cell's number leaves fewer bits for where its point lies.
  const margin = 1e-15 * Math.max(Math.abs(from[0]), Math.abs(from[1]), Math.abs(from[2]));
  out.low = Math.sqrt(nearest) - margin;
  out.high = Math.sqrt(surest) + margin;
}

const fractions: Span = { from: new Float64Array(3), to: new Float64Array(3) };
/** Corners are numbered with X in the lowest bit, then Z, then Y, so a flat cell's are the first four. */
const CORNER_AXES = [0, 2, 1];
const cornerLow = new Float64Array(8);
const cornerHigh = new Float64Array(8);

/** Bounds what each corner of each cell contributes, then blends the bounds as the noise blends the values. */
function boundBlended(out: Interval, op: NoiseOp, salt: number, span: Span): void {
  const { from, to } = span;
  const dimensions = op === 'noise3' ? 3 : 2;
  out.low = Infinity;
  out.high = -Infinity;
  for (let y = Math.floor(from[1]); y <= to[1]; y++) {
    enterCell(span, 1, y);
    for (let z = Math.floor(from[2]); z <= to[2]; z++) {
      enterCell(span, 2, z);
      for (let x = Math.floor(from[0]); x <= to[0]; x++) {
        enterCell(span, 0, x);
        for (let corner = 0; corner < 1 << dimensions; corner++) {
          const hash = latticeHash(salt, x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1));
          if (op === 'stripes2') boundWave(corner, hash, span);
          else boundPlane(corner, hash, dimensions);
        }
        blendCorners(dimensions);
        out.low = Math.min(out.low, cornerLow[0]);
        out.high = Math.max(out.high, cornerHigh[0]);
      }
    }
  }
}

function enterCell({ from, to }: Span, axis: number, cell: number): void {
  fractions.from[axis] = Math.max(from[axis] - cell, 0);
  fractions.to[axis] = Math.min(to[axis] - cell, 1);
}

function boundPlane(corner: number, hash: number, dimensions: number): void {
  let middle = 0;
  let half = 0;
  for (let bit = 0; bit < dimensions; bit++) {
    const axis = CORNER_AXES[bit];
    const slope = (hash << AXIS_SHIFTS[axis]) * GRADIENT_SCALE;
    middle += slope * ((fractions.from[axis] + fractions.to[axis]) / 2 - ((corner >> bit) & 1));
    half += (Math.abs(slope) * (fractions.to[axis] - fractions.from[axis])) / 2;
  }
  cornerLow[corner] = middle - half;
  cornerHigh[corner] = middle + half;
}

/** The span's fourth and fifth entries are the cycles a cell along X and Z, and its sixth is the lead. */
function boundWave(corner: number, hash: number, { from, to }: Span): void {
  let middle = (hash * GRADIENT_SCALE + from[5] + to[5]) / 2;
  let half = (to[5] - from[5]) / 2 + roundingMargin(1 + Math.max(-from[5], to[5]));
  for (let bit = 0; bit < 2; bit++) {
    const axis = CORNER_AXES[bit];
    const reach = (fractions.from[axis] + fractions.to[axis]) / 2 - ((corner >> bit) & 1);
    const reachHalf = (fractions.to[axis] - fractions.from[axis]) / 2;
    const rate = (from[3 + bit] + to[3 + bit]) / 2;
    const rateHalf = (to[3 + bit] - from[3 + bit]) / 2;
    middle += reach * rate;
    half += Math.abs(reach) * rateHalf + (reachHalf + 1e-6) * (Math.abs(rate) + rateHalf);
  }
  const fromTrough = Math.abs(middle - Math.floor(middle) - 0.5);
  cornerLow[corner] = rounded(4 * (fromTrough - half) - 1);
  cornerHigh[corner] = rounded(4 * (fromTrough + half) - 1);
}

function rounded(triangle: number): number {
  const t = clamp(triangle, -1, 1);
  return t * (1.5 - 0.5 * t * t);
}

/** Leaves the result in the first corner. */
function blendCorners(dimensions: number): void {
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
