import {
  BatchedMesh,
  BufferAttribute,
  BufferGeometry,
  type Material,
  Matrix4,
  Sphere,
  Vector3,
} from 'three/webgpu';
import type { PooledChunk } from './mesh-pool.ts';

/** An entry in the list that `BatchedMesh` hands to a custom sort. `index` names the instance's matrix. */
interface DrawRange {
  start: number;
  count: number;
  z: number;
  index: number;
}

const translation = new Matrix4();

/**
 * One three.js object that draws a list of a pool's chunks, in order, with any material. Batches share the
 * pool's buffers, so a frame can have many.
 *
 * Chunks appear at their world positions wherever the batch is. Its `position` is only the origin that
 * float32 work is measured from: keep it near the camera, and set it before calling `setChunks`.
 */
export class ChunkBatch extends BatchedMesh {
  readonly #ranges: DrawRange[] = [];
  #rangeCount = 0;
  /** For each slot, the origin that its matrix moves to. Writing any matrix uploads them all, so few frames do. */
  readonly #placed: (PooledChunk['origin'] | undefined)[] = [];
  readonly #placedFrom = new Vector3();
  readonly #placeholder: BufferGeometry;
  /** What three.js last listed the draws for, unless the chunks have changed since. */
  #listedFor: number | undefined;
  #drawingFor = 0;

  /** @param capacity The number of the pool's chunks to start with room for. */
  constructor(pool: { readonly geometry: BufferGeometry }, material: Material, capacity = 64) {
    super(capacity, 0, 0, material);
    // three.js r188 has no other multi-draw for both back ends, but a BatchedMesh neither shares its buffers
    // nor reuses freed ranges. So its instances are hidden and only hold matrices, and the custom sort,
    // which may rewrite the draw list, supplies the pool's ranges.
    this.addGeometry(
      new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(), 3)),
    );
    this.#placeholder = this.geometry;
    this.geometry = pool.geometry;
    this.setCustomSort((list) => {
      for (let i = 0; i < this.#rangeCount; i++) list.push(this.#ranges[i]);
      this.#listedFor = this.#drawingFor;
    });
    this.frustumCulled = false;
    this.perObjectFrustumCulled = false;
    this.boundingSphere = new Sphere();
  }

  /** Chooses what to draw, first to last. Nothing is culled. */
  setChunks(chunks: readonly PooledChunk[]): void {
    if (!this.#placedFrom.equals(this.position)) this.#placed.fill(undefined);
    this.#placedFrom.copy(this.position);
    this.#makeRoomFor(chunks.length);

    const ranges = this.#ranges;
    let hasChanged = this.#rangeCount !== chunks.length;
    this.#rangeCount = chunks.length;
    for (let i = 0; i < chunks.length; i++) {
      const chunk = chunks[i];
      if (this.#placed[chunk.slot] !== chunk.origin) this.#place(chunk);
      ranges[i] ??= { start: 0, count: 0, z: 0, index: 0 };
      const [range, { start, count }] = [ranges[i], chunk.indices];
      hasChanged ||= range.start !== start || range.count !== count || range.index !== chunk.slot;
      range.start = start;
      range.count = count;
      range.index = chunk.slot;
    }
    if (hasChanged) this.#listedFor = undefined;
  }

  /** Sorting is what lists the draws and uploads the list, so it is on only while that is out of date. */
  override onBeforeRender(...call: Parameters<BatchedMesh['onBeforeRender']>): void {
    const [renderer, , , , material] = call;
    // three.js r188 keeps a list for each depth of nested renders, such as a mirror's. A wireframe's has other ranges.
    const { _callDepth: depth = Number.NaN } = renderer as { _callDepth?: number };
    this.#drawingFor = 2 * depth + Number('wireframe' in material && material.wireframe === true);
    this.sortObjects = this.#listedFor !== this.#drawingFor;
    super.onBeforeRender(...call);
  }

  /** Frees the batch's own GPU resources. The pool and the material are left alone. */
  override dispose(): void {
    this.geometry = this.#placeholder;
    super.dispose();
  }

  #place(chunk: PooledChunk): void {
    const [x, y, z] = chunk.origin;
    const { position } = this;
    this.#makeRoomFor(chunk.slot + 1);
    this.setMatrixAt(chunk.slot, translation.makeTranslation(x - position.x, y - position.y, z - position.z));
    this.#placed[chunk.slot] = chunk.origin;
  }

  #makeRoomFor(instances: number): void {
    if (instances > this.maxInstanceCount) this.setInstanceCount(2 * instances);
    while (this.#placed.length < instances) {
      this.setVisibleAt(this.addInstance(0), false);
      this.#placed.push(undefined);
      this.#listedFor = undefined;
    }
  }
}
