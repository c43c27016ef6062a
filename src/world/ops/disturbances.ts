// Large features that cut through or stand across whatever a layer holds.
import type { ItemFields } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { type Range, range, setting } from '../../math/schema.ts';
import { advance, lerp, type Vec3 } from '../../math/space.ts';
import type { Layer } from '../assembly/workshop.ts';
import type { Spot } from '../planners/cells.ts';
import { blob, rod } from '../planners/primitives.ts';
import { defineOp } from './op.ts';
import { scattered, scatterSettings } from './scatter.ts';
import { carved, filled, LUMPS, planned } from './shape.ts';

interface Disturbance {
  readonly about: string;
  readonly effect: typeof filled;
  readonly spacing: number;
  readonly size: [about: string, range: Range];
  distance(item: ItemFields): Field;
  /** The farthest that one extends from its spot. */
  extent(size: number, spacing: number): number;
  plan(spot: Spot, size: number, layer: Layer, spacing: number): ListItem;
}

function disturbance({ about, effect, distance, extent, plan, ...defaults }: Disturbance) {
  return defineOp({
    role: 'disturbance',
    about,
    settings: {
      ...scatterSettings(defaults.spacing, 0.5),
      size: setting(range(1, 100), defaults.size[1], defaults.size[0]),
    },
    apply(channels, { spacing, chance, size }, workshop) {
      const features = scattered(
        {
          spacing,
          chance,
          size: extent(size[1], spacing),
          plan: (spot) => [plan(spot, spot.dice.between('size', size), workshop.layer, spacing)],
          distance: (item) => distance(item).add(LUMPS),
        },
        workshop,
      );
      return effect(channels, planned(features), 1.5);
    },
  });
}

const atHeight = ({ position }: Spot, y: number): Vec3 => [position[0], y, position[2]];

export const chasms = disturbance({
  about: 'Wide wells through the whole height of the layer.',
  effect: carved,
  spacing: 70,
  size: ['The radius of a chasm, in metres.', [5, 9]],
  distance: rod.round,
  extent: (size) => size + 1,
  plan: (spot, size, { bottom, top }) =>
    rod.item(spot.dice.hash, atHeight(spot, bottom), atHeight(spot, top), 0.7 * size, size, 1),
});

export const bridges = disturbance({
  about: 'Level spans of rock, each a little longer than their spacing.',
  effect: filled,
  spacing: 40,
  size: ['The radius of a span, in metres.', [1.5, 2.5]],
  distance: rod.round,
  extent: (size, spacing) => 0.6 * spacing + size + 1,
  plan(spot, size, { bottom, top }, spacing) {
    const middle = atHeight(spot, lerp(bottom, top, spot.dice.between('altitude', [0.2, 0.8])));
    const [from, to] = [-0.6, 0.6].map((share) =>
      advance(middle, spot.dice.heading('heading'), share * spacing),
    );
    return rod.item(spot.dice.hash, from, to, size, size, 1);
  },
});

export const blades = disturbance({
  about: "Thin upright blades of rock, standing on the layer's footing.",
  effect: filled,
  spacing: 40,
  size: ['The height of a blade, in metres.', [5, 9]],
  distance: (item) => blob.distance(item, 0),
  extent: (size) => size + 5,
  plan: (spot, size, { footing }) =>
    blob.item(
      spot.dice.hash,
      {
        center: atHeight(spot, footing),
        heading: spot.dice.heading('heading'),
        radii: [size, size, size / 5],
      },
      1,
    ),
});
