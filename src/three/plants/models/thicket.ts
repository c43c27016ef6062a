import { type Box3, Vector3 } from 'three/webgpu';
import { GOLDEN_ANGLE } from '../../../math/turns.ts';
import { towards } from './random.ts';

const CELLS = 20;
/** The share of a card's area that stops a ray: it is mostly gaps, and seldom square to it. */
const OPACITY = 0.17;
const RAYS = Array.from({ length: 16 }, (_, index) =>
  towards(index * GOLDEN_ANGLE, Math.asin(1 - (index + 0.5) / 8)),
);

export interface Exposure {
  /** The share of the sky's light that gets in. */
  readonly sky: number;
  /** The mean of the ways out. It is long at the rim of a crown, and short in its heart. */
  readonly outwards: Vector3;
}

/** A plant's leaves as a grid of fog, which tells how deep in them a point lies. */
export class Thicket {
  readonly #corner: Vector3;
  readonly #cell: number;
  readonly #depths = new Float32Array(CELLS ** 3);
  readonly #exposures = new Map<number, Exposure>();

  constructor(bounds: Box3) {
    this.#corner = bounds.min;
    this.#cell = (1.001 * Math.max(...bounds.getSize(new Vector3()))) / CELLS;
  }

  add(point: Vector3, area: number): void {
    this.#depths[indexOf(...this.#cellOf(point))] += (OPACITY * area) / this.#cell ** 2;
  }

  exposureAt(point: Vector3): Exposure {
    const [x, y, z] = this.#cellOf(point);
    const exposure = this.#exposures.get(indexOf(x, y, z)) ?? this.#trace(x + 0.5, y + 0.5, z + 0.5);
    this.#exposures.set(indexOf(x, y, z), exposure);
    return exposure;
  }

  #cellOf(point: Vector3): [number, number, number] {
    return point.clone().sub(this.#corner).divideScalar(this.#cell).floor().toArray();
  }

  #trace(x: number, y: number, z: number): Exposure {
    const outwards = new Vector3();
    let sky = 0;
    for (const ray of RAYS) {
      let depth = 0;
      for (let step = 1; ; step++) {
        const index = indexOf(x + step * ray.x, y + step * ray.y, z + step * ray.z);
        if (index < 0) break;
        depth += this.#depths[index];
      }
      outwards.addScaledVector(ray, (4 * Math.exp(-depth)) / RAYS.length);
      sky += (Math.exp(-depth) * (1 + ray.y)) / RAYS.length;
    }
    return { sky, outwards };
  }
}

/** −1 outside the grid. */
function indexOf(x: number, y: number, z: number): number {
  if (Math.min(x, y, z) < 0 || Math.max(x, y, z) >= CELLS) return -1;
  return Math.floor(x) + CELLS * (Math.floor(y) + CELLS * Math.floor(z));
}
