// Wide voids, and what stands in them.
import { field } from '../../field/builders.ts';
import type { ListItem } from '../../field/list.ts';
import { number, range, setting } from '../../math/schema.ts';
import { advance, type Vec3 } from '../../math/space.ts';
import type { Spot } from '../planners/cells.ts';
import { cylinder, rod } from '../planners/primitives.ts';
import { defineOp } from './op.ts';
import { scattered, scatterSettings } from './scatter.ts';
import { filled, planned, withShape } from './shape.ts';

export const hall = defineOp({
  role: 'shape',
  about: "An endless void between a floor at the layer's footing and a hanging roof.",
  settings: {
    height: setting(number(3, 500), 11, 'From the floor to the highest of the roof, in metres.'),
    undulation: setting(number(0, 50), 1.6, 'How far the floor rises and falls, in metres.'),
    hang: setting(number(0, 200), 5, 'How far the roof hangs down, in metres.'),
    wavelength: setting(number(4, 500), 26, 'The size of the shapes in the roof, in metres.'),
  },
  apply(channels, { height, undulation, hang, wavelength }, workshop) {
    const { footing } = workshop.layer;
    const floor = field
      .fbm2({ wavelength: 40, octaves: 3, gain: 0.4, salt: workshop.salt('floor') })
      .mul(undulation)
      .add(footing);
    const pendants = field
      .fbm2({ wavelength, octaves: 3, salt: workshop.salt('roof') })
      .abs()
      .mul(1.6)
      .min(1);
    const roof = pendants
      .mul(-hang)
      .add(footing + height)
      .max(floor.add(2.5));
    return withShape(channels, { distance: floor.sub(field.y).max(field.y.sub(roof)), reach: Infinity });
  },
});

export const pillars = defineOp({
  role: 'shape',
  about: 'Upright pillars with no ends. Filled with a wide blend, they flare into floor and roof.',
  settings: {
    ...scatterSettings(26, 0.55),
    radius: setting(range(0.5, 100), [1.4, 3.6], 'The radius of a pillar, in metres.'),
  },
  apply(channels, { spacing, chance, radius }, workshop) {
    const plan = ({ position, dice }: Spot): ListItem[] => [
      cylinder.item(dice.hash, position, dice.between('radius', radius)),
    ];
    const scatter = {
      spacing,
      chance,
      size: radius[1],
      plan,
      distance: cylinder.distance,
      dimensions: 2,
    } as const;
    return withShape(channels, planned(scattered(scatter, workshop)));
  },
});

const CRYSTALS_A_CLUSTER = 4;
/** Crystals meet the rock sharply, so little reach is needed, and many items are spared. */
const CRYSTAL_REACH = 3;

export const crystals = defineOp({
  role: 'source',
  about: "Clusters of six-sided crystals that grow up from the layer's footing, and down from above it.",
  settings: {
    ...scatterSettings(15, 0.6),
    length: setting(range(1, 60), [6, 16], 'The length of a crystal, in metres.'),
    roof: setting(
      number(0, 500),
      25,
      'Metres above the footing from which a third of them hang; 0 for none.',
    ),
  },
  apply(channels, { spacing, chance, length, roof }, workshop) {
    const plan = ({ position, dice }: Spot): ListItem[] => {
      const hangs = roof > 0 && dice.chance('hangs', 1 / 3);
      const root: Vec3 = [position[0], workshop.layer.footing + (hangs ? roof : -2), position[2]];
      const longest = dice.between('length', length);
      return Array.from({ length: CRYSTALS_A_CLUSTER }, (_, index) => {
        const own = dice.at(index);
        const size = longest * (index === 0 ? 1 : own.between('size', [0.55, 0.85]));
        const lean = own.between('lean', index === 0 ? [0, 0.3] : [0.4, 0.8]);
        const tip = advance(
          root,
          own.heading('lean'),
          lean * size,
          (hangs ? -size : size) * Math.sqrt(1 - lean * lean),
        );
        const radius = 0.5 + 0.05 * size;
        return rod.item(own.hash, root, tip, radius, radius, 0.2 * radius);
      });
    };
    const scatter = { spacing, chance, size: length[1] + 1, plan, distance: rod.prism, reach: CRYSTAL_REACH };
    const distance = scattered(scatter, workshop);
    return {
      ...filled(channels, { distance, reach: CRYSTAL_REACH }, 0),
      coats: [...channels.coats, { material: 'crystal', share: distance.smoothstep(0.45, 0.2) }],
    };
  },
});
