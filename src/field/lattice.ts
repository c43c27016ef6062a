// Where a position falls on a lattice, and the hash of a lattice point.
import { MIX_1, MIX_2, saltOf, stir, toUnit } from '../math/hash.ts';
import { type Axis, clamp, perAxis, type Vec3 } from '../math/space.ts';
import type { NoiseNode } from './node.ts';

const f = Math.fround;

/**
 * Where a field is read: the sample's own coordinates in doubles, plus what warps have added in float32.
 * The two are never summed, so a warp is as fine far from the origin as near it.
 */
export interface Position {
  readonly base: Vec3;
  readonly offset: Vec3;
}

/** Along each axis, a coordinate lies `coordinate * frequency + phase` cells from the lattice's origin. */
export interface Lattice {
  readonly frequency: Vec3;
  readonly phase: Vec3;
}

export interface LatticePlace {
  /** Wraps at 32 bits. */
  readonly cell: number;
  /** In [0, 1]. */
  readonly fraction: number;
}

export interface NoiseLattice extends Lattice {
  readonly salt: number;
}

/** Gradient noise is zero at lattice points. A phase of under one cell keeps those from being the same in every world. */
export function noiseLattice(node: NoiseNode, seed: string): NoiseLattice {
  const salt = saltOf(seed, `${node.op} ${node.salt}`);
  return {
    salt,
    frequency: perAxis((axis) => 1 / node.wavelength[axis]),
    phase: perAxis((axis) => toUnit(stir(salt, axis))),
  };
}

/** Splits `cells` in doubles, and only then moves the fraction by `shift` cells. */
export function split(cells: number, shift: number): LatticePlace {
  const cell = Math.floor(cells);
  const moved = f(f(cells - cell) + shift);
  const carry = Math.floor(moved);
  return { cell: (cell + carry) | 0, fraction: f(moved - carry) };
}

/** A warp moves a position by at most this many cells, which keeps the product finite. */
export const SHIFT_LIMIT = 0x10_0000;

export function shiftOf(offset: number, frequency: number): number {
  return clamp(f(offset * f(frequency)), -SHIFT_LIMIT, SHIFT_LIMIT);
}

export function place({ frequency, phase }: Lattice, { base, offset }: Position, axis: Axis): LatticePlace {
  return split(base[axis] * frequency[axis] + phase[axis], shiftOf(offset[axis], frequency[axis]));
}

/** Odd multipliers that spread each axis's cell over 32 bits. Their sum, unlike an XOR, has no mirror symmetry. */
export const AXIS_KEYS: Vec3 = [0x2f0b4c47, 0x6c50b47d, 0x4d9b3f59];

/** Each axis reads its component of a gradient from the hash shifted left by this, as a signed integer. */
export const AXIS_SHIFTS: Vec3 = [0, 20, 10];

export function latticeHash(salt: number, x: number, y: number, z: number): number {
  const key = (Math.imul(x, AXIS_KEYS[0]) + Math.imul(y, AXIS_KEYS[1]) + Math.imul(z, AXIS_KEYS[2])) ^ salt;
  const bits = Math.imul(key ^ (key >>> 16), MIX_1);
  return Math.imul(bits ^ (bits >>> 15), MIX_2);
}
