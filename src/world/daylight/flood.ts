// Light that spreads in from the open, as bounced light does. A probe's gloom is the length of its shortest way
// there through air, found by Dijkstra's method with a bucket for each length.
import { type Box, boxContains } from '../../math/space.ts';
import { COMPASS, type Surroundings } from './surroundings.ts';

/** The gloom of one step along an axis, and of one along a level diagonal. */
export const GLOOM_PER_STEP = 5;
const GLOOM_PER_DIAGONAL = 7;

/** A shaft's gloom is half of the limit when it is walled in to this many times the range of light. */
const SHAFT_DEPTH = 1.25;

/** The gloom of a probe that has the sky above it, and is walled in to some depth. It nears `limit` and never reaches it. */
export function gloomInShaft(steps: number, limit: number): number {
  const depth = GLOOM_PER_STEP * steps;
  return depth > 0 ? Math.floor((limit * depth) / (depth + SHAFT_DEPTH * limit)) : 0;
}

/** Marks for probes: one that the flood has not looked at, and one that it cannot enter. */
const [UNSEEN, CLOSED] = [255, 0];

/** The gloom of the roofed air in a box of probes, by ways that stay inside it. */
export class Flood {
  readonly #around: Surroundings;
  readonly #box: Box;
  readonly #limit: number;
  readonly #strideY: number;
  readonly #strideZ: number;
  /** For the box, and a layer of probes around it. */
  readonly #gloom: Uint8Array;
  /** For each gloom: the indices of the probes that were given it. */
  readonly #buckets: number[][];

  /** @param limit The gloom at which no light is left, which is below 255. */
  constructor(around: Surroundings, box: Box, limit: number) {
    this.#around = around;
    this.#box = box;
    this.#limit = limit;
    this.#strideY = box.max[0] - box.min[0] + 3;
    this.#strideZ = this.#strideY * (box.max[1] - box.min[1] + 3);
    this.#gloom = new Uint8Array(this.#strideZ * (box.max[2] - box.min[2] + 3)).fill(UNSEEN);
    this.#buckets = Array.from({ length: limit }, () => []);
    this.#enterUnderEaves();
    for (let gloom = 0; gloom < limit - GLOOM_PER_STEP; gloom++) this.#spread(gloom);
  }

  /** For a roofed probe in air. */
  gloomAt(x: number, y: number, z: number): number {
    return Math.min(this.#gloom[this.#indexOf(x, y, z)], this.#limit);
  }

  /** Light enters where roofed air lies beside air that is not. */
  #enterUnderEaves(): void {
    const around = this.#around;
    const { min, max } = this.#box;
    for (let z = min[2]; z <= max[2]; z++) {
      for (let x = min[0]; x <= max[0]; x++) {
        const roof = Math.max(around.roofAt(x, z), min[1]);
        for (let side = 0; side < 4 && roof <= max[1]; side++) {
          const toX = x + COMPASS[side][0];
          const toZ = z + COMPASS[side][1];
          if (!boxContains(this.#box, toX, roof, toZ)) continue;
          // The probe just under a roof's height is the roof itself.
          for (let y = Math.min(around.roofAt(toX, toZ) - 2, max[1]); y >= roof; y--) {
            if (!around.isAir(toX, y, toZ)) continue;
            const gloom = gloomInShaft(around.rimAt(x, z) - y, this.#limit);
            this.#offer(this.#indexOf(toX, y, toZ), gloom + GLOOM_PER_STEP);
          }
        }
      }
    }
  }

  #spread(gloom: number): void {
    const [strideY, strideZ] = [this.#strideY, this.#strideZ];
    const [straight, diagonal] = [gloom + GLOOM_PER_STEP, gloom + GLOOM_PER_DIAGONAL];
    for (const probe of this.#buckets[gloom]) {
      if (this.#gloom[probe] !== gloom) continue;
      this.#offer(probe - strideY, straight);
      this.#offer(probe + strideY, straight);
      const left = this.#offer(probe - 1, straight);
      const right = this.#offer(probe + 1, straight);
      const near = this.#offer(probe - strideZ, straight);
      const far = this.#offer(probe + strideZ, straight);
      // No way slips between two closed probes.
      if (left || near) this.#offer(probe - 1 - strideZ, diagonal);
      if (left || far) this.#offer(probe - 1 + strideZ, diagonal);
      if (right || near) this.#offer(probe + 1 - strideZ, diagonal);
      if (right || far) this.#offer(probe + 1 + strideZ, diagonal);
    }
  }

  /** Takes a way to a probe if it is the shortest yet. Returns whether light may enter there at all. */
  #offer(probe: number, gloom: number): boolean {
    const glooms = this.#gloom;
    if (glooms[probe] === UNSEEN) glooms[probe] = this.#isRoofedAir(probe) ? this.#limit : CLOSED;
    if (gloom < glooms[probe]) {
      glooms[probe] = gloom;
      this.#buckets[gloom].push(probe);
    }
    return glooms[probe] !== CLOSED;
  }

  #isRoofedAir(probe: number): boolean {
    const { min } = this.#box;
    const x = min[0] - 1 + (probe % this.#strideY);
    const y = min[1] - 1 + (((probe % this.#strideZ) / this.#strideY) | 0);
    const z = min[2] - 1 + ((probe / this.#strideZ) | 0);
    return boxContains(this.#box, x, y, z) && y < this.#around.roofAt(x, z) && this.#around.isAir(x, y, z);
  }

  #indexOf(x: number, y: number, z: number): number {
    const { min } = this.#box;
    return x - min[0] + 1 + this.#strideY * (y - min[1] + 1) + this.#strideZ * (z - min[2] + 1);
  }
}
