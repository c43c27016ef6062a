import type { Box, Vec3 } from '../../math/space.ts';
import type { ScreenBounds, Sight } from '../sight.ts';
import type { CaveFlood } from './cave-flood.ts';
import { cubeAt } from './extent.ts';

/** A box must reach this many voxels into a cell to be seen in it, or each chunk would show with its neighbours. */
const INSET = 1e-2;

const reachesLandscape = (flood: CaveFlood): boolean => flood.reachesLandscape;

/** The part of a wider sight that any of some floods reached. */
export class CaveSight implements Sight {
  wider!: Sight;
  floods: readonly CaveFlood[] = [];

  readonly #voxelSize: number;
  readonly #box = cubeAt(0, 0, 0, 0);

  constructor(voxelSize: number) {
    this.#voxelSize = voxelSize;
  }

  get eye(): Vec3 {
    return this.wider.eye;
  }

  get viewProjection(): ArrayLike<number> {
    return this.wider.viewProjection;
  }

  get nearReach(): number {
    return this.wider.nearReach;
  }

  get pixelsPerRadian(): number {
    return this.wider.pixelsPerRadian;
  }

  get bounds(): ScreenBounds {
    return this.wider.bounds;
  }

  get seesLandscape(): boolean {
    return this.wider.seesLandscape && this.floods.some(reachesLandscape);
  }

  mayShow(box: Box): boolean {
    if (!this.wider.mayShow(box)) return false;
    for (let axis = 0; axis < 3; axis++) {
      const low = box.min[axis] / this.#voxelSize;
      const high = box.max[axis] / this.#voxelSize;
      // Something flat may lie on the very face between two cells.
      const inset = high - low > 4 * INSET ? INSET : -INSET;
      this.#box[axis] = low + inset;
      this.#box[axis + 3] = high - inset;
    }
    for (const flood of this.floods) if (flood.mayShow(this.#box)) return true;
    return false;
  }
}
