// The arithmetic nodes in TSL. `field/scalar.ts` says what each one means.
import { select, smoothstep } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ArithmeticOp } from '../../field/node.ts';
import { blendScale } from '../../field/scalar.ts';

export type Float = Node<'float'>;

export function smoothMin(a: Float, b: Float, width: number): Float {
  if (width === 0) return a.min(b);
  const overlap = a.sub(b).abs().negate().add(width).max(0).toVar();
  return a.min(b).sub(overlap.mul(overlap).mul(overlap.mul(blendScale(width))));
}

/** `width` is the blend of the smooth operators. */
export const OPERATORS: Record<ArithmeticOp, (operands: readonly Float[], width: number) => Float> = {
  add: ([a, b]) => a.add(b),
  sub: ([a, b]) => a.sub(b),
  mul: ([a, b]) => a.mul(b),
  div: ([a, b]) => select(b.equal(0), 0, a.div(b)).uniformFlow(),
  min: ([a, b]) => a.min(b),
  max: ([a, b]) => a.max(b),
  abs: ([a]) => a.abs(),
  sqrt: ([a]) => a.max(0).sqrt(),
  floor: ([a]) => a.floor(),
  fract: ([a]) => a.sub(a.floor()),
  ease: ([a]) => smoothstep(0, 1, a),
  mix: ([a, b, share]) => a.mul(share.saturate().oneMinus()).add(b.mul(share.saturate())),
  smoothMin: ([a, b], width) => smoothMin(a, b, width),
  smoothMax: ([a, b], width) => smoothMin(a.negate(), b.negate(), width).negate(),
};
