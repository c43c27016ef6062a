import { NEIGHBOURS } from '../../mesh/chunk.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { holds } from '../detail/column-layout.ts';
import type { Cut, Leaf } from '../detail/cut.ts';
import type { Focus } from '../detail/focus.ts';
import { withoutImpliedEdges } from '../detail/octants.ts';
import { nameOfChunk, type OctreeNode } from '../detail/octree.ts';
import type { DrawnChunk, DrawnChunks } from './drawn.ts';
import type { MeshOrder, Resident, Residents } from './residents.ts';

/**
 * A cut and its meshes, which it holds until it is released. It is drawn when all are ready, and not before.
 * A leaf that borders finer ones is meshed after them, since they show which of its seams are needed.
 */
export class Step {
  readonly cut: Cut;
  /** How many changes to the world's edits it shows. */
  readonly revision: number;

  readonly #residents: Residents;
  readonly #held: Resident[] = [];
  readonly #grounds = new Map<OctreeNode, Resident>();
  /** Leaves whose seams are not known yet. */
  #undecided: readonly Leaf[];
  /** Those that were not ready when they were taken, in the order in which they were requested. */
  readonly #awaited: Resident[] = [];
  /** Those before this index are known to be ready. */
  #checked = 0;
  /** The most meshes that it can have had to wait for. */
  readonly #expected: number;

  constructor(cut: Cut, residents: Residents, revision: number) {
    this.cut = cut;
    this.revision = revision;
    this.#residents = residents;
    const leaves = cut.leaves.toSorted((a, b) => a.node.level - b.node.level);
    const wet = leaves.map(({ node }) => node).filter(({ contents }) => contents?.water);
    for (const { x, y, z, level } of [...wet, ...cut.farWater]) {
      const request = { x, y, z, level, simplified: true };
      this.#hold({ id: `${nameOfChunk(request)}~`, kind: 'water', request });
    }
    this.#undecided = leaves.filter(({ node }) => node.contents?.ground);
    this.advance();
    this.#expected = this.#awaited.length + this.#undecided.length;
  }

  get isWhole(): boolean {
    return this.#undecided.length === 0 && this.#checked === this.#awaited.length;
  }

  /** How much of its meshing is done, 0 to 1. */
  get shareReady(): number {
    return 1 - (this.#undecided.length + this.#awaited.length - this.#checked) / (this.#expected || 1);
  }

  /** Takes note of meshes that have arrived, and requests those that waited on them. */
  advance(): void {
    this.#undecided = this.#undecided.filter((leaf) => {
      const finer = this.#seamsOf(leaf);
      if (finer !== undefined) this.#holdGround(leaf, finer);
      return finer === undefined;
    });
    while (this.#awaited[this.#checked]?.residency.state === 'ready') this.#checked++;
  }

  /** Whether it has all the detail that a focus wants. */
  satisfies(focus: Focus): boolean {
    return this.cut.levelsLeft === 0 && this.cut.foci.includes(focus);
  }

  /** Its meshes of one kind. If they are the same as `before`, that very object comes back. */
  chunks<Mesh>(kind: MeshOrder['kind'], before: DrawnChunks<Mesh>): DrawnChunks<Mesh> {
    const chunks = new Map<string, DrawnChunk<Mesh>>();
    let hasEntrants = false;
    for (const { id, kind: own, residency } of this.#held) {
      if (own !== kind || residency.state !== 'ready' || !residency.chunk) continue;
      chunks.set(id, residency.chunk as DrawnChunk<Mesh>);
      hasEntrants ||= !before.has(id);
    }
    return hasEntrants || chunks.size !== before.size ? chunks : before;
  }

  /** If they are the same as `before`, that very list comes back. */
  voxelColumns(before: readonly Column[]): readonly Column[] {
    const own = this.cut.voxelColumns;
    const isKept = (column: Column, i: number): boolean =>
      column.level === before[i].level && holds(column, before[i]);
    return own.length === before.length && own.every(isKept) ? before : own;
  }

  release(): void {
    this.#residents.release(this.#held);
  }

  /** Undefined while a finer neighbour is still to be meshed. */
  #seamsOf({ sureSeams, across }: Leaf): number | undefined {
    let finer = sureSeams;
    for (const { node, side } of across) {
      const residency = this.#grounds.get(node)?.residency;
      if (residency?.state !== 'ready') return undefined;
      if (residency.borders & (1 << side)) finer |= 1 << (NEIGHBOURS.length - 1 - side);
    }
    return withoutImpliedEdges(finer);
  }

  #holdGround({ node, finerCorners }: Leaf, finer: number): void {
    const { x, y, z, level, simplified, name } = node;
    const id = finer || finerCorners ? `${name}+${finer}.${finerCorners}` : name;
    const request = { x, y, z, level, simplified, finer, finerCorners };
    this.#grounds.set(node, this.#hold({ id, kind: 'ground', request }));
  }

  #hold(order: MeshOrder): Resident {
    const resident = this.#residents.hold(order);
    this.#held.push(resident);
    if (resident.residency.state !== 'ready') this.#awaited.push(resident);
    return resident;
  }
}
