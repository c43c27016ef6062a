// Verdicts on boxes, from the bounds of the field's own graph and of the items that its planners list.
import type { FieldReader } from '../../field/compile.ts';
import { AXES, type Box, perAxis } from '../../math/space.ts';

/** What a box holds. `'solid'` and `'air'` are proofs, and `'mixed'` only means that neither was proved. */
export type Verdict = 'solid' | 'air' | 'mixed';

/**
 * How many times a box may be halved. Bounds tighten as boxes shrink, but each costs as much as the first, so
 * a verdict gets fewer the less work it can spare: a user's query, a branch of a stream's octree, or one chunk's samples.
 */
export const HALVINGS = { query: 6, survey: 4, mesh: 1 };
/** Halving is tried only if zero lies within this share of one end of the bounds. */
const NEAR_MISS = 0.33;
/** A half that misses by over this share of what its whole did is stuck. Twice running, it most likely holds a surface. */
const STUCK = 0.99;

export function classify(
  field: FieldReader,
  box: Box,
  output?: string,
  halvings = HALVINGS.survey,
  missOfWhole = Infinity,
  wasStuck = false,
): Verdict {
  const [low, high] = field.bounds(box, output);
  if (high < 0) return 'solid';
  if (low >= 0) return 'air';
  const miss = Math.min(-low, high);
  const isStuck = miss > STUCK * missOfWhole;
  if (halvings === 0 || miss > NEAR_MISS * (high - low) || (isStuck && wasStuck)) return 'mixed';

  // Bounds are loosest across the ground, where most of the noise is, so height counts for less.
  const widths = AXES.map((axis) => (box.max[axis] - box.min[axis]) / (axis === 1 ? 8 : 1));
  const widest = widths.indexOf(Math.max(...widths));
  const cut = (corner: Box['min']) =>
    perAxis((axis) => (axis === widest ? (box.min[axis] + box.max[axis]) / 2 : corner[axis]));
  const first = classify(field, { min: box.min, max: cut(box.max) }, output, halvings - 1, miss, isStuck);
  if (first === 'mixed') return first;
  return classify(field, { min: cut(box.min), max: box.max }, output, halvings - 1, miss, isStuck) === first
    ? first
    : 'mixed';
}
