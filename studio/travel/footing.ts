// Finds where a traveller can stand, and how far they see from there.
import { Character, type Vec3, type World } from 'karst';
import { EYE_HEIGHT } from '../play/eye-height.ts';
import type { Place } from '../play/player.ts';
import { along, bestOf, compassFrom, levelDistance, raised } from './bearings.ts';
import { type Cut, SKY } from './levels.ts';

/** The upward share of the normal of the steepest ground to arrive on: 35°. */
const STEEPEST = 0.82;
/** Metres over the height stack that a crag or a roof may reach. */
const OVERHEAD = 60;
/** Metres under a cut within which a floor is looked for. */
const FLOOR_SEARCH = 14;
/** Metres over which the view ahead is judged. */
const VIEW = 40;
const PROBES = 160;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** What lies under a point of a map. Where nobody can stand, as on a cliff or a roof, one can hover. */
export interface Spot {
  readonly kind: 'ground' | 'water' | 'air';
  readonly eye: Vec3;
}

/** There is none in rock, nor over the void between islands. */
export function spotUnder(world: World, [x, , z]: Vec3, cut: Cut): Spot | undefined {
  const top: Vec3 = [x, cut ?? (world.ground ? world.ground.heightAt(x, z) + OVERHEAD : SKY), z];
  if (world.density(...top) < 0) return undefined;
  const hit = world.groundBelow(top, cut === undefined ? 2 * SKY : FLOOR_SEARCH);
  const water = world.waterLevel(...(hit ? raised(hit.point, 0.1) : top));
  if (water !== null && world.density(x, water + 0.5, z) >= 0)
    return { kind: 'water', eye: [x, water + 0.5, z] };
  if (!hit) return cut === undefined ? undefined : { kind: 'air', eye: top };

  if (water === null && !hit.house && hit.normal[1] >= STEEPEST) {
    // A character steps out of a trunk, and out from under a low roof.
    const { position, state } = new Character(world, { position: hit.point });
    if (state === 'grounded' && levelDistance(position, top) < 1)
      return { kind: 'ground', eye: raised(position, EYE_HEIGHT) };
  }
  return { kind: 'air', eye: cut === undefined ? raised(hit.point, 10) : top };
}

/** Metres from an eye to the first rock, house or trunk at an angle, up to `VIEW`, as a share of that. */
export function openness(world: World, eye: Vec3, angle: number): number {
  const hit = world.sweepCapsule({ from: eye, to: eye, radius: 0.2 }, along([0, 0.05, 0], angle, 1), VIEW);
  return (hit?.distance ?? VIEW) / VIEW;
}

/**
 * The nearest dry footing within `reach` metres of a point of a map, or else the nearest water or air. It keeps the
 * traveller's `angle`, unless that would face a wall.
 */
export function placeNear(
  world: World,
  point: Vec3,
  cut: Cut,
  reach: number,
  angle: number,
): Place | undefined {
  const found: Partial<Record<Spot['kind'], Vec3>> = {};
  for (let probe = 0; probe < PROBES && !found.ground; probe++) {
    const spot = spotUnder(world, along(point, probe * GOLDEN_ANGLE, (reach * probe) / PROBES), cut);
    if (spot) found[spot.kind] ??= spot.eye;
  }
  const from = found.ground ?? found.water ?? found.air;
  if (!from) return undefined;
  const facing = bestOf(
    compassFrom(angle),
    (each) => openness(world, from, each) * (3 + Math.cos(each - angle)),
  );
  return { from, to: along(from, facing ?? angle, VIEW), isFlying: from === found.air };
}
