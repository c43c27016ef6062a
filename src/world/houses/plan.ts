// A plan as plain data in its own frame: the origin is the middle of the plot, and the front faces +Z.
import { KarstError, show } from '../../math/error.ts';
import { AXES, type Box, perAxis, type Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import type { Heading } from '../../math/turns.ts';
import type { Level, Portal } from '../../visibility/cell-graph.ts';
import type { Plane } from '../../visibility/plane.ts';
import { HOUSE_PLANS, type PlanName } from './blueprints.ts';
import { DOORSTEPS, dressWalls } from './facades.ts';
import { across, type Frame } from './frame.ts';
import { furnish } from './furnish.ts';
import {
  beams,
  casing,
  type DoorLeaf,
  doorLeaf,
  doorNameOf,
  FIREPLACE,
  fireplace,
  hatchLeaf,
  skirting,
  staircase,
} from './joinery.ts';
import { FLOOR, LAYOUTS, type Layout, type Room, STAIR_RUN, STAIRS } from './layout.ts';
import { line, masonryOf } from './lining.ts';
import { type HouseMesh, Mason, rectangle } from './mason.ts';
import { CHIMNEY, flueOf, raiseRoofs, slopesOf } from './roofs.ts';

/** A box, or with `descends` the wedge of it whose top falls that way from the box's top to its bottom. */
export interface Solid extends Box {
  readonly descends?: Heading;
}

/** A place in a plan. Its cell is null outdoors. */
export interface Fixture<Kind extends string> {
  readonly kind: Kind;
  readonly position: Vec3;
  readonly cell: string | null;
}

export interface HouseRoom {
  /** Its cell's id. */
  readonly id: string;
  /** Its air, without reveals and stairwells. */
  readonly box: Box;
  /** All that is seen in it but its portals and doors. */
  readonly mesh: HouseMesh;
}

export interface HousePlan {
  readonly name: PlanName;
  /** For `createCellGraph`. Exits lie in the outer faces of the walls. */
  readonly level: Level;
  /** The outside, with a hole for each exit. */
  readonly shell: HouseMesh;
  readonly rooms: readonly HouseRoom[];
  readonly doors: readonly DoorLeaf[];
  readonly emitters: readonly Fixture<'smoke' | 'fire'>[];
  readonly lamps: readonly Fixture<'candle' | 'fire'>[];
  /** What stops a walker, except for doors. */
  readonly solids: readonly Solid[];
}

function remembered<T>(make: (layout: Layout, name: PlanName) => T): (name: PlanName) => T {
  const made = new Map<PlanName, T>();
  return (name) => {
    if (!HOUSE_PLANS.includes(name)) {
      throw new KarstError(`there is no house plan ${show(name)}; ${suggest(String(name), HOUSE_PLANS)}`);
    }
    if (!made.has(name)) made.set(name, make(LAYOUTS[name], name));
    return made.get(name) as T;
  };
}

/** One of `HOUSE_PLANS`. It is built on first use and then shared, so do not change it. */
export const housePlan: (name: PlanName) => HousePlan = remembered(buildPlan);

/** The outside of a plan in few triangles, with its doors shut and its windows filled. */
export const closedShell: (name: PlanName) => HouseMesh = remembered((layout) => {
  const mason = new Mason('rough');
  dressWalls(mason, layout);
  raiseRoofs(mason, layout);
  return mason.finish();
});

function buildPlan(layout: Layout, name: PlanName): HousePlan {
  const { rooms, apertures, flights, hearths } = layout;
  const shell = new Mason('plain');
  const masons = new Map(rooms.map((room) => [room, new Mason('lit')]));
  const masonOf = (room: Room | null): Mason => (room && masons.get(room)) ?? shell;

  line(layout, masonOf);
  dressWalls(shell, layout);
  raiseRoofs(shell, layout);
  for (const room of rooms) {
    beams(masonOf(room), room, layout);
    if (room !== layout.cellar) skirting(masonOf(room), room, layout);
  }
  for (const aperture of apertures) casing(masonOf, aperture);
  for (const hearth of hearths) fireplace(masonOf(hearth.room), hearth);
  const rails = flights.flatMap((flight) => staircase(masonOf, flight));
  const furniture = rooms.flatMap((room) => furnish(room, layout).map((placed) => ({ ...placed, room })));
  for (const { piece, frame, room } of furniture) piece.build(masonOf(room).in(frame));

  const fires = hearths.map(({ frame, room }) => ({
    kind: 'fire' as const,
    position: frame.at(0, 0.25, 0.32),
    cell: room.id,
  }));
  return {
    name,
    level: levelOf(layout),
    shell: shell.finish(),
    rooms: rooms.map((room) => ({ id: room.id, box: room.box, mesh: masonOf(room).finish() })),
    doors: [
      ...apertures.filter(({ kind }) => kind === 'door').map(doorLeaf),
      ...flights.filter(({ lower }) => lower === layout.cellar).map(hatchLeaf),
    ],
    emitters: [
      ...fires,
      ...hearths.map((hearth) => ({ kind: 'smoke' as const, position: flueOf(hearth, layout), cell: null })),
    ],
    lamps: [
      ...fires,
      ...furniture.flatMap(({ piece: { lamp }, frame, room }) =>
        lamp ? { kind: 'candle' as const, position: frame.at(...lamp), cell: room.id } : [],
      ),
    ],
    solids: [...masonryOf(layout), ...fittingsOf(layout), ...rails, ...furniture.map(({ box }) => box)],
  };
}

function planesOf({ min, max }: Box): Plane[] {
  return AXES.flatMap((axis) => [
    { normal: perAxis((each) => (each === axis ? -1 : 0)), offset: -min[axis] },
    { normal: perAxis((each) => (each === axis ? 1 : 0)), offset: max[axis] },
  ]);
}

function levelOf({ rooms, parts, apertures, flights, cellar }: Layout): Level {
  const inWalls = apertures.map((aperture): Portal => {
    const { kind, room, beyond, frame, width, height } = aperture;
    const polygon = rectangle(across(width), [0, height]).map(([x, y]) => frame.at(-x, y, 0));
    return {
      cells: [room.id, beyond?.id ?? null],
      polygon,
      ...(kind === 'door' && { door: doorNameOf(aperture) }),
    };
  });
  const inFloors = flights.map(({ upper, lower, frame }): Portal => {
    const polygon = rectangle([0, STAIR_RUN], across(STAIRS.width)).map(([z, x]) => frame.at(x, 0, z));
    return { cells: [upper.id, lower.id], polygon, ...(lower === cellar && { door: lower.id }) };
  });
  return {
    portals: [...inWalls, ...inFloors],
    cells: rooms.map((own) => ({
      id: own.id,
      parts: parts.filter(({ room }) => room === own).map(({ box }) => planesOf(box)),
    })),
  };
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
