import type { Material, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../math/space.ts';
import type { Sight } from '../visibility/sight.ts';
import { ChunkBatch } from './chunk-batch.ts';
import { collectVisible } from './collect.ts';
import type { PoolableMesh, PooledChunk } from './mesh-pool.ts';
import type { Stage } from './stage.ts';

const ORIGIN_SPACING = 64;

/** Sets `origin` to a round point near the eye, from which the offsets of chunks and patches are exact in float32. */
export function originNear(eye: Vec3, origin: Vector3): void {
  origin.fromArray(eye).divideScalar(ORIGIN_SPACING).round().multiplyScalar(ORIGIN_SPACING);
}

type Shown = Pick<Stage<PoolableMesh>, 'shown' | 'pool'>;

/** The ground or the water of a view: the one object that draws what a stage shows. */
export class ChunkLayer extends ChunkBatch {
  readonly #stage: Shown;

  constructor(stage: Shown, material: Material, capacity: number) {
    super(stage.pool, material, capacity);
    this.#stage = stage;
    this.name = material.name;
    this.onAfterRender = (_renderer, _scene, _camera, _geometry, used) => {
      if (used === material) stage.pool.noteUploaded();
    };
  }

  /** Chooses the chunks in sight within `reach` metres, and returns them. `hems` follow them. */
  show(sight: Sight, reach: number, hems: readonly PooledChunk[] = []): readonly PooledChunk[] {
    const chunks = collectVisible(this.#stage.shown, sight, reach);
    originNear(sight.eye, this.position);
    this.setChunks([...chunks, ...hems]);
    // Even out of sight it is submitted while it has uploads, or they and its shader would all wait for one frame.
    this.visible = chunks.length + hems.length > 0 || this.#stage.pool.hasUploads;
    return chunks;
  }
}
