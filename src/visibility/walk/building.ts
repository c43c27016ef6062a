import type { Box } from '../../math/space.ts';
import type { CellGraph } from '../portals/cell-graph.ts';

/** Cells and portals, placed in a world. */
export interface Building {
  /** Names it in transcripts and events. */
  readonly id: string;
  /** In the building's own frame. It holds the state of the doors, so use `clone` for each building of a plan. */
  readonly graph: CellGraph;
  /** From that frame to the world's, and back: affine and column-major. */
  readonly toWorld: ArrayLike<number>;
  readonly fromWorld: ArrayLike<number>;
  /** In the world. It holds the shell and every cell. */
  readonly bounds: Box;
}
