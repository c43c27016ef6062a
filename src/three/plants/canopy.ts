import { mix, positionView, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Mottle } from '../materials/land.ts';

/** The albedo of a forest as a whole, with the shade between its trees. */
export const FOREST = [0.02, 0.034, 0.014] as const;
/** Metres over which it comes in. Nearer ground may be voxels, which know nothing of forests. */
const COMING = [380, 700] as const;

/** Turns distant ground into the forest that stands on it, which impostors grow too few to cover. */
export function underCanopy(
  albedo: Node<'vec3'>,
  canopy: Node<'float'>,
  normal: Node<'vec3'>,
  mottle: Mottle,
): Node<'vec3'> {
  const wooded = smoothstep(0.15, 0.6, canopy.mul(mottle.fine.z.mul(0.2).add(1))).mul(
    smoothstep(0.68, 0.78, normal.y),
  );
  const stands = vec3(0.2, 0.17, 0.08).mul(mottle.pale).exp();
  return mix(albedo, vec3(...FOREST).mul(stands), wooded.mul(smoothstep(...COMING, positionView.length())));
}
