// Stone steps to cellars, wooden stairs to upper floors, and the rails round their wells.
import type { Range } from '../../../math/schema.ts';
import { type Box, lerp } from '../../../math/space.ts';
import { across, Frame } from '../frame.ts';
import { type Flight, type Room, SLAB, STAIR_RUN, STAIRS } from '../layout.ts';
import type { Mason, Point2 } from './mason.ts';

const RAIL = { height: 0.92, width: 0.06, spacing: 0.21 };

/** The side of a well, -1 or 1 along its X, that is nearer to a wall. A hatch is hinged there. */
export function wallSide({ frame, upper }: Flight): number {
  const { min, max } = frame.measure(upper.box);
  return -min[0] < max[0] ? -1 : 1;
}

/** The space that each rail takes up. A hatch stands in for the one on its own side. */
export function railsOf(flight: Flight): Box[] {
  const half = STAIRS.width / 2 + 0.07;
  const { min, max } = flight.frame.measure(flight.upper.box);
  const sides = [-1, 1].filter(
    (side) =>
      side !== wallSide(flight) || (flight.lower.use !== 'cellar' && Math.min(-min[0], max[0]) > half + 0.2),
  );
  const y: Range = [0, RAIL.height];
  return [
    ...sides.map((side) => flight.frame.box(across(RAIL.width, side * half), y, [0, STAIR_RUN + 0.04])),
    flight.frame.box(
      [Math.max(-half - 0.03, min[0]), Math.min(half + 0.03, max[0])],
      y,
      across(RAIL.width, STAIR_RUN + 0.07),
    ),
  ];
}

export function staircase(masonOf: (room: Room) => Mason, flight: Flight): void {
  const { frame, drop, lower, upper } = flight;
  (lower.use === 'cellar' ? stoneSteps : woodenStairs)(masonOf(lower).in(frame), drop);
  for (const rail of railsOf(flight)) balustrade(masonOf(upper).in(Frame.PLAN), rail);
}

function treadsOf(drop: number): { top: number; z: Range }[] {
  const { steps, tread } = STAIRS;
  return Array.from({ length: steps - 1 }, (_, step) => ({
    top: (-(step + 1) * drop) / steps,
    z: [step * tread, (step + 1) * tread],
  }));
}

function stoneSteps(mason: Mason, drop: number): void {
  for (const { top, z } of treadsOf(drop)) {
    mason.box(across(STAIRS.width - 0.05), [-drop, top - 0.06], z, 'stone');
    mason.box(across(STAIRS.width - 0.01), [top - 0.06, top], [z[0], z[1] + 0.025], 'flags');
  }
}

function woodenStairs(mason: Mason, drop: number): void {
  const riser = drop / STAIRS.steps;
  for (const { top, z } of treadsOf(drop)) {
    mason.box(across(STAIRS.width - 0.06), [top - 0.04, top], [z[0], z[1] + 0.03], 'wood');
    mason.box(across(STAIRS.width - 0.06), [top - riser, top - 0.04], [z[1] - 0.02, z[1]], 'wood');
  }
  const foot = STAIR_RUN + 0.1;
  const string: Point2[] = [
    [0, -SLAB - 0.2],
    [0, -0.02],
    [foot, riser - drop],
    [foot, -drop],
    [foot - 0.2, -drop],
  ];
  for (const side of [-1, 1]) {
    mason.extrude(string, across(0.05, side * (STAIRS.width / 2 - 0.03)), 'timber', [0, -drop, STAIR_RUN]);
  }
}

function balustrade(mason: Mason, { min, max }: Box): void {
  const under = max[1] - RAIL.width;
  mason.box([min[0], max[0]], [under, max[1]], [min[2], max[2]], 'timber');
  const count = Math.round(Math.max(max[0] - min[0], max[2] - min[2]) / RAIL.spacing);
  for (let post = 0; post <= count; post++) {
    const [x, z] = [0, 2].map((axis) =>
      lerp(min[axis] + RAIL.width / 2, max[axis] - RAIL.width / 2, post / count),
    );
    const thickness = post % count === 0 ? 0.058 : 0.03;
    mason.box(across(thickness, x), [min[1], under], across(thickness, z), 'timber');
  }
}
