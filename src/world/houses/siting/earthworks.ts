// What hamlets do to the ground: level plots, pits for cellars, and bare soil on lanes and yards.
import { field } from '../../../field/builders.ts';
import type { Field } from '../../../field/field.ts';
import type { ListItem, ListSource } from '../../../field/list.ts';
import { advance, grownBy } from '../../../math/space.ts';
import type { Workshop } from '../../assembly/workshop.ts';
import type { Channels } from '../../ops/op.ts';
import { cellSource } from '../../planners/cells.ts';
import type { Hamlets } from '../hamlets.ts';
import { type House, pointOfHouse } from '../house.ts';
import { CELLAR_FLOOR, LAYOUTS } from '../layout.ts';
import { BANK, type Hamlet, LANE_HALF_WIDTH, plotOf, SETBACK } from './hamlet.ts';
import {
  beyondPatch,
  distanceToPatch,
  extentOf,
  type Patch,
  patchAlong,
  patchItem,
  patchUnder,
} from './patch.ts';

/** The ground moves no farther than this, which far ground can stand for once its cells are 8 m wide. */
const MOST_RISE = 1.8;
/** Metres from a plot at which its bank has surely met the land. */
const BANK_REACH = 8;
/** A pit is this much larger than its cellar, so that no corner that meshing cuts off reaches a room. */
const PIT_MARGIN = { side: 0.55, below: 0.35 };
/** `Earthworks.pits` and `built` stop growing at these distances. */
export const PIT_REACH = 2;
const BUILT_REACH = 12;
/** Wider boxes get loose bounds, and plan nothing. */
const WIDEST_ASKED = 600;

export interface Earthworks {
  /** Over X and Z: metres to the nearest wall, doorstep or lane, and zero or less on one. */
  readonly built: Field;
  /** The distance to the nearest cellar's pit. */
  readonly pits: Field;
  readonly channels: Pick<Channels, 'density' | 'coats'>;
}

function sourceOf(hamlets: Hamlets, itemsOf: (hamlet: Hamlet) => ListItem[]): ListSource {
  const itemsIn = (x: number, z: number): ListItem[] => {
    const hamlet = hamlets.at(x, z);
    return hamlet ? itemsOf(hamlet) : [];
  };
  return { ...cellSource({ spacing: hamlets.spacing, overhang: 0 }, itemsIn, 16), maxSpan: WIDEST_ASKED };
}

const rounded = (patch: Patch, radius: number): ListItem => patchItem(patch, extentOf(patch, radius), radius);

function troddenAround(house: House): ListItem[] {
  const { wings, apertures } = LAYOUTS[house.plan];
  const [x, , z] = apertures[0].frame.origin;
  const { center, half } = plotOf(house);
  const door = pointOfHouse(house, [x, 0, z]);
  const toGate = half[0] + (center[0] - door[0]) * house.facing[0] + (center[2] - door[2]) * house.facing[1];
  return [
    ...wings.map(({ box }) => rounded(patchUnder(house, box), 0.1)),
    rounded(patchAlong(door, advance(door, house.facing, toGate + SETBACK), 0), 0.85),
  ];
}

function pitOf(house: House): ListItem {
  const patch = patchUnder(
    house,
    grownBy(LAYOUTS[house.plan].cellar.box, [PIT_MARGIN.side, 0, PIT_MARGIN.side]),
  );
  return patchItem(patch, extentOf(patch, 0, PIT_MARGIN.below - CELLAR_FLOOR), 0);
}

/** How far plots raise the ground. Each pulls it to its own level, from above by a cutting and from below by a bank. */
function riseOf(height: Field, hamlets: Hamlets, workshop: Workshop): Field {
  const plots = sourceOf(hamlets, ({ houses }) =>
    houses.map(plotOf).map((plot) => patchItem(plot, extentOf(plot, BANK_REACH), plot.center[1])),
  );
  const [cutting, bank] = [1, -1].map((sign) =>
    workshop
      .list(sign > 0 ? 'cuttings' : 'banks', plots, {
        dimensions: 2,
        reach: 1,
        distance(item) {
          const away = distanceToPatch(item);
          const leeway = away.square().mul(BANK.slope).div(away.add(BANK.easing));
          return item.value(4).sub(height).mul(sign).add(leeway);
        },
      })
      .smoothMin(0, 0.6),
  );
  return cutting.sub(bank).clamp(-MOST_RISE, MOST_RISE);
}

/** `isBare` says that no op came after the terrain. Whatever others did near houses and lanes is undone. */
export function earthworksOf(
  open: Channels & { readonly isBare: boolean },
  height: Field,
  hamlets: Hamlets,
  workshop: Workshop,
): Earthworks {
  const trodden = sourceOf(hamlets, ({ houses, lanes }) => [
    ...houses.flatMap(troddenAround),
    ...lanes.map(([from, to]) => rounded(patchAlong(from, to, 0), LANE_HALF_WIDTH)),
  ]);
  const built = workshop.list('built', trodden, {
    dimensions: 2,
    reach: BUILT_REACH,
    distance: (item) => distanceToPatch(item).sub(item.value(4)),
  });
  const pits = workshop.list(
    'pits',
    sourceOf(hamlets, ({ houses }) => houses.map(pitOf)),
    {
      reach: PIT_REACH,
      distance: (item) =>
        beyondPatch(item)
          .reduce((a, b) => a.max(b))
          .max(item.y.neg().add(CELLAR_FLOOR - PIT_MARGIN.below)),
    },
  );

  // Each gate on altitude comes last in its product, so that chunks of sky or deep rock plan no hamlet.
  const altitude = field.y.sub(height);
  const within = (below: number, above: number): Field =>
    altitude.smoothstep(-below - 2, -below).mul(altitude.smoothstep(above + 8, above));
  const cleared = open.isBare
    ? open.density
    : open.density.mix(altitude, built.smoothstep(9, 3).mul(within(6, 14)));
  const levelled = cleared.sub(riseOf(height, hamlets, workshop).mul(within(5, 5)));
  const dug = levelled.max(pits.neg().min(0.5));
  const ragged = field.fbm2({ wavelength: 3.2, octaves: 2, salt: workshop.salt('verges') }).clamp(-1, 1);
  const soil = built.add(ragged.mul(0.7)).smoothstep(0.8, -0.1).mul(within(5, 5));
  return {
    built,
    pits,
    channels: {
      density: levelled.mix(dug, pits.smoothstep(PIT_REACH - 0.2, 1).mul(within(5, 5))),
      coats: [...open.coats, { material: 'soil', share: soil }],
    },
  };
}
