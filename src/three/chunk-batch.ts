import { BatchedMesh, BufferAttribute, BufferGeometry, type Material, Matrix4, Sphere } from 'three/webgpu';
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
  readonly #placeholder: BufferGeometry;

  /** @param capacity Chunks to start with room for. Growing makes three.js build the material's shader again. */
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
      for (const range of this.#ranges) list.push(range);
    });
    this.frustumCulled = false;
    this.perObjectFrustumCulled = false;
    this.boundingSphere = new Sphere();
  }

  /** Chooses what to draw, first to last. Nothing is culled. */
  setChunks(chunks: readonly PooledChunk[]): void {
    if (chunks.length > this.maxInstanceCount) this.setInstanceCount(chunks.length * 2);
    while (this.instanceCount < chunks.length) this.setVisibleAt(this.addInstance(0), false);

    const { position } = this;
    const ranges = this.#ranges;
    ranges.length = chunks.length;
    chunks.forEach(({ origin: [x, y, z], indices }, index) => {
      ranges[index] ??= { start: 0, count: 0, z: 0, index };
      ranges[index].start = indices.start;
      ranges[index].count = indices.count;
      this.setMatrixAt(index, translation.makeTranslation(x - position.x, y - position.y, z - position.z));
    });
  }

  /** Frees the batch's own GPU resources. The pool and the material are left alone. */
  override dispose(): void {
    this.geometry = this.#placeholder;
    super.dispose();
  }
}
