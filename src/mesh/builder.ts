import { clamp, type Vec3 } from '../math/space.ts';
import { CHUNK_CELLS, ON_FACE, type Surface } from './chunk.ts';
import type { Lattice } from './lattice.ts';

/**
 * A vertex stays this share of its edge away from either end. Where a sample is exactly zero, the vertices
 * around it would otherwise coincide, and leave triangles with no area.
 */
const END_CLEARANCE = 2 * ON_FACE;

/** A hub moves this share of the way to its cell's centre, so that it lies in line with no rim segment. */
const HUB_INSET = 1 / 64;

// Room for the worst chunk. Pages that are never written cost no memory.
const CELLS = CHUNK_CELLS * CHUNK_CELLS * CHUNK_CELLS;
const SEAM_CELLS = 6 * CHUNK_CELLS * CHUNK_CELLS;
const SEAM_CELL_EDGES = 33;
const MAX_VERTICES = 3 * CELLS + SEAM_CELL_EDGES * SEAM_CELLS;
const MAX_TRIANGLES = 5 * CELLS + SEAM_CELL_EDGES * SEAM_CELLS;

/** The share of the way from one sample to the next at which the surface crosses. */
export function crossingOf(from: number, to: number): number {
  return clamp(-from / (to - from || 1), END_CLEARANCE, 1 - END_CLEARANCE);
}

/** Collects the vertices and triangles of one surface at a time. */
export class SurfaceBuilder {
  /** Writers append here and advance `indexCount`. */
  readonly indices = new Uint32Array(3 * MAX_TRIANGLES);
  indexCount = 0;

  readonly #positions = new Float32Array(3 * MAX_VERTICES);
  readonly #normals = new Float32Array(3 * MAX_VERTICES);
  readonly #origin = new Float64Array(3);
  #vertexCount = 0;

  begin(lattice: Lattice): void {
    for (let axis = 0; axis < 3; axis++) this.#origin[axis] = lattice.coordinate(axis, 0, 0);
    this.#vertexCount = 0;
    this.indexCount = 0;
  }

  /** Adds the vertex where the surface crosses the edge from sample `x, y, z` up `axis`; returns its index. */
  addCrossing(lattice: Lattice, x: number, y: number, z: number, axis: number): number {
    const { values, strideY, strideZ } = lattice;
    const a = lattice.indexOf(x, y, z);
    const b = a + (axis === 0 ? 1 : axis === 1 ? strideY : strideZ);
    const rise = values[b] - values[a] || 1;
    const t = crossingOf(values[a], values[b]);

    const s = 1 - t;
    let nx = s * (values[a + 1] - values[a - 1]) + t * (values[b + 1] - values[b - 1]);
    let ny =
      s * (values[a + strideY] - values[a - strideY]) + t * (values[b + strideY] - values[b - strideY]);
    let nz =
      s * (values[a + strideZ] - values[a - strideZ]) + t * (values[b + strideZ] - values[b - strideZ]);
    // Across a thin wall, central differences can cancel or point into the rock. The edge's own slope cannot.
    if (axis === 0 && nx * rise <= 0) nx = 2 * rise;
    if (axis === 1 && ny * rise <= 0) ny = 2 * rise;
    if (axis === 2 && nz * rise <= 0) nz = 2 * rise;

    const at = 3 * this.#vertexCount;
    this.#positions[at] = lattice.coordinate(0, x, axis === 0 ? t : 0) - this.#origin[0];
    this.#positions[at + 1] = lattice.coordinate(1, y, axis === 1 ? t : 0) - this.#origin[1];
    this.#positions[at + 2] = lattice.coordinate(2, z, axis === 2 ? t : 0) - this.#origin[2];
    this.#setNormal(at, nx, ny, nz);
    return this.#vertexCount++;
  }

  /** Fills a loop of vertices with a fan around a new one, inside the cell whose centre is given. */
  addFan(rim: readonly number[], centre: Vec3): void {
    const hub = this.#vertexCount++;
    for (let axis = 0; axis < 3; axis++) {
      const mean = sumOver(rim, this.#positions, axis) / rim.length;
      this.#positions[3 * hub + axis] = mean + HUB_INSET * (centre[axis] - mean);
    }
    const [nx, ny, nz] = [0, 1, 2].map((axis) => sumOver(rim, this.#normals, axis));
    if (nx || ny || nz) this.#setNormal(3 * hub, nx, ny, nz);
    else this.#normals.copyWithin(3 * hub, 3 * rim[0], 3 * rim[0] + 3);

    for (let i = 0; i < rim.length; i++) {
      this.indices[this.indexCount++] = hub;
      this.indices[this.indexCount++] = rim[i];
      this.indices[this.indexCount++] = rim[(i + 1) % rim.length];
    }
  }

  /** A copy of what was added, or null if that is nothing. */
  finish(): Surface | null {
    if (this.indexCount === 0) return null;
    const indices = this.indices.subarray(0, this.indexCount);
    return {
      origin: [this.#origin[0], this.#origin[1], this.#origin[2]],
      positions: this.#positions.slice(0, 3 * this.#vertexCount),
      normals: this.#normals.slice(0, 3 * this.#vertexCount),
      // WebGL 2 and glTF reserve the index 65535.
      indices: this.#vertexCount <= 0xffff ? new Uint16Array(indices) : indices.slice(),
    };
  }

  #setNormal(at: number, x: number, y: number, z: number): void {
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    this.#normals[at] = x * scale;
    this.#normals[at + 1] = y * scale;
    this.#normals[at + 2] = z * scale;
  }
}

function sumOver(vertices: readonly number[], vectors: Float32Array, axis: number): number {
  let sum = 0;
  for (const vertex of vertices) sum += vectors[3 * vertex + axis];
  return sum;
}
