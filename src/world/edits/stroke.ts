// An edit of the ground, made ready to evaluate. A dig is `max(density, -distance)` and a fill `min(density, distance)`.
import { AXES, type Box, clamp, perAxis, pointBetween, type Vec3 } from '../../math/space.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import { Hollows } from '../houses/hollows.ts';
import { MATERIALS } from '../materials.ts';
import type { GroundEdit } from './edit.ts';
import { type Entry, orderAfter } from './entry.ts';

/**
 * An edit leaves the density alone beyond a reach, which is its own half-thickness, kept between these many voxels.
 * Cells up to that wide then find its surface in the right place, and wider ones could not show it anyway.
 */
const REACH_VOXELS = [4, 64];

/**
 * Adding this and taking it away rounds a distance to about a micrometre. A face that lies on the lattice is then at
 * exactly zero for every chunk, however each has rounded the coordinates of the samples that they share.
 */
const ROUNDER = 2 ** 32;
const ROUNDING = 2 ** -19;
const rounded = (distance: number): number => Math.fround(distance + ROUNDER - ROUNDER);

export class Stroke implements Entry {
  readonly edit: GroundEdit;
  readonly op: GroundEdit['op'];
  /** Its index in `MATERIALS`; -1 for a dig. */
  readonly material: number;
  readonly previous: Entry | undefined;
  readonly order: number;

  readonly center: Vec3;
  /** From the centre to the faces of the shape's bounding box. */
  readonly extent: Vec3;
  /** The shape is all that lies this near its core: a point, a segment, or, with no radius, a box. */
  readonly radius: number;
  /** Metres beyond the shape at which it ceases to have any effect. */
  readonly reach: number;
  readonly influence: Box;

  /** The centre, and then the arm. */
  readonly #frame: readonly number[];
  /** One over the square of the arm's length, or zero if there is none. */
  readonly #perArm: number;
  /** What a fill leaves out. */
  readonly #hollows: Hollows | undefined;

  constructor(edit: GroundEdit, previous: Entry | undefined, voxelSize: number, hamlets?: Hamlets) {
    this.edit = edit;
    this.op = edit.op;
    this.material = edit.op === 'dig' ? -1 : MATERIALS.indexOf(edit.material ?? 'soil');
    this.previous = previous;
    this.order = orderAfter(previous);

    const center = edit.shape === 'capsule' ? pointBetween(edit.from, edit.to, 0.5) : edit.center;
    const [x, y, z] = center;
    const radius = edit.shape === 'box' ? 0 : edit.radius;
    const [armX, armY, armZ] = armOf(edit, center);
    const armSquared = armX * armX + armY * armY + armZ * armZ;
    const extent: Vec3 = [Math.abs(armX) + radius, Math.abs(armY) + radius, Math.abs(armZ) + radius];
    this.center = [x, y, z];
    this.radius = radius;
    this.extent = extent;
    this.#frame = [x, y, z, armX, armY, armZ];
    this.#perArm = armSquared > 1e-18 ? 1 / armSquared : 0;

    const halfThickness = radius || Math.min(armX, armY, armZ);
    this.reach =
      edit.op === 'paint'
        ? voxelSize
        : clamp(halfThickness, REACH_VOXELS[0] * voxelSize, REACH_VOXELS[1] * voxelSize);
    this.influence = this.around(this.reach + ROUNDING);
    this.#hollows = hamlets && edit.op === 'fill' ? new Hollows(hamlets, this.influence) : undefined;
  }

  /** The shape's bounding box, with a margin. */
  around(margin: number): Box {
    const { center, extent } = this;
    const [x, y, z] = [extent[0] + margin, extent[1] + margin, extent[2] + margin];
    return {
      min: [center[0] - x, center[1] - y, center[2] - z],
      max: [center[0] + x, center[1] + y, center[2] + z],
    };
  }

  /** The signed distance to what it changes, which a float32 holds exactly. */
  distance(x: number, y: number, z: number): number {
    const distance = this.distanceToShape(x, y, z);
    return this.#hollows ? Math.max(distance, rounded(this.#hollows.depthAt(x, y, z))) : distance;
  }

  /** The same, with no houses left out. */
  distanceToShape(worldX: number, worldY: number, worldZ: number): number {
    const frame = this.#frame;
    let x = worldX - frame[0];
    let y = worldY - frame[1];
    let z = worldZ - frame[2];
    let depth = this.radius;
    if (depth === 0) {
      x = Math.abs(x) - frame[3];
      y = Math.abs(y) - frame[4];
      z = Math.abs(z) - frame[5];
      depth = Math.max(-Math.max(x, y, z), 0);
      x = Math.max(x, 0);
      y = Math.max(y, 0);
      z = Math.max(z, 0);
    } else if (this.#perArm !== 0) {
      const share = clamp((x * frame[3] + y * frame[4] + z * frame[5]) * this.#perArm, -1, 1);
      x -= share * frame[3];
      y -= share * frame[4];
      z -= share * frame[5];
    }
    return rounded(Math.sqrt(x * x + y * y + z * z) - depth);
  }

  /** What it makes of a density, where its shape is at this distance. */
  press(density: number, distance: number): number {
    if (distance >= this.reach || this.op === 'paint') return density;
    if (this.op === 'dig') return Math.max(density, 0 - distance);
    return Math.min(density, distance);
  }

  /** No point of the box has a distance below this. */
  nearestIn({ min, max }: Box): number {
    const { center, extent } = this;
    let [gaps, diagonal] = [0, 0];
    for (const axis of AXES) {
      const core = extent[axis] - this.radius;
      const gap = Math.max(min[axis] - center[axis] - core, center[axis] - core - max[axis], 0);
      gaps += gap * gap;
      diagonal += (max[axis] - min[axis]) * (max[axis] - min[axis]);
    }
    const middle = this.distanceToShape((min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2);
    const outside = gaps > 0 || this.radius > 0 ? Math.sqrt(gaps) - this.radius : -Infinity;
    const nearest = Math.max(outside, middle - Math.sqrt(diagonal) / 2);
    return nearest - ROUNDING * (1 + Math.abs(middle));
  }

  /** No point of the box has a distance above this. Every shape is convex, so the farthest is a corner. */
  farthestIn(box: Box): number {
    if (this.#hollows?.areNear(box)) return Infinity;
    const { min, max } = box;
    let farthest = -Infinity;
    for (let corner = 0; corner < 8; corner++) {
      const distance = this.distanceToShape(
        (corner & 1 ? max : min)[0],
        (corner & 2 ? max : min)[1],
        (corner & 4 ? max : min)[2],
      );
      farthest = Math.max(farthest, distance);
    }
    return farthest + ROUNDING * (1 + Math.abs(farthest));
  }
}

/** From the centre to a box's far corner, or to one end of a capsule's segment. */
function armOf(edit: GroundEdit, center: Vec3): Vec3 {
  if (edit.shape === 'sphere') return [0, 0, 0];
  return perAxis((axis) => (edit.shape === 'box' ? edit.size[axis] / 2 : edit.to[axis] - center[axis]));
}

export const isStroke = (entry: Entry): entry is Stroke => entry instanceof Stroke;
