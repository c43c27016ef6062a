// Digs lift the flagstones of cellars, and fills lay them again. No other part of a house ever changes.
import { keep } from '../../math/keep.ts';
import type { Box } from '../../math/space.ts';
import { type Derived, EditCache } from '../edits/edit-cache.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { boxOver, grown, middleOf, overlap } from './frame.ts';
import { type House, pointOfHouse } from './house.ts';
import { LAYOUTS, withHoles } from './layout.ts';
import { flagstonesOf } from './lining.ts';
import { perPlan } from './per-plan.ts';
import { type HousePlan, holedPlan, housePlan } from './plan.ts';
import { type Solid, solidsIn, solidsOf } from './solids.ts';

interface Floor extends Derived {
  readonly holes: readonly Box[];
}

/** What follows from one set of holes. The plan has meshes, so only those who draw should pay for it. */
interface Holed {
  readonly holes: readonly Box[];
  readonly solids: readonly Solid[];
  plan?: HousePlan;
}

const HOUSES_KEPT = 64;

/** Those that bear stairs or furniture stay, so that nothing is left standing on air. */
const looseFlagstonesOf = perPlan((layout, name) => {
  const { box: air } = layout.cellar;
  const standing = solidsOf(name).filter((solid) => overlap(solid, air) && solid.min[1] <= air.min[1]);
  return flagstonesOf(layout).filter(
    (stone) => !standing.some((solid) => overlap(grown(stone, [-0.1, 0.1, -0.1]), solid)),
  );
});

/** Houses as edits have left them. An answer is the same object for as long as its house stays the same. */
export class Cellars {
  readonly #log: EditLog;
  readonly #floors: EditCache<Floor>;
  readonly #holed = new Map<string, Holed>();

  constructor(log: EditLog) {
    this.#log = log;
    this.#floors = new EditCache(log, HOUSES_KEPT);
  }

  solidsOf(house: House): readonly Solid[] {
    return this.#holedOf(house)?.solids ?? solidsOf(house.plan);
  }

  planOf(house: House): HousePlan {
    const holed = this.#holedOf(house);
    if (!holed) return housePlan(house.plan);
    holed.plan ??= holedPlan(house.plan, withHoles(LAYOUTS[house.plan], holed.holes));
    return holed.plan;
  }

  #holedOf(house: House): Holed | undefined {
    if (!this.#log.newestIn(house.bounds)) return undefined;
    const { holes } = this.#floors.get(house.id, () => this.#floorOf(house));
    if (holes.length === 0) return undefined;
    const known = this.#holed.get(house.id);
    if (known?.holes.length === holes.length && holes.every((hole, i) => hole === known.holes[i]))
      return known;

    const solids = solidsIn(withHoles(LAYOUTS[house.plan], holes), house.plan);
    return keep(this.#holed, house.id, { holes, solids }, HOUSES_KEPT);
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
