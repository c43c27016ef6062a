// What is wanted: a pure function of the eye's path, in which neither time nor finished work has a part.
import { type Vec3, WORLD_LIMIT } from '../math/space.ts';
import { type ChunkKey, chunkSize } from '../mesh/chunk.ts';

/** How finely, and how far, ground is wanted. */
export interface Reach {
  readonly voxelSize: number;
  readonly viewDistance: number;
  readonly detail: number;
}

/** A level's idea of the eye lags by up to this share of its chunk size, so that pacing changes nothing. */
const SLACK = 1 / 4;

export function distanceBetween(a: Vec3, b: Vec3): number {
  return lengthOf(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

const lengthOf = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

/** The place that detail is centred on. It never changes; `follow` gives another when the eye has strayed. */
export class Focus {
  readonly #reach: Reach;
  /** Where each level takes the eye to be, from level 0 to that of the roots. */
  readonly #eyes: readonly Vec3[];

  private constructor(reach: Reach, eyes: readonly Vec3[]) {
    this.#reach = reach;
    this.#eyes = eyes;
  }

  static at([x, y, z]: Vec3, reach: Reach): Focus {
    const eyes: Vec3[] = [[x, y, z]];
    // A level is drawn out to where its parents stop splitting. The first to span the view holds the roots.
    while (reach.detail * chunkSize(eyes.length, reach.voxelSize) < reach.viewDistance) eyes.push(eyes[0]);
    return new Focus(reach, eyes);
  }

  get eye(): Vec3 {
    return this.#eyes[0];
  }

  follow(eye: Vec3): Focus {
    const hasStrayed = (from: Vec3, level: number): boolean =>
      distanceBetween(from, eye) > SLACK * this.#sizeOf(level);
    if (!this.#eyes.some(hasStrayed)) return this;
    const eyes = this.#eyes.map(
      (from, level): Vec3 => (hasStrayed(from, level) ? [eye[0], eye[1], eye[2]] : from),
    );
    return new Focus(this.#reach, eyes);
  }

  /** Metres from the eye to the nearest point of a chunk. */
  distanceTo(key: ChunkKey): number {
    return this.#gap(key, this.eye);
  }

  /** Whether a chunk is too coarse for its distance. If it is, so are its ancestors. */
  wantsSplit(key: ChunkKey): boolean {
    return (
      key.level > 0 && this.#gap(key, this.#eyes[key.level]) < this.#reach.detail * this.#sizeOf(key.level)
    );
  }

  /** The coarsest chunks, which between them hold everything within the view distance. */
  rootKeys(): ChunkKey[] {
    const level = this.#eyes.length - 1;
    const size = this.#sizeOf(level);
    const eye = this.#eyes[level];
    const radius = this.#reach.viewDistance + SLACK * size;
    // One chunk short of the world's end, which leaves room for the mesher's halo.
    const limit = Math.floor(WORLD_LIMIT / size) - 1;
    const first = eye.map((at) => Math.max(-limit, Math.floor((at - radius) / size)));
    const last = eye.map((at) => Math.min(limit - 1, Math.floor((at + radius) / size)));

    const keys: ChunkKey[] = [];
    for (let z = first[2]; z <= last[2]; z++) {
      for (let y = first[1]; y <= last[1]; y++) {
        for (let x = first[0]; x <= last[0]; x++) keys.push({ x, y, z, level });
      }
    }
    return keys.filter((key) => this.#gap(key, eye) < radius);
  }

  #sizeOf(level: number): number {
    return chunkSize(level, this.#reach.voxelSize);
  }

  #gap({ x, y, z, level }: ChunkKey, eye: Vec3): number {
    const size = this.#sizeOf(level);
    return lengthOf(
      Math.max(0, x * size - eye[0], eye[0] - (x + 1) * size),
      Math.max(0, y * size - eye[1], eye[1] - (y + 1) * size),
      Math.max(0, z * size - eye[2], eye[2] - (z + 1) * size),
    );
  }
}
