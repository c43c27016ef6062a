// A crag over each mouth, which gives it a roof however flat the land is, and shows from afar.
import { field } from '../../field/builders.ts';
import type { ListItem } from '../../field/list.ts';
import { advance, headingBetween, type Vec3 } from '../../math/space.ts';
import { turn } from '../../math/turns.ts';
import type { Shape } from '../ops/op.ts';
import { cellSource } from '../planners/cells.ts';
import type { Dice } from '../planners/dice.ts';
import { blob } from '../planners/primitives.ts';
import { ROUTES_CACHED_A_SIDE, type Routes } from '../planners/routes.ts';
import type { Workshop } from '../workshop.ts';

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

export function outcropsOf(routes: Routes, workshop: Workshop): Shape {
  const plan = (x: number, z: number): ListItem[] => {
    const entrance = routes.at(x, z)?.passages[0];
    return entrance ? cragOver(entrance, workshop.dice.at(x, z)) : [];
  };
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
  const source = cellSource({ spacing: routes.spacing, overhang: 0 }, plan, ROUTES_CACHED_A_SIDE);
  const distance = workshop.list('outcrops', source, {
    reach: CRAG_REACH,
    blend: 2,
    distance: (item) => blob.distance(item, swell),
  });
  return { distance, reach: CRAG_REACH };
}
