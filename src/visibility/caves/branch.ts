import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { Body, ChartedMesh } from './body.ts';
import { cubeAt, type Extent, encloses, overlap } from './extent.ts';

/** A cube of an octree over the chunks on show. Its leaves are the blocks of those chunks, and the gaps between. */
export class Branch {
  readonly extent: Extent;
  readonly parent: Branch | undefined;
  /** Its place among its parent's children: X fastest, then Y, then Z. */
  readonly octant: number;
  /** Undefined for a leaf. Leaves are made only when they are needed. */
  children: (Branch | undefined)[] | undefined;
  /** For a chunk: its mesh, and whether all its air is outdoors. */
  mesh: ChartedMesh | undefined;
  isOpen = false;
  /** For a leaf: its air. */
  bodies: readonly Body[] | undefined;
  /** Whether it holds a chunk that is not open. */
  hasCaves = false;
  /** The last flood that reached a cave cell in it. */
  seenAt = 0;

  constructor(extent: Extent, parent?: Branch, octant = 0) {
    this.extent = extent;
    this.parent = parent;
    this.octant = octant;
  }

  /** An empty tree with room for these cubes, whose branches lie on the chunks' own grid. */
  static around(cubes: readonly Extent[]): Branch {
    const all = [...(cubes[0] ?? cubeAt(0, 0, 0, 0))];
    for (const cube of cubes) {
      for (let axis = 0; axis < 3; axis++) {
        all[axis] = Math.min(all[axis], cube[axis]);
        all[axis + 3] = Math.max(all[axis + 3], cube[axis + 3]);
      }
    }
    let half = CHUNK_CELLS;
    while (half < Math.max(all[3] - all[0], all[4] - all[1], all[5] - all[2])) half *= 2;
    const [x, y, z] = all.map((at) => Math.floor(at / half) * half);
    return new Branch(cubeAt(x, y, z, 2 * half));
  }

  get size(): number {
    return this.extent[3] - this.extent[0];
  }

  /** A bit for each octant that a box reaches into, given that it reaches into the cube. */
  octantsUnder(box: Extent): number {
    const { extent } = this;
    const x = (extent[0] + extent[3]) / 2;
    const y = (extent[1] + extent[4]) / 2;
    const z = (extent[2] + extent[5]) / 2;
    return (
      ((box[0] < x ? 0x55 : 0) | (box[3] > x ? 0xaa : 0)) &
      ((box[1] < y ? 0x33 : 0) | (box[4] > y ? 0xcc : 0)) &
      ((box[2] < z ? 0x0f : 0) | (box[5] > z ? 0xf0 : 0))
    );
  }

  /** A child, which is made if it is missing. */
  child(octant: number): Branch {
    this.children ??= new Array(8);
    const known = this.children[octant];
    if (known) return known;
    const { extent } = this;
    const half = this.size / 2;
    const x = extent[0] + (octant & 1 ? half : 0);
    const y = extent[1] + (octant & 2 ? half : 0);
    const z = extent[2] + (octant & 4 ? half : 0);
    const made = new Branch(cubeAt(x, y, z, half), this, octant);
    this.children[octant] = made;
    return made;
  }

  /** Puts a chunk in the tree, and returns its branch. */
  plant(cube: Extent, mesh: ChartedMesh): Branch {
    let branch: Branch = this;
    while (branch.size > cube[3] - cube[0]) branch = branch.child(31 - Math.clz32(branch.octantsUnder(cube)));
    branch.mesh = mesh;
    branch.children = new Array(8);
    return branch;
  }

  /** The leaves anywhere in the tree that a box reaches into. With `asChunks`, a chunk stands for its blocks. */
  leavesIn(box: Extent, asChunks = false, found: Branch[] = []): Branch[] {
    let branch: Branch = this;
    while (branch.parent && !encloses(branch.extent, box)) branch = branch.parent;
    found.length = 0;
    if (overlap(branch.extent, box)) branch.#list(box, asChunks, found);
    return found;
  }

  #list(box: Extent, asChunks: boolean, found: Branch[]): void {
    if (!this.children || (asChunks && this.mesh)) {
      found.push(this);
      return;
    }
    for (let octants = this.octantsUnder(box), octant = 0; octants !== 0; octants >>= 1, octant++) {
      if (octants & 1) this.child(octant).#list(box, asChunks, found);
    }
  }
}
