// Camera poses among the plants, and the test that keeps other poses out of them.

import { advance, boxAround, clamp, headingBetween, levelDistance, type Vec3 } from '../../math/space.ts';
import { compassOf, type Heading } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Plant } from '../plants/plants.ts';
import { chartedOf, rankedBy } from './choices.ts';
import { PLAYER } from './footing.ts';
import type { Pose, Scenery } from './shots.ts';
import { grandeur } from './skyline.ts';

const COMPASS = compassOf(12);
/** Metres from the spawn at which places are tried. The second list is for when the first has none. */
const RINGS = [
  [70, 140, 230, 340, 470, 620, 800],
  [1000, 1300, 1700, 2200, 2800, 3500, 4500],
];

const MOST_PLACES = 12;
/** In metres. */
const FROM_HAMLETS = 130;

/** The first pose that has no tree or bush at its eye, or within so many metres ahead; or else the very first. */
export function firstClear({ plants }: Scenery, poses: readonly Pose[], metres: number): Pose | undefined {
  const around = new Map<Vec3, Plant[]>();
  const isClear = ({ from, to }: Pose): boolean => {
    const box = boxAround(from, [metres + 10, 100, metres + 10]);
    const near =
      around.get(from) ?? (['tree', 'shrub'] as const).flatMap((layer) => plants?.within(box, layer) ?? []);
    around.set(from, near);
    const heading = headingBetween(from, to);
    return near.every(({ position, height }) => {
      const ahead = (position[0] - from[0]) * heading[0] + (position[2] - from[2]) * heading[1];
      const nearest = advance(from, heading, clamp(ahead, 0, metres));
      return position[1] + height < from[1] - 1 || levelDistance(position, nearest) > 1.5 + 0.12 * height;
    });
  };
  return poses.find(isClear) ?? poses[0];
}

interface View {
  readonly from: Vec3;
  readonly heading: Heading;
  /** The rise over run of the ground ahead. */
  readonly rise: number;
}

/** Views from dry, gentle ground whose canopy is accepted. */
function viewsOf(
  { start, water = -Infinity, density, landmarks }: Scenery,
  ground: Ground,
  accepts: (canopy: number) => boolean,
): View[] {
  for (const rings of RINGS) {
    const feet = onGround(
      ground,
      rings.flatMap((metres) => COMPASS.map((heading) => advance(start.feet, heading, metres))),
    );
    const canopies = ground.canopiesAt(feet);
    const accepted = feet.filter((_, index) => accepts(canopies[index]));
    const places = chartedOf(ground, accepted, (foot) => foot)
      .map((foot) => {
        const heights = ground.heightsAt(COMPASS.map((heading) => advance(foot, heading, 20)));
        return { foot, rises: heights.map((height) => (height - foot[1]) / 20) };
      })
      .filter(({ foot, rises }) => foot[1] + 40 * Math.min(...rises) > water + 1)
      .sort((a, b) => Math.max(...a.rises) - Math.max(...b.rises))
      .slice(0, MOST_PLACES)
      .filter(({ foot }) => Math.abs(density(...foot)) < 0.1)
      .filter(({ foot }) => landmarks({ kind: 'hamlet', near: foot, radius: FROM_HAMLETS }).length === 0);
    if (places.length === 0) continue;
    return places.flatMap(({ foot: [x, y, z], rises }) =>
      COMPASS.map(
        (heading, index): View => ({ from: [x, y + PLAYER.eyeHeight, z], heading, rise: rises[index] }),
      ),
    );
  }
  return [];
}

function onGround(ground: Ground, points: readonly Vec3[]): Vec3[] {
  const heights = ground.heightsAt(points);
  return points.map(([x, , z], index) => [x, heights[index], z]);
}

/** For each view, the sum of the canopy at some distances along it, each times its weight. */
function canopyAhead(
  ground: Ground,
  views: readonly View[],
  weights: readonly [metres: number, weight: number][],
): number[] {
  const points = views.flatMap(({ from, heading }) =>
    weights.map(([metres]) => advance(from, heading, metres)),
  );
  const canopies = ground.canopiesAt(onGround(ground, points));
  return views.map((_, view) =>
    weights.reduce((sum, [, weight], at) => sum + weight * canopies[view * weights.length + at], 0),
  );
}

function poseOf({ from, heading, rise }: View): Pose {
  return { from, to: advance(from, heading, 20, 10 * Math.max(rise, -0.1) + 0.6) };
}

/** From among flowers, across open grass to woods and mountains. */
export function meadow(scenery: Scenery): Pose | undefined {
  const { ground, plants } = scenery;
  if (!ground || !plants) return undefined;
  const views = viewsOf(scenery, ground, (canopy) => canopy === 0);
  const woods = canopyAhead(ground, views, [
    [25, -0.8],
    [55, -0.7],
    [90, -0.4],
    [150, 0.1],
    [250, 0.2],
    [450, 0.2],
  ]);
  const open = rankedBy(views, (_, index) => woods[index]).slice(0, Math.ceil(views.length / 3));
  const grand = rankedBy(open, ({ from, heading }) => grandeur(ground, from, heading)).slice(0, 6);
  const flowersIn = ({ from, heading }: View): number =>
    plants.within(boxAround(advance(from, heading, 6), [4, 20, 4]), 'herb').length;
  return firstClear(scenery, [...rankedBy(grand, flowersIn), ...open].map(poseOf), 30);
}

/** From under the trees, between their trunks, towards where the light comes in. */
export function forest(scenery: Scenery): Pose | undefined {
  const { ground, plants } = scenery;
  if (!ground || !plants?.has('tree')) return undefined;
  const views = viewsOf(scenery, ground, (canopy) => canopy > 0.8);
  const woods = canopyAhead(ground, views, [
    [12, 0.4],
    [25, 0.4],
    [40, 0.2],
    [65, -0.2],
    [90, -0.2],
  ]);
  return firstClear(
    scenery,
    rankedBy(views, ({ rise }, index) => woods[index] - Math.abs(rise)).map(poseOf),
    9,
  );
}
