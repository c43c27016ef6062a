// Square pictures of numbers that tile, from which the built-in materials are made. Y runs down. They are for
// display only, so any arithmetic will do.
import { stir } from '../../math/hash.ts';

/** A sheet's width in the units of lengths and heights on it, however many texels it has. */
export const SPAN = 512;

/** Its side is a power of two, and at most `SPAN`. */
export type Sheet = Float32Array;

export const sideOf = (sheet: Sheet): number => Math.sqrt(sheet.length) | 0;

/** The index of a texel, wherever its coordinates lie. Fractions are dropped. */
export const texelAt = (x: number, y: number, side: number): number =>
  (x & (side - 1)) + side * (y & (side - 1));

/** Repeatable numbers from 0 to 1. */
export function randomFrom(seed: number): () => number {
  let count = 0;
  return () => stir(seed, count++) / 2 ** 32 + 0.5;
}

/** Sums sheets, each times its factor. */
export function sum(...terms: [Sheet, number][]): Sheet {
  const total = new Float32Array(terms[0][0].length);
  for (const [sheet, factor] of terms) addTo(total, sheet, factor);
  return total;
}

function addTo(total: Sheet, sheet: Sheet, factor: number): void {
  for (let i = 0; i < total.length; i++) total[i] += sheet[i] * factor;
}

/** Shifts and scales a sheet, in place, to a mean of 0 and a deviation of 1. */
export function standardise(sheet: Sheet): Sheet {
  let total = 0;
  let squares = 0;
  for (let i = 0; i < sheet.length; i++) {
    total += sheet[i];
    squares += sheet[i] * sheet[i];
  }
  const mean = total / sheet.length;
  const scale = 1 / Math.sqrt(Math.max(squares / sheet.length - mean * mean, 1e-6));
  for (let i = 0; i < sheet.length; i++) sheet[i] = (sheet[i] - mean) * scale;
  return sheet;
}

/**
 * Standardised noise with features from `widest` down to a texel, each half as wide and `gain` times as strong as
 * the last. It is grown from coarse to fine, so all its octaves together cost little more than one.
 */
export function fractal(seed: number, widest: number, gain: number, side = SPAN): Sheet {
  const next = randomFrom(seed);
  let values: Sheet = new Float32Array((SPAN / widest) ** 2);
  for (let strength = 1; ; strength *= gain) {
    for (let i = 0; i < values.length; i++) values[i] += next() * strength;
    if (sideOf(values) >= side) return standardise(values);
    values = doubled(values);
  }
}

/** Chaikin's corner cutting, which tends to a smooth spline. */
function doubled(values: Sheet): Sheet {
  const out = new Float32Array(4 * values.length);
  const side = sideOf(values);
  for (let y = 0, i = 0; y < 2 * side; y++) {
    const row = side * (y >> 1);
    const nextRow = side * (((y >> 1) + (y & 1) * 2 - 1) & (side - 1));
    for (let x = 0; x < 2 * side; x++) {
      const next = ((x >> 1) + (x & 1) * 2 - 1) & (side - 1);
      const beside = values[row + next] + values[nextRow + (x >> 1)];
      out[i++] = (9 * values[row + (x >> 1)] + 3 * beside + values[nextRow + next]) / 16;
    }
  }
  return out;
}

/** A box blur. */
export function blurred(sheet: Sheet, radius: number): Sheet {
  const texels = Math.round((radius * sideOf(sheet)) / SPAN);
  return blurredAndTransposed(blurredAndTransposed(sheet, texels), texels);
}

function blurredAndTransposed(sheet: Sheet, texels: number): Sheet {
  const out = new Float32Array(sheet.length);
  const side = sideOf(sheet);
  const share = 1 / (2 * texels + 1);
  for (let y = 0; y < side; y++) {
    let total = 0;
    for (let x = -texels; x <= texels; x++) total += sheet[texelAt(x, y, side)];
    for (let x = 0; x < side; x++) {
      out[y + side * x] = total * share;
      total += sheet[texelAt(x + texels + 1, y, side)] - sheet[texelAt(x - texels, y, side)];
    }
  }
  return out;
}

/** How steeply heights fall towards the right, and towards the bottom. */
export function tiltsOf(heights: Sheet): [right: Sheet, down: Sheet] {
  const [right, down] = [new Float32Array(heights.length), new Float32Array(heights.length)];
  const side = sideOf(heights);
  const scale = (0.5 * side) / SPAN;
  for (let y = 0, i = 0; y < side; y++) {
    for (let x = 0; x < side; x++, i++) {
      right[i] = scale * (heights[texelAt(x - 1, y, side)] - heights[texelAt(x + 1, y, side)]);
      down[i] = scale * (heights[texelAt(x, y - 1, side)] - heights[texelAt(x, y + 1, side)]);
    }
  }
  return [right, down];
}

/** How far each texel of a wall lies behind the shadow of what hangs over it, up to `most`. */
export function overhung(heights: Sheet, slant: number, most: number): Sheet {
  const depths = new Float32Array(heights.length);
  const side = sideOf(heights);
  const drop = (slant * SPAN) / side;
  const shadow = new Float32Array(side).fill(-Infinity);
  for (let y = -side / 8; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const i = texelAt(x, y, side);
      shadow[x] = Math.max(shadow[x] - drop, heights[i]);
      depths[i] = Math.min(shadow[x] - heights[i], most);
    }
  }
  return depths;
}
