// Measures what a stroke moved, from points spread evenly through its shape. The cost is the same at any size.
import type { FieldReader } from '../../field/compile.ts';
import { segmentFrame } from '../../field/shapes.ts';
import { boxOfPoints, type Vec3 } from '../../math/space.ts';
import { MATERIALS, type Material } from '../materials.ts';
import type { EditLog } from './edit-log.ts';
import { recoat } from './recoat.ts';
import type { Stroke } from './stroke.ts';

/** Cubic metres of each material. Those of which there were none are left out. */
export type Volumes = Readonly<Partial<Record<Material, number>>>;

const POINTS = 2048;
/** Steps of these lengths wander through the unit cube most evenly: inverse powers of the root of x⁴ = x + 1. */
const STRIDES = [0.8191725133961645, 0.6710436067037893, 0.5497004779019703];

/** `unedited` is the world's field with no edits. The stroke may have been undone since. */
export function measureMoved(
  stroke: Stroke,
  unedited: FieldReader,
  log: EditLog,
  voxelSize: number,
): Volumes {
  if (stroke.op === 'paint') return {};
  const { points, volume } = spreadThrough(stroke);
  const box = boxOfPoints(points, 0, POINTS);
  const earlier = log.before(stroke, box);
  const solids = earlier.filter(({ op }) => op !== 'paint');

  const density = new Float32Array(POINTS);
  const weights = MATERIALS.map(() => new Float32Array(POINTS));
  if (stroke.op === 'fill') {
    unedited.samplePoints(points, { density });
    weights[stroke.material].fill(1);
  } else {
    const outputs = Object.fromEntries(MATERIALS.map((name, index) => [name, weights[index]]));
    unedited.samplePoints(points, { ...outputs, density });
    recoat({ points, box, unedited: density, weights }, () => [...earlier, stroke], voxelSize);
  }

  const sums = MATERIALS.map(() => 0);
  for (let i = 0; i < POINTS; i++) {
    const [x, y, z] = points.subarray(3 * i, 3 * i + 3);
    if (stroke.distance(x, y, z) >= 0) continue;
    const last = solids.findLast((each) => each.distance(x, y, z) < 0);
    const wasRock = last ? last.op === 'fill' : density[i] < 0;
    if (wasRock !== (stroke.op === 'dig')) continue;
    for (let index = 0; index < sums.length; index++) sums[index] += weights[index][i];
  }
  return Object.fromEntries(
    MATERIALS.flatMap((name, index) => (sums[index] > 0 ? [[name, (sums[index] / POINTS) * volume]] : [])),
  );
}

function spreadThrough(stroke: Stroke): { points: Float64Array; volume: number } {
  const { axes, volume } = frameOf(stroke);
  const points = new Float64Array(3 * POINTS);
  for (let step = 0, found = 0; found < POINTS; step++) {
    const [u, v, w] = STRIDES.map((stride) => 2 * ((0.5 + step * stride) % 1) - 1);
    const at = 3 * found;
    for (let axis = 0; axis < 3; axis++) {
      points[at + axis] = stroke.center[axis] + u * axes[0][axis] + v * axes[1][axis] + w * axes[2][axis];
    }
    if (stroke.distanceToShape(points[at], points[at + 1], points[at + 2]) < 0) found++;
  }
  return { points, volume };
}

/** A shape's volume, and the half-axes of a box that fits it closely. */
export function frameOf({ edit, extent: [x, y, z] }: Stroke): { axes: Vec3[]; volume: number } {
  if (edit.shape !== 'capsule') {
    const axes: Vec3[] = [
      [x, 0, 0],
      [0, y, 0],
      [0, 0, z],
    ];
    return { axes, volume: x * y * z * (edit.shape === 'box' ? 8 : (4 / 3) * Math.PI) };
  }
  const { radius } = edit;
  const { headingX, headingZ, run, rise, halfLength } = segmentFrame(edit.from, edit.to);
  const long = halfLength + radius;
  return {
    axes: [
      [headingX * run * long, rise * long, headingZ * run * long],
      [-headingX * rise * radius, run * radius, -headingZ * rise * radius],
      [-headingZ * radius, 0, headingX * radius],
    ],
    volume: Math.PI * radius * radius * (2 * halfLength + (4 / 3) * radius),
  };
}
