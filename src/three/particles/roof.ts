// The top of some triangles, seen from straight above. It errs upwards and outwards, so that no drop gets under it.
import type { Vec3 } from '../../math/space.ts';

/** Metres along the finest square of a roof. */
export const ROOF_STEP = 0.25;
/** Metres by which a roof reaches past its edges: more than a drop leans, or a flake is wide. */
const MARGIN = 0.08;

/** Indexed triangles, measured from some origin. */
export interface Triangles {
  readonly positions: Float32Array;
  readonly indices: ArrayLike<number>;
}

/** Heights on a grid that lines up with the world's. */
export class Roof {
  /** Metres along a square: `ROOF_STEP` times a power of two. */
  readonly step: number;
  /** The first square, counted from the world's origin, and how many there are. */
  readonly left: number;
  readonly back: number;
  readonly columns: number;
  readonly rows: number;
  /** Metres above `base`, X fastest. Open sky is `-Infinity`. */
  readonly heights: Float32Array;
  readonly base: number;

  /** @param maxSide About the most squares along a side. A larger roof gets larger squares. */
  constructor(origin: Vec3, meshes: readonly Triangles[], maxSide: number) {
    let [minX, minZ, maxX, maxZ] = [0, 0, 0, 0];
    for (const { positions } of meshes) {
      for (let at = 0; at < positions.length; at += 3) {
        if (positions[at] < minX) minX = positions[at];
        if (positions[at] > maxX) maxX = positions[at];
        if (positions[at + 2] < minZ) minZ = positions[at + 2];
        if (positions[at + 2] > maxZ) maxZ = positions[at + 2];
      }
    }
    const fineSquares = Math.max(maxX - minX, maxZ - minZ, 1) / ROOF_STEP;
    const step = ROOF_STEP * 2 ** Math.max(0, Math.ceil(Math.log2(fineSquares / maxSide)));
    this.step = step;
    this.base = origin[1];
    this.left = Math.floor((origin[0] + minX) / step) - 1;
    this.back = Math.floor((origin[2] + minZ) / step) - 1;
    this.columns = Math.ceil((maxX - minX) / step) + 3;
    this.rows = Math.ceil((maxZ - minZ) / step) + 3;
    this.heights = new Float32Array(this.columns * this.rows).fill(-Infinity);
    for (const mesh of meshes)
      this.#cover(mesh, origin[0] / step - this.left - 0.5, origin[2] / step - this.back - 0.5);
  }

  /** Raises each square that a triangle touches. Here a square is 1 wide, with its middle at whole numbers. */
  #cover({ positions, indices }: Triangles, shiftX: number, shiftZ: number): void {
    const { step, columns, heights } = this;
    const reach = 0.5 + MARGIN / step;
    for (let first = 0; first + 2 < indices.length; first += 3) {
      const a = 3 * indices[first];
      const b = 3 * indices[first + 1];
      const c = 3 * indices[first + 2];
      const ax = positions[a] / step + shiftX;
      const az = positions[a + 2] / step + shiftZ;
      const ux = (positions[b] - positions[a]) / step;
      const uz = (positions[b + 2] - positions[a + 2]) / step;
      const vx = (positions[c] - positions[a]) / step;
      const vz = (positions[c + 2] - positions[a + 2]) / step;
      const uy = positions[b + 1] - positions[a + 1];
      const vy = positions[c + 1] - positions[a + 1];
      const area = Math.abs(ux * vz - uz * vx);
      const turn = ux * vz < uz * vx ? -1 : 1;
      // How much each corner's weight, times the area, can grow from a square's middle to its rim.
      const slackA = reach * (Math.abs(vx - ux) + Math.abs(vz - uz));
      const slackB = reach * (Math.abs(vx) + Math.abs(vz));
      const slackC = reach * (Math.abs(ux) + Math.abs(uz));
      const slackY = reach * (Math.abs(uy * vz - vy * uz) + Math.abs(vy * ux - uy * vx));
      const peak = Math.max(0, uy, vy);

      const [firstX, lastX] = [Math.ceil(ax + Math.min(0, ux, vx) - reach), ax + Math.max(0, ux, vx) + reach];
      const lastZ = az + Math.max(0, uz, vz) + reach;
      for (let z = Math.ceil(az + Math.min(0, uz, vz) - reach); z <= lastZ; z++) {
        for (let x = firstX; x <= lastX; x++) {
          const weightB = turn * ((x - ax) * vz - (z - az) * vx);
          const weightC = turn * (ux * (z - az) - uz * (x - ax));
          if (weightB < -slackB || weightC < -slackC || area - weightB - weightC < -slackA) continue;
          const rise = area > 1e-6 ? Math.min(peak, (weightB * uy + weightC * vy + slackY) / area) : peak;
          if (positions[a + 1] + rise > heights[x + columns * z])
            heights[x + columns * z] = positions[a + 1] + rise;
        }
      }
    }
  }
}
