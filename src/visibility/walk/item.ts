import type { Box } from '../../math/space.ts';
import type { CellId } from '../portals/cell-graph.ts';
import type { Building } from './building.ts';

/**
 * How the walk places a draw.
 *
 * - `sky`: first, if the outdoors shows.
 * - `land`: outdoors, culled by its owner. If translucent, it is drawn at the first chance.
 * - `weather`: after the rest of the outdoors, if open land or sky shows.
 * - `emitter`: in the cell that holds its origin.
 * - `thing`: in every cell that its bounds touch, or everywhere if it has none.
 * - `overlay`: after the rest, and never culled, since it shows through walls.
 */
export type Role = 'sky' | 'land' | 'weather' | 'emitter' | 'thing' | 'overlay';

/** One draw that a frame is offered. */
export interface Item {
  readonly name: string;
  readonly role: Role;
  readonly isTranslucent: boolean;
  /** Whether it refracts a copy of the frame, which must have every room in it. */
  readonly readsFrame: boolean;
  /** For a part of a building: which, and the cells that it is seen from. */
  readonly building: Building | undefined;
  readonly cells: readonly (CellId | null)[];
  /** In its own frame. */
  readonly bounds: Box | undefined;
  /** Affine and column-major. */
  readonly toWorld: ArrayLike<number>;
}
