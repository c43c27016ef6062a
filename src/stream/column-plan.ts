// Shares the land out between voxels and far ground, column by column.
import { type ChunkKey, chunkSize } from '../mesh/chunk.ts';
import type { Column, ColumnSurvey } from '../world/columns.ts';
import { mayDisturb } from '../world/edits/plainness.ts';
import type { Stroke } from '../world/edits/stroke.ts';
import type { World } from '../world/world.ts';
import { FINEST_FAR_LEVEL, nameOfColumn, quartersOf } from './column-layout.ts';
import type { Focus } from './focus.ts';

/** Who draws a column: far ground, voxels, or each a part. */
export type Owner = 'far' | 'voxels' | 'both';

export interface ColumnPlan {
  /** The largest columns that voxels draw whole. Far ground draws all the rest. */
  readonly voxelColumns: readonly Column[];
  /** The chunks in far ground's columns that a lake's surface may pass through. */
  readonly farWater: readonly ChunkKey[];
  /** For a root, or a column whose parent is not far ground's. */
  ownerOf(column: Column): Owner;
}

/** The plan of a stream with no far ground, which has no use for a list of columns. */
export const ALL_VOXELS: ColumnPlan = { voxelColumns: [], farWater: [], ownerOf: () => 'voxels' };

type PlannedWorld = Pick<World, 'recipe'>;
type Surveyed = ColumnSurvey & { readonly column: Column };
type Survey = (columns: readonly Column[]) => Promise<readonly ColumnSurvey[]>;

/** Far ground gets each column that is plain and close to no focus. A column that is close is divided first. */
export class ColumnPlanner {
  readonly #world: PlannedWorld;
  readonly #ask: Survey;
  /** Those that the last plan read, by name. */
  #surveys = new Map<string, Surveyed>();

  constructor(world: PlannedWorld, survey: Survey) {
    this.#world = world;
    this.#ask = survey;
  }

  /** The plan depends on the foci alone. One planner takes one call at a time. */
  async plan(foci: readonly Focus[]): Promise<ColumnPlan> {
    const roots = [...new Map(foci.flatMap((focus) => focus.rootKeys()).map(columnEntry)).values()];
    const surveys = new Map<string, Surveyed>();
    const isClose = (column: Column): boolean => {
      const survey = surveys.get(nameOfColumn(column));
      return survey !== undefined && foci.some((focus) => focus.isCloseTo(column, survey.heights[1]));
    };
    const isDivided = (column: Column): boolean => column.level > FINEST_FAR_LEVEL && isClose(column);

    for (let layer = roots; layer.length > 0; layer = layer.filter(isDivided).flatMap(quartersOf)) {
      await this.#survey(
        layer.filter((column) => foci.some((focus) => focus.reaches(column))),
        surveys,
      );
    }
    this.#surveys = surveys;

    const owners = new Map<string, Owner>();
    const farWater: ChunkKey[] = [];
    const assign = (column: Column): Column[] => {
      const survey = surveys.get(nameOfColumn(column));
      let voxelColumns = survey && (!survey.isPlain || isClose(column)) ? [column] : [];
      if (isDivided(column)) {
        const parts = quartersOf(column).flatMap(assign);
        const isWhole = parts.filter(({ level }) => level === column.level - 1).length === 4;
        voxelColumns = isWhole ? [column] : parts;
      } else if (survey && voxelColumns.length === 0) farWater.push(...this.#waterIn(column, survey));

      const owner = voxelColumns.length === 0 ? 'far' : voxelColumns[0] === column ? 'voxels' : 'both';
      owners.set(nameOfColumn(column), owner);
      return voxelColumns;
    };
    return {
      voxelColumns: roots.flatMap(assign),
      farWater,
      ownerOf: (column) => owners.get(nameOfColumn(column)) ?? 'voxels',
    };
  }

  /** Forgets the surveys that changed strokes may have outdated. */
  forget(changed: readonly Stroke[]): void {
    const { voxelSize } = this.#world.recipe;
    for (const [name, { column, heights }] of this.#surveys) {
      const lattice = { column, voxelSize, top: heights[1] };
      if (changed.some((stroke) => mayDisturb(stroke, lattice))) this.#surveys.delete(name);
    }
  }

  async #survey(columns: readonly Column[], found: Map<string, Surveyed>): Promise<void> {
    const unknown = columns.filter((column) => !this.#surveys.has(nameOfColumn(column)));
    (await this.#ask(unknown)).forEach((survey, i) => {
      this.#surveys.set(nameOfColumn(unknown[i]), { ...survey, column: unknown[i] });
    });
    for (const name of columns.map(nameOfColumn)) found.set(name, this.#surveys.get(name) as Surveyed);
  }

  #waterIn(column: Column, { heights: [lowest] }: ColumnSurvey): ChunkKey[] {
    const { water = -Infinity, voxelSize } = this.#world.recipe;
    // A level on a chunk's face belongs to the chunk below.
    return lowest < water
      ? [{ ...column, y: Math.ceil(water / chunkSize(column.level, voxelSize)) - 1 }]
      : [];
  }
}

const columnEntry = ({ x, z, level }: Column): [string, Column] => [
  nameOfColumn({ x, z, level }),
  { x, z, level },
];
