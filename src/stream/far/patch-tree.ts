// Chooses the patches of far ground, as in Filip Strugar's CDLOD. A patch is a column's 32 by 32 cells.
import { type Box, clamp, type Vec3, WORLD_LIMIT } from '../../math/space.ts';
import { chunkSize, keyLimit } from '../../mesh/chunk.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { ALL_SIDES, FINEST_FAR_LEVEL, nameOfColumn, quartersOf } from '../detail/column-layout.ts';
import { layoutAround, type Piece, piecesOf, type VoxelLayout } from './patch-pieces.ts';
import { type Tier, tierOf } from './tiers.ts';

export interface PatchNode extends Column {
  readonly name: string;
  /** Holds all of its ground, in world metres. */
  readonly box: Box;
  readonly parent: PatchNode | undefined;
}

/** Some or all of a node, to be drawn. Voxels or finer patches draw the rest. */
export interface Patch extends Piece {
  readonly node: PatchNode;
  /** For the eye of the latest selection. */
  tier: Tier;
}

/** What a selection is made for. */
export interface PatchView {
  readonly eye: Vec3;
  /** The columns to leave out. Selection allocates nothing while this stays the same object. */
  readonly voxels: VoxelLayout;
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
  readonly parent: Branch | undefined;
  children: readonly Branch[] | undefined;
  /** The layout that it last met, the part of that around it, and the patches that draw it under that. */
  layout: VoxelLayout | undefined;
  around: VoxelLayout;
  patches: readonly Patch[] | undefined;
}

/** Far ground alone. */
export const NO_VOXELS: VoxelLayout = { sets: 1, columns: [] };

/** Under this there is no room to morph, and over it the tiles would outgrow a texture. */
const DETAIL_RANGE = [2, 4] as const;
/** Nodes are wanted this much farther out than they are drawn, so that they are ready in time. */
const LOOK_AHEAD = 1.125;

export class PatchTree {
  /** A node splits when the eye is within this many of its widths. */
  readonly detail: number;
  readonly rootLevel: number;
  /** Two heights that all ground lies between. */
  readonly heights: readonly [low: number, high: number];

  readonly #ground: Pick<Ground, 'bounds'>;
  readonly #reach: PatchReach;
  /** All that an eye anywhere over the root `#home` may want, nearest first. */
  #roots: readonly Branch[] = [];
  #home: Column | undefined;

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

  /** Fills `patches` with those that cover all ground in view once, except that of voxels. The nearest come first. */
  select(view: PatchView, patches: Patch[] = []): Patch[] {
    patches.length = 0;
    let isWhole = true;
    for (const root of this.#rootsAround(view.eye)) {
      if (this.#distanceTo(root, view.eye) >= this.#reach.viewDistance) continue;
      isWhole = this.#cover(root, view, patches) && isWhole;
    }
    for (let i = 0; i < patches.length; i++) {
      if (!isWhole) patches[i] = { ...patches[i], looseSides: ALL_SIDES };
      patches[i].tier = tierOf(patches[i].node.box, view.eye);
    }
    return patches;
  }

  /** The nodes that `select` would like for this eye, parents before children, and the nearest first. */
  wanted({ eye, voxels, isInView }: Omit<PatchView, 'isReady'>, looksAhead = false): PatchNode[] {
    const margin = looksAhead ? LOOK_AHEAD : 1;
    const nodes: PatchNode[] = [];
    const visit = (node: Branch): void => {
      // Looking ahead takes no notice of voxels, and must not undo what selection remembers of them.
      if (!isInView(node.box) || (voxels !== NO_VOXELS && meet(node, voxels).sets === 0)) return;
      nodes.push(node);
      if (this.#isSplit(node, eye, margin)) {
        const nearest = nearestQuarter(node, eye);
        for (let i = 0; i < 4; i++) visit(this.#childrenOf(node)[nearest ^ i]);
      } else if (!this.#isSplit(node, eye, 2 * LOOK_AHEAD)) node.children = undefined;
    };
    for (const root of this.#rootsAround(eye)) {
      if (this.#distanceTo(root, eye) < margin * this.#reach.viewDistance) visit(root);
    }
    return nodes;
  }

  /** Adds the patches of a node, and returns false if a parent had to stand in for any. */
  #cover(node: Branch, view: PatchView, patches: Patch[]): boolean {
    if (!view.isInView(node.box) || meet(node, view.voxels).sets === 0) return true;
    if (!view.isReady(node)) {
      if (node.parent) patches.push(...patchesOf(node, node.parent));
      return false;
    }
    if (!this.#isSplit(node, view.eye)) {
      node.patches ??= patchesOf(node, node);
      for (const patch of node.patches) patches.push(patch);
      return true;
    }
    const children = this.#childrenOf(node);
    const nearest = nearestQuarter(node, view.eye);
    let isWhole = true;
    for (let i = 0; i < 4; i++) isWhole = this.#cover(children[nearest ^ i], view, patches) && isWhole;
    return isWhole;
  }

  #splitDistance(level: number): number {
    return this.detail * chunkSize(level, this.#reach.voxelSize);
  }

  #isSplit(node: PatchNode, eye: Vec3, margin = 1): boolean {
    return (
      node.level > FINEST_FAR_LEVEL && this.#distanceTo(node, eye) < margin * this.#splitDistance(node.level)
    );
  }

  #distanceTo({ box: { min, max } }: PatchNode, eye: Vec3): number {
    const across = Math.max(0, min[0] - eye[0], eye[0] - max[0]);
    const along = Math.max(0, min[2] - eye[2], eye[2] - max[2]);
    const above = this.clearanceOf(eye);
    return Math.sqrt(across * across + along * along + above * above);
  }

  #rootsAround(eye: Vec3): readonly Branch[] {
    const level = this.rootLevel;
    const size = chunkSize(level, this.#reach.voxelSize);
    const x = Math.floor(eye[0] / size);
    const z = Math.floor(eye[2] / size);
    if (this.#home?.x === x && this.#home.z === z) return this.#roots;
    this.#home = { x, z, level };

    const known = new Map(this.#roots.map((root) => [root.name, root]));
    const limit = keyLimit(level, this.#reach.voxelSize);
    const widths = Math.ceil((LOOK_AHEAD * this.#reach.viewDistance) / size);
    const offsets = Array.from({ length: 2 * widths + 1 }, (_, i) => i - widths);
    this.#roots = offsets
      .flatMap((dz) => offsets.map((dx) => ({ x: x + dx, z: z + dz, level, away: dx * dx + dz * dz })))
      .filter((column) => [column.x, column.z].every((index) => index >= -limit && index < limit))
      .sort((a, b) => a.away - b.away)
      .map((column) => known.get(nameOfColumn(column)) ?? this.#createNode(column, undefined));
    return this.#roots;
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
    const name = nameOfColumn(column);
    return {
      x,
      z,
      level,
      name,
      box,
      parent,
      children: undefined,
      layout: undefined,
      around: NO_VOXELS,
      patches: undefined,
    };
  }
}

/** The part of a layout that is around a node. Its parent must have met the same one. */
function meet(node: Branch, layout: VoxelLayout): VoxelLayout {
  if (node.layout !== layout) {
    node.layout = layout;
    node.around = layoutAround(node, node.parent?.around ?? layout);
    node.patches = undefined;
  }
  return node.around;
}

/** Draws `part` with `node`, which is itself or its parent. */
function patchesOf(part: Branch, node: Branch): Patch[] {
  return piecesOf(part, node, part.around).map(({ cells, looseSides, sets }) => ({
    node,
    cells,
    looseSides,
    sets,
    tier: 'far',
  }));
}

/** Flipping the bits of this index leads on to the farther ones. */
function nearestQuarter({ box: { min, max } }: PatchNode, eye: Vec3): number {
  return (2 * eye[0] > min[0] + max[0] ? 1 : 0) | (2 * eye[2] > min[2] + max[2] ? 2 : 0);
}
