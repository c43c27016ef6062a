// What strokes do to materials. The newest fill or paint over a point decides it, and digs bare what was buried.
import { type Box, clamp, perAxis } from '../../math/space.ts';
import { MATERIALS } from '../materials.ts';
import type { Stroke } from './stroke.ts';

const [GRASS, SOIL, ROCK] = (['grass', 'soil', 'rock'] as const).map((name) => MATERIALS.indexOf(name));
/** The materials before this one are cover. */
const FIRST_ROCK = ROCK;

/** Metres under the first surface between which turf gives way to soil, and all cover to rock. */
const TURF = [0.05, 0.3];
const BEDROCK = [2, 4];

/** Points are sorted into this many bins along each axis of their box, so that a stroke visits only those near it. */
const BINS = 8;

export interface Samples {
  /** As x, y, z, x, y, z… */
  readonly points: ArrayLike<number>;
  readonly box: Box;
  /** For each point, the density before any edit. */
  readonly unedited: Float32Array;
  /** For each of `MATERIALS`, its weight at each point. */
  readonly weights: readonly Float32Array[];
}

/** Changes the weights in place. `strokes` come oldest first, and their edges blur over `voxelSize`. */
export function recoat(samples: Samples, strokes: readonly Stroke[], voxelSize: number): void {
  const { points, unedited, weights } = samples;
  const count = points.length / 3;
  const coverage = (stroke: Stroke, point: number): number => {
    const distance = stroke.distance(points[3 * point], points[3 * point + 1], points[3 * point + 2]);
    // Vertices lie on the very surface of a dig or a fill, so those take full effect there.
    return clamp((stroke.op === 'paint' ? 0.5 : 1) - distance / voxelSize, 0, 1);
  };

  const digs = strokes.filter(({ op }) => op === 'dig');
  const dug = new Float32Array(count);
  const isBuriedCover = (point: number): boolean =>
    unedited[point] < -TURF[0] && weights.some((weight, index) => index < FIRST_ROCK && weight[point] > 0);
  visitNewestFirst(samples, digs, voxelSize, isBuriedCover, (stroke, point) => {
    dug[point] = Math.max(dug[point], coverage(stroke, point));
    return dug[point] === 1;
  });
  dug.forEach((share, point) => {
    if (share > 0) bare(weights, point, -unedited[point], share);
  });

  const coats = strokes.filter(({ op }) => op !== 'dig');
  if (coats.length === 0) return;
  const showing = new Float32Array(count).fill(1);
  const laid = new Float32Array(count * MATERIALS.length);
  visitNewestFirst(
    samples,
    coats,
    voxelSize,
    () => true,
    (stroke, point) => {
      const share = showing[point] * coverage(stroke, point);
      laid[stroke.material * count + point] += share;
      showing[point] -= share;
      return showing[point] <= 0;
    },
  );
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

/** Visits the wanted points within a margin of each stroke. A point is left alone once a visit has returned true. */
function visitNewestFirst(
  { points, box }: Samples,
  strokes: readonly Stroke[],
  margin: number,
  isWanted: (point: number) => boolean,
  visit: (stroke: Stroke, point: number) => boolean,
): void {
  if (strokes.length === 0) return;
  const scale = perAxis((axis) => BINS / (box.max[axis] - box.min[axis] + 0.001));
  const binOf = (at: number, axis: number): number =>
    clamp((at - box.min[axis]) * scale[axis], 0, BINS - 1) | 0;

  // Each bin is a linked list of its points.
  const firsts = new Int32Array(BINS * BINS * BINS).fill(-1);
  const nexts = new Int32Array(points.length / 3);
  let waiting = 0;
  for (let point = 0; point < nexts.length; point++) {
    if (!isWanted(point)) continue;
    const at = 3 * point;
    const bin = binOf(points[at], 0) + BINS * (binOf(points[at + 1], 1) + BINS * binOf(points[at + 2], 2));
    nexts[point] = firsts[bin];
    firsts[bin] = point;
    waiting++;
  }

  for (let i = strokes.length - 1; i >= 0 && waiting > 0; i--) {
    const stroke = strokes[i];
    const { center, extent } = stroke;
    const x0 = binOf(center[0] - extent[0] - margin, 0);
    const x1 = binOf(center[0] + extent[0] + margin, 0);
    const y0 = binOf(center[1] - extent[1] - margin, 1);
    const y1 = binOf(center[1] + extent[1] + margin, 1);
    const z0 = binOf(center[2] - extent[2] - margin, 2);
    const z1 = binOf(center[2] + extent[2] + margin, 2);
    for (let z = z0; z <= z1; z++) {
      for (let y = y0; y <= y1; y++) {
        for (let x = x0; x <= x1; x++) {
          const bin = x + BINS * (y + BINS * z);
          for (let point = firsts[bin], before = -1; point >= 0; point = nexts[point]) {
            if (!visit(stroke, point)) {
              before = point;
              continue;
            }
            if (before < 0) firsts[bin] = nexts[point];
            else nexts[before] = nexts[point];
            waiting--;
          }
        }
      }
    }
  }
}
