import type { NodeMaterial } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import { TIER_FADE, type Tier, tierOf } from '../../stream/far/tiers.ts';
import { ChunkLayer } from '../terrain/chunk-layer.ts';
import type { PooledChunk } from '../terrain/mesh-pool.ts';

export interface TieredChunksOptions {
  readonly pool: ConstructorParameters<typeof ChunkLayer>[0];
  readonly capacity: number;
  readonly viewDistance: number;
  /** The one program for all ground, if there is to be only one. */
  readonly onlyTier?: Tier;
  createMaterial(tier: Tier): NodeMaterial;
}

/**
 * The tier for all that is at least this far from the eye. The last few metres of the fade have too little detail
 * left to change a byte.
 */
export const tierBeyond = (metres: number): Tier => (metres >= TIER_FADE.to - 5 ? 'far' : 'both');

/** Draws each chunk of ground with the program of its tier. */
export class TieredChunks {
  /** To be added to the scene, near to far. A view that ends within the fade has one, and so compiles only one. */
  readonly batches: readonly ChunkLayer[];
  readonly #tiers: readonly Tier[];
  readonly #lists: PooledChunk[][];

  constructor({ pool, capacity, viewDistance, onlyTier, createMaterial }: TieredChunksOptions) {
    this.#tiers = onlyTier || viewDistance <= TIER_FADE.to ? [onlyTier ?? 'both'] : ['near', 'both', 'far'];
    this.batches = this.#tiers.map((tier) => new ChunkLayer(pool, createMaterial(tier), capacity));
    this.#lists = this.#tiers.map(() => []);
  }

  show(chunks: readonly PooledChunk[], eye: Vec3): void {
    const lists = this.#lists;
    for (const list of lists) list.length = 0;
    for (const chunk of chunks) lists[Math.max(this.#tiers.indexOf(tierOf(chunk.box, eye)), 0)].push(chunk);
    for (let i = 0; i < lists.length; i++) this.batches[i].show(lists[i], eye);
  }
}
