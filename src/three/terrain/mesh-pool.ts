import { Box3, BufferAttribute, BufferGeometry, Vector3 } from 'three/webgpu';
import { KarstError, show } from '../../math/error.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import type { ChunkAir } from '../../mesh/air.ts';
import { noteEmptyRoom } from '../renderer/empty-room.ts';
import { type ChunkPart, partsOf } from './chunk-parts.ts';
import { RangeAllocator, type Slots } from './range-allocator.ts';

/** Where a chunk lives in a pool. */
export interface PooledChunk {
  /** The world position that its vertices are measured from. */
  readonly origin: Vec3;
  /** Tight bounds, in world metres. */
  readonly box: Box;
  /** A small whole number that no other chunk in the pool has. */
  readonly slot: number;
  /** Its run of the pool's vertices. */
  readonly vertices: Slots;
  /** Its run of the pool's indices, three to a triangle. */
  readonly indices: Slots;
  /** @internal Pieces that can be culled and drawn alone. */
  parts?: readonly ChunkPart[];
}

/** Indexed triangles, measured from an origin. */
export interface PoolableMesh {
  readonly origin: Vec3;
  readonly positions: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
  readonly air?: ChunkAir;
}

type Values = BufferAttribute['array'];

/** What a vertex holds besides its position. Integers are read as fractions of their range. */
export interface Layout<Mesh, Name extends string = string> {
  readonly attributes: Record<Name, readonly [type: new (length: number) => Values, itemSize: number]>;
  /** Fills the mesh's own part of each attribute. */
  write(mesh: Mesh, out: Record<Name, Values>): void;
}

/** A closed surface has about two triangles to a vertex. */
const INDICES_PER_VERTEX = 6;
/** Growing uploads everything again, so it takes big steps. */
const GROWTH = 1.5;

/** One set of GPU buffers for many meshes of one kind. */
export class MeshPool<Mesh extends PoolableMesh> {
  /** It holds the buffers. The object stays as they grow. */
  readonly geometry = new BufferGeometry();
  readonly #vertexRanges = new RangeAllocator();
  readonly #indexRanges = new RangeAllocator();
  readonly #slots = new RangeAllocator();
  readonly #chunks = new Set<PooledChunk>();
  readonly #layout: Layout<Mesh>;
  readonly #bytesPerVertex: number;

  constructor(layout: Layout<Mesh>, vertexCapacity: number) {
    this.#layout = layout;
    this.geometry.setIndex(new BufferAttribute(new Uint32Array(vertexCapacity * INDICES_PER_VERTEX), 1));
    const attributes = { position: [Float32Array, 3] as const, ...layout.attributes };
    for (const [name, [Type, itemSize]] of Object.entries(attributes)) {
      const values = new Type(vertexCapacity * itemSize);
      this.geometry.setAttribute(
        name,
        new BufferAttribute(values, itemSize, !(values instanceof Float32Array)),
      );
    }
    this.#markEmptyRoom();
    this.#bytesPerVertex = Object.values(this.#attributes).reduce(
      (sum, { array, itemSize }) => sum + itemSize * array.BYTES_PER_ELEMENT,
      0,
    );
  }

  /** The size of the buffers, in bytes. They take this much on the GPU, and again in main memory. */
  get bytes(): number {
    const buffers = [this.#index, ...Object.values(this.#attributes)];
    return buffers.reduce((sum, { array }) => sum + array.byteLength, 0);
  }

  /** The bytes that adding a mesh uploads. */
  bytesFor({ positions, indices }: Mesh): number {
    return (positions.length / 3) * this.#bytesPerVertex + indices.length * Uint32Array.BYTES_PER_ELEMENT;
  }

  /** Copies a mesh in. Only its own ranges are uploaded, unless the pool has to grow. */
  add(mesh: Mesh): PooledChunk {
    if (!mesh?.positions)
      throw new KarstError(`mesh is ${show(mesh)}; a chunk with no surface cannot be added`);
    const bounds = new Box3().setFromArray(mesh.positions).translate(new Vector3(...mesh.origin));
    const chunk: PooledChunk = {
      origin: mesh.origin,
      box: { min: bounds.min.toArray(), max: bounds.max.toArray() },
      slot: this.#slots.allocate(1).start,
      vertices: this.#vertexRanges.allocate(mesh.positions.length / 3),
      indices: this.#indexRanges.allocate(mesh.indices.length),
    };
    chunk.parts = partsOf(chunk, mesh.air);
    this.#growToFit();
    this.#write(mesh, chunk);
    this.#chunks.add(chunk);
    return chunk;
  }

  /** Frees a chunk's ranges for reuse. No batch may draw it afterwards. */
  remove(chunk: PooledChunk): void {
    if (!this.#chunks.delete(chunk)) throw new KarstError('this chunk is not in the pool');
    this.#slots.free({ start: chunk.slot, count: 1 });
    this.#vertexRanges.free(chunk.vertices);
    this.#indexRanges.free(chunk.indices);
  }

  /** @internal Whether it holds data that the GPU has not had. Drawing it sends that. */
  get hasUploads(): boolean {
    return this.#index.updateRanges.length > 0;
  }

  /**
   * @internal Call after a draw that read every attribute. three.js r188 keeps the marks on ranges that it sent in creating
   * a buffer, and would send all of them again with the next chunk.
   */
  noteUploaded(): void {
    for (const attribute of [this.#index, ...Object.values(this.#attributes)]) attribute.clearUpdateRanges();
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
    this.#markEmptyRoom();
  }

  #markEmptyRoom(): void {
    noteEmptyRoom(this.#index, () => this.#indexRanges.end);
    for (const attribute of Object.values(this.#attributes))
      noteEmptyRoom(attribute, () => this.#vertexRanges.end);
  }

  #write(mesh: Mesh, { vertices, indices }: PooledChunk): void {
    const out = Object.fromEntries(
      Object.entries(this.#attributes).map(([name, attribute]) => [
        name,
        openForWriting(attribute, vertices),
      ]),
    );
    out.position.set(mesh.positions);
    this.#layout.write(mesh, out);

    // WebGL 2 has no base vertex, so indices count from the start of the pool.
    const corners = openForWriting(this.#index, indices);
    for (let i = 0; i < indices.count; i++) corners[i] = mesh.indices[i] + vertices.start;
  }
}

/** Marks a range for upload, and returns a view of it. */
function openForWriting(attribute: BufferAttribute, { start, count }: Slots): Values {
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
