// A cut through the octree of chunks: leaves that fill the view once, and differ by at most one level
// wherever they share a face or an edge. Chunks proved to be all rock or all air are simply absent. No
// surface reaches their borders, so they need no mesh, no children and no seams.
import { type ChunkKey, NEIGHBOURS, OCTANTS } from '../../mesh/chunk.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { pause } from '../next-task.ts';
import { FINEST_FAR_LEVEL } from './column-layout.ts';
import type { ColumnPlan } from './column-plan.ts';
import type { Focus, Scale } from './focus.ts';
import { NEIGHBOUR_PATHS, octantOf, TOUCHING_OCTANTS } from './octants.ts';
import { nameOfChunk, type Octree, type OctreeNode } from './octree.ts';

/** A chunk to draw, and what decides its seams. */
export interface Leaf {
  readonly node: OctreeNode;
  /** The finer leaves that touch it, each with the index in `NEIGHBOURS` of the way from there to here. */
  readonly across: { readonly node: OctreeNode; readonly side: number }[];
  /** The bits of `finer` that are needed even where no surface reaches the border. */
  sureSeams: number;
  readonly finerCorners: number;
}

export interface Cut {
  readonly foci: readonly Focus[];
  readonly leaves: readonly Leaf[];
  /** The coarsest level at which a focus wants a split that is not made: 0 when the cut is all that they want. */
  readonly levelsLeft: number;
  /** Whether it is the first, rough picture of a place. */
  readonly isSketch: boolean;
  /** With far ground, the columns that the leaves fill. It draws the rest. */
  readonly voxelColumns: readonly Column[];
  /** The chunks of that rest whose water is still wanted. */
  readonly farWater: readonly ChunkKey[];
}

interface Split {
  /** In the order of `OCTANTS`. */
  readonly children: readonly (OctreeNode | undefined)[];
  /** Of the same level, in the order of `NEIGHBOURS`. */
  readonly neighbours: readonly (OctreeNode | undefined)[];
}

/**
 * A step refines no further level once it has this many new splits for each square of `detail`: about three
 * levels of landscape. Each step meshes chunks that the next throws away, so more steps would cost more.
 */
const SPLITS_PER_STEP = 24;

/**
 * The next cut on the way to what the foci want: unwanted detail goes, and missing detail comes, coarsest
 * first. Repeating this ends at a cut that depends on the foci alone. One octree takes one call at a time.
 */
export function planCut(
  octree: Octree,
  foci: readonly Focus[],
  { detail, routeLevel }: Scale,
  columns: ColumnPlan,
  hasCrust: boolean,
): Promise<Cut> {
  return new Planner(octree, foci, routeLevel, columns, hasCrust).plan(SPLITS_PER_STEP * detail * detail);
}

class Planner {
  readonly #octree: Octree;
  readonly #foci: readonly Focus[];
  readonly #routeLevel: number;
  readonly #hasCrust: boolean;
  readonly #columns: ColumnPlan;
  readonly #roots: ReadonlyMap<string, OctreeNode>;
  readonly #splits = new Map<OctreeNode, Split>();
  /** Every node in the cut, split or not. */
  readonly #nodes = new Set<OctreeNode>();

  constructor(
    octree: Octree,
    foci: readonly Focus[],
    routeLevel: number,
    columns: ColumnPlan,
    hasCrust: boolean,
  ) {
    this.#hasCrust = hasCrust;
    this.#columns = columns;
    this.#routeLevel = routeLevel;
    this.#octree = octree;
    this.#foci = foci;
    this.#roots = octree.plant(foci.flatMap((focus) => focus.rootKeys()));
  }

  async plan(mostSplits: number): Promise<Cut> {
    const roots = [...this.#roots.values()].filter((root) => this.#isSeen(root));
    const strangers = roots.filter(({ contents }) => !contents).length;
    await this.#octree.survey(roots);
    let layer = this.#admit(roots).filter((node) => node !== undefined);

    // A new place gets its coarsest ground first, so that there is soon something to see.
    const { voxelColumns, farWater, stage } = this.#columns;
    const isSketch = stage === 'sketch';
    let room = isSketch || strangers > roots.length / 2 ? 0 : mostSplits;
    let levelsLeft = 0;
    while (layer.length > 0) {
      // A frame may come between one level and the next.
      await pause();
      // A leaf fills its whole column, so none may lie in a column that far ground has a share of.
      const isShared = (node: OctreeNode): boolean => this.#columns.ownerOf(node) === 'both';
      const wanted = layer.filter(
        (node) => isShared(node) || this.#foci.some((focus) => focus.wantsSplit(node)),
      );
      const chosen = room > 0 ? wanted : wanted.filter((node) => node.wasSplit || isShared(node));
      if (chosen.length < wanted.length) levelsLeft ||= layer[0].level;
      room -= chosen.filter(({ wasSplit }) => !wasSplit).length;
      await this.#splitAll(chosen);
      layer = chosen.flatMap((node) => this.#splitOf(node).children).filter((node) => node !== undefined);
    }
    if (stage !== 'final') levelsLeft = Math.max(levelsLeft, isSketch ? FINEST_FAR_LEVEL + 1 : 1);
    await pause();
    return { foci: this.#foci, leaves: this.#leaves(), levelsLeft, isSketch, voxelColumns, farWater };
  }

  #splitOf(node: OctreeNode): Split {
    return this.#splits.get(node) as Split;
  }

  #isSeen(node: OctreeNode): boolean {
    return this.#columns.ownerOf(node) !== 'far' && this.#foci.some((focus) => focus.sees(node));
  }

  /** Takes into the cut the nodes that a focus needs, and leaves gaps for the rest. */
  #admit(nodes: readonly OctreeNode[]): (OctreeNode | undefined)[] {
    return nodes.map((node) => {
      const { contents } = node;
      if (!contents || !this.#isSeen(node) || !this.#foci.some((focus) => focus.needs(node, contents))) {
        this.#octree.prune(node);
        return undefined;
      }
      this.#nodes.add(node);
      return node;
    });
  }

  /** Splits nodes of one level, after whatever must be split for their neighbours to exist. That keeps balance. */
  async #splitAll(nodes: readonly OctreeNode[]): Promise<void> {
    const holders = new Set<OctreeNode>();
    for (const { x, y, z, parent } of nodes) {
      if (!parent) continue;
      const { neighbours } = this.#splitOf(parent);
      for (const { via } of NEIGHBOUR_PATHS[octantOf(x, y, z)]) {
        const holder = via < 0 ? undefined : neighbours[via];
        if (holder && !this.#splits.has(holder)) holders.add(holder);
      }
    }
    if (holders.size > 0) await this.#splitAll([...holders]);

    const children = nodes.flatMap((node) => this.#octree.childrenOf(node));
    const unknown = children.filter((child) => !child.contents && this.#isSeen(child));
    if (unknown.length > 0) await this.#octree.survey(unknown);
    for (const node of nodes) {
      node.wasSplit = true;
      const children = this.#admit(this.#octree.childrenOf(node));
      this.#splits.set(node, { children, neighbours: this.#neighboursOf(node) });
    }
  }

  #neighboursOf({ x, y, z, level, parent }: OctreeNode): (OctreeNode | undefined)[] {
    if (!parent) {
      return NEIGHBOURS.map(([dx, dy, dz]) => {
        const root = this.#roots.get(nameOfChunk({ x: x + dx, y: y + dy, z: z + dz, level }));
        return root && this.#nodes.has(root) ? root : undefined;
      });
    }
    const { neighbours } = this.#splitOf(parent);
    return NEIGHBOUR_PATHS[octantOf(x, y, z)].map(({ via, octant }) => {
      const holder = via < 0 ? parent : neighbours[via];
      return holder && this.#splitOf(holder).children[octant];
    });
  }

  #leaves(): Leaf[] {
    const cornersOf = this.#findRouteCorners();
    const leaves = new Map<OctreeNode | undefined, Leaf>();
    for (const node of this.#nodes) {
      if (this.#splits.has(node)) continue;
      this.#octree.prune(node);
      leaves.set(node, { node, across: [], sureSeams: 0, finerCorners: cornersOf(node) });
    }

    for (const [{ level }, { children, neighbours }] of this.#splits) {
      neighbours.forEach((neighbour, side) => {
        const leaf = leaves.get(neighbour);
        if (!leaf) return;
        // Where routes end, and under a crust, the two sides read different fields, and must agree on every sample that they share.
        if (this.#hasCrust || level === this.#routeLevel + 1) {
          leaf.sureSeams |= 1 << (NEIGHBOURS.length - 1 - side);
          return;
        }
        for (const octant of TOUCHING_OCTANTS[side]) {
          const node = children[octant];
          if (node?.contents?.ground) leaf.across.push({ node, side });
        }
      });
    }
    return [...leaves.values()];
  }

  /** Gives a leaf's `finerCorners`. Across a corner, balance lets levels differ by two. */
  #findRouteCorners(): (leaf: OctreeNode) => number {
    const level = this.#routeLevel + 1;
    const cornersOf = ({ x, y, z, level: own }: OctreeNode): string[] =>
      OCTANTS.map(([dx, dy, dz]) => [x + dx, y + dy, z + dz].map((at) => at * (own - level + 1)).join());
    const touched = new Set(
      [...this.#splits.keys()].filter((node) => node.level === level).flatMap(cornersOf),
    );
    return (leaf) =>
      leaf.level === level || leaf.level === level + 1
        ? cornersOf(leaf).reduce((bits, corner, i) => (touched.has(corner) ? bits | (1 << i) : bits), 0)
        : 0;
  }
}
