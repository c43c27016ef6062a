// Height ops that reshape the ground already there.
import * as z from 'zod/mini';
import { field } from '../../field/builders.ts';
import { Field, fieldSchema } from '../../field/field.ts';
import { variesWithY } from '../../field/tape.ts';
import { described, number, setting } from '../../math/schema.ts';
import { stairRise, wave } from '../assembly/waves.ts';
import { defineHeightOp } from './height-op.ts';

export const cliff = defineHeightOp({
  about:
    'Sharpens steep ground into cliffs, by raising what stands above its neighbours and lowering the rest.',
  settings: {
    strength: setting(number(0, 10), 1.5, 'Scales the sharpening.'),
    radius: setting(number(0.5, 100), 8, 'Metres to the neighbours that are compared.'),
    maxDisplacement: setting(number(0, 500), 6, 'The most that it moves the ground, in metres.'),
  },
  apply({ height }, { strength, radius, maxDisplacement }) {
    const [east, west, south, north] = [{ x: radius }, { x: -radius }, { z: radius }, { z: -radius }].map(
      (offset) => height.warp(offset),
    );
    const slope = field.length(east.sub(west), south.sub(north)).mul(0.5 / radius);
    const prominence = height.sub(east.add(west).add(south).add(north).mul(0.25));
    return { rise: prominence.mul(2 * strength).mul(slope.smoothstep(0.5, 1)), maxDisplacement };
  },
});

export const terrace = defineHeightOp({
  about: 'Turns slopes into steps, most of all where relief is high.',
  settings: {
    step: setting(number(0.5, 500), 8, 'The height of a step, in metres.'),
    hardness: setting(number(0, 1), 0.5, 'How steep and narrow the risers are.'),
    strength: setting(number(0, 1), 0.8, 'How fully the ground follows the steps.'),
  },
  apply({ height, relief }, { step, hardness, strength }) {
    const rise = stairRise(height, step, 1 - 0.94 * hardness).mul(relief.mul(strength));
    return { rise, maxDisplacement: (strength * step) / 2 };
  },
});

export const bedding = defineHeightOp({
  about: 'Ripples slopes with level ledges, like beds of rock.',
  settings: {
    period: setting(number(0.5, 500), 6, 'Metres of height from one bed to the next.'),
    depth: setting(number(0, 50), 0.6, 'How far a bed stands out, in metres.'),
  },
  apply({ height }, { period, depth }) {
    return { rise: wave(height.mul(1 / period)).mul(-depth), maxDisplacement: depth };
  },
});

export const beach = defineHeightOp({
  about: "Flattens the ground where it meets the layer's water.",
  settings: { width: setting(number(0.1, 100), 3, 'Metres above and below the water that are flattened.') },
  apply({ height }, { width }, workshop) {
    const { water = workshop.refuse('is a beach, and there is no water; set "water"'), datum } =
      workshop.layer;
    const above = height.sub(water - datum).clamp(-width, width);
    // Some slope is left, so that the shoreline stays a line.
    return { rise: above.mul(-0.7).mul(above.abs().smoothstep(width, 0)), maxDisplacement: width / 4 };
  },
});

export const bedrock = defineHeightOp({
  about: 'Eases the ground onto a floor that it never sinks below, which keeps lakes shallow.',
  settings: {
    level: setting(number(-10_000, 10_000), 8, 'The height of the floor, in metres.'),
    maxDisplacement: setting(number(0, 10_000), 200, 'The most that it raises the ground, in metres.'),
  },
  apply({ height }, { level, maxDisplacement }) {
    return { rise: height.neg().add(level).smoothMax(0, 6), maxDisplacement };
  },
});

export const custom = defineHeightOp({
  about:
    'An op of your own, as graphs that read the channels "height" and "relief". Write one with `heightOp`.',
  settings: {
    rise: described(fieldSchema, 'Metres to add to the height. It must not vary with Y.'),
    relief: described(z.optional(fieldSchema), 'The new relief, from 0 to 1.'),
    maxDisplacement: setting(
      number(0, 10_000),
      10_000,
      'The rise is clamped to this many metres, up or down.',
    ),
  },
  apply({ height, relief, outline }, settings, workshop) {
    const inputs = new Map(Object.entries({ height, relief }));
    const rise = Field.fromJSON(settings.rise, inputs);
    const newRelief = settings.relief ? Field.fromJSON(settings.relief, inputs).clamp(0, 1) : relief;
    if (variesWithY(rise.add(newRelief))) workshop.refuse('is a height op, and cannot read Y or 3D noise');
    return { rise, relief: newRelief, outline: outline.add(rise), maxDisplacement: settings.maxDisplacement };
  },
});
