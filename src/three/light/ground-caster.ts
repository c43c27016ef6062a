import { BackSide, type BufferGeometry, Group, NodeMaterial } from 'three/webgpu';
import { ChunkBatch } from '../chunk-batch.ts';
import { originNear } from '../chunk-layer.ts';
import type { PooledChunk } from '../mesh-pool.ts';
import type { Cascade, Caster } from './caster.ts';

/** Radians by which a triangle may be steeper than the normals at its corners. */
const SLACK = 0.15;

/** The chunks on show, and the pool that holds them. */
interface Shown {
  readonly shown: readonly PooledChunk[];
  readonly pool: { readonly geometry: BufferGeometry };
}

/**
 * Casts the shadows of voxel ground, in or out of the camera's sight. Ground is closed, so only faces that turn from
 * the sun need be drawn: lit slopes cannot shade themselves, and a gentle chunk under a high sun costs nothing.
 */
export class GroundCaster implements Caster {
  readonly casters = new Group();

  readonly #ground: Shown;
  readonly #material = new NodeMaterial();
  readonly #cascades: { readonly batch: ChunkBatch; readonly chunks: PooledChunk[] }[] = [];
  readonly #steepest = new WeakMap<PooledChunk, number>();

  constructor(ground: Shown) {
    this.#ground = ground;
    this.#material.shadowSide = BackSide;
  }

  cast(cascade: Cascade): void {
    const { index, eye, toSun } = cascade;
    this.#cascades[index] ??= { batch: this.#addBatch(), chunks: [] };
    const { batch, chunks } = this.#cascades[index];
    const steepEnough = Math.cos(Math.max(0, Math.asin(toSun.y) - SLACK));

    let count = 0;
    let hasChanged = false;
    for (const chunk of this.#ground.shown) {
      if (!cascade.mayCast(chunk.bounds) || this.#steepestIn(chunk) > steepEnough) continue;
      hasChanged ||= chunks[count] !== chunk;
      chunks[count++] = chunk;
    }
    if (hasChanged || count < chunks.length) {
      chunks.length = count;
      originNear(eye.toArray(), batch.position);
      batch.setChunks(chunks);
    }
    // An empty batch is drawn too, so that its shader and buffers are not left to be made in play.
    for (const each of this.casters.children) each.visible = each === batch;
  }

  dispose(): void {
    for (const { batch } of this.#cascades) batch.dispose();
    this.#material.dispose();
  }

  #addBatch(): ChunkBatch {
    const batch = new ChunkBatch(this.#ground.pool, this.#material, 1024);
    batch.castShadow = true;
    this.casters.add(batch);
    return batch;
  }

  /** The least Y of a chunk's normals. */
  #steepestIn(chunk: PooledChunk): number {
    let least = this.#steepest.get(chunk);
    if (least !== undefined) return least;
    const normals = this.#ground.pool.geometry.attributes.normal;
    const { start, count } = chunk.vertices;
    least = 1;
    for (let v = start; v < start + count; v++) least = Math.min(least, normals.getY(v));
    this.#steepest.set(chunk, least);
    return least;
  }
}
