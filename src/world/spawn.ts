// Where a player starts: before a mouth if the world has routes and a sky, on a landing if it has no sky, and
// otherwise on the walkable ground nearest the origin.
import type { CompiledField } from '../field/compile.ts';
import { KarstError } from '../math/error.ts';
import { advance, headingBetween, levelDistance, type Vec3 } from '../math/space.ts';
import type { Assembly } from './assemble.ts';
import { findFooting, floorsOf, isWalkable } from './footing.ts';
import { findLandmarks } from './landmarks.ts';

export interface Start {
  readonly feet: Vec3;
  /** What the player should face, if there is one clear thing. */
  readonly facing?: Vec3;
}

/** Metres in front of a mouth at which to try standing. The mouth's planner has checked the ground between. */
const STAND_OFFS = [24, 20, 16, 12, 8, 4];
/** With no height stack to say where the ground is, it is looked for within this many metres of zero. */
const UNKNOWN_RELIEF = 10_000;

export function findStart(field: CompiledField, assembly: Assembly, hasSky: boolean): Start {
  const start = hasSky
    ? (beforeMouth(field, assembly) ?? inTheOpen(field, assembly))
    : onLanding(field, assembly);
  if (start) return start;
  throw new KarstError('this world has no walkable ground within 4 km of its origin');
}

function beforeMouth(field: CompiledField, { yard, routes }: Assembly): Start | undefined {
  if (!routes) return undefined;
  const mouths = findLandmarks(yard.finders, {
    kind: 'mouth',
    radius: Math.min(2.5 * routes.spacing, 10_000),
  });
  // A low mouth is in a valley, with mountains to look at and a short way down.
  const remoteness = (position: Vec3): number => position[1] + levelDistance(position, [0, 0, 0]) / 50;
  for (const { position, path = [] } of mouths.sort(
    (a, b) => remoteness(a.position) - remoteness(b.position),
  )) {
    for (const metres of STAND_OFFS) {
      const [x, y, z] = advance(position, headingBetween(path[1], position), metres);
      const [floor] = floorsOf(field, x, z, y + 20, y - 20);
      if (floor !== undefined && isWalkable(field, [x, floor, z]))
        return { feet: [x, floor, z], facing: position };
    }
  }
  return undefined;
}

function onLanding(field: CompiledField, { routes }: Assembly): Start | undefined {
  const [x, y, z] = routes?.at(0, 0)?.landings[0] ?? [0, 0, 0];
  const [floor] = floorsOf(field, x, z, y + 2, y - 2);
  return floor === undefined ? undefined : { feet: [x, floor, z] };
}

function inTheOpen(field: CompiledField, { ground, strata }: Assembly): Start | undefined {
  const top = UNKNOWN_RELIEF + (ground?.maxDisplacement ?? 0);
  const isDry = ([x, y, z]: Vec3): boolean => field.density(x, y, z, 'water') < y - 0.5;
  const feet = findFooting(field, { x: 0, z: 0, top, bottom: strata[0]?.top ?? -top, accepts: isDry });
  return feet && { feet };
}
