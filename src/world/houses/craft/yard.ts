// What stands on the level ground around a house.
import type { Range } from '../../../math/schema.ts';
import { type Box, lerp } from '../../../math/space.ts';
import { across, Frame, SIDES } from '../frame.ts';
import { FLOOR, FOOTING, type Layout } from '../layout.ts';
import { PIECES, type Piece } from './furniture.ts';
import type { Mason, Point2 } from './mason.ts';

const FENCE = { ahead: 1.5, aside: 0.75, sideLength: 2.6, gate: 2, height: 0.85, spacing: 0.19 };
/** Metres from a wall, which clears its plinth. */
const OFF_WALL = 0.1;
const PICKET: readonly Point2[] = [
  [-0.04, 0],
  [-0.04, 0.9],
  [0, 1],
  [0.04, 0.9],
  [0.04, 0],
];

/** A length of fence, along its frame's Z. */
interface Run {
  readonly frame: Frame;
  readonly z: Range;
}

function piecesOf({ hearths, apertures, wings }: Layout): { piece: Piece; frame: Frame }[] {
  const back = Frame.onSide(wings[0].box, SIDES.back);
  const window = apertures.find(({ kind, frame }) => kind === 'window' && frame.facing === SIDES.front);
  const [x, , z] = (window ?? apertures[0]).frame.origin;
  return [
    { piece: PIECES.woodpile, frame: hearths[0].outside.moved(1.8, 0, OFF_WALL) },
    { piece: PIECES.barrel, frame: back.moved(back.measure(wings[0].box).max[0] - 0.5, -FOOTING, OFF_WALL) },
    { piece: PIECES.bench, frame: new Frame([x, 0, z + OFF_WALL], SIDES.front) },
  ];
}

function fenceOf({ isFenced, footprint: { min, max }, apertures }: Layout): Run[] {
  if (!isFenced) return [];
  const [left, right, front] = [min[0] - FENCE.aside, max[0] + FENCE.aside, max[2] + FENCE.ahead];
  const [before, after] = across(FENCE.gate, apertures[0].frame.origin[0]);
  const ahead = new Frame([0, 0, front], SIDES.right);
  return [
    { frame: ahead, z: [left, before] },
    { frame: ahead, z: [after, right] },
    { frame: new Frame([left, 0, front], SIDES.front), z: [-FENCE.sideLength, -0.1] },
    { frame: new Frame([right, 0, front], SIDES.back), z: [0.1, FENCE.sideLength] },
  ];
}

const boxOf = ({ size: [width, height, depth] }: Piece, frame: Frame): Box =>
  frame.box(across(width), [0, height], [0, depth]);

export function solidsInYard(layout: Layout): Box[] {
  return [
    ...piecesOf(layout).map(({ piece, frame }) => boxOf(piece, frame)),
    ...fenceOf(layout).map(({ frame, z }) => frame.box(across(0.1), [0, FENCE.height], z)),
  ];
}

/** A rough mason makes boxes of the larger pieces, and only the rails of a fence. */
export function fillYard(shell: Mason, layout: Layout): void {
  const isRough = shell.care === 'rough';
  for (const { piece, frame } of piecesOf(layout)) {
    const [width, height, depth] = piece.size;
    if (!isRough) piece.build(shell.in(frame));
    else if (height > 0.5) shell.in(frame).box(across(0.9 * width), [0, height], [0, 0.9 * depth], 'wood');
  }
  for (const { frame, z } of fenceOf(layout)) {
    const mason = shell.in(frame);
    for (const y of [0.25, 0.6]) mason.box([0, 0.035], across(isRough ? 0.18 : 0.07, y), z, 'wood');
    if (isRough) continue;
    for (const end of z) mason.box(across(0.09), [-FLOOR, FENCE.height + 0.08], across(0.09, end), 'timber');
    const count = Math.round((z[1] - z[0]) / FENCE.spacing);
    for (let picket = 1; picket < count; picket++) {
      const height = FENCE.height - 0.02 * ((picket * 5) % 3);
      const profile = PICKET.map(([along, up]): Point2 => [along, up * height]);
      mason.moved(0, 0, lerp(...z, picket / count)).extrude(profile, [-0.02, 0], 'wood', [0, 1, 0]);
    }
  }
}
