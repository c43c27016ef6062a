// What every part of the ground's shader knows of the pixel that it shades.
import { Break, If, Loop, mix, step, uniform, vec2, vec3 } from 'three/tsl';
import { type Node, Vector3 } from 'three/webgpu';

export interface Pixel {
  /** From the object's position, and how that changes to the next pixel across and down. */
  readonly local: Node<'vec3'>;
  readonly across: Node<'vec3'>;
  readonly down: Node<'vec3'>;
  /** Metres from the eye. */
  readonly distance: Node<'float'>;
  /** A unit vector, from the mesh. */
  readonly normal: Node<'vec3'>;
}

/**
 * The position of the object being drawn, less whole periods. That is worked out in doubles, so a pattern whose
 * tiles fit the period is as fine 10,000 km out as at the origin.
 */
export function originWithin(period: number): Node<'vec3'> {
  const origin = new Vector3();
  const within = (metres: number): number => metres - period * Math.round(metres / period);
  return uniform(origin).onObjectUpdate(({ object }) => {
    if (object) origin.setFromMatrixPosition(object.matrixWorld);
    return origin.set(within(origin.x), within(origin.y), within(origin.z));
  });
}

/**
 * Writes a loop over up to three options, heaviest first; one that weighs less than zero is no option. `which` has
 * a 1 in the option's place. If it `skips`, it leaves out those that weigh nothing.
 *
 * Taking them in order keeps neighbouring pixels in step, and lets a software driver, which runs both sides of
 * every branch, leave the loop early.
 */
export function eachWeighed(
  weights: Node<'vec3'>,
  skips: boolean,
  work: (which: Node<'vec3'>, weight: Node<'float'>) => void,
): void {
  const left = weights.toVar();
  const most = largestOf(left).toVar();
  const isDone = (): Node<'bool'> => (skips ? most.lessThanEqual(0) : most.lessThan(0));
  If(isDone().not(), () => {
    Loop(3, () => {
      const ties = step(vec2(most), left.xy).toVar();
      const second = ties.y.mul(ties.x.oneMinus());
      const which = vec3(ties.x, second, ties.x.add(second).oneMinus()).toVar();
      work(which, most);
      left.assign(mix(left, vec3(-1), which));
      most.assign(largestOf(left));
      If(isDone(), () => void Break());
    });
  });
}

export const largestOf = ({ x, y, z }: Node<'vec3'>): Node<'float'> => x.max(y).max(z);
