import type { DrawnChunk, DrawnChunks } from '../index.ts';
import type { MeshPool, PoolableMesh, PooledChunk } from './mesh-pool.ts';

/**
 * The chunks of one pool: those that are shown, and those on their way. Only a whole set is free of cracks, so
 * the old one is shown until all of the new one has been uploaded.
 */
export class Stage<Mesh extends PoolableMesh> {
  readonly pool: MeshPool<Mesh>;
  /** What to draw. */
  shown: readonly PooledChunk[] = [];
  /** Whether it is aimed at a set that it does not show yet. */
  isBusy = false;

  readonly #pooled = new Map<string, PooledChunk>();
  #target: DrawnChunks<Mesh> = new Map();
  #entering: DrawnChunk<Mesh>[] = [];

  constructor(pool: MeshPool<Mesh>) {
    this.pool = pool;
  }

  get isUploaded(): boolean {
    return this.#entering.length === 0;
  }

  shows(chunks: DrawnChunks<Mesh>): boolean {
    return chunks === this.#target && !this.isBusy;
  }

  aimAt(target: DrawnChunks<Mesh>): void {
    if (target === this.#target) return;
    this.#target = target;
    this.#entering = [...target.values()].filter(({ id }) => !this.#pooled.has(id));
    this.isBusy = true;
  }

  /** Uploads chunks until they pass `budgetBytes`, and returns their bytes. */
  upload(budgetBytes: number): number {
    let bytes = 0;
    while (bytes < budgetBytes && !this.isUploaded) {
      const { id, mesh } = this.#entering.pop() as DrawnChunk<Mesh>;
      this.#pooled.set(id, this.pool.add(mesh));
      bytes += this.pool.bytesFor(mesh);
    }
    return bytes;
  }

  /** Shows the set that has been uploaded. */
  swap(): void {
    if (!this.isBusy) return;
    this.#freeUnwanted();
    this.shown = [...this.#pooled.values()];
    this.isBusy = false;
  }

  /** Shows a set at once, and returns the bytes uploaded. The old set goes first, which leaves room for the new. */
  jumpTo(target: DrawnChunks<Mesh>): number {
    this.aimAt(target);
    if (this.isBusy) this.#freeUnwanted();
    const bytes = this.upload(Infinity);
    this.swap();
    return bytes;
  }

  dispose(): void {
    this.jumpTo(new Map());
    this.pool.dispose();
  }

  #freeUnwanted(): void {
    for (const [id, chunk] of this.#pooled) {
      if (this.#target.has(id)) continue;
      this.pool.remove(chunk);
      this.#pooled.delete(id);
    }
  }
}
