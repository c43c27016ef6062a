// What is wanted: a pure function of the eye's path, in which neither time nor finished work has a part.

import { distanceBetween, type Vec3 } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';
import { type ChunkKey, chunkSize, keyLimit } from '../../mesh/chunk.ts';
import type { ChunkContents } from '../../world/chunks/chunks.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { coarsestLevelWith } from '../../world/chunks/resolution.ts';
import type { CaveSight, Caves } from './caves.ts';
import { FINEST_FAR_LEVEL } from './column-layout.ts';

/** What all the foci of a stream share. */
export interface Scale {
  readonly voxelSize: number;
  readonly detail: number;
  /** The level of the coarsest chunks. */
  readonly rootLevel: number;
  /** The coarsest levels that show the strata, and the routes down to them. */
  readonly caveLevel: number;
  readonly routeLevel: number;
  readonly caves: Caves;
  /** With far ground, the view distance, and otherwise 0. A focus that reaches less far fills whole columns. */
  readonly farReach: number;
  /** Whether an edit may have opened a chunk to the sky, however deep it lies. */
  isDug(key: ChunkKey): boolean;
}

/** A level's idea of the eye may lag by about this share of its chunk size, so that pacing changes nothing. */
const SLACK = 1 / 4;

export function scaleOf(
  voxelSize: number,
  detail: number,
  viewDistance: number,
  caves: Caves,
  isEdited: (key: ChunkKey) => boolean = () => false,
): Scale {
  // The roots are one level coarser than the horizon needs, so that the first picture takes few of them.
  let rootLevel = 0;
  while (detail * chunkSize(rootLevel, voxelSize) < viewDistance) rootLevel++;
  const [caveLevel, routeLevel] = (['strata', 'routes'] as const).map((feature) =>
    caves.ceiling === -Infinity ? Infinity : coarsestLevelWith(feature, voxelSize),
  );
  const isDug = (key: ChunkKey): boolean => caves.ceiling < Infinity && isEdited(key);
  return { voxelSize, detail, rootLevel, caveLevel, routeLevel, caves, isDug, farReach: 0 };
}

/** A place that detail is centred on. It never changes; `follow` gives another when the eye has strayed. */
export class Focus {
  readonly #scale: Scale;
  readonly #viewDistance: number;
  /** Where each level takes the eye to be, from level 0 to that of the roots. */
  readonly #eyes: readonly Vec3[];
  readonly #caveSight: CaveSight;

  private constructor(scale: Scale, viewDistance: number, eyes: readonly Vec3[]) {
    this.#scale = scale;
    this.#viewDistance = viewDistance;
    this.#eyes = eyes;
    this.#caveSight = scale.caves.sightFrom(eyes[0][1]);
  }

  static at([x, y, z]: Vec3, viewDistance: number, scale: Scale): Focus {
    return new Focus(scale, viewDistance, new Array<Vec3>(scale.rootLevel + 1).fill([x, y, z]));
  }

  get eye(): Vec3 {
    return this.#eyes[0];
  }

  follow(eye: Vec3): Focus {
    // Levels catch up only when the finest does, so that one plan serves them all.
    const hasStrayed = (from: Vec3, level: number): boolean =>
      distanceBetween(from, eye) > this.#slackAt(level);
    if (!hasStrayed(this.eye, 0)) return this;
    const here: Vec3 = [eye[0], eye[1], eye[2]];
    const eyes = this.#eyes.map((from, level) => (hasStrayed(from, level) ? here : from));
    return new Focus(this.#scale, this.#viewDistance, eyes);
  }

  /** Whether some of a chunk is within reach, whatever it holds. */
  sees(key: ChunkKey): boolean {
    return this.#seesLandscapeIn(key) || this.#seesStrataIn(key);
  }

  /** Whether a chunk with these contents has something to show, or finer chunks in it may have. */
  needs(key: ChunkKey, { ground, water, landscape }: ChunkContents): boolean {
    if (landscape && this.#seesLandscapeIn(key)) return true;
    return ((ground || water) && this.#seesStrataIn(key)) || (this.#missesCavesIn(key) && this.sees(key));
  }

  /** Whether a chunk leaves out caves that may be in sight. Its survey then says nothing of them. */
  #missesCavesIn(key: ChunkKey): boolean {
    const { caveLevel, routeLevel, caves } = this.#scale;
    return (
      (key.level > caveLevel && this.#seesStrataIn(key)) ||
      (key.level > routeLevel && this.#isWithin(key, caves.distance))
    );
  }

  /** Whether a chunk is too coarse for its distance, or for the caves in it. */
  wantsSplit(key: ChunkKey): boolean {
    const { level } = key;
    if (level === 0) return false;
    const isNear = this.#gap(key, this.#eyes[level]) < this.#scale.detail * this.#sizeOf(level);
    return (isNear || this.#missesCavesIn(key)) && this.sees(key);
  }

  /** Whether some of a column is within the view distance. */
  reaches(column: Column): boolean {
    return this.#isWithin(this.#nearestIn(column, Infinity), this.#viewDistance);
  }

  /** Whether a column is too near for far ground, or its caves are. It has only air above `top`. */
  isCloseTo(column: Column, top: number, shareOfDetail = 1): boolean {
    const { detail, caves } = this.#scale;
    const key = this.#nearestIn(column, top);
    const isNear = this.#gap(key, this.#eyes[key.level]) < shareOfDetail * detail * this.#sizeOf(key.level);
    return isNear || (this.#caveSight.radius > 0 && this.#isWithin(key, caves.distance));
  }

  #nearestIn({ x, z, level }: Column, top: number): ChunkKey {
    return { x, y: Math.floor(Math.min(this.#eyes[level][1], top) / this.#sizeOf(level)), z, level };
  }

  /** The coarsest chunks, which between them hold everything within the view distance. */
  rootKeys(): ChunkKey[] {
    const level = this.#scale.rootLevel;
    const size = this.#sizeOf(level);
    const eye = this.#eyes[level];
    const radius = this.#viewDistance + this.#mostLagAt(level);
    const limit = keyLimit(level, this.#scale.voxelSize);
    const first = eye.map((at) => Math.max(-limit, Math.floor((at - radius) / size)));
    const last = eye.map((at) => Math.min(limit - 1, Math.floor((at + radius) / size)));

    const keys: ChunkKey[] = [];
    for (let z = first[2]; z <= last[2]; z++) {
      for (let y = first[1]; y <= last[1]; y++) {
        for (let x = first[0]; x <= last[0]; x++) keys.push({ x, y, z, level });
      }
    }
    return keys.filter((key) => this.sees(key));
  }

  /** Whether some of a chunk is above the caves or dug, and within the view distance. */
  #seesLandscapeIn(key: ChunkKey): boolean {
    const top = (key.y + 1) * this.#sizeOf(key.level);
    if (top <= this.#scale.caves.ceiling && !this.#scale.isDug(key)) return false;
    if (this.#viewDistance >= this.#scale.farReach) return this.#isWithin(key, this.#viewDistance);
    // Far ground leaves out all of a column that an anchor reaches, and the haze does not hide an anchor's rim.
    const up = Math.max(FINEST_FAR_LEVEL - key.level, 0);
    return this.reaches({ x: key.x >> up, z: key.z >> up, level: key.level + up });
  }

  /** Whether some of a chunk is among the caves that may be in sight. */
  #seesStrataIn(key: ChunkKey): boolean {
    const { radius, bottom, top } = this.#caveSight;
    const size = this.#sizeOf(key.level);
    if (radius <= 0 || key.y * size >= Math.min(top, this.#scale.caves.ceiling)) return false;
    const isBelow = Math.min((key.y + 1) * size, this.#scale.caves.ceiling) <= bottom;
    return !isBelow && this.#isWithin(key, Math.min(radius, this.#viewDistance));
  }

  /** True for every chunk within `metres` of the real eye, however far this level's idea of it lags. */
  #isWithin(key: ChunkKey, metres: number): boolean {
    return this.#gap(key, this.#eyes[key.level]) < metres + this.#mostLagAt(key.level);
  }

  /** Level 0 is never split, so it can be as slack as level 1. */
  #slackAt(level: number): number {
    return SLACK * this.#sizeOf(Math.max(level, 1));
  }

  #mostLagAt(level: number): number {
    return this.#slackAt(level) + (level > 1 ? 2 * this.#slackAt(0) : 0);
  }

  #sizeOf(level: number): number {
    return chunkSize(level, this.#scale.voxelSize);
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
