// What stops a walker or a ray. It needs no mesh.
import type { Box } from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';
import type { PlanName } from './blueprints.ts';
import { DOORSTEPS } from './craft/facades.ts';
import { furnitureOf } from './craft/furnish.ts';
import { FIREPLACE } from './craft/joinery.ts';
import { masonryOf } from './craft/lining.ts';
import { CHIMNEY, slopesOf } from './craft/roofs.ts';
import { railsOf } from './craft/stairs.ts';
import { solidsInYard } from './craft/yard.ts';
import { across, type Frame } from './frame.ts';
import { FLOOR, type Layout, STAIR_RUN, STAIRS } from './layout.ts';
import { perPlan } from './per-plan.ts';

/** What stops a walker or a ray: a box or a wedge, in its plan's frame. */
export interface Solid extends Box {
  /** Makes it the wedge of the box whose top falls this way, from the box's top to its bottom. */
  readonly descends?: Heading;
}

export const solidsOf: (name: PlanName) => readonly Solid[] = perPlan(solidsIn);

export function solidsIn(layout: Layout, name: PlanName): Solid[] {
  return [
    ...masonryOf(layout),
    ...fittingsOf(layout),
    ...solidsInYard(layout),
    ...layout.flights.flatMap(railsOf),
    ...furnitureOf(name).map(({ box }) => box),
  ];
}

/** Stairs, doorsteps, fireplaces, chimneys and roofs. */
function fittingsOf(layout: Layout): Solid[] {
  const ramp = (frame: Frame, ...ranges: Parameters<Frame['box']>): Solid => ({
    ...frame.box(...ranges),
    descends: frame.facing,
  });
  const { flights, apertures, hearths, wings } = layout;
  return [
    ...flights.map(({ frame, drop }) =>
      ramp(frame, across(STAIRS.width), [-drop, 0], [0, STAIR_RUN + STAIRS.tread]),
    ),
    ramp(
      apertures[0].frame,
      across(DOORSTEPS.width),
      [-FLOOR, 0],
      [0, (DOORSTEPS.count + 1) * DOORSTEPS.tread],
    ),
    ...hearths.flatMap(({ frame, outside }) => [
      frame.box(across(FIREPLACE.width), [0, 2.4], [0, FIREPLACE.depth]),
      outside.box(across(CHIMNEY.width), [0, CHIMNEY.shoulder], [0, CHIMNEY.depth]),
    ]),
    ...wings.flatMap((wing) =>
      slopesOf(wing, layout).map(({ frame, x, rise, halfSpan }) => ramp(frame, x, [0, rise], [0, halfSpan])),
    ),
  ];
}
