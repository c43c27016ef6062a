// Checks for the arguments of hot calls, where a schema would cost more than the work.
import { KarstError, show } from './error.ts';
import { AXES, type Box, type Grid, perAxis, type Vec3, WORLD_LIMIT } from './space.ts';

/** The most samples in one grid: 256 MiB of them. */
const MAX_GRID_SAMPLES = 67_108_864;

export function isCoordinate(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= WORLD_LIMIT;
}

/** It reads by index, since `every` would pass over the holes of a sparse array. */
export function isVector(value: Vec3, fits: (component: number) => boolean = Number.isFinite): boolean {
  return value?.length === 3 && fits(value[0]) && fits(value[1]) && fits(value[2]);
}

export function checkPoint(point: Vec3, name: string): void {
  if (isVector(point, isCoordinate)) return;
  throw new KarstError(`${name} is ${show(point)}; it must be three numbers within ±${WORLD_LIMIT}`);
}

export function checkBox(box: Box, name: string): void {
  checkPoint(box?.min, `${name}.min`);
  checkPoint(box.max, `${name}.max`);
  if (AXES.every((axis) => box.min[axis] <= box.max[axis])) return;
  throw new KarstError(`${name}.min is ${show(box.min)}; it must not exceed ${name}.max, ${show(box.max)}`);
}

/** Returns the number of samples in a valid grid. */
export function checkGrid(grid: Grid): number {
  checkPoint(grid?.origin, 'grid.origin');
  const { origin, step, size } = grid;
  if (!isCoordinate(step) || step <= 0) {
    throw new KarstError(`grid.step is ${show(step)}; it must be a finite number above 0`);
  }
  if (!isVector(size, (count) => Number.isInteger(count) && count > 0)) {
    throw new KarstError(`grid.size is ${show(size)}; it must be three whole numbers above 0`);
  }
  const samples = size[0] * size[1] * size[2];
  if (samples > MAX_GRID_SAMPLES) {
    throw new KarstError(`grid.size is ${show(size)}; it must hold at most ${MAX_GRID_SAMPLES} samples`);
  }
  checkPoint(
    perAxis((axis) => origin[axis] + (size[axis] - 1) * step),
    "the grid's far corner",
  );
  return samples;
}

export function checkRoom(out: Float32Array, samples: number): void {
  if (!(out instanceof Float32Array)) throw new KarstError(`out is ${show(out)}; it must be a Float32Array`);
  if (out.length < samples) throw new KarstError(`out holds ${out.length} samples; it must hold ${samples}`);
}
