import type { ChunkKey } from '../../mesh/chunk.ts';
import type { ChunkMesh } from '../../world/chunks/chunks.ts';

/** A chunk that has a surface. */
export interface DrawnChunk<Mesh = ChunkMesh> {
  /** Stands for this exact mesh: the same key with other seams has another id. */
  readonly id: string;
  /** Its place and level. */
  readonly key: ChunkKey;
  /** It is shared with the stream, so do not change it. */
  readonly mesh: Mesh;
}

/** Chunks by id, which together are closed. A set never changes: the stream replaces it with another. */
export type DrawnChunks<Mesh = ChunkMesh> = ReadonlyMap<string, DrawnChunk<Mesh>>;

/** The difference between two drawn sets. */
export interface ChunkChanges<Mesh = ChunkMesh> {
  /** The chunks to start drawing. */
  readonly entered: readonly DrawnChunk<Mesh>[];
  /** The chunks to stop drawing. */
  readonly left: readonly DrawnChunk<Mesh>[];
}

/**
 * What it takes to turn one drawn set into another. Apply all of it within one frame, or cracks will show.
 *
 * @example
 * const { entered, left } = diffChunks(shown, stream.drawn); // free while nothing changes
 * shown = stream.drawn;
 */
export function diffChunks<Mesh>(before: DrawnChunks<Mesh>, after: DrawnChunks<Mesh>): ChunkChanges<Mesh> {
  if (before === after) return { entered: [], left: [] };
  return {
    entered: [...after.values()].filter(({ id }) => !before.has(id)),
    left: [...before.values()].filter(({ id }) => !after.has(id)),
  };
}
