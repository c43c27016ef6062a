// Works a blueprint out into boxes of air and of masonry. It makes no mesh, so planners can afford it.
import type { Range } from '../../math/schema.ts';
import { type Box, boxContains, boxOver, middleOf, sizeOf, type Vec3 } from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';
import type { RoomPrint, Use, WingPrint } from './blueprints.ts';
import { BLUEPRINTS, type Blueprint, HOUSE_PLANS, type Places, type PlanName } from './blueprints.ts';
import { across, Frame, SIDES, type Side } from './frame.ts';

/** Heights over the plot, in metres. Walls go down to `FOOTING`, so that coarse ground leaves no gap under them. */
export const FLOOR = 0.5;
export const CELLAR_FLOOR = -2;
export const FOOTING = -2.4;
const STOREY = 2.65;
export const SLAB = 0.25;
/** Walls rise this far over the top ceiling, so that the eaves of one wing hang above the rooms of the next. */
const ATTIC_WALL = 0.42;
export const WALL = { outer: 0.35, inner: 0.08 };

const DOOR = { width: 1, height: 2.05, sill: 0 };
const WINDOW = { width: 1, height: 1.1, sill: 0.9 };
export const STAIRS = { width: 0.9, steps: 12, tread: 0.23 };
export const STAIR_RUN = (STAIRS.steps - 1) * STAIRS.tread;

export interface Wing extends WingPrint {
  readonly box: Box;
}

export interface Room {
  readonly id: string;
  readonly use: Use;
  readonly box: Box;
}

/** A doorway or a window. Its reveal is part of `room`, and its portal lies in the far face of the wall. */
export interface Aperture {
  readonly kind: 'door' | 'window';
  readonly room: Room;
  readonly beyond: Room | null;
  /** At the middle of the portal's foot, facing away from the room. */
  readonly frame: Frame;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

/** Stairs. Their well is part of the lower room, and its portal lies in the floor of the upper. */
export interface Flight {
  readonly lower: Room;
  readonly upper: Room;
  /** At the middle of the top edge, facing down the stairs. */
  readonly frame: Frame;
  readonly drop: number;
}

export interface Hearth {
  readonly room: Room;
  /** On the floor at the wall, facing the room. */
  readonly frame: Frame;
  /** On the ground at the wall's outer face, facing out. */
  readonly outside: Frame;
  readonly wing: Wing;
}

export interface Layout {
  readonly roof: Blueprint['roof'];
  readonly isFenced: boolean;
  readonly wings: readonly Wing[];
  /** Around all the wings. */
  readonly footprint: Box;
  readonly rooms: readonly Room[];
  readonly cellar: Room;
  /** The front door comes first. */
  readonly apertures: readonly Aperture[];
  readonly flights: readonly Flight[];
  readonly hearths: readonly Hearth[];
  /** All the air inside. */
  readonly parts: readonly { readonly room: Room; readonly box: Box }[];
  /** The flagstones that have been dug out of the cellar's floor. They are among `parts`. */
  readonly holes: readonly Box[];
}

export const floorOf = (storey: number): number => (storey < 0 ? CELLAR_FLOOR : FLOOR + storey * STOREY);
const ceilingOf = (storey: number): number => floorOf(storey + 1) - SLAB;

export const wellOf = ({ frame }: Flight): Box => frame.box(across(STAIRS.width), [-SLAB, 0], [0, STAIR_RUN]);

function holding<T extends { box: Box }>(things: readonly T[], point: Vec3): T | undefined {
  return things.find(({ box }) => boxContains(box, ...point));
}

function roomOf({ id, use, storey = 0, x, z }: RoomPrint, wings: readonly Wing[]): Room {
  const y: Range = [floorOf(storey), ceilingOf(storey)];
  const whole = Frame.PLAN.box(x, y, z);
  const wall = (side: Side): number => {
    if (storey < 0) return 0;
    const frame = Frame.onSide(whole, SIDES[side]);
    const end = frame.measure(whole).max[0] - 0.1;
    return [-end, 0, end].every((at) => holding(wings, frame.at(at, 2, 0.1))) ? WALL.inner : WALL.outer;
  };
  const box = Frame.PLAN.box([x[0] + wall('left'), x[1] - wall('right')], y, [
    z[0] + wall('back'),
    z[1] - wall('front'),
  ]);
  return { id, use, box };
}

/** Frames on the floor along a room's walls, facing out. */
function framesAt({ box }: Room, places: Places = {}): Frame[] {
  return Object.entries(places).flatMap(([side, list]) => {
    const facing: Heading = SIDES[side as Side];
    const [x, y, z] = Frame.onSide(box, facing).origin;
    return list.map((at) => new Frame(facing[0] === 0 ? [at, y, z] : [x, y, at], facing));
  });
}

function layOut({ roof, isFenced = false, wings: wingPrints, rooms: prints }: Blueprint): Layout {
  const wings = wingPrints.map((wing) => ({
    ...wing,
    box: Frame.PLAN.box(wing.x, [FOOTING, ceilingOf(wing.walls.length - 1) + ATTIC_WALL], wing.z),
  }));
  const rooms = prints.map((print) => roomOf(print, wings));
  const perRoom = <T>(make: (room: Room, print: RoomPrint) => T[]): T[] =>
    rooms.flatMap((room, index) => make(room, prints[index]));

  const aperture = (kind: Aperture['kind'], room: Room, inner: Frame): Aperture => {
    const { width, height, sill } = kind === 'door' ? DOOR : WINDOW;
    const beyond = holding(rooms, inner.at(0, 1, 2 * WALL.outer + 0.1)) ?? null;
    const depth = beyond ? inner.measure(beyond.box).min[2] : WALL.outer;
    return { kind, room, beyond, frame: inner.moved(0, sill, depth), width, height, depth };
  };
  const apertures = perRoom((room, { doors, windows }) => [
    ...framesAt(room, doors).map((frame) => aperture('door', room, frame)),
    ...framesAt(room, windows).map((frame) => aperture('window', room, frame)),
  ]);
  const flights = perRoom((lower, { stairs, storey = 0 }): Flight[] => {
    if (!stairs) return [];
    const frame = new Frame([stairs[0], floorOf(storey + 1), stairs[1]], SIDES[stairs[2]]);
    const upper = holding(rooms, frame.at(0, 1, 1)) as Room;
    return [{ lower, upper, frame, drop: floorOf(storey + 1) - floorOf(storey) }];
  });
  const hearths = perRoom((room, print) =>
    framesAt(room, print.hearths).map((frame) => ({
      room,
      frame: frame.reversed,
      outside: frame.moved(0, -FLOOR, WALL.outer),
      wing: holding(wings, middleOf(room.box)) as Wing,
    })),
  );

  const parts = [
    ...rooms.map((room) => ({ room, box: room.box })),
    ...apertures.map(({ room, frame, width, height, depth }) => ({
      room,
      box: frame.box(across(width), [0, height], [-depth, 0]),
    })),
    ...flights.map((flight) => ({ room: flight.lower, box: wellOf(flight) })),
  ];
  const footprint = boxOver(wings.flatMap(({ box }) => [box.min, box.max]));
  const cellar = rooms.find(({ use }) => use === 'cellar') as Room;
  return { roof, isFenced, wings, footprint, rooms, cellar, apertures, flights, hearths, parts, holes: [] };
}

export function withHoles(layout: Layout, holes: readonly Box[]): Layout {
  return {
    ...layout,
    holes,
    parts: [...layout.parts, ...holes.map((box) => ({ room: layout.cellar, box }))],
  };
}

export const LAYOUTS = Object.fromEntries(
  HOUSE_PLANS.map((name) => [name, layOut(BLUEPRINTS[name])]),
) as Readonly<Record<PlanName, Layout>>;

/** Metres of rise for each of run. */
export const PITCH = { tiles: 0.85, thatch: 1.05 };

/** The height of the underside of a wing's ridge. */
export function ridgeOf({ box, ridge }: Wing, { roof }: Layout): number {
  return box.max[1] + (PITCH[roof] * sizeOf(box)[ridge === 'x' ? 2 : 0]) / 2;
}
