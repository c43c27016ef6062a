import { field, heightOp, ops } from 'karst';

const shore = field.length(field.x, field.z).smoothstep(40, 55);

/** A level island at y = 0, whose shore is about 49 m from the origin. */
export const islet = {
  water: -3,
  ops: [ops.terrain({ height: [heightOp(() => ({ rise: shore.mul(-5) }))] })],
};
