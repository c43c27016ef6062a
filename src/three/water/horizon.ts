import { atan, float, OnBeforeMaterialUpdate, smoothstep, texture, vec2 } from 'three/tsl';
import {
  type Camera,
  DataTexture,
  LinearFilter,
  type Node,
  RedFormat,
  RepeatWrapping,
  Vector3,
} from 'three/webgpu';
import type { World } from '../../index.ts';
import { advance, type Vec3 } from '../../math/space.ts';

const BEARINGS = 64;
const RANGES = 14;
const NEAREST = 50;
/** It is found again when the eye has entered another square of this many metres. */
const STRIDE = 32;

const eye = new Vector3();

/** How high the land stands all round a lake, for the reflections that lie beyond the picture's edge. */
export class Horizon {
  /** The sine of each bearing's elevation. */
  readonly #rises = new Uint8Array(BEARINGS);
  readonly #texture = new DataTexture(this.#rises, BEARINGS, 1, RedFormat);
  readonly #seenFrom = new Vector3(Infinity, 0, 0);
  readonly #world: World;
  readonly #farthest: number;

  constructor(world: World, viewDistance: number) {
    this.#world = world;
    this.#farthest = Math.min(viewDistance, 5000);
    this.#texture.setValues({ wrapS: RepeatWrapping, minFilter: LinearFilter, magFilter: LinearFilter });
    this.#texture.needsUpdate = true;
  }

  /** 1 where there is land along a unit vector, and 0 where there is sky. Call it within a shader's function. */
  landTowards(direction: Node<'vec3'>): Node<'float'> {
    OnBeforeMaterialUpdate(({ camera }) => this.#follow(camera as Camera));
    const bearing = atan(direction.z, direction.x).div(2 * Math.PI);
    const rise = texture(this.#texture, vec2(bearing, 0.5), float(0)).x;
    return smoothstep(-0.02, 0.02, rise.sub(direction.y));
  }

  dispose(): void {
    this.#texture.dispose();
  }

  #follow(camera: Camera): void {
    const { ground, recipe } = this.#world;
    eye.setFromMatrixPosition(camera.matrixWorld).setY(0).divideScalar(STRIDE).round().multiplyScalar(STRIDE);
    if (!ground || recipe.water === undefined || eye.equals(this.#seenFrom)) return;
    const from = this.#seenFrom.copy(eye).toArray();
    const ranges = Array.from(
      { length: RANGES },
      (_, i) => NEAREST * (this.#farthest / NEAREST) ** (i / (RANGES - 1)),
    );
    const points: Vec3[] = [];
    for (let bearing = 0; bearing < BEARINGS; bearing++) {
      const angle = (2 * Math.PI * (bearing + 0.5)) / BEARINGS;
      for (const metres of ranges) points.push(advance(from, [Math.cos(angle), Math.sin(angle)], metres));
    }
    this.#rises.fill(0);
    for (const [index, height] of ground.heightsAt(points).entries()) {
      const [bearing, above] = [Math.floor(index / RANGES), height - recipe.water];
      this.#rises[bearing] = Math.max(
        this.#rises[bearing],
        (255 * above) / Math.hypot(above, ranges[index % RANGES]),
      );
    }
    this.#texture.needsUpdate = true;
  }
}
