// Where a player starts: before a mouth if the world has routes and a sky, on a landing if it has no sky, and
// otherwise on a hamlet's green or on walkable ground near the origin. A map of real land moves all that onto itself.

import type { CompiledField, FieldReader } from '../../field/compile.ts';
import { advance, headingBetween, type Vec3 } from '../../math/space.ts';
import { compassOf, type Heading } from '../../math/turns.ts';
import type { Assembly } from '../assembly/assemble.ts';
import type { Ground } from '../assembly/ground.ts';
import { findHouses, nearestHamlet } from '../houses/query.ts';
import { bestOf } from './choices.ts';
import { findFooting, floorsOf, isWalkable, PLAYER } from './footing.ts';
import { findLandmarks } from './landmarks.ts';
import { grandeur, scaleOf } from './skyline.ts';

export interface Start {
  readonly feet: Vec3;
  /** What the player should face, if there is one clear thing. */
  readonly facing?: Vec3;
}

/** Metres in front of a mouth at which to try standing. The mouth's planner has checked the ground between. */
const STAND_OFFS = [24, 20, 16, 12, 8, 4];
/** A mouth with a house within this many metres is preferred. */
const SHORT_WALK = 200;
/** With no height stack to say where the ground is, it is looked for within this many metres of zero. */
const UNKNOWN_RELIEF = 10_000;
/** A start that edits have spoilt moves up or down by at most this many metres. */
const DETOUR = 16;

export function findStart(field: CompiledField, assembly: Assembly): Start | undefined {
  const outside = assembly.hasSky
    ? (beforeMouth(field, assembly) ?? onGreen(field, assembly) ?? inTheOpen(field, assembly))
    : undefined;
  return outside ?? onLanding(field, assembly);
}

/** The same start if it can still be stood on, and otherwise one near it. */
export function startAfterEdits(start: Start, edited: FieldReader): Start {
  const [x, y, z] = start.feet;
  const isAir = (rise: number): boolean => edited.density(x, y + rise, z) >= 0;
  if (!isAir(-0.05) && [0.05, PLAYER.height / 2, PLAYER.height].every(isAir)) return start;
  const isDry = (feet: Vec3): boolean => edited.density(...feet, 'water') < feet[1];
  const feet = findFooting(edited, { x, z, top: y + DETOUR, bottom: y - DETOUR, accepts: isDry });
  return { ...start, feet: feet ?? start.feet };
}

function beforeMouth(field: CompiledField, { yard, ground, routes, hamlets }: Assembly): Start | undefined {
  if (!routes || !ground) return undefined;
  const mouths = findLandmarks(yard.finders, {
    kind: 'mouth',
    near: ground.home,
    radius: Math.min(2.5 * routes.spacing, 10_000),
  });
  // The best has mountains behind it, and lies low, so that the way down is short.
  const ranked = mouths
    .map(({ position, path = [] }) => {
      const inward = headingBetween(position, path[1]);
      return { position, inward, score: grandeur(ground, position, inward) - position[1] / 100 };
    })
    .sort((a, b) => b.score - a.score);
  const hasHamlet = ({ position }: { position: Vec3 }): boolean =>
    findHouses(hamlets, { near: position, radius: SHORT_WALK }).length > 0;
  const home = ranked.find(hasHamlet);
  for (const { position, inward } of home ? [home, ...ranked] : ranked) {
    for (const metres of STAND_OFFS) {
      const [x, y, z] = advance(position, inward, -metres);
      const [floor] = floorsOf(field, x, z, y + 20, y - 20);
      if (floor !== undefined && ground.isCharted([x, floor, z]) && isWalkable(field, [x, floor, z]))
        return { feet: [x, floor, z], facing: position };
    }
  }
  return undefined;
}

function onGreen(field: CompiledField, { hamlets, ground }: Assembly): Start | undefined {
  const hamlet = nearestHamlet(hamlets, ground?.home ?? [0, 0, 0]);
  if (!hamlet || !ground?.isCharted(hamlet.position)) return undefined;
  const [x, y, z] = hamlet.position;
  const feet = findFooting(field, { x, z, top: y + 2, bottom: y - 2 });
  return feet && { feet, facing: hamlet.houses[0].position };
}

function onLanding(field: CompiledField, { routes }: Assembly): Start | undefined {
  const landing = routes?.at(0, 0)?.landings[0];
  if (!landing) return undefined;
  const [x, y, z] = landing;
  const [floor] = floorsOf(field, x, z, y + 2, y - 2);
  return floor === undefined ? undefined : { feet: [x, floor, z] };
}

function inTheOpen(field: CompiledField, { ground, strata }: Assembly): Start | undefined {
  const isDry = ([x, y, z]: Vec3): boolean => field.density(x, y, z, 'water') < y - 0.5;
  const view = ground && bestView(ground, isDry);
  const [x, , z] = view?.from ?? ground?.home ?? [0, 0, 0];
  const top = UNKNOWN_RELIEF + (ground?.maxDisplacement ?? 0);
  const search = { x, z, top, bottom: strata[0]?.top ?? -top };
  const feet =
    (ground?.chart &&
      findFooting(field, { ...search, accepts: (at) => ground.isCharted(at) && isDry(at) })) ??
    findFooting(field, { ...search, accepts: isDry });
  return feet && { feet, facing: view && advance(feet, view.heading, 30) };
}

/** The grandest view from a few dry places around the ground's home. */
function bestView(
  ground: Ground,
  isDry: (point: Vec3) => boolean,
): { from: Vec3; heading: Heading } | undefined {
  const compass = compassOf(6);
  const rings = [1.5, 3].flatMap((share) =>
    compass.map((heading) => advance(ground.home, heading, share * Math.min(scaleOf(ground), 300))),
  );
  const views = [ground.home, ...rings]
    .map(([x, , z]): Vec3 => [x, ground.heightAt(x, z), z])
    .filter((place) => ground.isCharted(place) && isDry(place))
    .flatMap((from) => compass.map((heading) => ({ from, heading })));
  return bestOf(views, ({ from, heading }) => grandeur(ground, from, heading));
}
