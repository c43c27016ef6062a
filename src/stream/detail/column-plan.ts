// Shares the land out between voxels and far ground, column by column.
import { levelDistance } from '../../math/space.ts';
import { type ChunkKey, chunkSize } from '../../mesh/chunk.ts';
import type { Column, ColumnSurvey } from '../../world/chunks/columns.ts';
import { coarsestLevelWith } from '../../world/chunks/resolution.ts';
import { mayDisturb } from '../../world/edits/plainness.ts';
import type { Stroke } from '../../world/edits/stroke.ts';
import type { World } from '../../world/world.ts';
import { FINEST_FAR_LEVEL, holds, quartersOf } from './column-layout.ts';
import type { Focus } from './focus.ts';

/** Who draws a column: far ground, voxels, or each a part. */
type Owner = 'far' | 'voxels' | 'both';

export type Stage = 'sketch' | 'draft' | 'final';

export interface ColumnPlan {
  /** The largest columns that voxels draw whole. Far ground draws all the rest. */
  readonly voxelColumns: readonly Column[];
  /** The chunks in far ground's columns that a lake's surface may pass through. */
  readonly farWater: readonly ChunkKey[];
  /** A new place gets a sketch, then a draft with all but its distant mouths, so that near ground need not wait. */
  readonly stage: Stage;
  /** For a root, or a column whose parent is not far ground's. It holds until the next plan begins. */
  ownerOf(column: Column): Owner;
}

/** The plan of a stream with no far ground, which has no use for a list of columns. */
export const ALL_VOXELS: ColumnPlan = {
  voxelColumns: [],
  farWater: [],
  stage: 'final',
  ownerOf: () => 'voxels',
};

/** A sketch takes this share of the detail, and no finer column than this: about a sixth of the columns. */
const SKETCH = { detail: 1 / 4, level: 5 };
/** A place is new when no focus of the last plan was within the width of a chunk of this level. */
const NEW_PLACE_LEVEL = 6;

type PlannedWorld = Pick<World, 'recipe'>;
type Survey = (columns: readonly Column[]) => Promise<readonly ColumnSurvey[]>;

interface ColumnNode extends Column {
  survey: ColumnSurvey | undefined;
  /** What the last plan made of it. One that no focus reaches is nobody's, which passes for far ground's. */
  isReached: boolean;
  isClose: boolean;
  quarters: readonly ColumnNode[] | undefined;
  owner: Owner;
}

/**
 * Far ground gets each column that is plain and close to no focus. A column is divided first if it is close, or
 * holds a mouth, which only the finest columns can show.
 */
export class ColumnPlanner {
  readonly #world: PlannedWorld;
  readonly #ask: Survey;
  readonly #mouthLevel: number;
  #roots: readonly ColumnNode[] = [];
  #foci: readonly Focus[] = [];
  #stage: Stage = 'final';

  constructor(world: PlannedWorld, survey: Survey) {
    this.#world = world;
    this.#ask = survey;
    this.#mouthLevel = coarsestLevelWith('mouths', world.recipe.voxelSize);
  }

  /** A final plan depends on the foci alone. One planner takes one call at a time. */
  async plan(foci: readonly Focus[]): Promise<ColumnPlan> {
    // Never two sketches running, or a very fast eye would see nothing else.
    const sketched = this.#stage === 'sketch' ? [] : foci.filter((focus) => this.#isNewPlace(focus));
    const known = foci.filter((focus) => !sketched.includes(focus));
    this.#foci = foci;
    this.#stage = sketched.length > 0 ? 'sketch' : this.#stage === 'sketch' ? 'draft' : 'final';
    this.#plant(foci.flatMap((focus) => focus.rootKeys()));

    for (let layer = this.#roots; layer.length > 0; layer = layer.flatMap(({ quarters }) => quarters ?? [])) {
      for (const node of layer) node.isReached = foci.some((focus) => focus.reaches(node));
      await this.#survey(layer.filter(({ isReached, survey }) => isReached && !survey));
      for (const node of layer) this.#divide(node, known, sketched);
    }

    const farWater: ChunkKey[] = [];
    return {
      voxelColumns: this.#roots.flatMap((root) => this.#assign(root, farWater)),
      farWater,
      stage: this.#stage,
      ownerOf: (column) => this.#find(column)?.owner ?? 'voxels',
    };
  }

  /** Forgets the surveys that changed strokes may have outdated. */
  forget(changed: readonly Stroke[], nodes = this.#roots): void {
    const { voxelSize } = this.#world.recipe;
    for (const column of nodes) {
      const top = column.survey?.heights[1] ?? Infinity;
      if (changed.some((stroke) => mayDisturb(stroke, { column, voxelSize, top }))) column.survey = undefined;
      this.forget(changed, column.quarters ?? []);
    }
  }

  #isNewPlace({ eye }: Focus): boolean {
    const reach = chunkSize(NEW_PLACE_LEVEL, this.#world.recipe.voxelSize);
    return this.#foci.every((known) => levelDistance(known.eye, eye) > reach);
  }

  #plant(columns: readonly Column[]): void {
    const roots: ColumnNode[] = [];
    for (const column of columns) {
      if (roots.some((root) => holds(root, column))) continue;
      roots.push(this.#roots.find((root) => holds(root, column)) ?? createNode(column));
    }
    this.#roots = roots;
  }

  async #survey(nodes: readonly ColumnNode[]): Promise<void> {
    if (nodes.length === 0) return;
    (await this.#ask(nodes.map(bareColumn))).forEach((survey, i) => {
      nodes[i].survey = survey;
    });
  }

  #divide(node: ColumnNode, known: readonly Focus[], sketched: readonly Focus[]): void {
    const { level, quarters } = node;
    const survey = node.isReached ? node.survey : undefined;
    const isWithin = (foci: readonly Focus[], shareOfDetail: number): boolean =>
      survey !== undefined && foci.some((focus) => focus.isCloseTo(node, survey.heights[1], shareOfDetail));

    node.isClose = isWithin(known, 1);
    const isSketched = level > SKETCH.level && isWithin(sketched, SKETCH.detail);
    // Mouths are kept as far as the parent of the coarsest column that knows of them is sure to be divided.
    const showsMouth =
      survey?.hasMouth &&
      (quarters || this.#stage === 'final') &&
      isWithin(known, 2 ** (this.#mouthLevel + 1 - level));
    const isDivided = level > FINEST_FAR_LEVEL && (node.isClose || isSketched || showsMouth);
    node.quarters = isDivided ? (quarters ?? quartersOf(node).map(createNode)) : undefined;
  }

  /** Sets the owners of a column and of those in it, and returns the largest that are voxels'. */
  #assign(node: ColumnNode, farWater: ChunkKey[]): Column[] {
    const { quarters } = node;
    const survey = node.isReached ? node.survey : undefined;
    if (quarters) {
      const parts = quarters.flatMap((quarter) => this.#assign(quarter, farWater));
      // A column that is shared is split, and so are its mouths' columns, down to the finest.
      const isWhole = !survey?.hasMouth && quarters.every(({ owner }) => owner === 'voxels');
      node.owner = isWhole ? 'voxels' : parts.length > 0 ? 'both' : 'far';
      if (!isWhole) return parts;
    } else {
      node.owner = survey && (node.isClose || !survey.isPlain) ? 'voxels' : 'far';
      if (survey && node.owner === 'far') this.#addWater(node, survey, farWater);
    }
    return node.owner === 'voxels' ? [bareColumn(node)] : [];
  }

  #find(column: Column): ColumnNode | undefined {
    let node = this.#roots.find((root) => holds(root, column));
    while (node && node.level > column.level) {
      const depth = node.level - column.level - 1;
      node = node.quarters?.[((column.x >> depth) & 1) + 2 * ((column.z >> depth) & 1)];
    }
    return node;
  }

  #addWater({ x, z, level }: Column, { heights: [lowest] }: ColumnSurvey, farWater: ChunkKey[]): void {
    const { water = -Infinity, voxelSize } = this.#world.recipe;
    // A level on a chunk's face belongs to the chunk below.
    if (lowest < water) farWater.push({ x, y: Math.ceil(water / chunkSize(level, voxelSize)) - 1, z, level });
  }
}

const bareColumn = ({ x, z, level }: Column): Column => ({ x, z, level });

function createNode({ x, z, level }: Column): ColumnNode {
  return {
    x,
    z,
    level,
    survey: undefined,
    isReached: false,
    isClose: false,
    quarters: undefined,
    owner: 'far',
  };
}
