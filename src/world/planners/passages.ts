// The floor lines of passages. Each is drawn on the level first, long enough for its drop, and then tilted.
import { advance, clamp, levelDistance, pointBetween, type Vec3 } from '../../math/space.ts';
import { type Heading, headingOf, TAU, turn } from '../../math/turns.ts';
import type { Dice } from './dice.ts';

export const PASSAGE_STYLES = ['switchback', 'meander', 'helix', 'steps'] as const;
export type PassageStyle = (typeof PASSAGE_STYLES)[number];

export const LANDING = { radius: 5.5, leastHeadroom: 6.5 };

/** No part of a route is farther than this from its mouth, in metres. */
export const ROUTE_REACH = 260;

/** Rise over run: just under 15°. */
const STEEPEST = 0.25;
/** Short strides keep each change of slope or heading too small to leave a step. */
const STRIDE = 6;
/** A passage is level this far from a landing, and then takes `EASING` metres to reach its full slope. */
const LEVEL_RUN = 12;
const EASING = 18;
const STAIR_RISE = 0.35;

/** Wide enough that each turn of a spiral passes well under the last. */
const BEND_RADIUS = 13;
/** With less of a drop than this, a helix's turn would break into the one above. */
const LEAST_HELIX_DROP = 24;
const SHORTEST_LEG = 32;
const LONGEST_LEG = SHORTEST_LEG + TAU * BEND_RADIUS;

/** The way in from a mouth: straight into the hill, round a wide spiral, and straight on to the first landing. */
const ENTRANCE = { adit: 48, radius: 26, tail: 30 };

function lengthToDrop(metres: number): number {
  return metres / STEEPEST + 2 * LEVEL_RUN + EASING + STRIDE;
}

/** The points after `from`, up to and including `to`. */
function line(from: Vec3, to: Vec3, stride = STRIDE): Vec3[] {
  const strides = Math.ceil(levelDistance(from, to) / stride);
  return Array.from({ length: strides }, (_, index) => pointBetween(from, to, (index + 1) / strides));
}

/** Points round `center`, from the heading `start` through `turns`, which are negative the other way round. */
function arc(center: Vec3, radius: number, start: Heading, turns: number): Vec3[] {
  const strides = Math.ceil((Math.abs(turns) * TAU * radius) / STRIDE);
  return Array.from({ length: strides + 1 }, (_, index) =>
    advance(center, turn(start, headingOf((turns * index) / strides)), radius),
  );
}

/** Lowers a level path from its first point's height to `bottom`. */
function tilt(path: readonly Vec3[], bottom: number): Vec3[] {
  const runs = path.slice(1).map((point, index) => levelDistance(path[index], point));
  const total = runs.reduce((sum, run) => sum + run, 0);
  const falls = [0];
  let walked = 0;
  for (const run of runs) {
    const fromEnd = Math.min(walked + run / 2, total - walked - run / 2);
    falls.push(falls[falls.length - 1] + run * clamp((fromEnd - LEVEL_RUN) / EASING, 0, 1));
    walked += run;
  }
  const [top, whole] = [path[0][1], falls[falls.length - 1]];
  return path.map(([x, , z], index) => [x, bottom + (top - bottom) * (1 - falls[index] / whole), z]);
}

export function entrancePath(mouth: Vec3, heading: Heading, bottom: number, side: 1 | -1): Vec3[] {
  const { adit, radius, tail } = ENTRANCE;
  const turns = side * Math.max((lengthToDrop(mouth[1] - bottom) - adit - tail) / (TAU * radius), 0.15);
  const inner = advance(mouth, heading, adit);
  const outward = turn(heading, [0, -side]);
  const spiral = arc(advance(inner, outward, -radius), radius, outward, turns).slice(1);
  const last = spiral[spiral.length - 1];
  const landing = advance(last, turn(heading, headingOf(turns)), tail);
  return tilt([mouth, ...line(mouth, inner), ...spiral, ...line(last, landing)], bottom);
}

/** Out from a landing, round a bend, and back to the one below. Whole turns of the bend take up a long drop. */
export function passagePath(
  top: Vec3,
  heading: Heading,
  bottom: number,
  style: PassageStyle,
  dice: Dice,
): Vec3[] {
  const lap = TAU * BEND_RADIUS;
  const spare = lengthToDrop(top[1] - bottom) - lap / 2;
  const leastLaps = style === 'helix' && top[1] - bottom >= LEAST_HELIX_DROP ? 1 : 0;
  const laps = Math.max(
    style === 'helix'
      ? Math.floor((spare - 2 * SHORTEST_LEG) / lap)
      : Math.ceil((spare - 2 * LONGEST_LEG) / lap),
    leastLaps,
  );
  const leg = Math.max((spare - laps * lap) / 2, SHORTEST_LEG);

  const side = dice.chance('side', 0.5) ? 1 : -1;
  // The legs meet the bend at its tangents, a little before its widest.
  const halfBend = 0.25 + BEND_RADIUS / leg / TAU;
  const bend = arc(
    advance(top, heading, leg),
    BEND_RADIUS,
    turn(heading, headingOf(-side * halfBend)),
    side * (2 * halfBend + laps),
  );
  const legOf = (from: Vec3, to: Vec3, name: string): Vec3[] =>
    style === 'meander' ? wind(line(from, to), turn(heading, [0, 1]), dice.for(name)) : line(from, to);
  const path = tilt(
    [top, ...legOf(top, bend[0], 'out'), ...bend.slice(1), ...legOf(bend[bend.length - 1], top, 'back')],
    bottom,
  );
  return style === 'steps' ? treads(path) : path;
}

/** Swings a line from side to side, leaving its ends as they are. */
function wind(points: readonly Vec3[], aside: Heading, dice: Dice): Vec3[] {
  const phase = dice.unit('phase');
  return points.map((point, index) => {
    const freedom = clamp((Math.min(index + 1, points.length - 1 - index) - 1) / 3, 0, 1);
    return advance(point, aside, 5 * freedom * headingOf(phase + index / 9)[1]);
  });
}

/** Turns slopes into level treads. A riser is two points, one above the other. */
function treads(path: readonly Vec3[]): Vec3[] {
  const stairs = [path[0]];
  path.slice(1).forEach((to, index) => {
    const from = path[index];
    const count = Math.max(Math.ceil((from[1] - to[1]) / STAIR_RISE), 1);
    for (let step = 1; step <= count; step++) {
      const [x, y, z] = pointBetween(from, to, step / count);
      const height = stairs[stairs.length - 1][1];
      stairs.push([x, height, z]);
      if (y !== height) stairs.push([x, y, z]);
    }
  });
  return stairs;
}
