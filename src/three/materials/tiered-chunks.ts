import type { NodeMaterial } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import { TIER_FADE, type Tier, tierOf } from '../../stream/tiers.ts';
import { ChunkLayer } from '../chunk-layer.ts';
import type { PooledChunk } from '../mesh-pool.ts';

export interface TieredChunksOptions {
  readonly pool: ConstructorParameters<typeof ChunkLayer>[0];
  readonly capacity: number;
  readonly viewDistance: number;
  createMaterial(tier: Tier): NodeMaterial;
}

/**
 * The tier for all that is at least this far from the eye. The last few metres of the fade have too little detail
 * left to change a byte.
 */
export const tierBeyond = (metres: number): Tier => (metres >= TIER_FADE.to - 5 ? 'far' : 'both');

/**
 * Draws chunks of ground, the far ones with a program of their own. Near ones share the program for both tiers,
 * which is theirs and one fade: another would take as long again to compile, and would read the same texels.
 */
export class TieredChunks {
  /** To be added to the scene. A view that ends within the fade has no far batch. */
  readonly batches: readonly ChunkLayer[];
  readonly #lists: PooledChunk[][];

  constructor({ pool, capacity, viewDistance, createMaterial }: TieredChunksOptions) {
    const tiers: Tier[] = viewDistance > TIER_FADE.to ? ['both', 'far'] : ['both'];
    this.batches = tiers.map((tier) => new ChunkLayer(pool, createMaterial(tier), capacity));
    this.#lists = tiers.map(() => []);
  }

  show(chunks: readonly PooledChunk[], eye: Vec3): void {
    const lists = this.#lists;
    for (const list of lists) list.length = 0;
    for (const chunk of chunks) lists[tierOf(chunk.box, eye) === 'far' ? lists.length - 1 : 0].push(chunk);
    for (let i = 0; i < lists.length; i++) this.batches[i].show(lists[i], eye);
  }
}
