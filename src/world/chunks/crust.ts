// A roof thinner than a cell can fall between two samples, and the cave under it then shows as a hole in the land.
// So wherever the finest chunks have rock just under the height stack, coarser ones keep the samples under it solid.
import { AXES, type Grid, type Vec3 } from '../../math/space.ts';
import { CHUNK_CELLS, type GridSource } from '../../mesh/chunk.ts';
import type { Ground } from '../assembly/ground.ts';

/** The crust reaches this many cells under the stack at most. */
export const CRUST_CELLS = 2;

/** A density, and a way to read it at points given as x, y, z, x, y, z… */
export interface Undermined extends GridSource {
  samplePoints(points: readonly number[]): Float32Array;
}

/** The samples of one column of a grid that the crust would change. */
interface Roof {
  readonly x: number;
  readonly z: number;
  readonly rows: readonly number[];
}

/** Samples chunks' lattices, of any level. Levels differ, so a coarse chunk must adopt every border of a finer one. */
export class Crust implements GridSource {
  readonly #source: Undermined;
  readonly #ground: Ground;
  readonly #voxelSize: number;

  constructor(source: Undermined, ground: Ground, voxelSize: number) {
    this.#source = source;
    this.#ground = ground;
    this.#voxelSize = voxelSize;
  }

  sampleGrid(grid: Grid, out: Float32Array): Float32Array {
    this.#source.sampleGrid(grid, out);
    const voxelSize = this.#voxelSize;
    if (grid.step <= voxelSize) return out;

    const block = new Block(grid, out, this.#ground);
    const roofs = block.findRoofs(voxelSize / 8);
    const topSamples = roofs.flatMap(({ x, z }) => [
      grid.origin[0] + x * grid.step,
      (Math.ceil(block.heightAt(x, z) / voxelSize) - 1) * voxelSize,
      grid.origin[2] + z * grid.step,
    ]);
    this.#source.samplePoints(topSamples).forEach((density, index) => {
      const { x, z, rows } = roofs[index];
      if (density < 0) for (const y of rows) block.seal([x, y, z]);
    });
    return out;
  }
}

/** A grid's samples, and the stack's heights over and around them. Places count in samples from its origin. */
class Block {
  readonly #grid: Grid;
  readonly #values: Float32Array;
  readonly #heights: Float32Array;

  constructor(grid: Grid, values: Float32Array, ground: Ground) {
    const { origin, step, size } = grid;
    this.#grid = grid;
    this.#values = values;
    this.#heights = ground.sampleGrid({
      origin: [origin[0] - CRUST_CELLS * step, 0, origin[2] - CRUST_CELLS * step],
      step,
      size: [size[0] + 2 * CRUST_CELLS, 1, size[2] + 2 * CRUST_CELLS],
    });
  }

  heightAt(x: number, z: number): number {
    return this.#heights[x + CRUST_CELLS + (z + CRUST_CELLS) * (this.#grid.size[0] + 2 * CRUST_CELLS)];
  }

  /** The samples under the stack that have a neighbour over it, and are nearer to air than the stack by `slack`. */
  findRoofs(slack: number): Roof[] {
    const { origin, step, size } = this.#grid;
    const roofs: Roof[] = [];
    for (let z = 0; z < size[2]; z++) {
      for (let x = 0; x < size[0]; x++) {
        const rows: number[] = [];
        const top = Math.min(Math.ceil((this.heightAt(x, z) - origin[1]) / step), size[1]) - 1;
        for (let y = top; y >= 0; y--) {
          if (!this.#isNearSky(x, y, z)) {
            if (y < top - 1) break;
          } else if (this.#values[this.#indexOf(x, y, z)] > this.#altitudeOf(x, y, z) + slack) rows.push(y);
        }
        if (rows.length > 0) roofs.push({ x, z, rows });
      }
    }
    return roofs;
  }

  /** Chunks of any level may meet at a corner, so that stays as it is. So do those of finer chunks, which a seam adopts. */
  seal(at: Vec3): void {
    const index = this.#indexOf(...at);
    const isCornerOf = (cells: number): boolean =>
      AXES.every((axis) => this.#isOnFace(axis, at[axis], cells));
    if (this.#values[index] >= 0 && isCornerOf(CHUNK_CELLS / 2)) this.#cover(at);
    if (!isCornerOf(CHUNK_CELLS)) this.#values[index] = this.#altitudeOf(...at);
  }

  /** Turns the open air beside a corner to rock. */
  #cover(corner: Vec3): void {
    const { step, size } = this.#grid;
    for (const axis of AXES) {
      for (const along of [corner[axis] - 1, corner[axis] + 1]) {
        const [x, y, z] = corner.with(axis, along);
        if (along < 0 || along >= size[axis] || this.#altitudeOf(x, y, z) < 0) continue;
        const index = this.#indexOf(x, y, z);
        this.#values[index] = Math.min(this.#values[index], -step / 8);
      }
    }
  }

  /** A chunk beyond a face may be coarser, and then the next sample that way is two steps off. */
  #isNearSky(x: number, y: number, z: number): boolean {
    const [acrossX, acrossY, acrossZ] = [this.#isOnFace(0, x), this.#isOnFace(1, y), this.#isOnFace(2, z)];
    for (let away = -CRUST_CELLS; away <= CRUST_CELLS; away++) {
      const isNext = away * away === 1;
      if ((isNext || acrossX) && this.#altitudeOf(x + away, y, z) >= 0) return true;
      if ((isNext || acrossY) && this.#altitudeOf(x, y + away, z) >= 0) return true;
      if ((isNext || acrossZ) && this.#altitudeOf(x, y, z + away) >= 0) return true;
    }
    return false;
  }

  #isOnFace(axis: number, at: number, cells = CHUNK_CELLS): boolean {
    return (Math.round(this.#grid.origin[axis] / this.#grid.step) + at) % cells === 0;
  }

  #altitudeOf(x: number, y: number, z: number): number {
    return this.#grid.origin[1] + y * this.#grid.step - this.heightAt(x, z);
  }

  #indexOf(x: number, y: number, z: number): number {
    const { size } = this.#grid;
    return x + size[0] * (y + size[1] * z);
  }
}
