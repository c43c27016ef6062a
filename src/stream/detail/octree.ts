// What is known of the chunks around the foci. Workers find it out, since a proof can cost as much as a mesh.

import type { ChunkKey, ChunkRequest } from '../../mesh/chunk.ts';
import { chunkSize, OCTANTS } from '../../mesh/chunk.ts';
import type { ChunkContents } from '../../world/chunks/chunks.ts';
import type { EditBatch } from '../residency/edit-batch.ts';
import type { Scale } from './focus.ts';

export type Survey = (requests: readonly ChunkRequest[]) => Promise<readonly ChunkContents[]>;

/** A chunk. As a request, it is simplified and has no seams. */
export interface OctreeNode extends ChunkRequest {
  readonly name: string;
  readonly parent: OctreeNode | undefined;
  /** Undefined until it is surveyed, which it is only once a focus sees it. */
  contents: ChunkContents | undefined;
  /** In the order of `OCTANTS`. */
  children: readonly OctreeNode[] | undefined;
  /** Whether the last cut split it. */
  wasSplit: boolean;
}

export const nameOfChunk = ({ x, y, z, level }: ChunkKey): string => `${level}/${x}/${y}/${z}`;

const NOTHING: ChunkContents = { ground: false, water: false, landscape: false };

export class Octree {
  readonly #scale: Scale;
  readonly #survey: Survey;
  #roots = new Map<string, OctreeNode>();

  constructor(scale: Scale, survey: Survey) {
    this.#scale = scale;
    this.#survey = survey;
  }

  /** The roots with these keys, by name. All others are forgotten. */
  plant(keys: readonly ChunkKey[]): ReadonlyMap<string, OctreeNode> {
    const nodes = keys.map((key) => this.#roots.get(nameOfChunk(key)) ?? this.#createNode(key, undefined));
    this.#roots = new Map(nodes.map((node) => [node.name, node]));
    return this.#roots;
  }

  childrenOf(node: OctreeNode): readonly OctreeNode[] {
    const { x, y, z, level } = node;
    node.children ??= OCTANTS.map(([dx, dy, dz]) =>
      this.#createNode({ x: 2 * x + dx, y: 2 * y + dy, z: 2 * z + dz, level: level - 1 }, node),
    );
    return node.children;
  }

  /** Forgets what lies deep under a leaf. Its children stay, since it is likely to be split again. */
  prune(leaf: OctreeNode): void {
    leaf.wasSplit = false;
    for (const child of leaf.children ?? []) {
      child.wasSplit = false;
      child.children = undefined;
    }
  }

  /** Forgets what may no longer be true of the nodes that edits touch. */
  forget(batch: EditBatch, nodes: Iterable<OctreeNode> = this.#roots.values()): void {
    for (const node of nodes) {
      if (!batch.touches(node)) continue;
      // Contents say what a chunk may hold, so those that already allow for anything stay true.
      if (!(node.contents?.ground && node.contents.landscape)) node.contents = undefined;
      this.forget(batch, node.children ?? []);
    }
  }

  /** Fills in the contents of those nodes that lack them. */
  async survey(nodes: readonly OctreeNode[]): Promise<void> {
    const unknown = nodes.filter(({ contents }) => !contents);
    (await this.#survey(unknown)).forEach((contents, i) => {
      unknown[i].contents = contents;
    });
  }

  #createNode(key: ChunkKey, parent: OctreeNode | undefined): OctreeNode {
    const { x, y, z, level } = key;
    const { voxelSize, caveLevel, caves } = this.#scale;
    const isBuried = (y + 1) * chunkSize(level, voxelSize) <= caves.ceiling;
    const contents = isBuried && level > caveLevel && !this.#scale.isDug(key) ? NOTHING : undefined;
    return {
      x,
      y,
      z,
      level,
      simplified: true,
      name: nameOfChunk(key),
      parent,
      contents,
      children: undefined,
      wasSplit: false,
    };
  }
}
