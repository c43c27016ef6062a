// What each kind of emitter gives off. One shader draws them all from these figures.
import type { Range } from '../../math/schema.ts';
import type { Vec3 } from '../../math/space.ts';

/** Lengths are metres at size 1. A pair gives the value at a particle's birth and at its death. */
export interface Plume {
  readonly particles: number;
  readonly lifeSeconds: number;
  /** The most that a particle climbs in its life, and what its weight takes from that. */
  readonly rise: number;
  readonly fall: number;
  /** How far the wind has carried it at its death. */
  readonly drift: number;
  /** The radius of the plume, and that of a particle. */
  readonly spread: Range;
  readonly radius: Range;
  /** A particle's height over its width. */
  readonly stretch: number;
  readonly opacity: number;
  readonly albedo: Vec3;
  /** Its own light when hottest. It reddens as it cools. */
  readonly glow: number;
}

/** What an emitter gives off. */
export type EmitterKind = 'smoke' | 'fire' | 'spray';

export const PLUMES = {
  smoke: {
    particles: 56,
    lifeSeconds: 10,
    rise: 10,
    fall: 2.5,
    drift: 4,
    spread: [0.05, 1.1],
    radius: [0.25, 1.7],
    stretch: 1,
    opacity: 0.42,
    albedo: [0.44, 0.47, 0.51],
    glow: 0,
  },
  fire: {
    particles: 48,
    lifeSeconds: 0.9,
    rise: 0.55,
    fall: -0.3,
    drift: 0,
    spread: [0.26, 0.05],
    radius: [0.15, 0.06],
    stretch: 2,
    opacity: 0.9,
    albedo: [0, 0, 0],
    glow: 4,
  },
  spray: {
    particles: 96,
    lifeSeconds: 2.6,
    rise: 7,
    fall: 4.6,
    drift: 0.8,
    spread: [0.7, 3.2],
    radius: [0.3, 1.3],
    stretch: 1,
    opacity: 0.5,
    albedo: [0.85, 0.9, 0.93],
    glow: 0,
  },
} as const satisfies Record<EmitterKind, Plume>;

/** Where the wind blows to. */
export const WIND: Vec3 = [0.8, 0, -0.6];
/** The slowest particles climb by this share of `rise`. */
export const SLOWEST = 0.6;
