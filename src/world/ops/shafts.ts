import { field, type ItemFields } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import { number, range, setting } from '../../math/schema.ts';
import { advance, type Vec3 } from '../../math/space.ts';
import { cached, cellSource, type Spot, spots } from '../planners/cells.ts';
import { isHubCell, LINK_CELLS, linksFrom } from '../planners/network.ts';
import { gallery, turned } from '../planners/primitives.ts';
import { defineOp } from './op.ts';
import { checkFits, scatterSettings } from './scatter.ts';
import { planned, REACH, withShape } from './shape.ts';

interface Shaft extends Spot {
  readonly radius: number;
  readonly isHub?: boolean;
}

const LEDGE_THICKNESS = 1.8;

export const shafts = defineOp({
  role: 'shape',
  about:
    'Wells as tall as the layer, with ledges on alternate sides, joined by level tunnels that lead to the route down.',
  settings: {
    ...scatterSettings(32, 0.6),
    radius: setting(range(2, 50), [4, 8], 'The radius of a shaft, in metres.'),
    ledges: setting(number(4, 500), 7, 'Metres of height between ledges.'),
    tunnelRadius: setting(number(1.5, 10), 2.2, 'The radius of a tunnel, in metres.'),
    loops: setting(number(0, 1), 0.35, 'The chance of an extra tunnel between two close shafts.'),
  },
  apply(channels, { spacing, chance, radius, ledges, tunnelRadius, loops }, workshop) {
    const { bottom, top, footing } = workshop.layer;
    const { hubNear } = workshop.yard;
    const hubRadius = 1.5 * radius[1];
    checkFits(hubRadius, spacing, workshop);
    const spotAt = spots(workshop.dice, spacing, chance);
    const nodeAt = cached((x, z): Shaft | undefined => {
      const hub = hubNear([x * spacing, 0, z * spacing]);
      const dice = workshop.dice.at(x, z);
      if (isHubCell(hub, x, z, spacing)) return { position: hub, dice, radius: hubRadius, isHub: true };
      const spot = spotAt(x, z);
      return spot && { ...spot, radius: dice.between('radius', radius) };
    });

    const bores = cellSource({ spacing, overhang: 2 * hubRadius }, (x, z) => {
      const shaft = nodeAt(x, z);
      if (!shaft) return [];
      const heading = shaft.dice.heading('ledges');
      // The hub's shaft stands aside, so that the route's landing opens onto it like a balcony.
      const center = advance(shaft.position, heading, shaft.isHub ? 0.6 * hubRadius : 0);
      return [
        {
          id: shaft.dice.hash,
          center,
          extent: [shaft.radius, 0, shaft.radius],
          values: [...heading, shaft.radius],
        },
      ];
    });
    const storeys = field.y
      .sub(footing - LEDGE_THICKNESS / 2)
      .mul(1 / ledges)
      .add(0.5);
    const fromLedge = storeys
      .fract()
      .sub(0.5)
      .abs()
      .mul(ledges)
      .sub(LEDGE_THICKNESS / 2);
    const side = storeys.floor().mul(0.5).fract().mul(-4).add(1);
    const bore = (item: ItemFields): Field => {
      const ledge = fromLedge.max(turned(item)[0].mul(side).add(item.value(2).mul(0.5)));
      return field.length(item.x, item.z).sub(item.value(2)).max(ledge.neg());
    };
    const wells = workshop
      .list('bores', bores, { reach: REACH, dimensions: 2, distance: bore })
      .max(field.y.sub(top).max(field.y.neg().add(bottom)).min(REACH));

    const floors = [
      Math.min(Math.ceil((bottom - footing) / ledges), 0),
      Math.max(Math.floor((top - 4 - footing) / ledges), 0),
    ];
    const links = cellSource({ spacing, overhang: LINK_CELLS * spacing + tunnelRadius }, (x, z) =>
      linksFrom({ spacing, nodeAt, hubNear, loops }, x, z).map((to) => {
        const from = nodeAt(x, z) as Shaft;
        const dice = from.dice.at(to.dice.hash);
        const floor = from.isHub ? 0 : Math.floor(dice.between('floor', [floors[0], floors[1] + 1]));
        const end = ({ position }: Shaft): Vec3 => [position[0], footing + floor * ledges, position[2]];
        return gallery.item(dice.hash, end(from), end(to), tunnelRadius, 0);
      }),
    );
    const tunnels = workshop.list('tunnels', links, {
      reach: REACH,
      distance: (item) => gallery.hollow(item, 0, 0),
    });
    return withShape(channels, planned(wells.smoothMin(tunnels, 1)));
  },
});
