import { batchIndirectIndex, int, ivec2, textureLoad } from 'three/tsl';
import { DataTexture, type Node, RedFormat } from 'three/webgpu';
import type { PooledChunk } from './mesh-pool.ts';

const WIDTH = 64;

/** Tells a shader which of a `Dissolve`'s sets each chunk of a pool is in. */
export class ChunkSets {
  /** The bits of those sets, at a vertex of any `ChunkBatch` of the pool. */
  readonly node: Node<'float'>;

  #table = createTable(WIDTH);
  readonly #texel;

  constructor() {
    const slot = int(batchIndirectIndex);
    this.#texel = textureLoad(this.#table, ivec2(slot.mod(WIDTH), slot.div(WIDTH)));
    this.node = this.#texel.x.mul(255).round();
  }

  set({ slot }: PooledChunk, sets: number): void {
    if (slot >= this.#bytes.length) {
      const larger = createTable(2 * Math.ceil((slot + 1) / WIDTH));
      larger.image.data?.set(this.#bytes);
      this.#table.dispose();
      this.#texel.value = this.#table = larger;
    }
    this.#bytes[slot] = sets;
    this.#table.needsUpdate = true;
  }

  dispose(): void {
    this.#table.dispose();
  }

  get #bytes(): Uint8Array {
    return this.#table.image.data as Uint8Array;
  }
}

function createTable(rows: number): DataTexture {
  const table = new DataTexture(new Uint8Array(WIDTH * rows), WIDTH, rows, RedFormat);
  table.needsUpdate = true;
  return table;
}
