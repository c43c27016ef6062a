// Where a player stays when the world is swapped under them.
import { Character, type Vec3, type World } from 'karst';
import { EYE_HEIGHT } from './eye-height.ts';
import { type Place, spawnOf } from './player.ts';

/** An eye that is nearer than this to rock, in metres, sees into it. */
const CLEARANCE = 0.2;

/** The same place if there is room. Someone on the open ground rises and sinks with it. */
export function keepPlace(place: Place, last: World, next: World): Place {
  const [x, y, z] = place.from;
  const [was, is] = [last, next].map(({ ground }) => ground?.heightAt(x, z));
  const followsGround =
    was !== undefined && is !== undefined && y > was && (!place.isFlying || y < is + CLEARANCE);
  const height = followsGround ? y + is - was : y;
  const isOpen = (world: World, eye: Vec3): boolean => world.density(...eye) >= 0;
  // Someone who flew into rock meant to.
  const staysAloft = place.isFlying && (isOpen(next, [x, height, z]) || !isOpen(last, place.from));
  if (staysAloft) return movedTo([x, height, z], place);

  const feet = new Character(next, { position: [x, height - EYE_HEIGHT, z] }).position;
  const eye: Vec3 = [feet[0], feet[1] + EYE_HEIGHT, feet[2]];
  return isOpen(next, eye) ? movedTo(eye, place) : spawnOf(next);
}

export const stepBetween = (from: Vec3, to: Vec3): Vec3 => [
  to[0] - from[0],
  to[1] - from[1],
  to[2] - from[2],
];

function movedTo(from: Vec3, place: Place): Place {
  const [x, y, z] = stepBetween(place.from, place.to);
  return { ...place, from, to: [from[0] + x, from[1] + y, from[2] + z] };
}
