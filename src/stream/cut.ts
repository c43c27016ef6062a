// A cut through the octree of chunks: leaves that fill the view once, and differ by at most one level
// wherever they share a face or an edge. Chunks proved to be all rock or all air are simply absent. No
// surface reaches their borders, so they need no mesh, no children and no seams.
import type { Vec3 } from '../math/space.ts';
import { type ChunkKey, type ChunkRequest, NEIGHBOURS } from '../mesh/chunk.ts';
import type { Focus } from './focus.ts';

/** Work that pauses after each costly call, so that its driver can spread it over frames. */
export type Pausing<Result = void> = Generator<void, Result>;

/** A chunk to mesh. The id names its key and its seams, and so stands for one exact mesh. */
export interface Leaf {
  readonly id: string;
  readonly request: ChunkRequest;
}

interface OctreeNode extends ChunkKey {
  readonly name: string;
  readonly parent: OctreeNode | undefined;
}

interface Split {
  /** In the order of `OCTANTS`. */
  readonly children: readonly (OctreeNode | undefined)[];
  /** Of the same level, in the order of `NEIGHBOURS`. */
  readonly neighbours: readonly (OctreeNode | undefined)[];
}

/** Splits that one step may add. Fewer would show detail sooner, but remesh more seams on the way. */
const SPLITS_PER_STEP = 32;

const OCTANTS = Array.from({ length: 8 }, (_, i): Vec3 => [i & 1, (i >> 1) & 1, i >> 2]);

const octantOf = (x: number, y: number, z: number): number => (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);

const nameOf = ({ x, y, z, level }: ChunkKey): string => `${level}/${x}/${y}/${z}`;

/** For each octant and neighbour: which neighbour of the parent holds it (-1: the parent), in which octant. */
const NEIGHBOUR_PATHS = OCTANTS.map((octant) =>
  NEIGHBOURS.map((offset) => {
    const [x, y, z] = offset.map((along, axis) => octant[axis] + along);
    const via = NEIGHBOURS.findIndex((to) => to[0] === x >> 1 && to[1] === y >> 1 && to[2] === z >> 1);
    return { via, octant: octantOf(x, y, z) };
  }),
);

/** For each neighbour, the octants that touch it. */
const TOUCHING_OCTANTS = NEIGHBOURS.map((offset) =>
  [...OCTANTS.keys()].filter((i) =>
    offset.every((side, axis) => side === 0 || side === 2 * OCTANTS[i][axis] - 1),
  ),
);

/** For each neighbour across an edge, the bits of the two faces beside it. */
const FACES_BESIDE = NEIGHBOURS.map((edge) =>
  NEIGHBOURS.reduce((bits, face, i) => {
    const isBeside = face !== edge && face.every((side, axis) => side === 0 || side === edge[axis]);
    return isBeside ? bits | (1 << i) : bits;
  }, 0),
);

/** A finer face splits its edges anyway. Clearing their bits leaves one id for one mesh. */
function withoutImpliedEdges(finer: number): number {
  return finer && FACES_BESIDE.reduce((kept, faces, i) => (finer & faces ? kept & ~(1 << i) : kept), finer);
}

export class Cut {
  readonly focus: Focus;
  /** Metres from the eye to the nearest leaf that is still too coarse: infinite when none is. */
  detailedTo = 0;

  readonly #isMixed: (key: ChunkKey) => boolean;
  /** Proved-uniform roots are here too, as undefined, so that they are not proved again. */
  readonly #roots = new Map<string, OctreeNode | undefined>();
  readonly #splits = new Map<OctreeNode, Split>();
  /** Leaves that the focus wants split, and their distances. */
  readonly #tooCoarse = new Map<OctreeNode, number>();

  private constructor(focus: Focus, isMixed: (key: ChunkKey) => boolean) {
    this.focus = focus;
    this.#isMixed = isMixed;
  }

  /**
   * The cut one step from `previous` towards what `focus` wants: unwanted detail goes, and the nearest
   * missing detail comes. Repeating this ends at a cut that depends on the focus alone.
   */
  static *plan(focus: Focus, isMixed: (key: ChunkKey) => boolean, previous?: Cut): Pausing<Cut> {
    const cut = new Cut(focus, isMixed);
    const knownRoots = previous ? previous.#roots : new Map<string, OctreeNode | undefined>();
    const knownSplits = previous ? previous.#splits : new Map<OctreeNode, Split>();

    const isNewPlace = yield* cut.#plantRoots(knownRoots);
    for (const node of knownSplits.keys()) {
      if (focus.wantsSplit(node) && !cut.#splits.has(node)) yield* cut.#split(node, knownSplits);
    }

    // A new place gets its coarsest ground first, so that there is soon something to see.
    const limit = cut.#splits.size + (isNewPlace ? 0 : SPLITS_PER_STEP);
    let nearest = cut.#nearestTooCoarse();
    for (; nearest && cut.#splits.size < limit; nearest = cut.#nearestTooCoarse()) {
      yield* cut.#split(nearest, knownSplits);
    }
    cut.detailedTo = nearest ? focus.distanceTo(nearest) : Infinity;
    return cut;
  }

  /** Every leaf, with the seams that close it against its neighbours. */
  leaves(): Leaf[] {
    const finer = new Map<OctreeNode, number>();
    const nodes = [...this.#roots.values()];
    for (const { children, neighbours } of this.#splits.values()) {
      nodes.push(...children);
      neighbours.forEach((neighbour, i) => {
        if (!neighbour || this.#splits.has(neighbour)) return;
        if (!TOUCHING_OCTANTS[i].some((octant) => children[octant])) return;
        finer.set(neighbour, (finer.get(neighbour) ?? 0) | (1 << (NEIGHBOURS.length - 1 - i)));
      });
    }

    const leaves: Leaf[] = [];
    for (const node of nodes) {
      if (!node || this.#splits.has(node)) continue;
      const { x, y, z, level, name } = node;
      const seams = withoutImpliedEdges(finer.get(node) ?? 0);
      leaves.push({ id: seams ? `${name}+${seams}` : name, request: { x, y, z, level, finer: seams } });
    }
    return leaves;
  }

  /** Returns whether most of the roots are new. */
  *#plantRoots(known: ReadonlyMap<string, OctreeNode | undefined>): Pausing<boolean> {
    let added = 0;
    for (const key of this.focus.rootKeys()) {
      const name = nameOf(key);
      const root = known.has(name) ? known.get(name) : this.#createNode(key, undefined);
      this.#roots.set(name, root);
      this.#noteLeaf(root);
      if (known.has(name)) continue;
      added++;
      yield;
    }
    return added > this.#roots.size / 2;
  }

  /** Splits a node, after whatever must be split for its neighbours to exist. That keeps the cut balanced. */
  *#split(node: OctreeNode, known: ReadonlyMap<OctreeNode, Split>): Pausing {
    const { x, y, z, level, parent } = node;
    const neighbours: (OctreeNode | undefined)[] = [];
    if (parent) {
      if (!this.#splits.has(parent)) yield* this.#split(parent, known);
      const aroundParent = (this.#splits.get(parent) as Split).neighbours;
      for (const { via, octant } of NEIGHBOUR_PATHS[octantOf(x, y, z)]) {
        const holder = via < 0 ? parent : aroundParent[via];
        if (holder && !this.#splits.has(holder)) yield* this.#split(holder, known);
        neighbours.push(holder && this.#splits.get(holder)?.children[octant]);
      }
    } else {
      for (const [dx, dy, dz] of NEIGHBOURS) {
        neighbours.push(this.#roots.get(nameOf({ x: x + dx, y: y + dy, z: z + dz, level })));
      }
    }

    const children =
      known.get(node)?.children ??
      OCTANTS.map(([dx, dy, dz]) =>
        this.#createNode({ x: 2 * x + dx, y: 2 * y + dy, z: 2 * z + dz, level: level - 1 }, node),
      );
    this.#splits.set(node, { children, neighbours });
    this.#tooCoarse.delete(node);
    for (const child of children) this.#noteLeaf(child);
    if (!known.has(node)) yield;
  }

  #createNode(key: ChunkKey, parent: OctreeNode | undefined): OctreeNode | undefined {
    const { x, y, z, level } = key;
    return this.#isMixed(key) ? { x, y, z, level, name: nameOf(key), parent } : undefined;
  }

  #noteLeaf(node: OctreeNode | undefined): void {
    if (node && this.focus.wantsSplit(node)) this.#tooCoarse.set(node, this.focus.distanceTo(node));
  }

  #nearestTooCoarse(): OctreeNode | undefined {
    let nearest: OctreeNode | undefined;
    let least = Infinity;
    this.#tooCoarse.forEach((distance, node) => {
      if (distance >= least) return;
      nearest = node;
      least = distance;
    });
    return nearest;
  }
}
