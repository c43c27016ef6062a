// Rays against the field. Density need not be a distance, so nothing is stepped over on its word: a stretch of the
// ray is either proved to be air by bounds, or sampled twice a voxel.
import type { FieldReader } from '../../field/compile.ts';
import { checkPoint, isVector } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { AXES, type Box, boxOver, clamp, lerp, perAxis, type Vec3, WORLD_LIMIT } from '../../math/space.ts';
import { addScaled, normalized } from '../../math/vectors.ts';
import { MATERIALS, type Material } from '../materials.ts';
import type { RayHit } from './hit.ts';

export interface Ray {
  readonly origin: Vec3;
  /** A unit vector. */
  readonly direction: Vec3;
  readonly length: number;
}

/** Metres after which every ray ends. */
const MAX_RAY_LENGTH = 100_000;

/** Steps in a stretch that is sampled. With the sample before it and the one after, they fill whole vectors. */
const STRETCH = 125;
/** The field is readied for up to this many stretches at once, while they span no more height than one. */
const MOST_EXPECTED = 4;
/** A proof costs nearly as much as sampling a stretch, and often fails, so none is begun with fewer than this left. */
const WORTH_PROVING = 4;
/** Surfaces are found to within this share of a voxel. */
const PRECISION = 1 / 4096;
/** A smooth surface is found in this many guesses along a straight line. For any other, halving takes over. */
const SECANT_GUESSES = 5;
/** A dip between samples is searched if a slope this many times as steep as its sides would take it to zero. */
const DIP_MARGIN = 2;
/** Normals are differences over this share of a voxel to each side. */
const NORMAL_SPAN = 1 / 8;

const points = new Float64Array(3 * (STRETCH + 3));
const densities = new Float32Array(STRETCH + 3);
const weights = Object.fromEntries(MATERIALS.map((name) => [name, new Float32Array(7)]));
const surface = { ...weights, density: densities };

/** Checks a caller's ray, and ends it short of the world's end. */
export function rayOf(origin: Vec3, direction: Vec3, maxDistance: number, voxelSize: number): Ray {
  checkPoint(origin, 'origin');
  const scale = isVector(direction) && Math.max(...direction.map(Math.abs));
  if (!scale) {
    throw new KarstError(`direction is ${show(direction)}; it must be three finite numbers, not all zero`);
  }
  if (typeof maxDistance !== 'number' || !(maxDistance >= 0)) {
    throw new KarstError(`maxDistance is ${show(maxDistance)}; it must be a number, 0 or more`);
  }
  const unit = normalized(perAxis((axis) => direction[axis] / scale)) as Vec3;
  const edge = WORLD_LIMIT - 2 * voxelSize;
  const exits = AXES.map((axis) => (edge - Math.sign(unit[axis]) * origin[axis]) / Math.abs(unit[axis]));
  return { origin, direction: unit, length: Math.min(maxDistance, MAX_RAY_LENGTH, ...exits) };
}

/** The first rock along a ray. One that starts in rock hits it at distance 0. */
export function castRay(field: FieldReader, ray: Ray, voxelSize: number): RayHit | null {
  const distance = new March(field, ray, voxelSize).run();
  if (distance === undefined) return null;
  const point = pointOn(ray, distance);
  const { material, normal = perAxis((axis) => 0 - ray.direction[axis]) } = groundAt(field, point, voxelSize);
  return { point, normal, distance, material };
}

/** The material with most weight at a point, and the way that density rises there, if it does. */
export function groundAt(
  field: FieldReader,
  point: Vec3,
  voxelSize: number,
): { material: Material; normal: Vec3 | undefined } {
  for (let sample = 0; sample < 7; sample++) points.set(point, 3 * sample);
  for (const axis of AXES) {
    points[3 * (1 + axis) + axis] += NORMAL_SPAN * voxelSize;
    points[3 * (4 + axis) + axis] -= NORMAL_SPAN * voxelSize;
  }
  field.samplePoints(points.subarray(0, 3 * 7), surface);
  return {
    material: MATERIALS.reduce((most, name) => (weights[name][0] > weights[most][0] ? name : most)),
    normal: normalized(perAxis((axis) => densities[1 + axis] - densities[4 + axis])),
  };
}

export function pointOn({ origin, direction }: Ray, distance: number): Vec3 {
  return addScaled(origin, direction, distance);
}

class March {
  readonly #field: FieldReader;
  readonly #ray: Ray;
  readonly #step: number;
  readonly #precision: number;
  /** Metres along the ray for which the field is ready. */
  #expected = -1;

  constructor(field: FieldReader, ray: Ray, voxelSize: number) {
    this.#field = field;
    this.#ray = ray;
    this.#step = voxelSize / 2;
    this.#precision = PRECISION * voxelSize;
  }

  /** Each stretch that is clear doubles the next, and each that cannot be proved so is halved. */
  run(): number | undefined {
    const { length } = this.#ray;
    for (let from = 0, stretches = 1; from <= length; ) {
      const to = Math.min(from + stretches * STRETCH * this.#step, length);
      if (stretches === 1) {
        if (to > this.#expected) this.#expectFrom(from);
        const hit = this.#sample(from, to);
        if (hit !== undefined) return hit;
      } else if (this.#field.bounds(this.#boxOver(from, to))[0] < 0) {
        stretches /= 2;
        continue;
      }
      if (to === length) break;
      from = to;
      if (stretches > 1 || length - to > WORTH_PROVING * STRETCH * this.#step) stretches *= 2;
    }
    return undefined;
  }

  #expectFrom(from: number): void {
    const { direction, length } = this.#ray;
    const stretches = clamp(Math.floor(1 / Math.abs(direction[1])), 1, MOST_EXPECTED);
    this.#expected = Math.min(from + stretches * STRETCH * this.#step, length);
    this.#field.expect(this.#boxOver(from - this.#step, this.#expected + this.#step));
  }

  #boxOver(from: number, to: number): Box {
    return boxOver([pointOn(this.#ray, from), pointOn(this.#ray, to)]);
  }

  #sample(from: number, to: number): number | undefined {
    const { origin, direction } = this.#ray;
    const steps = clamp(Math.ceil((to - from) / this.#step), 1, STRETCH);
    const distanceOf = (sample: number): number => lerp(from, to, (sample - 1) / steps);
    for (let sample = 0; sample < steps + 3; sample++) {
      const distance = distanceOf(sample);
      for (let axis = 0; axis < 3; axis++)
        points[3 * sample + axis] = origin[axis] + distance * direction[axis];
    }
    this.#field.samplePoints(points.subarray(0, 3 * (steps + 3)), { density: densities });

    if (densities[1] < 0) return from;
    for (let sample = 1; sample <= steps + 1; sample++) {
      const [before, here, after] = [densities[sample - 1], densities[sample], densities[sample + 1]];
      const start = distanceOf(Math.max(sample - 1, 1));
      if (here < 0) return this.#surfaceBetween(start, distanceOf(sample));
      const isDip = here <= before && here <= after && here < DIP_MARGIN * (Math.max(before, after) - here);
      const rock = isDip ? this.#rockBetween(start, distanceOf(Math.min(sample + 1, steps + 1))) : undefined;
      if (rock !== undefined) return this.#surfaceBetween(start, rock);
    }
    return undefined;
  }

  /** Follows a dip to its bottom, in case it hides rock too thin for the samples to have met. */
  #rockBetween(from: number, to: number): number | undefined {
    while (to - from > this.#precision) {
      const [near, far] = [lerp(from, to, 0.45), lerp(from, to, 0.55)];
      const [first, second] = [this.#densityAt(near), this.#densityAt(far)];
      if (first < 0 || second < 0) return first < 0 ? near : far;
      if (first < second) to = far;
      else from = near;
    }
    return undefined;
  }

  #surfaceBetween(air: number, rock: number): number {
    let [above, below] = [this.#densityAt(air), this.#densityAt(rock)];
    for (let guess = 0; rock - air > this.#precision; guess++) {
      const share = guess < SECANT_GUESSES ? above / (above - below) : 0.5;
      const distance = clamp(lerp(air, rock, share), air + this.#precision / 2, rock - this.#precision / 2);
      const density = this.#densityAt(distance);
      if (density < 0) [rock, below] = [distance, density];
      else [air, above] = [distance, density];
    }
    return air;
  }

  #densityAt(distance: number): number {
    const [x, y, z] = pointOn(this.#ray, distance);
    return this.#field.density(x, y, z);
  }
}
