// Ground is shaded in detail near the eye and cheaply beyond, and the two fade into each other.
import type { Box, Vec3 } from '../../math/space.ts';

/** The shading that a piece of ground needs: only the detailed kind, only the cheap kind, or both. */
export type Tier = 'near' | 'far' | 'both';

/** Metres from the eye between which near shading fades into far. */
export const TIER_FADE = Object.freeze({ from: 140, to: 260 });

/**
 * The shading that ground anywhere in a box may need, seen from `eye`: `'near'` if it is wholly within 140 m,
 * and `'far'` if it is wholly beyond 260 m.
 */
export function tierOf({ min, max }: Box, eye: Vec3): Tier {
  let nearest = 0;
  let farthest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const before = min[axis] - eye[axis];
    const beyond = eye[axis] - max[axis];
    nearest += Math.max(before, beyond, 0) ** 2;
    farthest += Math.min(before, beyond) ** 2;
  }
  if (farthest <= TIER_FADE.from ** 2) return 'near';
  return nearest >= TIER_FADE.to ** 2 ? 'far' : 'both';
}
