// Bounds of a raster's surface. A few cells are bounded by their own cubics, a few hundred by their samples, and any
// more by a pyramid, which is filled in as it is asked.
import { clamp } from '../math/space.ts';
import { roundingMargin } from './intervals.ts';
import type { Interval, Span } from './noise-bounds.ts';
import { checkRaster, type Raster } from './raster.ts';

const MOST_FITTED_CELLS = 9;
const MOST_SCANNED_CELLS = 256;
/** Cells along a tile of the pyramid's lowest level. */
const TILE = 8;
const MOST_TILES_A_SIDE = 6;

/** The 4 × 4 samples of a cell, and then the control points of a part of it. */
const net = new Float64Array(16);

/** A checked raster. The fields that are given the same one share its checks and its pyramid. */
export class BoundedRaster implements Raster {
  readonly origin: Raster['origin'];
  readonly spacing: Raster['spacing'];
  readonly size: Raster['size'];
  readonly values: Raster['values'];
  /** The least and greatest sample. */
  readonly range: readonly [low: number, high: number];

  /** Covers what float32 loses in reading the surface. */
  readonly #margin: number;
  /** For each level, each tile's low and high end, or NaN. Tiles start at cell −1, where the edge's curve does. */
  readonly #pyramid: Float32Array[] = [];

  constructor(raster: Raster, name: string) {
    this.range = checkRaster(raster, name);
    ({ origin: this.origin, spacing: this.spacing, size: this.size, values: this.values } = raster);
    this.#margin = 4 * roundingMargin(Math.max(-this.range[0], this.range[1]));
  }

  /** Sets `out` to bounds of the surface over a span of cells. */
  bound(out: Interval, { from, to }: Span): void {
    // A cell beyond its last sample, the surface has levelled off.
    const [width, depth] = this.size;
    const [x0, x1] = [clamp(from[0], -1, width), clamp(to[0], -1, width)];
    const [z0, z1] = [clamp(from[2], -1, depth), clamp(to[2], -1, depth)];
    const [left, right, near, far] = [Math.floor(x0), Math.floor(x1), Math.floor(z0), Math.floor(z1)];
    const cells = (right - left + 1) * (far - near + 1);
    out.low = Infinity;
    out.high = -Infinity;
    if (cells > MOST_SCANNED_CELLS) this.#addTiles(out, left, near, right, far);
    else if (cells > MOST_FITTED_CELLS) this.#addCells(out, left, near, right, far);
    else {
      for (let z = near; z <= far; z++) {
        for (let x = left; x <= right; x++) {
          this.#loadNet(x, z);
          for (let row = 0; row < 4; row++) narrow(4 * row, 1, x0 - x, x1 - x);
          for (let column = 0; column < 4; column++) narrow(column, 4, z0 - z, z1 - z);
          for (let point = 0; point < 16; point++) widen(out, net[point], net[point]);
        }
      }
    }
    out.low -= this.#margin;
    out.high += this.#margin;
  }

  #loadNet(x: number, z: number): void {
    const [width, depth] = this.size;
    for (let row = 0; row < 4; row++) {
      const start = clamp(z + row - 1, 0, depth - 1) * width;
      for (let column = 0; column < 4; column++)
        net[4 * row + column] = this.values[start + clamp(x + column - 1, 0, width - 1)];
    }
  }

  /**
   * A curve strays from its chord by at most an eighth of its samples' second differences. The second axis
   * may magnify the first's by a quarter, which is the sum of its weights' sizes less 1.
   */
  #addCells(out: Interval, left: number, near: number, right: number, far: number): void {
    const { values } = this;
    const [width, depth] = this.size;
    const [first, last] = [clamp(left, 0, width - 1), clamp(right + 1, 0, width - 1)];
    let low = Infinity;
    let high = -Infinity;
    let bendX = 0;
    let bendZ = 0;
    for (let z = Math.max(near - 1, 0); z <= Math.min(far + 2, depth - 1); z++) {
      const row = z * width;
      const above = z > 0 ? row - width : row;
      const below = z < depth - 1 ? row + width : row;
      const isCorner = z >= Math.min(near, depth - 1) && z <= far + 1;
      for (let x = first; x <= last; x++) {
        const here = values[row + x];
        const beside = values[row + (x > 0 ? x - 1 : x)] + values[row + (x < width - 1 ? x + 1 : x)];
        bendX = Math.max(bendX, Math.abs(beside - 2 * here));
        if (!isCorner) continue;
        bendZ = Math.max(bendZ, Math.abs(values[above + x] + values[below + x] - 2 * here));
        if (here < low) low = here;
        if (here > high) high = here;
      }
    }
    const stray = (1.25 * bendX + bendZ) / 8;
    widen(out, low - stray, high + stray);
  }

  #addTiles(out: Interval, left: number, near: number, right: number, far: number): void {
    let level = 0;
    while (Math.max(right - left, far - near) > (MOST_TILES_A_SIDE - 1) * (TILE << level)) level++;
    const tileOf = (cell: number): number => Math.floor((cell + 1) / (TILE << level));
    for (let z = tileOf(near); z <= tileOf(far); z++) {
      for (let x = tileOf(left); x <= tileOf(right); x++) this.#addTile(out, level, x, z);
    }
  }

  #addTile(out: Interval, level: number, x: number, z: number): void {
    const side = TILE << level;
    const [across, along] = [Math.ceil((this.size[0] + 2) / side), Math.ceil((this.size[1] + 2) / side)];
    if (x >= across || z >= along) return;
    this.#pyramid[level] ??= new Float32Array(2 * across * along).fill(Number.NaN);
    const tiles = this.#pyramid[level];
    const at = 2 * (z * across + x);
    if (Number.isNaN(tiles[at])) {
      const own = { low: Infinity, high: -Infinity };
      if (level === 0)
        this.#addCells(own, x * side - 1, z * side - 1, (x + 1) * side - 2, (z + 1) * side - 2);
      else for (let i = 0; i < 4; i++) this.#addTile(own, level - 1, 2 * x + (i & 1), 2 * z + (i >> 1));
      tiles[at] = own.low;
      tiles[at + 1] = own.high;
    }
    widen(out, tiles[at], tiles[at + 1]);
  }
}

function widen(range: Interval, low: number, high: number): void {
  if (low < range.low) range.low = low;
  if (high > range.high) range.high = high;
}

/** Turns four samples of the net into the Bézier points of their curve between two fractions, whose hull holds it. */
function narrow(first: number, stride: number, start: number, end: number): void {
  const from = Math.max(start, 0);
  const to = Math.min(end, 1);
  const b = net[first + stride];
  const chord = net[first + 2 * stride] - b;
  const leaving = (net[first + 2 * stride] - net[first]) / 2;
  const cubic = leaving + (net[first + 3 * stride] - b) / 2 - 2 * chord;
  const quadratic = chord - leaving - cubic;
  const third = (to - from) / 3;
  const head = b + from * (leaving + from * (quadratic + from * cubic));
  const tail = b + to * (leaving + to * (quadratic + to * cubic));
  net[first] = head;
  net[first + stride] = head + third * (leaving + from * (2 * quadratic + 3 * from * cubic));
  net[first + 2 * stride] = tail - third * (leaving + to * (2 * quadratic + 3 * to * cubic));
  net[first + 3 * stride] = tail;
}
