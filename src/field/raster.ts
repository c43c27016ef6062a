// Rasters: samples over X and Z, read through a Catmull-Rom surface, which passes through each of them.
import { KarstError, show } from '../math/error.ts';
import { clamp, WORLD_LIMIT } from '../math/space.ts';
import { type Lattice, type LatticePlace, type Position, shiftOf, split } from './lattice.ts';

const f = Math.fround;

/** The samples over X and Z that a `field.raster` reads. */
export interface Raster {
  /** The X and Z of the first sample. */
  readonly origin: readonly [x: number, z: number];
  /** Metres between samples. */
  readonly spacing: readonly [x: number, z: number];
  /** Samples along each axis. */
  readonly size: readonly [x: number, z: number];
  /** X fastest. They must not change while a field reads them. */
  readonly values: ArrayLike<number>;
}

const MAX_RASTER_SAMPLES = 134_217_728;
/** Positions are held within this many cells of a raster, so that its cell numbers never wrap. */
export const RASTER_CELL_LIMIT = 0x4000_0000;

/** Returns the least and greatest of a valid raster's values. */
export function checkRaster(raster: Raster, name: string): [low: number, high: number] {
  const checkPair = (key: 'origin' | 'spacing' | 'size', allowed: string, fits: (n: number) => boolean) => {
    if (raster[key]?.length === 2 && raster[key].every((n) => Math.abs(n) <= WORLD_LIMIT && fits(n))) return;
    throw new KarstError(`${name}.${key} is ${show(raster[key])}; it must be two ${allowed}`);
  };
  checkPair('origin', 'finite numbers', Number.isFinite);
  checkPair('spacing', 'numbers of at least 0.001', (n) => n >= 0.001);
  checkPair('size', 'whole numbers above 0', (n) => Number.isInteger(n) && n > 0);

  const { size, values } = raster;
  const count = size[0] * size[1];
  if (count > MAX_RASTER_SAMPLES) {
    throw new KarstError(`${name}.size is ${show(size)}; it must hold at most ${MAX_RASTER_SAMPLES} samples`);
  }
  if (values?.length !== count) {
    throw new KarstError(`${name}.values has length ${show(values?.length)}; its size calls for ${count}`);
  }
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < count; i++) {
    const value = values[i];
    if (typeof value !== 'number' || !(Math.abs(value) <= WORLD_LIMIT)) {
      throw new KarstError(`${name}.values[${i}] is ${show(value)}; it must be within ±${WORLD_LIMIT}`);
    }
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

export function rasterLattice({ origin, spacing }: Raster): Lattice {
  return {
    frequency: [1 / spacing[0], 0, 1 / spacing[1]],
    phase: [-origin[0] / spacing[0], 0, -origin[1] / spacing[1]],
  };
}

/** The curve from `b` at 0 to `c` at 1. It is written in differences, so that equal samples give themselves. */
function catmullRom([a, b, c, d]: readonly number[], t: number): number {
  const [chord, leaving, arriving] = [f(c - b), f(f(c - a) * 0.5), f(f(d - b) * 0.5)];
  const cubic = f(f(leaving - chord) + f(arriving - chord));
  const quadratic = f(f(chord - leaving) - cubic);
  return f(b + f(t * f(leaving + f(t * f(quadratic + f(t * cubic))))));
}

export function sampleRaster(raster: Raster, { base, offset }: Position): number {
  const { frequency, phase } = rasterLattice(raster);
  const [x, z] = [0, 2].map((axis) => {
    const cells = clamp(base[axis] * frequency[axis] + phase[axis], -RASTER_CELL_LIMIT, RASTER_CELL_LIMIT);
    return split(cells, shiftOf(offset[axis], frequency[axis]));
  });
  const through = ({ cell, fraction }: LatticePlace, count: number, read: (index: number) => number) =>
    catmullRom(
      [-1, 0, 1, 2].map((step) => read(clamp(cell + step, 0, count - 1))),
      fraction,
    );
  const [width, depth] = raster.size;
  return through(z, depth, (row) => through(x, width, (column) => f(raster.values[row * width + column])));
}
