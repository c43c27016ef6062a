// What the ground's and the water's materials share.
import { highpModelViewMatrix, mix, positionLocal, positionView, smoothstep, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Murk } from './murk.ts';

/** Multiplies the model and view matrices in doubles, whatever `renderer.highPrecision` says. */
export const exactPositionView = (): Node<'vec3'> => highpModelViewMatrix.mul(vec4(positionLocal, 1)).xyz;

/** Haze is sunlit air, so a cave has none, unless it is so far off that it must be seen from outdoors. */
export function seenThroughAir(
  lit: Node<'vec4'>,
  hazed: (clear: Node<'vec4'>) => Node,
  daylight: Node<'float'>,
  murk: Murk,
): Node<'vec4'> {
  const clear = lit.toVar();
  const haziness = smoothstep(150, 400, positionView.length()).max(daylight);
  return murk.overFragment(mix(clear, hazed(clear) as Node<'vec4'>, haziness).toVar());
}
