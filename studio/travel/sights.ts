// The landmarks that are worth a visit, on one level of a world.
import type { Landmark, LandmarkKind, Vec3, World } from 'karst';
import { angleBetween, levelDistance } from './bearings.ts';
import { type Cut, stratumAt } from './levels.ts';

/** A passage is two sights, one at each end. */
export type SightKind = Exclude<LandmarkKind, 'passage'> | 'up' | 'down';

export interface Sight {
  readonly kind: SightKind;
  readonly name: string;
  readonly position: Vec3;
  /** The angle from it to where it is best seen from, if it has a front. */
  readonly front?: number;
}

/** Metres within which the kinds that stand close together are looked for. */
const REACH = { room: 150, house: 400 };
/** Metres along a passage from its end, which is about where it leaves the landing. */
const DOORWAY = 12;

/** The sights within `radius` metres of a place, nearest first, and at most `most` of each kind. */
export function sightsAround(world: World, near: Vec3, radius: number, cut: Cut, most = Infinity): Sight[] {
  const sights = cut === undefined ? onSurface(world, near, radius) : inCaves(world, near, radius, cut);
  const counts: Partial<Record<SightKind, number>> = {};
  return sights
    .sort((a, b) => levelDistance(a.position, near) - levelDistance(b.position, near))
    .filter(({ kind }) => {
      counts[kind] = (counts[kind] ?? 0) + 1;
      return counts[kind] <= most;
    });
}

function onSurface(world: World, near: Vec3, radius: number): Sight[] {
  const find = (kind: LandmarkKind): Landmark[] => world.landmarks({ kind, near, radius });
  const homes = { near, radius: Math.min(radius, REACH.house) };
  const doors = world.landmarks({ kind: 'house', ...homes });
  return [
    ...find('mouth').map(({ position, path = [] }): Sight => {
      return { kind: 'mouth', name: 'Cave mouth', position, front: angleBetween(path[1], path[0]) };
    }),
    ...find('lake').map(({ position }): Sight => ({ kind: 'lake', name: 'Lake', position })),
    ...find('hamlet').map(({ position }): Sight => ({ kind: 'hamlet', name: 'Hamlet', position })),
    ...world.houses(homes).map(({ id, plan, position: middle, facing }): Sight => {
      const position = doors.find((door) => door.id === id)?.position ?? middle;
      return {
        kind: 'house',
        name: plan[0].toUpperCase() + plan.slice(1),
        position,
        front: Math.atan2(facing[1], facing[0]),
      };
    }),
  ];
}

function inCaves(world: World, near: Vec3, radius: number, cut: number): Sight[] {
  const here = stratumAt(world, cut);
  const index = here ? world.strata.indexOf(here) : 0;
  const [above, below] = [world.strata[index - 1]?.name ?? 'the surface', world.strata[index + 1]?.name];
  const find = (kind: LandmarkKind, stratum: string | undefined, reach = radius): Landmark[] =>
    world
      .landmarks({ kind, near, radius: Math.min(radius, reach) })
      .filter((each) => each.stratum === stratum);
  return [
    ...find('landing', here?.name).map(
      ({ position }): Sight => ({ kind: 'landing', name: 'Landing', position }),
    ),
    ...find('room', here?.name, REACH.room).map(
      ({ position }): Sight => ({ kind: 'room', name: 'Chamber', position }),
    ),
    ...find('passage', here?.name).map(({ path = [] }) => wayIn('up', above, path.toReversed())),
    ...find('passage', below).map(({ path = [] }) => wayIn('down', below, path)),
  ];
}

function wayIn(kind: 'up' | 'down', goal: string, path: readonly Vec3[]): Sight {
  const position = path.find((point) => levelDistance(point, path[0]) >= DOORWAY) ?? path[1];
  return { kind, name: `Way ${kind} to ${goal}`, position, front: angleBetween(position, path[0]) };
}
