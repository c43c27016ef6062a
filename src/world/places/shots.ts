// Camera poses that are found from the world, so that each name shows the same kind of thing for any seed.

import { KarstError, show } from '../../math/error.ts';
import { advance, headingBetween, levelDistance, pointBetween, raised, type Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import { compassOf, type Heading, headingOf, turn } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import { nearestHamlet } from '../houses/query.ts';
import type { Hamlet } from '../houses/siting/hamlet.ts';
import type { Plants } from '../plants/plants.ts';
import { bestOf, chartedOf, rankedBy } from './choices.ts';
import { PLAYER } from './footing.ts';
import { cellarShot, hamletShot, roomShot } from './house-shots.ts';
import type { Landmark, LandmarkKind, LandmarkQuery } from './landmarks.ts';
import { firstClear, forest, meadow } from './plant-shots.ts';
import { grandeur, scaleOf } from './skyline.ts';
import type { Start } from './spawn.ts';

/** Where a camera is, and what it looks at. */
export interface Pose {
  /** The eye, in world metres. */
  readonly from: Vec3;
  /** A point in the middle of the picture, in world metres. */
  readonly to: Vec3;
}

/** What shots need of a world. */
export interface Scenery {
  readonly start: Start;
  readonly ground: Ground | undefined;
  readonly plants: Plants | undefined;
  readonly water: number | undefined;
  readonly hamlets: Hamlets | undefined;
  density(x: number, y: number, z: number): number;
  landmarks(query: LandmarkQuery): Landmark[];
}

const COMPASS = compassOf(24);

const TENTHS = Array.from({ length: 10 }, (_, index) => index / 10);

function nearest({ landmarks, start, ground }: Scenery, kind: LandmarkKind): Landmark[] {
  const within = (radius: number): Landmark[] =>
    chartedOf(ground, landmarks({ kind, near: start.feet, radius }), ({ position }) => position);
  const close = within(1500);
  return close.length > 0 && ground?.isCharted(close[0].position) !== false ? close : within(10_000);
}

/** Metres along a heading to the first rock, up to `limit`, on a line that rises by `pitch` for each. */
function sightLine({ density }: Scenery, eye: Vec3, heading: Heading, limit: number, pitch = 0): number {
  let metres = 1;
  while (metres < limit && density(...advance(eye, heading, metres, pitch * metres)) >= 0)
    metres += 1 + metres / 16;
  return Math.min(metres, limit);
}

/** Looks the way that shows the most: a long view, with room to each side, that ends on something. */
function lookAround(scenery: Scenery, eye: Vec3, limit: number): Pose {
  const views = [0, 1.3].flatMap((pitch) => {
    const lines = COMPASS.map((heading) => sightLine(scenery, eye, heading, limit, pitch));
    const interest = (index: number): number => {
      const metres = lines[(index + lines.length) % lines.length];
      return Math.sqrt(metres < limit ? metres * Math.sqrt(1 + pitch * pitch) : limit / 10);
    };
    return COMPASS.map((heading, index) => ({
      to: advance(eye, heading, 20, 20 * pitch),
      score: [-2, -1, 0, 1, 2].reduce((sum, by) => sum + interest(index + by), 0),
    }));
  });
  return { from: eye, to: (bestOf(views, ({ score }) => score) ?? views[0]).to };
}

function spawn(scenery: Scenery): Pose {
  const eye = raised(scenery.start.feet, PLAYER.eyeHeight);
  const { facing } = scenery.start;
  return facing ? { from: eye, to: raised(facing, 3) } : lookAround(scenery, eye, 200);
}

/** From high over a valley, with a lake in sight if there are any, and mountains beyond it. */
function vista(scenery: Scenery): Pose | undefined {
  const { ground, start } = scenery;
  if (!ground) return undefined;
  const lakes = nearest(scenery, 'lake')
    .filter(({ position }) => ground.isCharted(position))
    .slice(0, 3);
  const { chart } = ground;
  const scale = Math.min(
    scaleOf(ground),
    chart ? levelDistance(chart.area.min, chart.area.max) / 2 : Infinity,
  );
  const clearance = scenery.plants ? 45 : 20;
  const poses = (lakes.length > 0 ? lakes.map(({ position }) => position) : [start.feet]).flatMap((focus) =>
    [0.6, 1].flatMap((share) =>
      COMPASS.map((heading): Pose => {
        const [x, , z] = advance(focus, heading, share * scale);
        const between = ground.heightsAt(TENTHS.map((along) => pointBetween([x, 0, z], focus, along)));
        const toSeeOver = TENTHS.map(
          (along, index) => (between[index] + clearance * (1 - along) - focus[1]) / (1 - along),
        );
        const y = focus[1] + Math.max(...toSeeOver, 0.12 * scale);
        return { from: [x, y, z], to: [focus[0], y, focus[2]] };
      }),
    ),
  );
  // The higher the eye has had to go, the farther the lake drops out of the frame.
  return bestOf(
    chartedOf(ground, poses, ({ from }) => from),
    ({ from, to }) => grandeur(ground, from, headingBetween(from, to)) - (3 * from[1]) / scale,
  );
}

/** From the water's edge, across the lake. */
function shore(scenery: Scenery): Pose | undefined {
  const { ground, water } = scenery;
  if (!ground || water === undefined) return undefined;
  const steps = Array.from({ length: 150 }, (_, index) => 4 * (index + 1));
  const poses = nearest(scenery, 'lake')
    .slice(0, 3)
    .flatMap(({ position }) =>
      COMPASS.flatMap((heading) => {
        const heights = ground.heightsAt(steps.map((metres) => advance(position, heading, metres)));
        const edge = heights.findIndex((height) => height > water + 0.4);
        const from = advance(position, heading, steps[edge], heights[edge] - water + PLAYER.eyeHeight);
        return edge < 0 || scenery.density(...from) < 1
          ? []
          : [{ from, to: [position[0], from[1], position[2]] as Vec3, across: steps[edge] }];
      }),
    );
  const ranked = rankedBy(
    chartedOf(ground, poses, ({ from }) => from),
    ({ from, to, across }) => grandeur(ground, from, headingBetween(from, to)) + Math.min(across, 150) / 400,
  );
  return firstClear(
    scenery,
    ranked.map(({ from, to }) => ({ from, to })),
    15,
  );
}

function mouth(scenery: Scenery): Pose | undefined {
  const path = scenery.ground && nearest(scenery, 'mouth')[0]?.path;
  if (!scenery.ground || !path) return undefined;
  const [x, y, z] = advance(path[0], turn(headingBetween(path[1], path[0]), headingOf(0.03)), 14);
  return {
    from: [x, Math.max(scenery.ground.heightAt(x, z), y) + PLAYER.eyeHeight, z],
    to: raised(path[1], 3),
  };
}

/** From the side of the first landing, across it. */
function cave(scenery: Scenery): Pose | undefined {
  const place =
    nearest(scenery, 'landing')[0] ??
    scenery.landmarks({ kind: 'room', near: scenery.start.feet, radius: 300 })[0];
  if (!place) return undefined;
  const { from, to } = lookAround(scenery, raised(place.position, 2.5), 60);
  const back = headingBetween(to, from);
  return { from: advance(from, back, Math.min(sightLine(scenery, from, back, 12) / 2, 5)), to };
}

const atHome =
  (shot: (hamlet: Hamlet, ground: Ground) => Pose) =>
  ({ hamlets, ground, start }: Scenery): Pose | undefined => {
    const hamlet = nearestHamlet(hamlets, start.feet);
    return hamlet && ground && shot(hamlet, ground);
  };

/** The names of the camera poses that `world.shot` finds. */
export const SHOTS = [
  'spawn',
  'vista',
  'meadow',
  'forest',
  'shore',
  'hamlet',
  'room',
  'cellar',
  'mouth',
  'cave',
] as const;

/** How each is found, and what a world lacks if it is not. */
const FINDERS: Record<(typeof SHOTS)[number], [find: (scenery: Scenery) => Pose | undefined, needs: string]> =
  {
    spawn: [spawn, 'walkable ground'],
    vista: [vista, 'terrain'],
    meadow: [meadow, 'open land with plants'],
    forest: [forest, 'forest'],
    shore: [shore, 'lake'],
    hamlet: [atHome(hamletShot), 'hamlet'],
    room: [atHome(roomShot), 'house'],
    cellar: [atHome(cellarShot), 'house'],
    mouth: [mouth, 'cave mouth'],
    cave: [cave, 'strata or rooms'],
  };

export function findShot(scenery: Scenery, name: string): Pose {
  if (!Object.hasOwn(FINDERS, name))
    throw new KarstError(`there is no shot ${show(name)}; ${suggest(name, SHOTS)}`);
  const [find, needs] = FINDERS[name as keyof typeof FINDERS];
  const pose = find(scenery);
  if (pose) return pose;
  throw new KarstError(`the shot "${name}" cannot be taken: this world has no ${needs} near its spawn`);
}
