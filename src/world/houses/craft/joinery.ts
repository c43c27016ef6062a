// What is built into rooms: beams, frames and fireplaces. Nothing leaves the air of its own room, except into masonry.
import type { Range } from '../../../math/schema.ts';
import { boxesOverlap, grownBy, lerp, middleOf, sizeOf } from '../../../math/space.ts';
import { across, Frame, SIDES } from '../frame.ts';
import { type Aperture, type Hearth, type Layout, type Room, wellOf } from '../layout.ts';
import type { Mason } from './mason.ts';

const JOIST = { width: 0.14, depth: 0.15, spacing: 0.95 };
export const FIREPLACE = { width: 1.9, depth: 0.6, opening: 1.15 };

export function beams(room: Mason, { box, use }: Room, { flights }: Layout): void {
  const [width, height, depth] = sizeOf(box);
  const [x, , z] = middleOf(box);
  const frame = new Frame([x, box.max[1], z], width > depth ? SIDES.front : SIDES.right);
  const [halfLength, , halfSpan] = frame.measure(box).max;
  const wells = flights.map((flight) => frame.measure(grownBy(wellOf(flight), [0, 0.1, 0])));
  const count = Math.round((2 * halfLength) / JOIST.spacing);
  for (let joist = 0; joist <= count; joist++) {
    const along = across(JOIST.width, lerp(-1, 1, joist / count) * (halfLength - JOIST.width / 2));
    const y: Range = [-JOIST.depth, 0];
    const well = wells.find((each) => boxesOverlap(each, Frame.PLAN.box(along, y, across(2 * halfSpan))));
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
