import type { DrawnChunks } from '../../stream/drawn.ts';
import { type HemOptions, hemOf, openSidesOf } from '../../stream/hem.ts';
import type { Column } from '../../world/columns.ts';
import type { ChunkMesh } from '../../world/world.ts';
import type { MeshPool, PooledChunk } from '../mesh-pool.ts';

/** Keeps a hem in the pool for each chunk that borders on patches. Hems are drawn as any chunk is. */
export class Hems {
  /** What the last call of `around` added to the pool. */
  addedBytes = 0;

  readonly #pool: MeshPool<ChunkMesh>;
  readonly #options: Omit<HemOptions, 'sides'>;
  /** By their chunks' ids and open sides. Null where a chunk's surface does not reach those sides. */
  #hems = new Map<string, PooledChunk | null>();
  #madeFor: [DrawnChunks, readonly Column[]] | undefined;
  #chunks: readonly PooledChunk[] = [];

  constructor(pool: MeshPool<ChunkMesh>, options: Omit<HemOptions, 'sides'>) {
    this.#pool = pool;
    this.#options = options;
  }

  /** The hems of these chunks. It is free while neither argument changes. */
  around(chunks: DrawnChunks, voxelColumns: readonly Column[]): readonly PooledChunk[] {
    this.addedBytes = 0;
    if (this.#madeFor?.[0] === chunks && this.#madeFor[1] === voxelColumns) return this.#chunks;
    this.#madeFor = [chunks, voxelColumns];

    const spare = this.#hems;
    this.#hems = new Map();
    for (const { id, key, mesh } of chunks.values()) {
      const sides = openSidesOf(key, voxelColumns);
      if (sides === 0) continue;
      const name = `${id} ${sides}`;
      let pooled = spare.get(name);
      if (!spare.delete(name)) {
        const hem = hemOf(mesh, key, { ...this.#options, sides });
        pooled = hem && this.#pool.add(hem);
        if (hem) this.addedBytes += this.#pool.bytesFor(hem);
      }
      this.#hems.set(name, pooled ?? null);
    }
    for (const pooled of spare.values()) if (pooled) this.#pool.remove(pooled);
    this.#chunks = [...this.#hems.values()].filter((pooled) => pooled !== null);
    return this.#chunks;
  }
}
