// How shapes merge with one another, and how they become density.
import { field } from '../../field/builders.ts';
import { Field } from '../../field/field.ts';
import type { Channels, Shape } from './op.ts';

/** The density of untouched rock, and of empty air. */
export const ROCK = Field.of(-16);
export const AIR = Field.of(64);

/** Metres out to which a planned shape's distance is true. Every item within it costs time. */
export const REACH = 6;

export function planned(distance: Field): Shape {
  return { distance, reach: REACH };
}

/** 1 in and around a shape, and 0 well before its distance stops growing. */
export function nearness({ distance, reach }: Shape): Field {
  return reach === Infinity ? Field.of(1) : distance.smoothstep(0.8 * reach, 0.5 * reach);
}

/** Adds a shape to those that are waiting. */
export function withShape({ shape }: Channels, added: Shape, blend = 1.5): Pick<Channels, 'shape'> {
  if (!shape) return { shape: added };
  return {
    shape: {
      distance: shape.distance.smoothMin(added.distance, blend),
      reach: Math.min(shape.reach, added.reach),
    },
  };
}

/**
 * Away from the shape, the density is left exactly as it was. Clamping it at the shape's reach would move the
 * ground at coarse levels, whose cells are wider than that.
 */
function nearOnly(before: Field, after: Field, shape: Shape): Field {
  return before === ROCK ? after : before.mix(after, nearness(shape));
}

export function carved(
  { density, coats, lining }: Channels,
  shape: Shape,
  blend: number,
): Pick<Channels, 'density' | 'coats' | 'wall'> {
  const depth = density
    .neg()
    .mul(nearness({ distance: shape.distance, reach: Math.min(shape.reach, REACH) }));
  return {
    density: nearOnly(density, density.smoothMax(shape.distance.neg(), blend), shape),
    coats: lining ? [...coats, { material: lining, share: depth.smoothstep(0.8, 2) }] : coats,
    wall: undefined,
  };
}

export function filled(
  { density }: Channels,
  shape: Shape,
  blend: number,
): Pick<Channels, 'density' | 'wall'> {
  return { density: density.mix(density.smoothMin(shape.distance, blend), nearness(shape)), wall: undefined };
}

/** Lumps of up to a metre either way. The ops of a world share them, so they are computed once. */
export const LUMPS = field.fbm3({ wavelength: 6, octaves: 2, lacunarity: 2.4, gain: 0.4, salt: 'lumps' });
