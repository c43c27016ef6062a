import { Box3, BufferAttribute, BufferGeometry, Vector3 } from 'three/webgpu';
import type { ChunkMesh } from '../index.ts';
import { KarstError } from '../math/error.ts';
import type { Vec3 } from '../math/space.ts';
import { type Range, RangeAllocator } from './range-allocator.ts';

/** Where a chunk lives in a `GeometryPool`. */
export interface PooledChunk {
  /** The world position that its vertices are measured from. */
  readonly origin: Vec3;
  /** Tight bounds, in world metres. */
  readonly bounds: Box3;
  readonly vertices: Readonly<Range>;
  readonly indices: Readonly<Range>;
}

/** A closed surface has about two triangles to a vertex. */
const INDICES_PER_VERTEX = 6;
/** Growing uploads everything again, so it takes big steps. */
const GROWTH = 1.5;

/**
 * One set of GPU buffers for many chunks, drawn through any number of `ChunkBatch`es.
 *
 * Materials can read `position`, `normal`, `daylight` (0 to 1), and the material weights `cover`
 * (grass, soil, sand, snow) and `stone` (rock, limestone, basalt, crystal).
 */
export class GeometryPool {
  readonly geometry = new BufferGeometry();
  readonly #vertexRanges = new RangeAllocator();
  readonly #indexRanges = new RangeAllocator();
  readonly #chunks = new Set<PooledChunk>();

  /** @param vertexCapacity Room to start with. The pool grows as needed. */
  constructor(vertexCapacity = 2 ** 19) {
    this.geometry
      .setIndex(new BufferAttribute(new Uint32Array(vertexCapacity * INDICES_PER_VERTEX), 1))
      .setAttribute('position', new BufferAttribute(new Float32Array(vertexCapacity * 3), 3))
      // The fourth byte is padding. Left to pad it, three.js r188 repacks the whole array on every upload.
      .setAttribute('normal', new BufferAttribute(new Int8Array(vertexCapacity * 4), 4, true))
      .setAttribute('daylight', new BufferAttribute(new Float32Array(vertexCapacity), 1))
      .setAttribute('cover', new BufferAttribute(new Uint8Array(vertexCapacity * 4), 4, true))
      .setAttribute('stone', new BufferAttribute(new Uint8Array(vertexCapacity * 4), 4, true));
  }

  /** The size of the buffers. They take this much on the GPU, and again in main memory. */
  get bytes(): number {
    const buffers = [this.#index, ...Object.values(this.#attributes)];
    return buffers.reduce((sum, { array }) => sum + array.byteLength, 0);
  }

  /** Copies a mesh in. Only its own ranges are uploaded, unless the pool has to grow. */
  add(mesh: ChunkMesh): PooledChunk {
    const chunk: PooledChunk = {
      origin: mesh.origin,
      bounds: new Box3().setFromArray(mesh.positions).translate(new Vector3(...mesh.origin)),
      vertices: this.#vertexRanges.allocate(mesh.positions.length / 3),
      indices: this.#indexRanges.allocate(mesh.indices.length),
    };
    this.#growToFit();
    this.#write(mesh, chunk);
    this.#chunks.add(chunk);
    return chunk;
  }

  /** Frees a chunk's ranges for reuse. No batch may draw it afterwards. */
  remove(chunk: PooledChunk): void {
    if (!this.#chunks.delete(chunk)) throw new KarstError('this chunk is not in the pool');
    this.#vertexRanges.free(chunk.vertices);
    this.#indexRanges.free(chunk.indices);
  }

  /** Frees the GPU buffers. */
  dispose(): void {
    this.geometry.dispose();
  }

  get #index(): BufferAttribute {
    return this.geometry.index as BufferAttribute;
  }

  get #attributes(): Record<string, BufferAttribute> {
    return this.geometry.attributes as Record<string, BufferAttribute>;
  }

  #growToFit(): void {
    const needed = Math.max(this.#vertexRanges.end, this.#indexRanges.end / INDICES_PER_VERTEX);
    if (needed <= this.#attributes.position.count) return;

    const capacity = Math.ceil(needed * GROWTH);
    // GPU buffers cannot be resized. The geometry itself stays, because batches hold it.
    this.geometry.dispose();
    this.geometry.setIndex(resized(this.#index, capacity * INDICES_PER_VERTEX));
    for (const [name, attribute] of Object.entries(this.#attributes)) {
      this.geometry.setAttribute(name, resized(attribute, capacity));
    }
  }

  #write(mesh: ChunkMesh, { vertices, indices }: PooledChunk): void {
    const { position, normal, daylight, cover, stone } = this.#attributes;
    openForWriting(position, vertices).set(mesh.positions);

    const normals = openForWriting(normal, vertices);
    const daylights = openForWriting(daylight, vertices);
    const covers = openForWriting(cover, vertices);
    const stones = openForWriting(stone, vertices);
    for (let v = 0; v < vertices.count; v++) {
      for (let axis = 0; axis < 3; axis++)
        normals[v * 4 + axis] = Math.round(mesh.normals[v * 3 + axis] * 127);
      daylights[v] = mesh.daylight[v] / 255;
      for (let slot = 0; slot < 4; slot++) {
        covers[v * 4 + slot] = mesh.materials[v * 8 + slot];
        stones[v * 4 + slot] = mesh.materials[v * 8 + 4 + slot];
      }
    }

    // WebGL 2 has no base vertex, so indices count from the start of the pool.
    const corners = openForWriting(this.#index, indices);
    for (let i = 0; i < indices.count; i++) corners[i] = mesh.indices[i] + vertices.start;
  }
}

/** Marks a range for upload, and returns a view of it. */
function openForWriting(attribute: BufferAttribute, { start, count }: Range): BufferAttribute['array'] {
  const { itemSize } = attribute;
  attribute.addUpdateRange(start * itemSize, count * itemSize);
  attribute.needsUpdate = true;
  return attribute.array.subarray(start * itemSize, (start + count) * itemSize);
}

function resized({ array, itemSize, normalized }: BufferAttribute, count: number): BufferAttribute {
  const larger = new (array.constructor as new (length: number) => typeof array)(count * itemSize);
  larger.set(array);
  return new BufferAttribute(larger, itemSize, normalized);
}
