import type { Vec3 } from '../math/space.ts';
import { CHUNK_CELLS, type ChunkKey, chunkSize, type GridSource } from './chunk.ts';

/**
 * Vertices snap to this share of a cell or a little more. A chunk twice as large then spans at most 2²³
 * such steps, so a float32 holds each of its positions exactly.
 */
const QUANTUM_CELLS = 1 / (1 << 17);

function powerOfTwoAtLeast(value: number): number {
  let power = 1;
  while (power < value) power *= 2;
  while (power / 2 >= value && value > 0) power /= 2;
  return power;
}

/** Metres between the places that a vertex may take, in a chunk whose samples are `step` metres apart. */
export const quantumOf = (step: number): number => powerOfTwoAtLeast(step * QUANTUM_CELLS);

/** 1 if the float32 with these bits is below zero. Subtracting clears the sign of -0 alone, which is air. */
export const rockBit = (bits: number): number => (bits & (bits - 1)) >>> 31;

/** The samples of one chunk at one spacing, inside a halo one sample thick, for central differences. */
export class Lattice {
  readonly cells: number;
  readonly values: Float32Array;
  /** The same memory, for reading signs without a branch. */
  readonly bits: Int32Array;
  /** How far apart neighbours along each axis lie in `values`. */
  readonly strideY: number;
  readonly strideZ: number;
  /** Metres between samples. */
  step = 0;

  /** The chunk's lowest corner, in cells from the world's origin. */
  readonly #corner = new Float64Array(3);
  /** Metres between the places that a vertex may take: a power of two. */
  #quantum = 0;
  #quantaPerCell = 0;

  constructor(cells: number) {
    this.cells = cells;
    this.strideY = cells + 3;
    this.strideZ = this.strideY * this.strideY;
    this.values = new Float32Array(this.strideZ * this.strideY);
    this.bits = new Int32Array(this.values.buffer);
  }

  /** Where the sample `x, y, z` cells from the corner lies in `values`. The halo is at -1 and `cells + 1`. */
  indexOf(x: number, y: number, z: number): number {
    return x + 1 + (y + 1) * this.strideY + (z + 1) * this.strideZ;
  }

  moveTo({ x, y, z, level }: ChunkKey, voxelSize: number): void {
    this.#corner.set([x * this.cells, y * this.cells, z * this.cells]);
    this.step = chunkSize(level, voxelSize) / this.cells;
    this.#quantum = quantumOf(this.step);
    this.#quantaPerCell = this.step / this.#quantum;
  }

  /** The world coordinate, rounded down to a quantum, of a place `cells` from the corner along an axis. */
  coordinate(axis: number, cells: number, fraction: number): number {
    // The whole cells are summed first, exactly, so that every chunk rounds the same number.
    return Math.floor((this.#corner[axis] + cells + fraction) * this.#quantaPerCell) * this.#quantum;
  }

  sampleAll(source: GridSource): void {
    const side = this.strideY;
    this.#sample(source, [-1, -1, -1], [side, side, side], this.values);
  }

  /** Samples only the face or edge shared with the neighbour at `offset`, and one sample to each side. */
  sampleBorder(source: GridSource, offset: Vec3): void {
    const [x0, y0, z0] = offset.map((side) => (side > 0 ? this.cells - 1 : -1));
    const [nx, ny, nz] = offset.map((side) => (side === 0 ? this.strideY : 3));
    const slab = borderSamples.subarray(0, nx * ny * nz);
    this.#sample(source, [x0, y0, z0], [nx, ny, nz], slab);
    const { values } = this;
    for (let z = 0, read = 0; z < nz; z++) {
      for (let y = 0; y < ny; y++) {
        const row = this.indexOf(x0, y0 + y, z0 + z);
        for (let x = 0; x < nx; x++) values[row + x] = slab[read++];
      }
    }
  }

  samplePoint(source: GridSource, at: Vec3): void {
    const index = this.indexOf(...at);
    this.#sample(source, at, [1, 1, 1], this.values.subarray(index, index + 1));
  }

  #sample(source: GridSource, [x, y, z]: Vec3, size: Vec3, out: Float32Array): void {
    const [corner, step] = [this.#corner, this.step];
    const origin: Vec3 = [(corner[0] + x) * step, (corner[1] + y) * step, (corner[2] + z) * step];
    source.sampleGrid({ origin, step, size }, out);
  }
}

// Meshing is synchronous, so every chunk on a thread can use the same storage.

/** The chunk's own samples. */
export const coarse = new Lattice(CHUNK_CELLS);

/** The samples of its finer neighbours. Only the borders shared with them are filled in. */
export const fine = new Lattice(2 * CHUNK_CELLS);

const borderSamples = new Float32Array(3 * fine.strideZ);
