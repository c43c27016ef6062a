// Finds a place for each piece of a room's furniture, clear of doors, windows, stairs and the fire.
import { hashText } from '../../../math/hash.ts';
import {
  type Box,
  boxesOverlap,
  boxHolds,
  grownBy,
  levelDistance,
  middleOf,
  sizeOf,
} from '../../../math/space.ts';
import { Dice } from '../../planners/dice.ts';
import type { PlanName, Use } from '../blueprints.ts';
import { across, Frame, SIDES } from '../frame.ts';
import { type Layout, type Room, STAIR_RUN, STAIRS } from '../layout.ts';
import { perPlan } from '../per-plan.ts';
import { PIECES, type Piece } from './furniture.ts';
import { FIREPLACE } from './joinery.ts';

/** In order of need: a piece that finds no place is left out. */
const WANTED: Readonly<Record<Use, readonly (keyof typeof PIECES)[]>> = {
  kitchen: ['table', 'dresser', 'barrel', 'chest', 'sacks', 'shelves'],
  cabin: ['bed', 'desk', 'dresser', 'chest', 'barrel', 'rug'],
  parlour: ['desk', 'dresser', 'bench', 'chest', 'rug'],
  bedroom: ['bed', 'desk', 'wardrobe', 'chest', 'rug', 'bench'],
  landing: ['desk', 'wardrobe', 'chest', 'bench', 'rug'],
  store: ['litBarrel', 'shelves', 'crates', 'sacks', 'bench', 'barrel'],
  cellar: ['shelves', 'litBarrel', 'barrel', 'barrel', 'crates', 'sacks', 'shelves', 'barrel', 'crates'],
};

/** Metres of floor that are kept free beside a piece, for a walker. */
const GANGWAY = 0.75;
const STEP = 0.2;

export interface Placed {
  readonly piece: Piece;
  readonly room: Room;
  readonly frame: Frame;
  readonly box: Box;
}

function keptClear({ apertures, hearths, flights }: Layout): { built: Box[]; ways: Box[] } {
  const stairs = across(STAIRS.width + 0.2);
  return {
    built: [
      ...hearths.map(({ frame }) =>
        frame.box(across(FIREPLACE.width + 0.2), [0, 2], [0, FIREPLACE.depth + 0.3]),
      ),
      ...flights.map(({ frame, drop }) => frame.box(stairs, [-drop, 1], [0, STAIR_RUN + 0.1])),
    ],
    ways: [
      ...apertures.map(({ kind, frame, width, height, depth }) =>
        kind === 'door'
          ? frame.box(across(width + 0.3), [0, height], [-depth - 1.1, 1])
          : frame.box(across(width + 0.2), [0.02, height], [-depth - 0.7, 0]),
      ),
      ...flights.flatMap(({ frame, drop }) => [
        frame.box(across(STAIRS.width + 2), [0, 2], [-0.9, 0.5]),
        frame.box(across(STAIRS.width + 1.4), [-drop, 2 - drop], [STAIR_RUN, STAIR_RUN + 0.9]),
      ]),
    ],
  };
}

function steps(half: number): number[] {
  const count = Math.floor((2 * half) / STEP);
  return half < 0
    ? []
    : Array.from({ length: count + 1 }, (_, step) => (count ? half * ((2 * step) / count - 1) : 0));
}

function framesFor({ size: [width, , depth], isFree }: Piece, { box }: Room): Frame[] {
  return (isFree ? [SIDES.back, SIDES.left] : Object.values(SIDES)).flatMap((facing) => {
    const wall = Frame.onSide(box, facing).reversed;
    const [half, , far] = wall.measure(box).max;
    const offsets = isFree ? steps((far - depth) / 2).map((z) => z + (far - depth) / 2) : [0];
    return offsets.flatMap((z) => steps(half - width / 2 - 0.14).map((x) => wall.moved(x, 0, z)));
  });
}

export const furnitureOf: (name: PlanName) => readonly Placed[] = perPlan((layout) =>
  layout.rooms.flatMap((room) => furnish(room, layout)),
);

function furnish(room: Room, layout: Layout): Placed[] {
  const { built, ways } = keptClear(layout);
  const middle = middleOf(room.box);
  const dice = new Dice(hashText(room.id + sizeOf(room.box).join()));
  const placed: Placed[] = [];
  for (const [index, name] of WANTED[room.use].entries()) {
    const piece: Piece = PIECES[name];
    const [width, height, depth] = piece.size;
    const isFlat = height < 0.1;
    let best: (Placed & { way: Box; cost: number }) | undefined;
    framesFor(piece, room).forEach((frame, choice) => {
      const box = frame.box(across(width), [0, height], [0, depth]);
      // Free pieces draw to the middle of the room, and the others to its corners.
      const offCentre = levelDistance(middleOf(box), middle);
      const cost = piece.isFree ? offCentre : 1.2 * dice.at(index, choice).unit('place') - offCentre;
      if (best && cost >= best.cost) return;
      const margin = isFlat ? 0.1 : 0.4;
      const way = piece.isFree
        ? grownBy(box, [margin, 0, margin])
        : frame.box(across(width), [0, height], [0, depth + GANGWAY]);

      const isBlocked =
        built.some((other) => boxesOverlap(other, way)) ||
        (!isFlat && ways.some((other) => boxesOverlap(other, box)));
      if (boxHolds(room.box, way) && !isBlocked) best = { piece, room, frame, box, way, cost };
    });
    if (!best) continue;
    placed.push(best);
    built.push(best.box);
    ways.push(best.way);
  }
  return placed;
}
