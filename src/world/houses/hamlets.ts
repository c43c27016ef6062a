// At most one hamlet to each square of the land, on its gentlest dry ground, and near a cave's mouth if it can be.
import type * as z from 'zod/mini';
import { integer, list, number, object, oneOf, range, setting } from '../../math/schema.ts';
import {
  advance,
  type Box,
  boxAround,
  boxesTouch,
  headingBetween,
  levelDistance,
  type Vec3,
} from '../../math/space.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { LandmarkFinder } from '../places/landmarks.ts';
import { type CachedPerCell, cached, gatherCells, visitCells } from '../planners/cells.ts';
import type { Dice } from '../planners/dice.ts';
import type { Routes } from '../planners/routes.ts';
import { HOUSE_PLANS, type PlanName } from './blueprints.ts';
import type { House } from './house.ts';
import { pointOfHouse } from './house.ts';
import { CELLAR_FLOOR, FOOTING, LAYOUTS } from './layout.ts';
import { type Hamlet, planHamlet } from './siting/hamlet.ts';
import { GREEN_RADIUS, type Land } from './siting/lanes.ts';
import { surveyOf } from './siting/survey.ts';

export const hamletsSchema = object({
  spacing: setting(
    number(300, 100_000),
    1000,
    'Metres along the squares of land, each of which has at most one hamlet.',
  ),
  chance: setting(
    number(0, 1),
    1,
    'The share of squares that try for one. The square at the origin always does.',
  ),
  houses: setting(
    range(1, 1000, integer),
    [5, 12],
    'How many houses a hamlet has. Where the ground has no room for the fewest, there is none.',
  ),
  plans: setting(
    list(oneOf(HOUSE_PLANS), 1, 32),
    HOUSE_PLANS,
    'The plans to build, in equal shares. Repeat one for more of it.',
  ),
});
export type HamletsRecipe = z.output<typeof hamletsSchema>;

/** Sites are chosen from heights this many metres apart, no farther than `reach` from the middle of a square. */
const SURVEY = { step: 26, reach: 400, window: 2, steepest: 0.15, leastGentle: 9 };
const SITES_TRIED = 6;
/** Metres from a mouth to the green that suits it best. */
const FROM_MOUTH = 75;
/** Metres that a cellar's floor stays above the water, and above the seal of the strata. */
const FREEBOARD = 0.8;
/** Metres of bank and lane that lie beyond where the land allows anything. */
const FRINGE = 16;

/** No part of a house is this far above or below the natural ground, in metres. */
const TALLEST = 14;

/** A circle that nothing may stand in, on ground below `top`. */
interface KeepOut {
  readonly center: Vec3;
  readonly radius: number;
  readonly top: number;
}

/** The approach to a mouth, the crag over it, and the way down while it is shallow. */
function keepOutsOf(path: readonly Vec3[]): KeepOut[] {
  const inward = headingBetween(path[0], path[1]);
  return [
    { center: advance(path[0], inward, -14), radius: 18, top: Infinity },
    { center: advance(path[0], inward, 24), radius: 42, top: Infinity },
    ...path
      .filter((_, index) => index % 3 === 0)
      .map((center) => ({ center, radius: 10, top: center[1] + 14 })),
  ];
}

export class Hamlets {
  /** Metres along the squares. Square (0, 0) is centred on the origin. */
  readonly spacing: number;
  readonly plans: readonly PlanName[];
  /** The hamlet of a square, which lies wholly inside it. The first call for a square plans it. */
  readonly at: CachedPerCell<Hamlet | undefined>;

  readonly #recipe: HamletsRecipe;
  readonly #ground: Ground;
  readonly #routes: () => Routes | undefined;
  readonly #dice: Dice;
  /** No plot or lane is lower. */
  readonly #lowest: number;
  /** Metres from a green to the farthest house. */
  readonly #reach: number;

  constructor(recipe: HamletsRecipe, ground: Ground, routes: () => Routes | undefined, workshop: Workshop) {
    const { water = -Infinity, lowest = -Infinity } = workshop.layer;
    this.spacing = recipe.spacing;
    this.plans = recipe.plans;
    this.#recipe = recipe;
    this.#ground = ground;
    this.#routes = routes;
    this.#dice = workshop.dice;
    this.#lowest = Math.max(water, lowest) + FREEBOARD - CELLAR_FLOOR;
    this.#reach = Math.ceil(50 + 18 * Math.sqrt(recipe.houses[1]));
    const needed = 2 * (this.#reach + FRINGE);
    if (needed > recipe.spacing) {
      workshop.refuse(
        `has a spacing of ${recipe.spacing}; ${recipe.houses[1]} houses need at least ${needed}`,
      );
    }
    this.at = cached((x, z) => this.#plan(x, z), 32);
  }

  /** The hamlets of all the squares that a box touches. */
  over(box: Box): Hamlet[] {
    return gatherCells(this.spacing, box, this.at);
  }

  /** The houses whose bounds touch a box. */
  touching(box: Box): House[] {
    const found: House[] = [];
    for (const { bounds, houses } of this.over(box)) {
      if (!boxesTouch(bounds, box)) continue;
      for (const house of houses) if (boxesTouch(house.bounds, box)) found.push(house);
    }
    return found;
  }

  /** As `touching`, but it plans no hamlet for a box that is far above or below the ground. */
  reaching(box: Box): House[] {
    let isPlanned = true;
    visitCells({ spacing: this.spacing, overhang: 0 }, box, (x, z) => {
      isPlanned &&= this.at.isKnown(x, z);
    });
    return isPlanned || this.mayStandIn(box) ? this.touching(box) : [];
  }

  /** False is a proof that no house touches a box. It plans nothing. */
  mayStandIn({ min, max }: Box): boolean {
    if (max[1] < this.#lowest + FOOTING || min[1] > this.#ground.maxDisplacement + TALLEST) return false;
    const [low, high] = this.#ground.bounds(min[0], min[2], max[0], max[2]);
    return max[1] >= low - TALLEST && min[1] <= high + TALLEST;
  }

  finders(): LandmarkFinder[] {
    return [
      {
        kind: 'hamlet',
        over: (box) => this.over(box).map(({ id, position }) => ({ id, kind: 'hamlet', position })),
      },
      {
        kind: 'house',
        over: (box) =>
          this.over(box)
            .flatMap(({ houses }) => houses)
            .map((house) => {
              const [x, , z] = LAYOUTS[house.plan].apertures[0].frame.at(0, 0, 1.6);
              return { id: house.id, kind: 'house', position: pointOfHouse(house, [x, 0, z]) };
            }),
      },
    ];
  }

  #plan(x: number, z: number): Hamlet | undefined {
    const { spacing, chance, houses, plans } = this.#recipe;
    const dice = this.#dice.at(x, z);
    if (!dice.chance('hamlet', x === 0 && z === 0 ? 1 : chance)) return undefined;
    const middle: Vec3 = [x * spacing, 0, z * spacing];
    const room = Math.min(spacing / 2 - this.#reach - FRINGE, SURVEY.reach);
    const sites = this.#sitesAround(middle, room);
    if (sites.length === 0) return undefined;

    const entrances = this.#entrancesOver(boxAround(middle, [room + this.#reach, 0, room + this.#reach]));
    const keepOuts = entrances.flatMap(keepOutsOf);
    const isClear = (point: Vec3, radius: number): boolean =>
      keepOuts.every((out) => point[1] > out.top || levelDistance(point, out.center) > out.radius + radius);
    const remoteness = (at: Vec3): number =>
      entrances.length > 0
        ? Math.min(...entrances.map(([mouth]) => Math.abs(levelDistance(at, mouth) - FROM_MOUTH)))
        : levelDistance(at, middle) / 4;
    const canopies = this.#ground.canopiesAt(sites.map(({ at }) => at));
    const best = sites
      .map(({ at, gentle }, index) => ({ at, cost: remoteness(at) / 12 - gentle + 20 * canopies[index] }))
      .sort((a, b) => a.cost - b.cost);

    const count = Math.floor(dice.between('houses', [houses[0], houses[1] + 1]));
    const heightAt = surveyOf(this.#ground);
    const tried: Vec3[] = [];
    for (const { at } of best) {
      if (
        tried.some((other) => levelDistance(at, other) < 1.5 * SURVEY.step) ||
        !isClear(at, GREEN_RADIUS + 12)
      )
        continue;
      const land: Land = {
        heightAt,
        allows: (point, radius) =>
          point[1] >= this.#lowest &&
          levelDistance(point, at) + radius <= this.#reach &&
          isClear(point, radius),
      };
      const hamlet = planHamlet({
        id: `hamlet:${x},${z}`,
        land,
        center: [at[0], 0, at[2]],
        count,
        plans,
        dice,
      });
      if (hamlet && hamlet.houses.length >= houses[0]) return hamlet;
      if (tried.push(at) === SITES_TRIED) break;
    }
    return undefined;
  }

  /** Gentle, dry places, each with the number of such samples around it. */
  #sitesAround(middle: Vec3, room: number): { at: Vec3; gentle: number }[] {
    const { step, window, steepest, leastGentle } = SURVEY;
    const half = Math.floor(room / step) + window + 1;
    const side = 2 * half + 1;
    const origin: Vec3 = [middle[0] - half * step, 0, middle[2] - half * step];
    const heights = this.#ground.sampleGrid({ origin, step, size: [side, 1, side] });
    const isGentle = heights.map((height, index) => {
      const [dx, dz] = [1, side].map((by) => (heights[index + by] - heights[index - by]) / (2 * step));
      return Number(height > this.#lowest && dx * dx + dz * dz < steepest * steepest);
    });
    const sites: { at: Vec3; gentle: number }[] = [];
    for (let row = window + 1; row < side - window - 1; row++) {
      for (let column = window + 1; column < side - window - 1; column++) {
        const index = row * side + column;
        if (!isGentle[index]) continue;
        let gentle = 0;
        for (let dz = -window; dz <= window; dz++) {
          for (let dx = -window; dx <= window; dx++) gentle += isGentle[index + dz * side + dx];
        }
        if (gentle >= leastGentle)
          sites.push({ at: [origin[0] + column * step, heights[index], origin[2] + row * step], gentle });
      }
    }
    return sites;
  }

  #entrancesOver(box: Box): (readonly Vec3[])[] {
    const routes = this.#routes();
    return routes ? gatherCells(routes.spacing, box, (x, z) => routes.at(x, z)?.passages[0]) : [];
  }
}
