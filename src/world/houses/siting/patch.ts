// Rectangles on the ground, at any heading: plots, lanes and footprints.
import type { ItemFields } from '../../../field/builders.ts';
import type { Field } from '../../../field/field.ts';
import type { ListItem } from '../../../field/list.ts';
import { length } from '../../../field/shapes.ts';
import {
  type Box,
  headingBetween,
  levelDistance,
  middleOf,
  pointBetween,
  sizeOf,
  type Vec3,
} from '../../../math/space.ts';
import type { Heading } from '../../../math/turns.ts';
import { turned } from '../../planners/primitives.ts';
import { type HousePlacement, pointOfHouse } from '../house.ts';

export interface Patch {
  readonly center: Vec3;
  readonly heading: Heading;
  /** Half its length along the heading, and half its width. */
  readonly half: readonly [ahead: number, side: number];
}

/** What a box of a plan stands on. */
export function patchUnder(house: HousePlacement, box: Box): Patch {
  const [[x, , z], [width, , depth]] = [middleOf(box), sizeOf(box)];
  return { center: pointOfHouse(house, [x, 0, z]), heading: house.facing, half: [depth / 2, width / 2] };
}

export function patchAlong(from: Vec3, to: Vec3, halfWidth: number): Patch {
  const half = [levelDistance(from, to) / 2, halfWidth] as const;
  return { center: pointBetween(from, to, 0.5), heading: headingBetween(from, to), half };
}

/** How far a patch reaches from its centre along a direction. */
function reachAlong({ heading, half }: Patch, x: number, z: number): number {
  return (
    half[0] * Math.abs(heading[0] * x + heading[1] * z) + half[1] * Math.abs(heading[0] * z - heading[1] * x)
  );
}

function gapAlong(a: Patch, b: Patch, x: number, z: number): number {
  const apart = Math.abs((a.center[0] - b.center[0]) * x + (a.center[2] - b.center[2]) * z);
  return apart - reachAlong(a, x, z) - reachAlong(b, x, z);
}

/** At most the distance between two patches, and negative if they overlap. */
export function gapBetween(a: Patch, b: Patch): number {
  const [p, q] = [a.heading, b.heading];
  return Math.max(
    gapAlong(a, b, p[0], p[1]),
    gapAlong(a, b, -p[1], p[0]),
    gapAlong(a, b, q[0], q[1]),
    gapAlong(a, b, -q[1], q[0]),
  );
}

/** How far a patch reaches along X and Z, with a margin, and `tall` along Y. */
export function extentOf(patch: Patch, margin: number, tall = 0): Vec3 {
  return [reachAlong(patch, 1, 0) + margin, tall, reachAlong(patch, 0, 1) + margin];
}

/** Its fifth value is `value`. Items of lists that do not blend need no ids of their own. */
export function patchItem(patch: Patch, extent: Vec3, value: number): ListItem {
  return { id: 0, center: patch.center, extent, values: [...patch.heading, ...patch.half, value] };
}

/** Metres beyond an item's patch, ahead and to the side. */
export function beyondPatch(item: ItemFields): Field[] {
  return turned(item).map((offset, axis) => offset.abs().sub(item.value(2 + axis)));
}

/** Zero within the patch. */
export function distanceToPatch(item: ItemFields): Field {
  const [ahead, side] = beyondPatch(item);
  return length(ahead.max(0), side.max(0));
}
