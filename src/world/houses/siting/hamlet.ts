// Lays out one hamlet: lanes first, and then houses along them, from the green outwards.
import {
  advance,
  type Box,
  boxAround,
  boxOver,
  headingBetween,
  lerp,
  levelDistance,
  pointBetween,
  raised,
  type Vec3,
} from '../../../math/space.ts';
import { type Heading, headingOf, turn } from '../../../math/turns.ts';
import { frozen } from '../../frozen.ts';
import type { Dice } from '../../planners/dice.ts';
import type { PlanName } from '../blueprints.ts';
import { type House, type HousePlacement, pointOfHouse } from '../house.ts';
import { FOOTING, LAYOUTS, ridgeOf } from '../layout.ts';
import { growLanes, type Land, type Stretch } from './lanes.ts';
import { extentOf, gapBetween, type Patch, patchAlong, patchUnder } from './patch.ts';

export interface Hamlet {
  readonly id: string;
  /** The middle of its green. */
  readonly position: Vec3;
  /** Those nearest the green come first. */
  readonly houses: readonly House[];
  /** The middle lines of its lanes, in straight stretches. Their heights are zero. */
  readonly lanes: readonly (readonly [from: Vec3, to: Vec3])[];
  /** Holds all its houses. */
  readonly bounds: Box;
}

export interface HamletRules {
  readonly id: string;
  readonly land: Land;
  readonly center: Vec3;
  /** The most houses. */
  readonly count: number;
  readonly plans: readonly PlanName[];
  readonly dice: Dice;
}

export const LANE_HALF_WIDTH = 1.3;
/** Metres of level ground around the walls, and before the front ones. */
const YARD = { side: 1, front: 1.8 };
/** From the middle of a lane to the plots along it. */
export const SETBACK = 2.8;
/** No plot is planned to lie farther than this from the natural ground. */
const MOST_LEVELLING = 1.35;
const LEAST_GAP = 1;
/** Nothing whose middle is farther than this from a stretch's can touch a plot on it, or its bank. */
const NEIGHBOURHOOD = 42;
const LANE_METRES_A_HOUSE = 22;
const FRONTAGES_A_STRETCH = 5;
/** More than a chimney stands over its ridge. */
const HEADROOM = 1.6;

/** Away from a plot, the ground may rise or fall by at most `slope · d² / (d + easing)` in `d` metres. */
export const BANK = { slope: 0.55, easing: 0.8 };

function plotIn(plan: PlanName): Box {
  const { min, max } = LAYOUTS[plan].footprint;
  return {
    min: [min[0] - YARD.side, 0, min[2] - YARD.side],
    max: [max[0] + YARD.side, 0, max[2] + YARD.front],
  };
}

export const plotOf = (house: HousePlacement & Pick<House, 'plan'>): Patch =>
  patchUnder(house, plotIn(house.plan));

/** The height to level a plot at, if the land allows one. */
function levelOf(land: Land, placement: HousePlacement, { min, max }: Box): number | undefined {
  const [columns, rows] = [0, 2].map((axis) => Math.ceil((max[axis] - min[axis]) / 2));
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const point = pointOfHouse(placement, [
        lerp(min[0], max[0], column / columns),
        0,
        lerp(min[2], max[2], row / rows),
      ]);
      const height = land.heightAt(point[0], point[2]);
      low = Math.min(low, height);
      high = Math.max(high, height);
    }
  }
  const [x, , z] = placement.position;
  const fits = high - low <= 2 * MOST_LEVELLING && land.allows([x, low, z], levelDistance(min, max) / 2 + 4);
  return fits ? Math.fround((low + high) / 2) : undefined;
}

function boundsOf(placement: HousePlacement, plan: PlanName): Box {
  const layout = LAYOUTS[plan];
  const top = Math.max(...layout.wings.map((wing) => ridgeOf(wing, layout))) + HEADROOM;
  const patch = plotOf({ ...placement, plan });
  return boxAround(raised(patch.center, (top + FOOTING) / 2), extentOf(patch, 0, (top - FOOTING) / 2));
}

/** Places on a lane that a house might face. */
function frontagesOf({ from, to, parent }: Stretch): { at: Vec3; facing: Heading }[] {
  const heading = headingBetween(from, to);
  // The green is on the ring's other side.
  return (parent ? [1, -1] : [1]).flatMap((side) =>
    Array.from({ length: FRONTAGES_A_STRETCH }, (_, place) => ({
      at: pointBetween(from, to, (place + 0.5) / FRONTAGES_A_STRETCH),
      facing: turn(heading, [0, side]),
    })),
  );
}

/** Whether a plot lies clear of the others, and so near their level that no bank spills onto a neighbour. */
function fitsAmong(plot: Patch, others: readonly Patch[], level?: number): boolean {
  return others.every((other) => {
    const gap = gapBetween(plot, other);
    const step = level === undefined ? 0 : Math.abs(level - other.center[1]);
    return gap >= LEAST_GAP && step <= (BANK.slope * gap * gap) / (gap + BANK.easing);
  });
}

/** The plans of all the houses, dealt in shuffled rounds. Drawn for each place, small plans would win every gap. */
function deal(plans: readonly PlanName[], count: number, dice: Dice): PlanName[] {
  return Array.from({ length: Math.ceil(count / plans.length) }, (_, round) =>
    plans
      .map((plan, index) => ({ plan, rank: dice.at(round, index).hash }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ plan }) => plan),
  ).flat();
}

export function planHamlet({ id, land, center, count, plans, dice }: HamletRules): Hamlet | undefined {
  const lanes = growLanes(land, center, (count + 8) * LANE_METRES_A_HOUSE, dice.for('lanes'));
  const roads = lanes.map(({ from, to }) => patchAlong(from, to, LANE_HALF_WIDTH));
  const used = new Set(lanes.filter(({ parent }) => !parent));
  const dealt = deal(plans, count, dice.for('plans'));
  const houses: House[] = [];
  const plots: Patch[] = [];

  for (const [index, lane] of lanes.entries()) {
    if (houses.length === count) break;
    const isNear = ({ center }: Patch): boolean => levelDistance(center, roads[index].center) < NEIGHBOURHOOD;
    const [crossings, neighbours] = [roads.filter(isNear), plots.filter(isNear)];
    for (const [place, frontage] of frontagesOf(lane).entries()) {
      if (houses.length === count) break;
      const own = dice.at(index, place);
      const plan = dealt[houses.length];
      const facing = turn(frontage.facing, headingOf(own.signed('skew') / 70));
      const [x, , z] = advance(frontage.at, facing, -(SETBACK + plotIn(plan).max[2]));
      const unlevelled = { position: [x, 0, z] as const, facing, plan };
      const plot = plotOf(unlevelled);
      if (!fitsAmong(plot, neighbours) || crossings.some((road) => gapBetween(plot, road) < 0.2)) continue;
      const level = levelOf(land, unlevelled, plotIn(plan));
      if (level === undefined || !fitsAmong(plot, neighbours, level)) continue;

      const placement = { position: [x, level, z] as const, facing };
      const name = `${id.replace('hamlet', 'house')}:${houses.length}`;
      const house = {
        id: name,
        plan,
        ...placement,
        style: own.unit('style'),
        bounds: boundsOf(placement, plan),
      };
      houses.push(house);
      for (const list of [plots, neighbours]) list.push(plotOf(house));
      for (let way: Stretch | undefined = lane; way && !used.has(way); way = way.parent) used.add(way);
    }
  }
  if (houses.length === 0) return undefined;
  return frozen({
    id,
    position: [center[0], land.heightAt(center[0], center[2]), center[2]],
    houses,
    lanes: lanes.filter((lane) => used.has(lane)).map(({ from, to }) => [from, to]),
    bounds: boxOver(houses.flatMap(({ bounds }) => [bounds.min, bounds.max])),
  });
}
