import { BackSide, type BufferGeometry, Group, MathUtils, NodeMaterial, type Vector3 } from 'three/webgpu';
import { originNear } from '../renderer/exact-position.ts';
import { ChunkBatch } from '../terrain/chunk-batch.ts';
import type { PooledChunk } from '../terrain/mesh-pool.ts';
import type { Cascade, Caster } from './caster.ts';

/** Radians by which a triangle may turn farther from the sun than the normals at its corners do. */
const SLACK = 0.08;
/** Cascades that reach farther than this many metres leave the strata to daylight, which keeps them dark. */
const CAVE_SHADOW_REACH = 200;

/** The chunks on show, and the pool that holds them. */
interface Shown {
  readonly shown: readonly PooledChunk[];
  readonly pool: { readonly geometry: BufferGeometry };
}

/** What one cascade draws. */
interface Casting {
  readonly batch: ChunkBatch;
  readonly chunks: PooledChunk[];
}

/**
 * Casts the shadows of voxel ground, in or out of the camera's sight. Ground is closed, so only faces that turn from
 * the sun need be drawn: lit slopes cannot shade themselves, and a chunk that is all lit slope costs nothing.
 */
export class GroundCaster implements Caster {
  readonly casters = new Group();

  readonly #ground: Shown;
  readonly #ceiling: number;
  readonly #material = new NodeMaterial();
  readonly #cascades: Casting[] = [];
  /** For each chunk, the least cosine between its normals and a direction that the sun once had. */
  readonly #facings = new WeakMap<PooledChunk, { least: number; toSun: Vector3 }>();

  /** @param ceiling The height under which there are only caves. */
  constructor(ground: Shown, ceiling: number) {
    this.#ground = ground;
    this.#ceiling = ceiling;
    this.#material.shadowSide = BackSide;
    this.#cascadeAt(0);
  }

  cast(cascade: Cascade): void {
    const { index, eye, toSun } = cascade;
    const { batch, chunks } = this.#cascadeAt(index);

    const lowest = cascade.reach > CAVE_SHADOW_REACH ? this.#ceiling : -Infinity;
    let count = 0;
    let hasChanged = false;
    for (const chunk of this.#ground.shown) {
      const { box } = chunk;
      if (box.max[1] < lowest || !cascade.mayCast(box) || !this.#turnsFromSun(chunk, toSun)) continue;
      hasChanged ||= chunks[count] !== chunk;
      chunks[count++] = chunk;
    }
    if (hasChanged || count < chunks.length) {
      chunks.length = count;
      originNear(eye.toArray(), batch.position);
      batch.setChunks(chunks);
    }
    for (const each of this.casters.children) each.visible = each === batch && count > 0;
  }

  dispose(): void {
    for (const { batch } of this.#cascades) batch.dispose();
    this.#material.dispose();
  }

  #cascadeAt(index: number): Casting {
    this.#cascades[index] ??= { batch: this.#addBatch(), chunks: [] };
    return this.#cascades[index];
  }

  #addBatch(): ChunkBatch {
    const batch = new ChunkBatch(this.#ground.pool, this.#material, 1024);
    batch.castShadow = true;
    this.casters.add(batch);
    return batch;
  }

  /** Reads the chunk's normals only if the sun has moved far enough, since it last did, to change the answer. */
  #turnsFromSun(chunk: PooledChunk, toSun: Vector3): boolean {
    const known = this.#facings.get(chunk);
    if (known && Math.abs(known.least - SLACK) >= known.toSun.distanceTo(toSun)) return known.least < SLACK;

    const { array, itemSize } = this.#ground.pool.geometry.attributes.normal;
    const { start, count } = chunk.vertices;
    let least = Infinity;
    for (let at = start * itemSize; at < (start + count) * itemSize; at += itemSize)
      least = Math.min(least, array[at] * toSun.x + array[at + 1] * toSun.y + array[at + 2] * toSun.z);
    least = MathUtils.denormalize(least, array as Int8Array);
    this.#facings.set(chunk, { least, toSun: toSun.clone() });
    return least < SLACK;
  }
}
