// Chooses where a route meets the open air: low, on a gentle hillside, and with a dry way down from it.

import { advance, boxContains, grown, headingBetween, type Vec3 } from '../../math/space.ts';
import { turn } from '../../math/turns.ts';
import { lengthOf } from '../../math/vectors.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Dice } from './dice.ts';
import { entrancePath } from './passages.ts';

/** Metres of rock under a lake that no cave may break. */
export const LAKE_SEAL = 3;

export interface MouthSearch {
  readonly ground: Ground;
  readonly center: Vec3;
  /** How far from the centre, along X and Z, a mouth may lie. */
  readonly reach: number;
  /** The height of the lakes, if there are any. */
  readonly water: number | undefined;
  /** No mouth lies below this. */
  readonly lowest: number;
  /** The height of the first landing. */
  readonly bottom: number;
  readonly dice: Dice;
}

const CANDIDATES_A_SIDE = 16;
/** A mouth on a map has no crag, and needs the hillside for its roof. */
const IDEAL_SLOPE = { underCrag: 0.16, onMap: 0.45 };
/** The steepest ground, as rise over run, that a walker must cross to reach a mouth. */
const STEEPEST_APPROACH = 0.6;
/** Metres in front of a mouth, and behind it, over which the ground is checked. */
export const APPROACH = { before: 28, behind: 12 };
const STATIONS = Array.from(
  { length: APPROACH.before + APPROACH.behind + 1 },
  (_, index) => index - APPROACH.before,
);
/** More than the height and the half width of any passage, with its swelling. */
const CLEARANCE = { height: 10, width: 8 };

/** A map of fewer square metres than this has no mouth within so many metres, since one would cut away too much of it. */
const SMALL_MAP = { area: 1_000_000, margin: 130 };

/** The floor of the way down from the best mouth, or nothing if there is no place for one. */
export function findEntrance(search: MouthSearch): Vec3[] | undefined {
  const { ground, center, reach, dice, bottom } = search;
  const step = (2 * reach) / CANDIDATES_A_SIDE;
  const origin: Vec3 = [
    center[0] - reach + step * dice.unit('x'),
    0,
    center[2] - reach + step * dice.unit('z'),
  ];
  const size: Vec3 = [CANDIDATES_A_SIDE, 1, CANDIDATES_A_SIDE];
  const [here, east, south] = [origin, advance(origin, [1, 0], 8), advance(origin, [0, 1], 8)].map((from) =>
    ground.sampleGrid({ origin: from, step, size }),
  );

  const candidates = Array.from(here, (height, index) => {
    const [column, row] = [index % CANDIDATES_A_SIDE, Math.floor(index / CANDIDATES_A_SIDE)];
    const mouth: Vec3 = [origin[0] + column * step, height, origin[2] + row * step];
    const [dx, dz] = [(east[index] - height) / 8, (south[index] - height) / 8];
    const slope = lengthOf(dx, dz);
    const ideal = ground.chart && ground.isCharted(mouth) ? IDEAL_SLOPE.onMap : IDEAL_SLOPE.underCrag;
    // Every metre of height is four more to walk.
    const cost = height + 150 * Math.abs(slope - ideal);
    return { mouth, uphill: headingBetween([0, 0, 0], [dx, 0, dz]), slope, cost };
  });
  const best = candidates
    .filter(
      ({ mouth, slope }) =>
        mouth[1] >= search.lowest && slope < STEEPEST_APPROACH && !spoilsMap(ground, mouth),
    )
    .sort((a, b) => a.cost - b.cost);

  for (const { mouth, uphill } of best) {
    const stations = STATIONS.map((metres) => advance(mouth, uphill, metres));
    if (!isApproachable(search, stations)) continue;
    const path = entrancePath(mouth, uphill, bottom, dice.chance('side', 0.5) ? 1 : -1);
    if (staysClearOfLakes(search, path)) return path;
  }
  return undefined;
}

function spoilsMap({ chart }: Ground, mouth: Vec3): boolean {
  if (!chart) return false;
  const { min, max } = chart.area;
  const isSmall = (max[0] - min[0]) * (max[2] - min[2]) < SMALL_MAP.area;
  return isSmall && boxContains(grown(chart.area, SMALL_MAP.margin), ...mouth);
}

/** The ground in front is gentle and dry, and behind the mouth it does not fall away under the adit's floor. */
function isApproachable({ ground, water = -Infinity }: MouthSearch, stations: readonly Vec3[]): boolean {
  return ground.heightsAt(stations).every((height, index, heights) => {
    if (STATIONS[index] > 0) return height >= stations[index][1] - 0.1;
    return height > water + 0.5 && Math.abs(heights[index + 1] - height) <= STEEPEST_APPROACH;
  });
}

/** Wherever it is lower than the lakes, the passage lies wholly beneath their seal. */
function staysClearOfLakes({ ground, water }: MouthSearch, path: readonly Vec3[]): boolean {
  if (water === undefined) return true;
  const around = path.slice(1).flatMap((point, index) => {
    if (point[1] > water + 2) return [];
    const aside = turn(headingBetween(path[index], point), [0, 1]);
    return [-1, 0, 1].map((side) => advance(point, aside, side * CLEARANCE.width));
  });
  return ground
    .heightsAt(around)
    .every((height, index) => around[index][1] + CLEARANCE.height < height - LAKE_SEAL);
}
