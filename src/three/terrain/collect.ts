import { type Box, gapTo, perAxis, type Vec3 } from '../../math/space.ts';
import type { Sight } from '../../visibility/sight.ts';
import { scratchBox } from '../renderer/scratch-box.ts';
import type { PooledChunk } from './mesh-pool.ts';

/** Chunks are sorted from the eye rounded to this many metres, so that most frames sort nothing. */
const SORT_SPACING = 8;

const rounded = (metres: number): number => Math.round(metres / SORT_SPACING) * SORT_SPACING;

/** Lists a stage's chunks that are in sight, nearest first, so that hidden ground fails the depth test unshaded. */
export class Collector {
  readonly #stage: { readonly shown: readonly PooledChunk[] };
  #sorted: readonly PooledChunk[] = [];
  #sortedFor: readonly PooledChunk[] = [];
  #sortedFrom: Vec3 = [0, 0, 0];
  /** The sorted chunks' boxes, side by side. Most are out of sight, and each would cost five reads from cold memory. */
  #corners = new Float64Array();
  readonly #box = scratchBox();

  constructor(stage: { readonly shown: readonly PooledChunk[] }) {
    this.#stage = stage;
  }

  /** Appends those within `reach` metres, or their parts that are in sight, and returns how many chunks that is. */
  collect(sight: Sight, reach: number, into: PooledChunk[]): number {
    const { eye } = sight;
    let count = 0;
    const chunks = this.#nearestFirst(eye);
    for (let index = 0; index < chunks.length; index++) {
      const box = this.#boxOf(index);
      if (!sight.mayShow(box) || gapTo(box, eye) > reach) continue;
      const chunk = chunks[index];
      const before = into.length;
      if (chunk.parts) for (const part of chunk.parts) if (sight.mayShow(part.box)) into.push(part.chunk);
      if (into.length - before === (chunk.parts?.length ?? 0)) {
        into.length = before;
        into.push(chunk);
      }
      if (into.length > before) count++;
    }
    return count;
  }

  /** It is good until the next call. */
  #boxOf(index: number): Box {
    for (let axis = 0; axis < 3; axis++) {
      this.#box.min[axis] = this.#corners[6 * index + axis];
      this.#box.max[axis] = this.#corners[6 * index + 3 + axis];
    }
    return this.#box;
  }

  #nearestFirst(eye: Vec3): readonly PooledChunk[] {
    const { shown } = this.#stage;
    const before = this.#sortedFrom;
    const isNear =
      rounded(eye[0]) === before[0] && rounded(eye[1]) === before[1] && rounded(eye[2]) === before[2];
    if (isNear && shown === this.#sortedFor) return this.#sorted;

    const from = perAxis((axis) => rounded(eye[axis]));
    this.#sortedFrom = from;
    this.#sortedFor = shown;
    // Ties are broken by place, so that the picture does not depend on which worker finished first.
    this.#sorted = shown
      .map((chunk) => ({ chunk, distance: gapTo(chunk.box, from) }))
      .sort((a, b) => a.distance - b.distance || comparePlaces(a.chunk, b.chunk))
      .map(({ chunk }) => chunk);
    this.#corners = new Float64Array(6 * shown.length);
    this.#sorted.forEach(({ box }, index) => {
      this.#corners.set(box.min, 6 * index);
      this.#corners.set(box.max, 6 * index + 3);
    });
    return this.#sorted;
  }
}

function comparePlaces({ origin: a }: PooledChunk, { origin: b }: PooledChunk): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
