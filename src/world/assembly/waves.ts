import type { Field } from '../../field/field.ts';

/** Close to the cosine of `cycles` whole turns. */
export function wave(cycles: Field): Field {
  return cycles.fract().sub(0.5).abs().smoothstep(0, 0.5).mul(2).sub(1);
}

/** What to add to `height` to make stairs of it. A riser takes the middle `riser` share of each step. */
export function stairRise(height: Field, step: number, riser: number): Field {
  const within = height.mul(1 / step).fract();
  return within
    .smoothstep(0.5 - riser / 2, 0.5 + riser / 2)
    .sub(within)
    .mul(step);
}
