import * as z from 'zod/mini';
import { KarstError } from '../../math/error.ts';
import { number, object, oneOf, parse, vec3 } from '../../math/schema.ts';
import { type Box, boxAround, INNER_LIMIT, levelDistance, type Vec3 } from '../../math/space.ts';

/** The kinds of place that `world.landmarks` finds. */
export const LANDMARK_KINDS = ['mouth', 'passage', 'landing', 'room', 'lake', 'hamlet', 'house'] as const;
/** One of `LANDMARK_KINDS`. */
export type LandmarkKind = (typeof LANDMARK_KINDS)[number];

/** A place that a planner made. */
export interface Landmark {
  /** The same for one recipe and seed, however the landmark was found. */
  readonly id: string;
  /** What it is. A `'room'` is a chamber of a cave. */
  readonly kind: LandmarkKind;
  /** On its floor, on a lake's surface, on a hamlet's green, or before a house's door. */
  readonly position: Vec3;
  /** The name of the stratum that it is in or, for a passage, that it leads to. */
  readonly stratum?: string;
  /** For a passage, points along its floor from top to bottom. For a mouth, the first two of those. */
  readonly path?: readonly Vec3[];
}

/** Gives every landmark of one kind that stands over a box, and perhaps others nearby. */
export interface LandmarkFinder {
  readonly kind: LandmarkKind;
  over(box: Box): Landmark[];
}

/** For `world.landmarks`. */
export interface LandmarkQuery {
  /** The origin by default. Its height is ignored. */
  readonly near?: Vec3;
  /** Metres from `near`: 1,000 by default, and at most 10,000, or 2,000 if rooms are among the kinds. */
  readonly radius?: number;
  /** All kinds by default. */
  readonly kind?: LandmarkKind;
}

const ROOM_RADIUS = 2000;

export const areaSettings = {
  near: z._default(vec3(number(-INNER_LIMIT, INNER_LIMIT)), [0, 0, 0]),
  radius: z._default(number(0, 10_000), 1000),
};
const querySchema = object({ ...areaSettings, kind: z.optional(oneOf(LANDMARK_KINDS)) });

export function findLandmarks(finders: readonly LandmarkFinder[], query: LandmarkQuery): Landmark[] {
  const { near, radius, kind } = parse(querySchema, query, 'query');
  const wanted = finders.filter((finder) => kind === undefined || finder.kind === kind);
  if (radius > ROOM_RADIUS && wanted.some((finder) => finder.kind === 'room')) {
    throw new KarstError(
      `query.radius is ${radius}; rooms are too many beyond ${ROOM_RADIUS}, so give another kind`,
    );
  }
  const found = wanted.flatMap((finder) => finder.over(boxAround(near, [radius, 0, radius])));
  return nearestFirst(found, near, radius);
}

/** Those within `radius`, ignoring heights. */
export function nearestFirst<T extends { position: Vec3 }>(
  things: readonly T[],
  near: Vec3,
  radius: number,
): T[] {
  return things
    .map((thing) => ({ thing, distance: levelDistance(thing.position, near) }))
    .filter(({ distance }) => distance <= radius)
    .sort((a, b) => a.distance - b.distance)
    .map(({ thing }) => thing);
}
