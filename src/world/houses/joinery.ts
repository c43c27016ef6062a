// What is built into rooms: beams, frames, stairs, fireplaces and doors. Nothing leaves the air of its own room,
// except into masonry.
import type { Range } from '../../math/schema.ts';
import { type Box, lerp, type Vec3 } from '../../math/space.ts';
import { across, Frame, faced, grown, middleOf, overlap, SIDES, sizeOf } from './frame.ts';
import {
  type Aperture,
  type Flight,
  type Hearth,
  type Layout,
  type Room,
  SLAB,
  STAIR_RUN,
  STAIRS,
  wellOf,
} from './layout.ts';
import { type HouseMesh, Mason } from './mason.ts';

export interface DoorLeaf {
  /** The `door` of its portal. */
  readonly name: string;
  /** The cell that it swings into, and the one beyond. */
  readonly cells: readonly [string, string | null];
  /** As it is when shut, measured from `hinge`. It then covers its portal from both sides. */
  readonly mesh: HouseMesh;
  readonly hinge: Vec3;
  /** It opens by `swing` whole turns about this, by the right-hand rule. */
  readonly axis: Vec3;
  readonly swing: number;
}

const SWING = 0.24;
const JOIST = { width: 0.14, depth: 0.15, spacing: 0.95 };
export const FIREPLACE = { width: 1.9, depth: 0.6, opening: 1.15 };

export function beams(room: Mason, { box, use }: Room, { flights }: Layout): void {
  const [width, height, depth] = sizeOf(box);
  const [x, , z] = middleOf(box);
  const frame = new Frame([x, box.max[1], z], width > depth ? SIDES.front : SIDES.right);
  const [halfLength, , halfSpan] = frame.measure(box).max;
  const wells = flights.map((flight) => frame.measure(grown(wellOf(flight), [0, 0.1, 0])));
  const count = Math.round((2 * halfLength) / JOIST.spacing);
  for (let joist = 0; joist <= count; joist++) {
    const along = across(JOIST.width, lerp(-1, 1, joist / count) * (halfLength - JOIST.width / 2));
    const y: Range = [-JOIST.depth, 0];
    const well = wells.find((each) => overlap(each, Frame.PLAN.box(along, y, across(2 * halfSpan))));
    const spans: Range[] = well
      ? [
          [-halfSpan, well.min[2]],
          [well.max[2], halfSpan],
        ]
      : [across(2 * halfSpan)];
    for (const span of spans) if (span[1] - span[0] > 0.2) room.in(frame).box(along, y, span, 'timber');
  }
  if (use === 'cellar') return;
  for (const facing of Object.values(SIDES)) {
    const wall = Frame.onSide(box, facing).reversed;
    const end = wall.measure(box).max[0];
    room.in(wall).box([end - 0.12, end], [0, height - JOIST.depth], [0, 0.12], 'timber');
  }
}

/** A board along the foot of each wall, which stops at doorways. */
export function skirting(room: Mason, own: Room, { apertures }: Layout): void {
  const doors = apertures.filter(({ kind, room, beyond }) => kind === 'door' && [room, beyond].includes(own));
  for (const facing of Object.values(SIDES)) {
    const wall = Frame.onSide(own.box, facing).reversed;
    const end = wall.measure(own.box).max[0];
    const gaps = doors
      .map(({ frame, width, depth }) => wall.measure(frame.box(across(width), [0, 1], [-depth, 0])))
      .filter(({ max }) => max[2] === 0)
      .flatMap(({ min, max }) => [min[0] - 0.05, max[0] + 0.05]);
    const ends = [-end, ...gaps.sort((a, b) => a - b), end];
    for (let run = 0; run < ends.length; run += 2) {
      room.in(wall).box([ends[run], ends[run + 1]], [0, 0.14], [0, 0.025], 'timber');
    }
  }
}

export function casing(masonOf: (room: Room) => Mason, aperture: Aperture): void {
  const { kind, room, beyond, frame, width, height, depth } = aperture;
  const inside = masonOf(room).in(frame.moved(0, 0, -depth).reversed);
  for (const mason of beyond ? [inside, masonOf(beyond).in(frame)] : [inside]) {
    mason.relief(across(width + 0.36), [height, height + 0.16], 0.05, 'timber');
    if (kind === 'window') continue;
    for (const side of [-1, 1])
      mason.relief(across(0.11, side * (width / 2 + 0.055)), [0, height], 0.04, 'timber');
  }
  if (kind === 'door') return;

  const mason = masonOf(room).in(frame);
  const sash: Range = [-0.12, -0.06];
  mason.box(across(width + 0.14), [-0.03, 0.02], [-depth - 0.07, sash[1]], 'wood');
  for (const x of [-1, 0, 1]) mason.box(across(0.05, x * (width / 2 - 0.025)), [0, height], sash, 'linen');
  for (const y of [0.04, height - 0.025])
    mason.box(across(width), across(0.05, y), [-0.115, -0.065], 'linen');
  for (const y of [1 / 3, 2 / 3]) mason.box(across(width), across(0.022, y * height), [-0.1, -0.08], 'linen');
}

/** Metres from the middle of some stairs to the wall of a room, on the side of their -X and of their +X. */
function roomBeside({ frame }: Flight, { box }: Room): Range {
  const { min, max } = frame.measure(box);
  return [-min[0], max[0]];
}

/** A hatch is hinged on the side that has less room. */
function hingeSide(flight: Flight): number {
  const [left, right] = roomBeside(flight, flight.upper);
  return left < right ? -1 : 1;
}

/** Returns the boxes that the rails round its well take up. */
export function staircase(masonOf: (room: Room) => Mason, flight: Flight): Box[] {
  const { frame, drop, lower, upper } = flight;
  const { width, steps, tread } = STAIRS;
  const below = masonOf(lower).in(frame);
  const riser = drop / steps;
  for (let step = 1; step < steps; step++) {
    const [top, z] = [-step * riser, [(step - 1) * tread, step * tread] as const];
    if (lower.use === 'cellar') below.box(across(width - 0.01), [-drop, top], z, 'dressed');
    else {
      below.box(across(width - 0.06), [top - 0.04, top], [z[0], z[1] + 0.03], 'wood');
      below.box(across(width - 0.06), [top - riser, top - 0.04], [z[1] - 0.02, z[1]], 'wood');
    }
  }
  if (lower.use !== 'cellar') {
    const string = [
      [0, -SLAB - 0.2],
      [0, -0.02],
      [STAIR_RUN + 0.1, riser - drop],
      [STAIR_RUN + 0.1, -drop],
      [STAIR_RUN - 0.1, -drop],
    ] as const;
    for (const side of [-1, 1])
      below.extrude(string, across(0.05, side * (width / 2 - 0.03)), 'timber', [0, -drop, STAIR_RUN]);
  }

  const half = width / 2 + 0.07;
  const open = -hingeSide(flight) * half;
  const rails: [Range, Range][] = [
    [across(0.06, open), [0, STAIR_RUN + 0.04]],
    [across(2 * half + 0.06), across(0.06, STAIR_RUN + 0.07)],
  ];
  const above = masonOf(upper).in(frame);
  for (const [x, z] of rails) {
    above.box(x, [0.86, 0.92], z, 'timber');
    const count = Math.round(Math.max(x[1] - x[0], z[1] - z[0]) / 0.21);
    for (let post = 0; post <= count; post++) {
      const [atX, atZ] = [x, z].map(([from, to]) => lerp(from + 0.03, to - 0.03, post / count));
      const thickness = post % count === 0 ? 0.058 : 0.03;
      above.box(across(thickness, atX), [0, 0.86], across(thickness, atZ), 'timber');
    }
  }
  return rails.map(([x, z]) => frame.box(x, [0, 0.92], z));
}

export function fireplace(room: Mason, { frame, room: { box } }: Hearth): void {
  const mason = room.in(frame);
  const { width, depth, opening } = FIREPLACE;
  mason.box(across(width + 0.2), [0, 0.05], [0, depth + 0.4], 'flags');
  for (const side of [-1, 1])
    mason.box(across(0.36, side * (width / 2 - 0.18)), [0.05, opening], [0, depth], 'stone');
  mason.box(across(width - 0.72), [0.05, opening], [0, 0.04], 'iron');
  mason.box(across(width + 0.16), [opening, opening + 0.2], [0, depth + 0.08], 'timber');
  mason.box(across(width - 0.1), [opening + 0.2, sizeOf(box)[1]], [0, depth - 0.12], 'stone');

  mason.moved(0, 0.05, 0.32).lathe(
    [
      [0.27, 0],
      [0.2, 0.05],
      [0.08, 0.09],
    ],
    7,
    'glow',
  );
  const log = [
    [-0.05, 0],
    [-0.06, 0.07],
    [0, 0.11],
    [0.06, 0.07],
    [0.05, 0],
  ] as const;
  for (const [x, y, z] of [
    [-0.03, 0.09, 0.2],
    [0.04, 0.09, 0.45],
    [0, 0.17, 0.32],
  ]) {
    mason.moved(x, y, z).extrude(log, across(0.62), 'timber', [1, 0, 0]);
  }
  mason.moved(0, 0.56, 0.32).lathe(
    [
      [0.09, 0],
      [0.17, 0.08],
      [0.17, 0.18],
      [0.13, 0.25],
    ],
    10,
    'iron',
  );
  mason.box(across(0.015), [0.8, opening], across(0.015, 0.32), 'iron');
  for (const [x, size] of [
    [-0.75, 1],
    [-0.55, 0.7],
    [0.7, 0.85],
  ]) {
    jug(mason.moved(x, opening + 0.2, depth - 0.02), size * 0.8);
  }
}

export function jug(mason: Mason, size: number): void {
  const profile = [
    [0.06, 0],
    [0.1, 0.09],
    [0.09, 0.17],
    [0.045, 0.24],
    [0.06, 0.29],
  ] as const;
  mason.lathe(
    profile.map(([radius, y]) => [radius * size, y * size]),
    8,
    'clay',
  );
}

export const doorNameOf = ({ beyond, room }: Aperture): string => (beyond ? room.id : 'front');

export function doorLeaf(aperture: Aperture): DoorLeaf {
  const { frame, width, height, room, beyond } = aperture;
  const inset = 0.045;
  const mason = new Mason('plain', new Frame([0, 0, 0], frame.facing));
  const finish = beyond ? 'planks' : 'paint';
  mason.box([-0.015, width + 0.015], [-0.015, height + 0.015], [0, inset + 0.012], finish);
  for (const y of [0.35, height - 0.35]) {
    mason.box([0.03, width - 0.03], across(0.13, y), [-0.02, 0], finish);
    mason.box([0.01, 0.62], across(0.045, y), [inset, inset + 0.02], 'iron');
  }
  mason.box(across(0.03, width - 0.11), [0.95, 1.13], [-0.04, inset + 0.05], 'iron');
  return {
    name: doorNameOf(aperture),
    cells: [room.id, beyond?.id ?? null],
    mesh: mason.finish(),
    hinge: frame.at(-width / 2, 0, -inset),
    axis: [0, 1, 0],
    swing: SWING,
  };
}

export function hatchLeaf(flight: Flight): DoorLeaf {
  const { frame, lower, upper } = flight;
  const side = hingeSide(flight);
  const mason = new Mason('plain', new Frame([0, 0, 0], frame.facing));
  const width = STAIRS.width + 0.03;
  const x = across(width, (-side * width) / 2);
  mason.box(x, [-0.005, 0.035], [-0.015, STAIR_RUN + 0.015], 'planks');
  for (const share of [0.15, 0.5, 0.85]) {
    mason.box([x[0] + 0.05, x[1] - 0.05], [-0.035, -0.005], across(0.1, share * STAIR_RUN), 'timber');
  }
  return {
    name: lower.id,
    cells: [upper.id, lower.id],
    mesh: mason.finish(),
    hinge: frame.at((side * width) / 2, 0, 0),
    axis: faced([0, 0, -side], frame.facing),
    swing: SWING,
  };
}
