import { BLOCK_CELLS, type ChunkAir, EXTENTS_PER_BODY, FACES } from '../../mesh/air.ts';
import type { Surface } from '../../mesh/chunk.ts';
import type { Branch } from './branch.ts';
import { type Extent, faceOf, grownWithin } from './extent.ts';

export type ChartedMesh = Surface & { readonly air: ChunkAir };

/** A way out of a cell. */
export interface CavePortal {
  readonly to: CaveCell;
  /** The face of a block that it leaves by. */
  readonly face: number;
  readonly extent: Extent;
}

/** A place that a flood can reach. */
export class CaveCell {
  /** Undefined until they are needed. */
  portals: CavePortal[] | undefined;

  /** The last flood that reached it, and the rectangle of the screen in which that saw it. */
  seenAt = 0;
  left = -Infinity;
  bottom = -Infinity;
  right = Infinity;
  top = Infinity;
  isQueued = false;
}

/** A body of air in one leaf of the tree. It is a cell of its own, unless it is part of the outdoors. */
export class Body extends CaveCell {
  readonly leaf: Branch;
  /** Around its air and its triangles. */
  readonly extent: Extent;
  isOutdoors = false;

  /** A gap has no chart. */
  readonly #chart: ChunkAir | undefined;
  readonly #index: number;

  /** @param air Its number in the chart of the leaf's chunk or, in a gap, the part that it fills. */
  constructor(leaf: Branch, air: number | Extent) {
    super();
    this.leaf = leaf;
    this.#chart = leaf.parent?.mesh?.air;
    this.#index = typeof air === 'number' ? air : 0;
    this.extent =
      typeof air === 'number' ? grownWithin(this.samplesOn(FACES) as Extent, this.margin, leaf.extent) : air;
  }

  get isGap(): boolean {
    return !this.#chart;
  }

  /** How far its air may reach beyond its samples. */
  get margin(): number {
    return this.#chart ? this.leaf.size / BLOCK_CELLS : 0;
  }

  /** The box around its samples on a face, if it has any there. */
  samplesOn(face: number): Extent | undefined {
    if (!this.#chart) return faceOf(this.extent, face);
    const cells = this.#chart.extents;
    const at = 6 * (EXTENTS_PER_BODY * this.#index + face);
    if (cells[at] > cells[at + 3]) return undefined;
    const corner = this.leaf.extent;
    const step = this.margin;
    return [
      corner[0] + step * cells[at],
      corner[1] + step * cells[at + 1],
      corner[2] + step * cells[at + 2],
      corner[0] + step * cells[at + 3],
      corner[1] + step * cells[at + 4],
      corner[2] + step * cells[at + 5],
    ];
  }
}
