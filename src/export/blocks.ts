// Chunks are merged into blocks, so that a viewer has few objects to draw. A block is as large as it can be while
// a float32 still holds each of its vertices exactly, measured from its middle.
import { perAxis, type Vec3 } from '../math/space.ts';
import { CHUNK_CELLS, type ChunkKey, chunkSize } from '../mesh/chunk.ts';
import { quantumOf } from '../mesh/lattice.ts';
import { round } from './clip.ts';

const BLOCK_CHUNKS = 4;

/** The mesh of a chunk, and that chunk's level. */
export interface Meshed<Mesh> {
  readonly level: number;
  readonly mesh: Mesh;
}

export interface Block<Item> {
  readonly name: string;
  readonly level: number;
  readonly middle: Vec3;
  readonly items: Item[];
}

/** Metres between the places that the vertices of a level may take. */
export const quantumAt = (level: number, voxelSize: number): number =>
  quantumOf(chunkSize(level, voxelSize) / CHUNK_CELLS);

/** Sorts items into the blocks of their chunks, in the order in which those first come. */
export function blocksOf<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => ChunkKey,
  voxelSize: number,
): Block<Item>[] {
  const blocks = new Map<string, Block<Item>>();
  for (const item of items) {
    const { x, y, z, level } = keyOf(item);
    const place = [x, y, z].map((chunks) => Math.floor(chunks / BLOCK_CHUNKS));
    const name = [level, ...place].join('/');
    const size = BLOCK_CHUNKS * chunkSize(level, voxelSize);
    const block = blocks.get(name) ?? {
      name,
      level,
      middle: perAxis((axis) => round((place[axis] + 0.5) * size, quantumAt(level, voxelSize))),
      items: [],
    };
    blocks.set(name, block);
    block.items.push(item);
  }
  return [...blocks.values()];
}

export function blocksOfMeshes<Mesh extends { readonly origin: Vec3 }>(
  meshes: readonly Meshed<Mesh>[],
  voxelSize: number,
): Block<Meshed<Mesh>>[] {
  const keyOf = ({ level, mesh }: Meshed<Mesh>): ChunkKey => {
    const [x, y, z] = mesh.origin.map((metres) => Math.round(metres / chunkSize(level, voxelSize)));
    return { x, y, z, level };
  };
  return blocksOf(meshes, keyOf, voxelSize);
}
