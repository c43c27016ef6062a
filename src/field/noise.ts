// One octave of noise at one position. The SIMD kernels round in this same order, and so give the same bits.
import { AXES, type Axis } from '../math/space.ts';
import { AXIS_SHIFTS, type LatticePlace, latticeHash } from './lattice.ts';
import type { NoiseOp } from './node.ts';

const f = Math.fround;

/** Brings a signed 32-bit integer into [-1, 1]. */
export const GRADIENT_SCALE = 1 / 0x8000_0000;

function component(hash: number, axis: Axis): number {
  return f(hash << AXIS_SHIFTS[axis]);
}

function blend(from: number, to: number, share: number): number {
  return f(from + f(f(to - from) * share));
}

/** Perlin's quintic, 6t⁵ − 15t⁴ + 10t³. */
function fade(t: number): number {
  return f(f(f(t * t) * t) * f(f(t * f(f(t * 6) - 15)) + 10));
}

/**
 * Gradient noise is blended one axis at a time, so that a grid can share the first two steps. Along X a
 * lattice line reduces to three numbers; along Z two lines reduce to a level's value and its slope in Y.
 */
function level(
  salt: number,
  x: LatticePlace,
  cellY: number,
  z: LatticePlace,
): [value: number, slope: number] {
  const fadeX = fade(x.fraction);
  const [near, far] = [0, 1].map((side) => {
    const left = latticeHash(salt, x.cell, cellY, z.cell + side);
    const right = latticeHash(salt, x.cell + 1, cellY, z.cell + side);
    const term = blend(f(component(left, 0) * x.fraction), f(component(right, 0) * f(x.fraction - 1)), fadeX);
    const slopeY = blend(component(left, 1), component(right, 1), fadeX);
    const slopeZ = blend(component(left, 2), component(right, 2), fadeX);
    return { value: f(term + f(slopeZ * f(z.fraction - side))), slopeY };
  });
  const fadeZ = fade(z.fraction);
  return [
    f(blend(near.value, far.value, fadeZ) * GRADIENT_SCALE),
    f(blend(near.slopeY, far.slopeY, fadeZ) * GRADIENT_SCALE),
  ];
}

/** All that a sample needs from its Y: the share of the upper level, and the weight of each level's slope. */
function rowWeights(fraction: number): [share: number, lower: number, upper: number] {
  const share = fade(fraction);
  return [share, f(fraction * f(1 - share)), f(f(fraction - 1) * share)];
}

function gradient3(salt: number, [x, y, z]: readonly LatticePlace[]): number {
  const [lowerValue, lowerSlope] = level(salt, x, y.cell, z);
  const [upperValue, upperSlope] = level(salt, x, y.cell + 1, z);
  const [share, lower, upper] = rowWeights(y.fraction);
  return f(blend(lowerValue, upperValue, share) + f(f(lowerSlope * lower) + f(upperSlope * upper)));
}

/** Each cell holds one point. Those beyond the neighbouring cells are at least 1 away, where the result is cut. */
function cellular(salt: number, places: readonly LatticePlace[], isFlat: boolean): number {
  const [x, y, z] = places;
  const axes = AXES.filter((axis) => !isFlat || axis !== 1);
  let nearest = 1;
  for (const dy of isFlat ? [0] : [-1, 0, 1]) {
    for (const dz of [-1, 0, 1]) {
      for (const dx of [-1, 0, 1]) {
        const hash = latticeHash(salt, x.cell + dx, isFlat ? 0 : y.cell + dy, z.cell + dz);
        const squared = axes.reduce<number>((sum, axis) => {
          const toCenter = f([dx, dy, dz][axis] + 0.5 - places[axis].fraction);
          const gap = f(toCenter + component(hash, axis) * (GRADIENT_SCALE / 2));
          return f(sum + f(gap * gap));
        }, 0);
        nearest = Math.min(nearest, squared);
      }
    }
  }
  return f(Math.sqrt(nearest));
}

/** Each lattice point sends out a rounded triangle wave, with a phase of its own, and the waves are blended. */
function stripes(
  salt: number,
  [x, , z]: readonly LatticePlace[],
  [perX, perZ, lead]: readonly number[],
): number {
  const [near, far] = [0, 1].map((dz) => {
    const [left, right] = [0, 1].map((dx) => {
      const start = f(
        component(latticeHash(salt, x.cell + dx, 0, z.cell + dz), 0) * (GRADIENT_SCALE / 2) + lead,
      );
      const cycles = f(start + f(f(f(x.fraction - dx) * perX) + f(f(z.fraction - dz) * perZ)));
      const t = f(Math.abs(f(f(cycles - Math.floor(cycles)) - 0.5)) * 4 - 1);
      return f(t * f(1.5 - f(t * t) * 0.5));
    });
    return blend(left, right, fade(x.fraction));
  });
  return blend(near, far, fade(z.fraction));
}

type Noise = (salt: number, places: readonly LatticePlace[], operands: readonly number[]) => number;

export const NOISES: Record<NoiseOp, Noise> = {
  noise2: (salt, [x, , z]) => level(salt, x, 0, z)[0],
  noise3: gradient3,
  cellular2: (salt, places) => cellular(salt, places, true),
  cellular3: (salt, places) => cellular(salt, places, false),
  stripes2: stripes,
};
