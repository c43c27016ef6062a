import { field, type ItemFields } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { number, range, setting } from '../../math/schema.ts';
import { lerp } from '../../math/space.ts';
import type { Spot } from '../planners/cells.ts';
import { defineOp } from './op.ts';
import { scattered, scatterSettings } from './scatter.ts';
import { withShape } from './shape.ts';

/** Islands are seen from afar, through cells that are metres wide, so their distance is kept true farther out. */
const ISLAND_REACH = 24;
/** The shares of its radius by which an island's outline wanders, and its top swells. */
const RAGGED = 0.4;
const SWELL = 0.16;

export const islands = defineOp({
  role: 'shape',
  about: 'Floating islands, nearly level on top, that taper to a point below.',
  settings: {
    ...scatterSettings(90, 0.65),
    radius: setting(range(3, 500), [14, 42], 'The radius of an island, in metres.'),
    depth: setting(number(0.2, 3), 1.1, 'How far it hangs down, as a share of its radius.'),
    spread: setting(number(0, 1), 0.8, "The share of the layer's height over which islands float."),
  },
  apply(channels, { spacing, chance, radius, depth, spread }, workshop) {
    const { bottom, top } = workshop.layer;
    const plan = ({ position, dice }: Spot): ListItem[] => {
      const size = dice.between('radius', radius);
      const y = lerp(bottom + depth * size, top - SWELL * size, 0.5 + 0.5 * spread * dice.signed('altitude'));
      const width = (1 + RAGGED) * size;
      return [
        {
          id: dice.hash,
          center: [position[0], y, position[2]],
          extent: [width, Math.max(depth, SWELL) * size, width],
          values: [size],
        },
      ];
    };

    const mean = (radius[0] + radius[1]) / 2;
    const outline = field.fbm2({ wavelength: mean, octaves: 3, salt: workshop.salt('outline') }).mul(RAGGED);
    const knolls = field
      .fbm2({ wavelength: mean, octaves: 3, gain: 0.35, salt: workshop.salt('top') })
      .mul(SWELL);
    const distance = ({ x, y, z, value }: ItemFields): Field => {
      const size = value(0);
      // 0 at the middle and 1 at the rim. The underside is a height below the top, so it ends in a tip.
      const out = field.length(x, z).div(size.mul(outline.add(1)));
      const inward = out.neg().add(1);
      const underside = inward.mul(inward.abs().mul(0.35).add(0.65)).mul(size.mul(-depth)).sub(y).mul(0.65);
      return underside.smoothMax(y.sub(knolls.mul(size)), 4);
    };
    const scatter = { spacing, chance, size: (1 + RAGGED) * radius[1], plan, distance, reach: ISLAND_REACH };
    return withShape(channels, { distance: scattered(scatter, workshop), reach: ISLAND_REACH });
  },
});
