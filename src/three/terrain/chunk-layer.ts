import type { Material } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import { originNear } from '../renderer/exact-position.ts';
import { ChunkBatch } from './chunk-batch.ts';
import type { MeshPool, PoolableMesh, PooledChunk } from './mesh-pool.ts';

type Pool = Pick<MeshPool<PoolableMesh>, 'geometry' | 'hasUploads' | 'noteUploaded'>;

/** A batch of a view's ground or water, which follows the eye and carries its pool's uploads. */
export class ChunkLayer extends ChunkBatch {
  readonly #pool: Pool;

  constructor(pool: Pool, material: Material, capacity: number) {
    super(pool, material, capacity);
    this.#pool = pool;
    this.name = material.name;
    this.onAfterRender = (_renderer, _scene, _camera, _geometry, used) => {
      if (used === material) pool.noteUploaded();
    };
  }

  show(chunks: readonly PooledChunk[], eye: Vec3): void {
    originNear(eye, this.position);
    this.setChunks(chunks);
    // Even out of sight it is submitted while it has uploads, or they and its shader would all wait for one frame.
    this.visible = chunks.length > 0 || this.#pool.hasUploads;
  }
}
