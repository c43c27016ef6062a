// The ground around each mouth: a clear way up to it, and a crag that gives it a roof however flat the land is.
import { field, type ItemFields } from '../../field/builders.ts';
import { Field } from '../../field/field.ts';
import type { ListItem, ListSource } from '../../field/list.ts';
import { advance, boxContains, headingBetween, type Vec3 } from '../../math/space.ts';
import { turn } from '../../math/turns.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { Chart } from '../heights/height-op.ts';
import type { Shape } from '../ops/op.ts';
import { cellSource } from '../planners/cells.ts';
import type { Dice } from '../planners/dice.ts';
import { APPROACH } from '../planners/mouths.ts';
import { blob, gallery, turned } from '../planners/primitives.ts';
import { ROUTES_CACHED_A_SIDE, type Routes } from '../planners/routes.ts';

/** The most that noise moves a crag's surface, in metres. */
const RUGGEDNESS = 3.2;
const CRAG_REACH = 10;

/** Metres behind the mouth, to one side and above it; then the radii along, up and across. None blocks the way in. */
const MOUNDS: readonly (readonly [at: Vec3, radii: Vec3])[] = [
  [
    [14, 1, 4],
    [10, 10, 13],
  ],
  [
    [32, 0, 0],
    [22, 15, 21],
  ],
  [
    [9, 15, 0],
    [9, 7, 8],
  ],
  [
    [15, -17, 0],
    [11, 9, 9],
  ],
  [
    [21, 26, -1],
    [9, 7, 9],
  ],
];

function cragOver([mouth, inside]: readonly Vec3[], dice: Dice): ListItem[] {
  const heading = headingBetween(mouth, inside);
  const aside = turn(heading, [0, dice.chance('mirrored', 0.5) ? 1 : -1]);
  return MOUNDS.map(([[behind, across, up], [long, tall, wide]], index) => {
    const center = advance(advance(mouth, heading, behind), aside, across, up);
    const radii: Vec3 = [long, tall * dice.at(index).between('height', [0.9, 1.25]), wide];
    return blob.item(index, { center, heading, radii }, RUGGEDNESS);
  });
}

/** A list of what `plan` makes of the way down from each mouth. */
function atMouths(
  routes: Routes,
  plan: (entrance: readonly Vec3[], x: number, z: number) => ListItem[],
): ListSource {
  const itemsIn = (x: number, z: number): ListItem[] => {
    const entrance = routes.at(x, z)?.passages[0];
    return entrance ? plan(entrance, x, z) : [];
  };
  return cellSource({ spacing: routes.spacing, overhang: 0 }, itemsIn, ROUTES_CACHED_A_SIDE);
}

/** Metres from the way up to a mouth over which other ops come back, to the side, below and above. */
const CLEARING = { side: [3, 9], below: [3, 6], above: [32, 40] } as const;

/** Undoes whatever ops have done to the terrain on the way up to each mouth, which was planned on its heights alone. */
export function withClearings(density: Field, height: Field, routes: Routes, workshop: Workshop): Field {
  const source = atMouths(routes, ([mouth, inside]) => {
    const [from, to] = [-APPROACH.before, APPROACH.behind].map((metres) =>
      advance(mouth, headingBetween(mouth, inside), metres),
    );
    return [gallery.item(0, from, to, 0, 0)];
  });
  const toLine = (item: ItemFields): Field => {
    const [ahead, side] = turned(item);
    return field.length(side, ahead.abs().sub(item.value(2)).max(0));
  };
  const aside = workshop.list('clearings', source, {
    dimensions: 2,
    reach: CLEARING.side[1],
    distance: toLine,
  });
  const above = field.y.sub(height);
  const beyond = above.smoothstep(...CLEARING.above).max(above.neg().smoothstep(...CLEARING.below));
  return above.mix(density, Field.of(1).mix(beyond, aside.smoothstep(CLEARING.side[1], CLEARING.side[0])));
}

/** A map of real land gets none, since it would stand over the map's own samples. */
export function outcropsOf(routes: Routes, charts: readonly Chart[], workshop: Workshop): Shape {
  const buttresses = field.fbm3({
    wavelength: 10,
    stretch: 1.8,
    octaves: 2,
    salt: workshop.salt('buttresses'),
  });
  const beds = field.fbm3({ wavelength: 14, stretch: 0.16, octaves: 1, salt: workshop.salt('beds') });
  const swell = buttresses.mul(0.72 * RUGGEDNESS).add(
    beds
      .smoothstep(-0.2, 0.2)
      .sub(0.5)
      .mul(0.3 * RUGGEDNESS),
  );
  const source = atMouths(routes, (entrance, x, z) =>
    charts.some(({ area }) => boxContains(area, ...entrance[0]))
      ? []
      : cragOver(entrance, workshop.dice.at(x, z)),
  );
  const distance = workshop.list('outcrops', source, {
    reach: CRAG_REACH,
    blend: 2,
    distance: (item) => blob.distance(item, swell),
  });
  return { distance, reach: CRAG_REACH };
}
