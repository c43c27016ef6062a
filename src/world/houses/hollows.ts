// Ground is not drawn in a house, so a fill must leave it empty, or it would be a wall that nobody can see.
import { type Box, boxContains, boxesTouch, grown } from '../../math/space.ts';
import type { Hamlets } from './hamlets.ts';
import { type House, pointInPlan } from './house.ts';
import { LAYOUTS, WALL } from './layout.ts';

/** Metres around a house within which the depth is measured, so that meshes find the face of the ground. */
const MEASURED = 2;

interface Site {
  readonly house: House;
  readonly around: Box;
}

/** The rooms of the houses in a box, each with the thickness of an outer wall all round it. */
export class Hollows {
  readonly #hamlets: Hamlets;
  readonly #box: Box;
  #found: readonly Site[] | undefined;

  constructor(hamlets: Hamlets, box: Box) {
    this.#hamlets = hamlets;
    this.#box = box;
  }

  /** Metres that a point lies within one. It is negative outside them all. */
  depthAt(worldX: number, worldY: number, worldZ: number): number {
    let depth = -Infinity;
    for (const { house, around } of this.#sites) {
      if (!boxContains(around, worldX, worldY, worldZ)) continue;
      const [x, y, z] = pointInPlan(house, [worldX, worldY, worldZ]);
      for (const { box } of LAYOUTS[house.plan].rooms) {
        const { min, max } = box;
        const inRoom = Math.min(x - min[0], max[0] - x, y - min[1], max[1] - y, z - min[2], max[2] - z);
        depth = Math.max(depth, inRoom + WALL.outer);
      }
    }
    return depth;
  }

  /** If not, the depth is -Infinity all through the box. */
  areNear(box: Box): boolean {
    return this.#sites.some(({ around }) => boxesTouch(around, box));
  }

  /** Found on first use, so that opening a save plans no hamlet. */
  get #sites(): readonly Site[] {
    this.#found ??= this.#hamlets
      .reaching(this.#box)
      .map((house) => ({ house, around: grown(house.bounds, MEASURED) }));
    return this.#found;
  }
}
