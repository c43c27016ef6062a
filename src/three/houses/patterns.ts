// The patterns of building materials, as layers of one texture that tiles. U runs along the grain or the courses.

import { DataArrayTexture, MathUtils } from 'three/webgpu';
import { stir, toUnit } from '../../math/hash.ts';
import { tiling } from '../renderer/textures.ts';

const SIDE = 256;
const { smoothstep, lerp } = MathUtils;

interface Texel {
  /** In metres. */
  height: number;
  /** A factor on the colour, from 0 to 2. */
  shade: number;
  /** From a finish's first colour to its second. */
  blend: number;
}

interface Pattern {
  /** The width of a tile. */
  readonly metres: number;
  /** U and V run from 0 to 1. */
  paint(u: number, v: number, out: Texel): void;
}

const MASK = 0x3fff;
const RANDOM = new Float32Array(MASK + 1).map((_, index) => toUnit(stir(7, index)));
const random = (x: number, y: number): number => RANDOM[(x + 131 * y) & MASK];
const ease = (share: number): number => share * share * (3 - 2 * share);

/** Smooth noise from -1 to 1, with whole numbers of features along and across a tile. */
function noise(u: number, v: number, along: number, across: number): number {
  const x = (u + 1) * along;
  const y = (v + 1) * across;
  const left = (x | 0) % along;
  const low = (y | 0) % across;
  const right = left + 1 === along ? 0 : left + 1;
  const under = 61 * along + 131 * low;
  const over = low + 1 === across ? 61 * along : under + 131;
  const s = ease(x - (x | 0));
  const first = RANDOM[(under + left) & MASK] * (1 - s) + RANDOM[(under + right) & MASK] * s;
  const second = RANDOM[(over + left) & MASK] * (1 - s) + RANDOM[(over + right) & MASK] * s;
  return 2 * (first + (second - first) * ease(y - (y | 0))) - 1;
}

/** The unit that `course` last found. Its coordinates run from 0 to 1 across it, and `edge` is in tiles. */
const unit = { u: 0, v: 0, edge: 0, tone: 0, hue: 0 };

/** The index of the span that holds `at`, among `count` to a tile whose ends stray by `jitter`. */
function spanOf(
  at: number,
  count: number,
  jitter: number,
  salt: number,
): { index: number; share: number; width: number } {
  const endOf = (index: number): number => index + jitter * (random((index + 2 * count) % count, salt) - 0.5);
  let index = Math.floor(at * count);
  if (at * count < endOf(index)) index--;
  else if (at * count >= endOf(index + 1)) index++;
  const width = endOf(index + 1) - endOf(index);
  return {
    index: (index + 2 * count) % count,
    share: (at * count - endOf(index)) / width,
    width: width / count,
  };
}

/** Finds the stone, tile or plank at a place, in rows whose joints do not line up. */
function course(
  u: number,
  v: number,
  columns: number,
  rows: number,
  jitter: number,
  rounding = 0,
): typeof unit {
  const row = spanOf(v, rows, 0.7 * jitter, 99);
  const column = spanOf(
    u + ((row.index % 2) / 2 + jitter * random(row.index, 5)) / columns,
    columns,
    jitter,
    row.index,
  );
  const toEnd = Math.min(column.share, 1 - column.share) * column.width;
  const toBed = Math.min(row.share, 1 - row.share) * row.width;
  const corner = Math.max(rounding - Math.abs(toEnd - toBed), 0);
  unit.u = column.share;
  unit.v = row.share;
  unit.edge = Math.min(toEnd, toBed) - (rounding && (corner * corner) / (4 * rounding));
  unit.tone = 2 * random(column.index + 40, row.index) - 1;
  unit.hue = random(column.index + 80, row.index + 31);
  return unit;
}

/** Finds the board at a place, among some with no ends. */
function strip(v: number, rows: number): typeof unit {
  const { index, share, width } = spanOf(v, rows, 0.3, 99);
  unit.edge = Math.min(share, 1 - share) * width;
  unit.tone = 2 * random(40, index) - 1;
  unit.hue = random(80, index);
  return unit;
}

function masonry(columns: number, rows: number, wobble: number, metres: number): Pattern {
  return {
    metres,
    paint(u, v, out) {
      const broad = noise(u, v, 26, 30);
      const fine = noise(u, v, 90, 100);
      const atU = u + wobble * noise(u, v, 11, 14);
      const atV = v + wobble * (noise(u, v, 9, 7) + 0.3 * broad);
      const { edge, tone, hue } = course(atU, atV, columns, rows, 0.8, 0.02);
      const face = smoothstep(edge, 0.001, 0.007);
      const dome = smoothstep(edge, 0, 0.018);
      out.height = dome * (0.014 + 0.005 * tone) + 0.004 * broad * face + 0.0012 * fine;
      out.shade = lerp(0.72, (1 + 0.24 * tone + 0.1 * broad) * (0.8 + 0.2 * dome), face) + 0.07 * fine;
      out.blend = lerp(0.6, hue, face);
    },
  };
}

function grainAt(u: number, v: number): number {
  const bent = v + 0.012 * noise(u, v, 4, 9);
  return 0.5 * noise(u, bent, 2, 34) + 0.5 * noise(u, bent, 5, 110);
}

function planking(hasEnds: boolean): Pattern {
  return {
    metres: hasEnds ? 2 : 1.4,
    paint(u, v, out) {
      const { edge, tone, hue } = hasEnds ? course(u, v, 1, 10, 0.5) : strip(v, 10);
      const grain = grainAt(u + hue, v);
      const face = smoothstep(edge, 0, 0.004);
      out.height = 0.004 * face + 0.0007 * grain;
      out.shade = lerp(0.35, 1 + 0.13 * tone + 0.2 * grain, face);
      out.blend = hue;
    },
  };
}

function roofing(columns: number, rows: number, roundness: number): Pattern {
  return {
    metres: 2.4,
    paint(u, v, out) {
      const tile = course(u, v + 0.003 * noise(u, v, 5, 3), columns, rows, 0.12);
      const fromMiddle = Math.abs(2 * tile.u - 1);
      const lip = roundness * fromMiddle * fromMiddle * fromMiddle + 0.04 * (tile.tone + 1);
      const isOn = smoothstep(tile.v, lip, lip + 0.08) * (1 - smoothstep(fromMiddle, 0.86, 1));
      const shadow = 1 - 0.5 * smoothstep(tile.v, 0.72, 1);
      const stain = noise(u, v, 50, 40);
      out.height =
        isOn * (0.022 * (1 - tile.v) + 0.003 * tile.tone * tile.u + 0.004 * (1 - fromMiddle * fromMiddle));
      out.shade = lerp(0.42, (1.12 + 0.17 * tile.tone + 0.08 * stain) * shadow, isOn);
      out.blend = tile.hue * tile.hue;
    },
  };
}

export const PATTERNS = {
  daub: {
    metres: 2.2,
    paint(u, v, out) {
      const broad = noise(u, v, 5, 4);
      const middle = noise(u, v, 17, 19);
      const fine = noise(u, v, 83, 79);
      out.height = 0.008 * broad + 0.0025 * middle + 0.0005 * fine;
      out.shade = 1 + 0.03 * broad + 0.025 * middle + 0.025 * fine;
      out.blend = 0.5 + 0.28 * noise(u, v, 3, 3) + 0.14 * noise(u, v, 8, 7) + 0.08 * middle;
    },
  },
  rubble: masonry(7, 13, 0.009, 2.6),
  slabs: masonry(4, 5, 0.003, 2.4),
  grain: {
    metres: 1.3,
    paint(u, v, out) {
      const grain = grainAt(u, v);
      out.height = 0.0009 * grain + 0.003 * noise(u, v, 6, 8);
      out.shade = 1 + 0.26 * grain - 0.35 * smoothstep(-grain, 0.55, 0.8);
      out.blend = 0.5 + 0.5 * noise(u, v, 2, 7);
    },
  },
  planks: planking(true),
  staves: planking(false),
  tiles: roofing(12, 14, 0.3),
  slates: roofing(9, 12, 0),
  straw: {
    metres: 2,
    paint(u, v, out) {
      const stalks = 0.5 * noise(u, v, 127, 9) + 0.3 * noise(u, v, 89, 17) + 0.2 * noise(u, v, 31, 6);
      const layer = (5 * v + 0.14 * noise(u, v, 97, 5) + 0.2 * noise(u, v, 4, 5) + 1) % 1;
      out.height = 0.002 * stalks + 0.008 * (1 - layer) * smoothstep(layer, 0, 0.15);
      out.shade = 1.06 + 0.3 * stalks + 0.12 * noise(u, v, 100, 90) - 0.2 * layer * layer;
      out.blend = 0.5 + 0.35 * noise(u, v, 6, 3) + 0.15 * stalks;
    },
  },
  weave: {
    metres: 0.7,
    paint(u, v, out) {
      const threads = noise(u, v, 120, 6) + noise(u, v, 6, 120);
      out.height = 0.0002 * threads + 0.006 * noise(u, v, 3, 4);
      out.shade = 1 + 0.07 * threads;
      out.blend = (Number((4 * u) % 1 < 0.3) + Number((4 * v) % 1 < 0.3)) / 2;
    },
  },
  specks: {
    metres: 0.6,
    paint(u, v, out) {
      const tufts = noise(u, v, 23, 21);
      out.height = 0.012 * tufts;
      out.shade = 1 + 0.4 * noise(u, v, 31, 29);
      out.blend = smoothstep(tufts, -0.05, 0.1);
    },
  },
} as const satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;
export const PATTERN_NAMES = Object.keys(PATTERNS) as PatternName[];

let texels: Uint8ClampedArray | undefined;

/** Red and green are the slope along U and V, from -1 to 1; blue is half the shade, and alpha the blend. */
export function createPatternTexture(): DataArrayTexture {
  texels ??= bake();
  const texture = new DataArrayTexture(new Uint8Array(texels.buffer), SIDE, SIDE, PATTERN_NAMES.length);
  return Object.assign(tiling(texture), { anisotropy: 4, needsUpdate: true });
}

function bake(): Uint8ClampedArray {
  const bytes = new Uint8ClampedArray(4 * SIDE * SIDE * PATTERN_NAMES.length);
  const heights = new Float32Array(SIDE * SIDE);
  const heightAt = (x: number, y: number): number => heights[(x & (SIDE - 1)) + SIDE * (y & (SIDE - 1))];
  const texel = { height: 0, shade: 0, blend: 0 };
  Object.values<Pattern>(PATTERNS).forEach(({ metres, paint }, layer) => {
    const first = 4 * layer * heights.length;
    for (let index = 0; index < heights.length; index++) {
      paint((index % SIDE) / SIDE, Math.floor(index / SIDE) / SIDE, texel);
      heights[index] = texel.height;
      bytes[first + 4 * index + 2] = 127.5 * texel.shade;
      bytes[first + 4 * index + 3] = 255 * texel.blend;
    }
    const scale = (127.5 * SIDE) / (2 * metres);
    for (let index = 0; index < heights.length; index++) {
      const x = index % SIDE;
      const y = Math.floor(index / SIDE);
      bytes[first + 4 * index] = 127.5 + scale * (heightAt(x + 1, y) - heightAt(x - 1, y));
      bytes[first + 4 * index + 1] = 127.5 + scale * (heightAt(x, y + 1) - heightAt(x, y - 1));
    }
  });
  return bytes;
}
