// What strokes do to materials. The newest fill or paint over a point decides it, and digs bare what was buried.
import { type Box, clamp } from '../../math/space.ts';
import { MATERIALS } from '../materials.ts';
import { PointBins } from './point-bins.ts';
import type { Stroke } from './stroke.ts';
import type { ShapeTest } from './stroke-tree.ts';

const [GRASS, SOIL, ROCK] = (['grass', 'soil', 'rock'] as const).map((name) => MATERIALS.indexOf(name));
/** The materials before this one are cover. */
const FIRST_ROCK = ROCK;

/** Metres under the first surface between which turf gives way to soil, and all cover to rock. */
const TURF = [0.05, 0.3];
const BEDROCK = [2, 4];

export interface Samples {
  /** As x, y, z, x, y, z… */
  readonly points: ArrayLike<number>;
  readonly box: Box;
  /** For each point, the density before any edit. */
  readonly unedited: Float32Array;
  /** For each of `MATERIALS`, its weight at each point. */
  readonly weights: readonly Float32Array[];
}

/**
 * Changes the weights in place. The strokes' edges blur over `voxelSize`.
 *
 * @param find Gives strokes, oldest first. It may leave out those whose shapes, with that blur, reach no point.
 */
export function recoat(
  { points, box, unedited, weights }: Samples,
  find: (reaches: ShapeTest) => readonly Stroke[],
  voxelSize: number,
): void {
  const count = points.length / 3;
  const bins = new PointBins(points, box);
  const strokes = find((shape) => bins.some(shape, () => true));
  const coverage = (stroke: Stroke, point: number): number => {
    const distance = stroke.distance(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    // Vertices lie on the very surface of a dig or a fill, so those take full effect there.
    return clamp((stroke.op === 'paint' ? 0.5 : 1) - distance / voxelSize, 0, 1);
  };

  const dug = new Float32Array(count);
  const isBuriedCover = (point: number): boolean =>
    unedited[point] < -TURF[0] && weights.some((weight, index) => index < FIRST_ROCK && weight[point] > 0);
  const digs = strokes.filter(({ op }) => op === 'dig');
  visitNewestFirst(bins, digs, voxelSize, (stroke, point) => {
    if (dug[point] < 1) dug[point] = Math.max(dug[point], coverage(stroke, point));
  });
  dug.forEach((share, point) => {
    if (share > 0 && isBuriedCover(point)) bare(weights, point, -unedited[point], share);
  });

  const coats = strokes.filter(({ op }) => op !== 'dig');
  if (coats.length === 0) return;
  const showing = new Float32Array(count).fill(1);
  const laid = new Float32Array(count * MATERIALS.length);
  visitNewestFirst(bins, coats, voxelSize, (stroke, point) => {
    if (showing[point] <= 0) return;
    const share = showing[point] * coverage(stroke, point);
    laid[stroke.material * count + point] += share;
    showing[point] -= share;
  });
  weights.forEach((weight, index) => {
    for (let point = 0; point < count; point++) {
      weight[point] = weight[point] * showing[point] + laid[index * count + point];
    }
  });
}

function bare(weights: readonly Float32Array[], point: number, depth: number, share: number): void {
  const turn = (from: number, into: number, [shallow, deep]: number[]): void => {
    const moved = weights[from][point] * share * clamp((depth - shallow) / (deep - shallow), 0, 1);
    weights[from][point] -= moved;
    weights[into][point] += moved;
  };
  turn(GRASS, SOIL, TURF);
  for (let cover = 0; cover < FIRST_ROCK; cover++) turn(cover, ROCK, BEDROCK);
}

/** Visits the points within a margin of each stroke's box. */
function visitNewestFirst(
  bins: PointBins,
  strokes: readonly Stroke[],
  margin: number,
  visit: (stroke: Stroke, point: number) => void,
): void {
  const box = new Float64Array(6);
  for (const stroke of strokes.toReversed()) {
    const { center, extent } = stroke;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = center[axis] - extent[axis] - margin;
      box[3 + axis] = center[axis] + extent[axis] + margin;
    }
    bins.some(box, (point) => {
      visit(stroke, point);
      return false;
    });
  }
}
