// The ops that start a density, turn shapes into it, and paint it.
import * as z from 'zod/mini';
import { field } from '../../field/builders.ts';
import { Field, fieldSchema } from '../../field/field.ts';
import { described, number, oneOf, setting } from '../../math/schema.ts';
import { MATERIALS } from '../materials.ts';
import { defineOp, required } from './op.ts';
import { AIR, carved, filled, nearness, ROCK } from './shape.ts';

/** What no longer describes a density that has started again. */
const FORGOTTEN = { wall: undefined, terrain: undefined, rooms: undefined };

export const rock = defineOp({
  role: 'source',
  about: 'Starts again from solid rock, as every stratum does.',
  settings: {},
  apply: () => ({ ...FORGOTTEN, density: ROCK }),
});

export const air = defineOp({
  role: 'source',
  about: 'Starts again from empty air, as the open world does.',
  settings: {},
  apply: () => ({ ...FORGOTTEN, density: AIR }),
});

const blend = setting(number(0, 3), 1, 'Metres over which its edges are rounded.');

export const carve = defineOp({
  role: 'combiner',
  about: 'Hollows out the waiting shapes.',
  settings: { blend },
  apply(channels, { blend }, workshop) {
    const shape = required(channels, 'shape', workshop);
    if (channels.density === AIR)
      workshop.refuse('has only air to carve; start its stack with "rock" or "terrain"');
    return { ...carved(channels, shape, blend), shape: undefined };
  },
});

export const fill = defineOp({
  role: 'combiner',
  about: 'Turns the waiting shapes to rock.',
  settings: { blend },
  apply: (channels, { blend }, workshop) => ({
    ...filled(channels, required(channels, 'shape', workshop), blend),
    shape: undefined,
  }),
});

export const roughen = defineOp({
  role: 'shape',
  about: 'Moves the surface of the waiting shapes in and out with noise.',
  settings: {
    amplitude: setting(number(0, 3), 0.8, 'The most that it moves, in metres.'),
    wavelength: setting(number(1, 500), 6, 'The size of the largest lumps, in metres.'),
    stretch: setting(number(0.1, 10), 1, 'Below 1 gives layers, and above 1 streaks.'),
  },
  apply(channels, { amplitude, wavelength, stretch }, workshop) {
    const shape = required(channels, 'shape', workshop);
    const noise = field.fbm3({ wavelength, stretch, octaves: 3, gain: 0.45, salt: workshop.site });
    return { shape: { ...shape, distance: shape.distance.add(noise.mul(amplitude).mul(nearness(shape))) } };
  },
});

export const paint = defineOp({
  role: 'combiner',
  about: 'Covers what was painted before with a material.',
  settings: {
    material: described(oneOf(MATERIALS), 'The new material.'),
    where: described(z.optional(fieldSchema), 'How fully it covers, from 0 to 1. Everywhere if left out.'),
  },
  apply: ({ coats }, { material, where }) => ({
    coats: [...coats, { material, share: where ? Field.fromJSON(where) : Field.of(1) }],
  }),
});

export const custom = defineOp({
  role: 'source',
  about:
    'An op of your own, as graphs that read the channels "density", "shape" and "altitude". Write one with `op`.',
  settings: {
    density: described(z.optional(fieldSchema), 'The new density.'),
    shape: described(z.optional(fieldSchema), 'The new distance to the waiting shapes.'),
  },
  apply({ density, shape }, settings, { layer }) {
    const inputs = new Map(
      Object.entries({ density, shape: shape?.distance ?? AIR, altitude: field.y.sub(layer.footing) }),
    );
    return {
      ...(settings.density && { density: Field.fromJSON(settings.density, inputs), wall: undefined }),
      ...(settings.shape && {
        shape: { distance: Field.fromJSON(settings.shape, inputs), reach: shape?.reach ?? Infinity },
      }),
    };
  },
});
