// Digs lift the flagstones of cellars, and fills lay them again. No other part of a house ever changes.
import { keep } from '../../math/keep.ts';
import { type Box, boxesOverlap, boxOver, grownBy, middleOf } from '../../math/space.ts';
import { type Derived, EditCache } from '../edits/edit-cache.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { flagstonesOf } from './craft/lining.ts';
import { type House, pointOfHouse } from './house.ts';
import { LAYOUTS, type Layout, withHoles } from './layout.ts';
import { perPlan } from './per-plan.ts';
import { type Solid, solidsIn, solidsOf } from './solids.ts';

interface Floor extends Derived {
  readonly holes: readonly Box[];
}

/** What follows from one set of holes. */
export interface Dug {
  readonly layout: Layout;
  readonly solids: readonly Solid[];
}

const HOUSES_KEPT = 64;

/** Those that bear stairs or furniture stay, so that nothing is left standing on air. */
const looseFlagstonesOf = perPlan((layout, name) => {
  const { box: air } = layout.cellar;
  const standing = solidsOf(name).filter((solid) => boxesOverlap(solid, air) && solid.min[1] <= air.min[1]);
  return flagstonesOf(layout).filter(
    (stone) => !standing.some((solid) => boxesOverlap(grownBy(stone, [-0.1, 0.1, -0.1]), solid)),
  );
});

/** Houses as edits have left them. An answer is the same object for as long as its house stays the same. */
export class Cellars {
  readonly #log: EditLog;
  readonly #floors: EditCache<Floor>;
  readonly #dug = new Map<string, Dug>();

  constructor(log: EditLog) {
    this.#log = log;
    this.#floors = new EditCache(log, HOUSES_KEPT);
  }

  solidsOf(house: House): readonly Solid[] {
    return this.dugOf(house)?.solids ?? solidsOf(house.plan);
  }

  /** Undefined while the house's floor is whole. */
  dugOf(house: House): Dug | undefined {
    if (!this.#log.newestIn(house.bounds)) return undefined;
    const { holes } = this.#floors.get(house.id, () => this.#floorOf(house));
    if (holes.length === 0) return undefined;
    const known = this.#dug.get(house.id);
    if (
      known?.layout.holes.length === holes.length &&
      holes.every((hole, i) => hole === known.layout.holes[i])
    )
      return known;

    const layout = withHoles(LAYOUTS[house.plan], holes);
    return keep(this.#dug, house.id, { layout, solids: solidsIn(layout, house.plan) }, HOUSES_KEPT);
  }

  #floorOf(house: House): Floor {
    const stones = looseFlagstonesOf(house.plan);
    const middles = stones.map((stone) => pointOfHouse(house, middleOf(stone)));
    const source = boxOver(middles);
    const strokes = this.#log.near(source).filter(({ op }) => op === 'dig' || op === 'fill');
    const isLifted = (index: number): boolean =>
      strokes.findLast((stroke) => stroke.distanceToShape(...middles[index]) < 0)?.op === 'dig';
    return { source, holes: stones.filter((_, index) => isLifted(index)) };
  }
}
