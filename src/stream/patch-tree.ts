// Chooses the patches of far ground, as in Filip Strugar's CDLOD. A patch is a column's 32 by 32 cells.
import { type Box, clamp, type Vec3, WORLD_LIMIT } from '../math/space.ts';
import { CHUNK_CELLS, chunkSize } from '../mesh/chunk.ts';
import type { Column } from '../world/columns.ts';
import type { Ground } from '../world/ground.ts';
import {
  ALL_SIDES,
  FINEST_FAR_LEVEL,
  gapBetween,
  holds,
  nameOfColumn,
  quartersOf,
  sidesWhere,
} from './column-layout.ts';
import { type Tier, tierOf } from './tiers.ts';

export interface PatchNode extends Column {
  readonly name: string;
  /** Holds all of its ground, in world metres. */
  readonly box: Box;
  readonly parent: PatchNode | undefined;
}

/** Some or all of a node, to be drawn. */
export interface Patch {
  readonly node: PatchNode;
  /** The cells to draw, from 0 to 32. They are fewer than all where voxels or finer patches draw the rest. */
  readonly cells: readonly [left: number, near: number, right: number, far: number];
  /** The sides, as in `SIDES`, whose edges morphing may not make meet their neighbours'. They need deep skirts. */
  readonly looseSides: number;
  readonly tier: Tier;
}

/** What a selection is made for. */
export interface PatchView {
  readonly eye: Vec3;
  /** The columns to leave out. */
  readonly voxelColumns: readonly Column[];
  isInView(box: Box): boolean;
  /** Whether a node can be drawn yet. Its parent stands in for one that cannot. */
  isReady(node: PatchNode): boolean;
}

export interface PatchReach {
  readonly voxelSize: number;
  readonly viewDistance: number;
  readonly detail: number;
}

interface Branch extends PatchNode {
  children: readonly Branch[] | undefined;
}

/** Under this there is no room to morph, and over it the tiles would outgrow a texture. */
const DETAIL_RANGE = [2, 4] as const;
/** Nodes are wanted this much farther out than they are drawn, so that they are ready in time. */
const LOOK_AHEAD = 1.125;
/** A column this many levels down is one cell. */
const CELL_DEPTH = Math.log2(CHUNK_CELLS);

export class PatchTree {
  /** A node splits when the eye is within this many of its widths. */
  readonly detail: number;
  readonly rootLevel: number;
  /** Two heights that all ground lies between. */
  readonly heights: readonly [low: number, high: number];

  readonly #ground: Pick<Ground, 'bounds'>;
  readonly #reach: PatchReach;
  #roots = new Map<string, Branch>();

  constructor(ground: Pick<Ground, 'bounds'>, reach: PatchReach) {
    this.#ground = ground;
    this.#reach = reach;
    this.heights = ground.bounds(-WORLD_LIMIT, -WORLD_LIMIT, WORLD_LIMIT, WORLD_LIMIT);
    this.detail = clamp(reach.detail, ...DETAIL_RANGE);
    this.rootLevel = FINEST_FAR_LEVEL;
    while (this.#splitDistance(this.rootLevel) < reach.viewDistance) this.rootLevel++;
  }

  /** About the most nodes that are wanted at once. */
  get mostWanted(): number {
    const radius = LOOK_AHEAD * this.detail;
    const splitsEachLevel = Math.PI * radius * radius + 4 * radius + 4;
    return Math.ceil(splitsEachLevel * (1 + 4 * (this.rootLevel - FINEST_FAR_LEVEL)));
  }

  /**
   * The distances, in a node's own widths, over which its vertices move onto its parent's surface. The move
   * begins beyond the far corner of any node that is split, and ends where the parent takes over.
   */
  get morphRange(): [start: number, end: number] {
    return [this.detail + Math.SQRT2, 2 * this.detail];
  }

  /**
   * Distances to nodes and vertices all use this one height for the eye. With heights of their own, a vertex
   * could be any distance beyond its node's nearest point, and neighbours would morph out of step.
   */
  clearanceOf(eye: Vec3): number {
    return Math.max(0, eye[1] - this.heights[1]);
  }

  /** The patches that cover all ground in view once, except that in voxel columns. The nearest come first. */
  select(view: PatchView): Patch[] {
    const { eye, isInView, isReady } = view;
    const patches: Patch[] = [];
    let hasStandIns = false;

    /** Draws `part` with its own node if it is one that is ready, and otherwise with a piece of `ancestor`. */
    const cover = (part: Branch | Column, ancestor: Branch | undefined, around: readonly Column[]): void => {
      if ('box' in part && !isInView(part.box)) return;
      const touching = around.length > 0 ? around.filter((column) => gapBetween(column, part) <= 0) : around;
      if (touching.some((column) => holds(column, part))) return;

      const node = 'box' in part && isReady(part) ? part : ancestor;
      hasStandIns ||= 'box' in part && node !== part;
      if (!node) return;

      if (node === part && this.#isSplit(node, eye)) {
        for (const child of this.#nearestFirst(this.#childrenOf(node), eye)) cover(child, node, touching);
      } else if (node.level - part.level < CELL_DEPTH && touching.some((column) => holds(part, column))) {
        for (const quarter of quartersOf(part)) cover(quarter, node, touching);
      } else {
        const looseSides = sidesWhere(part, (beside) =>
          touching.some((column) => gapBetween(column, beside) < 0),
        );
        patches.push({ node, cells: cellsOf(part, node), looseSides, tier: tierOf(node.box, eye) });
      }
    };
    for (const root of this.#nearestFirst(this.#plant(eye), eye)) cover(root, undefined, view.voxelColumns);
    return hasStandIns ? patches.map((patch) => ({ ...patch, looseSides: ALL_SIDES })) : patches;
  }

  /** The nodes that `select` would like for this eye, parents before children, and the nearest first. */
  wanted({ eye, voxelColumns, isInView }: Omit<PatchView, 'isReady'>, looksAhead = false): PatchNode[] {
    const margin = looksAhead ? LOOK_AHEAD : 1;
    const nodes: PatchNode[] = [];
    const visit = (siblings: readonly Branch[], around: readonly Column[]): void => {
      for (const node of this.#nearestFirst(siblings, eye)) {
        if (!isInView(node.box) || around.some((column) => holds(column, node))) continue;
        nodes.push(node);
        if (this.#isSplit(node, eye, margin)) {
          visit(
            this.#childrenOf(node),
            around.filter((column) => holds(node, column)),
          );
        } else if (!this.#isSplit(node, eye, 2 * LOOK_AHEAD)) node.children = undefined;
      }
    };
    visit(this.#plant(eye, margin), voxelColumns);
    return nodes;
  }

  #splitDistance(level: number): number {
    return this.detail * chunkSize(level, this.#reach.voxelSize);
  }

  #isSplit(node: Column, eye: Vec3, margin = 1): boolean {
    return (
      node.level > FINEST_FAR_LEVEL && this.#distanceTo(node, eye) < margin * this.#splitDistance(node.level)
    );
  }

  #distanceTo({ x, z, level }: Column, eye: Vec3): number {
    const size = chunkSize(level, this.#reach.voxelSize);
    const across = Math.max(0, x * size - eye[0], eye[0] - (x + 1) * size);
    const along = Math.max(0, z * size - eye[2], eye[2] - (z + 1) * size);
    const above = this.clearanceOf(eye);
    return Math.sqrt(across * across + along * along + above * above);
  }

  #nearestFirst(nodes: readonly Branch[], eye: Vec3): Branch[] {
    return nodes.toSorted((a, b) => this.#distanceTo(a, eye) - this.#distanceTo(b, eye));
  }

  /** The roots within the view distance. Those that are well beyond it are forgotten. */
  #plant(eye: Vec3, margin = 1): Branch[] {
    const { viewDistance, voxelSize } = this.#reach;
    const level = this.rootLevel;
    const size = chunkSize(level, voxelSize);
    const limit = Math.floor(WORLD_LIMIT / size) - 1;
    const indexAt = (metres: number): number => clamp(Math.floor(metres / size), -limit, limit - 1);
    for (const root of this.#roots.values()) {
      if (this.#distanceTo(root, eye) > 2 * viewDistance) this.#roots.delete(root.name);
    }

    const roots: Branch[] = [];
    const radius = margin * viewDistance;
    for (let z = indexAt(eye[2] - radius); z <= indexAt(eye[2] + radius); z++) {
      for (let x = indexAt(eye[0] - radius); x <= indexAt(eye[0] + radius); x++) {
        const column = { x, z, level };
        if (this.#distanceTo(column, eye) >= radius) continue;
        const root = this.#roots.get(nameOfColumn(column)) ?? this.#createNode(column, undefined);
        this.#roots.set(root.name, root);
        roots.push(root);
      }
    }
    return roots;
  }

  #childrenOf(node: Branch): readonly Branch[] {
    node.children ??= quartersOf(node).map((quarter) => this.#createNode(quarter, node));
    return node.children;
  }

  #createNode(column: Column, parent: Branch | undefined): Branch {
    const { x, z, level } = column;
    const size = chunkSize(level, this.#reach.voxelSize);
    const [low, high] = this.#ground.bounds(x * size, z * size, (x + 1) * size, (z + 1) * size);
    const box: Box = { min: [x * size, low, z * size], max: [(x + 1) * size, high, (z + 1) * size] };
    return { x, z, level, name: nameOfColumn(column), box, parent, children: undefined };
  }
}

/** The cells of `node` that a column inside it covers. */
function cellsOf(part: Column, node: Column): Patch['cells'] {
  const parts = 1 << (node.level - part.level);
  const width = CHUNK_CELLS / parts;
  const [left, near] = [(part.x - node.x * parts) * width, (part.z - node.z * parts) * width];
  return [left, near, left + width, near + width];
}
