import type { ChunkSets } from './chunk-sets.ts';
import type { MeshPool, PoolableMesh, PooledChunk } from './mesh-pool.ts';

/** Meshes by id. One may be made only when it is read, and may prove to be nothing. */
export type MeshSet<Mesh> = ReadonlyMap<string, { readonly mesh: Mesh | null }>;

/**
 * Some chunks of a pool: the sets that are on show, each named by a bit, and one that is on its way. Only a whole
 * set is free of cracks, so none is shown until all of it has been uploaded.
 */
export class Stage<Mesh extends PoolableMesh> {
  readonly pool: MeshPool<Mesh>;
  /** The chunks of all the sets on show. It is the same array until they change. */
  shown: readonly PooledChunk[] = [];

  readonly #sets: ChunkSets;
  readonly #pooled = new Map<string, { readonly chunk: PooledChunk | null; sets: number }>();
  #target: MeshSet<Mesh> = new Map();
  #entering: string[] = [];

  constructor(pool: MeshPool<Mesh>, sets: ChunkSets) {
    this.pool = pool;
    this.#sets = sets;
  }

  get isUploaded(): boolean {
    return this.#entering.length === 0;
  }

  aimAt(target: MeshSet<Mesh>): void {
    this.#target = target;
    this.#entering = [...target.keys()].filter((id) => !this.#pooled.has(id));
  }

  /** Uploads chunks of the target until they pass `budgetBytes`, and returns their bytes. */
  upload(budgetBytes: number): number {
    let bytes = 0;
    while (bytes < budgetBytes && !this.isUploaded) {
      const id = this.#entering.pop() as string;
      const mesh = this.#target.get(id)?.mesh ?? null;
      this.#pooled.set(id, { chunk: mesh && this.pool.add(mesh), sets: 0 });
      if (mesh) bytes += this.pool.bytesFor(mesh);
    }
    return bytes;
  }

  /** Keeps the sets in `kept` on show, and adds the target as the set `bit`. Frees what nothing holds. */
  show(kept: number, bit = 0): void {
    const shown: PooledChunk[] = [];
    for (const [id, entry] of this.#pooled) {
      const isInTarget = this.#target.has(id);
      entry.sets = (entry.sets & kept) | (isInTarget ? bit : 0);
      const { chunk, sets } = entry;
      if (sets === 0 && !isInTarget) {
        this.#pooled.delete(id);
        if (chunk) this.pool.remove(chunk);
      } else if (chunk && sets !== 0) {
        this.#sets.set(chunk, sets);
        shown.push(chunk);
      }
    }
    this.shown = shown;
  }
}
