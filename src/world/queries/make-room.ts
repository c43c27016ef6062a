// Finds room for a body that has been buried, shut in a door, or put inside something.
import { advance, type Vec3 } from '../../math/space.ts';
import { compassOf, headingOf } from '../../math/turns.ts';
import { addScaled, scaled } from '../../math/vectors.ts';
import type { Body } from './body.ts';
import { SKIN } from './sweep.ts';

/** In metres: the first and last distances tried, and the ratio of each to the one before. */
const SEARCH = { nearest: 0.004, farthest: 600, growth: 1.2 };
const HEADINGS = 16;
/** Each ring of headings is turned from the last by this share of their spacing, so that none misses what it did. */
const RING_TWIST = 0.381966;
/** Metres by which a place in the open is shifted, if the body does not quite fit there. */
const SHIFT = 0.5;
/** The most metres that a body is drawn back towards where it was. */
const MOST_DRAWN_BACK = 4;

/** Straight up comes first and reaches twice as far, since a body that is lifted stays where it was on the map. */
function waysOf(ring: number): Vec3[] {
  const headings = Array.from({ length: HEADINGS }, (_, index) =>
    headingOf((index + ring * RING_TWIST) / HEADINGS),
  );
  return [
    [0, 2, 0],
    ...[0, 0.3, 1, -0.3].flatMap((rise) => headings.map(([x, z]): Vec3 => [x, rise, z])),
    [0, -0.5, 0],
  ];
}

const SHIFTS: readonly Vec3[] = [
  ...[0, SHIFT, 2 * SHIFT].map((rise): Vec3 => [0, rise, 0]),
  ...[0, SHIFT].flatMap((rise) => compassOf(6).map((heading) => advance([0, rise, 0], heading, SHIFT))),
];

/** @param isOpen A cheap test that fails for most places where the body does not fit. */
export function roomNear(body: Body, feet: Vec3, isOpen: (feet: Vec3) => boolean): Vec3 | undefined {
  for (let [ring, metres] = [0, SEARCH.nearest]; metres <= SEARCH.farthest; ring++, metres *= SEARCH.growth) {
    const shifts = metres > 2 * SHIFT ? SHIFTS : SHIFTS.slice(0, 1);
    for (const way of waysOf(ring)) {
      const open = addScaled(feet, way, metres);
      if (!isOpen(open)) continue;
      const place = shifts.map((shift) => addScaled(open, shift, 1)).find((each) => body.fits(each, SKIN));
      if (place) return body.push(place, scaled(way, -Math.min(metres, MOST_DRAWN_BACK))).feet;
    }
  }
  return undefined;
}
