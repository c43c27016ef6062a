// A plan as plain data in its own frame: the origin is the middle of the plot, and the front faces +Z.
import { AXES, type Box, perAxis, type Vec3 } from '../../math/space.ts';
import type { Level, Portal } from '../../visibility/cell-graph.ts';
import type { Plane } from '../../visibility/plane.ts';
import type { PlanName } from './blueprints.ts';
import { dressWalls } from './facades.ts';
import { across } from './frame.ts';
import { furnitureOf } from './furnish.ts';
import { beams, casing, fireplace, skirting } from './joinery.ts';
import { type Layout, type Room, STAIR_RUN, STAIRS } from './layout.ts';
import { type DoorLeaf, doorLeaf, doorNameOf, hatchLeaf } from './leaves.ts';
import { line } from './lining.ts';
import { type HouseMesh, Mason, rectangle } from './mason.ts';
import { perPlan } from './per-plan.ts';
import { flueOf, raiseRoofs } from './roofs.ts';
import { type Solid, solidsOf } from './solids.ts';
import { staircase } from './stairs.ts';
import { fillYard } from './yard.ts';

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

/** One of `HOUSE_PLANS`. It is built on first use and then shared, so do not change it. */
export const housePlan: (name: PlanName) => HousePlan = perPlan(buildPlan);

/** The outside of a plan in few triangles, with its doors shut and its windows filled. */
export const closedShell: (name: PlanName) => HouseMesh = perPlan((layout) => {
  const mason = new Mason('rough');
  dressWalls(mason, layout);
  raiseRoofs(mason, layout);
  fillYard(mason, layout);
  return mason.finish();
});

/** A plan's `emitters`, without the cost of its meshes. */
export const emittersOf: (name: PlanName) => HousePlan['emitters'] = perPlan((layout) =>
  layout.hearths.flatMap((hearth): HousePlan['emitters'] => [
    { kind: 'fire', position: hearth.frame.at(0, 0.22, 0.32), cell: hearth.room.id },
    { kind: 'smoke', position: flueOf(hearth, layout), cell: null },
  ]),
);

function buildPlan(layout: Layout, name: PlanName): HousePlan {
  const { rooms, apertures, flights, hearths } = layout;
  const shell = new Mason('plain');
  const masons = new Map(rooms.map((room) => [room, new Mason('lit')]));
  const masonOf = (room: Room | null): Mason => (room && masons.get(room)) ?? shell;

  line(layout, masonOf);
  dressWalls(shell, layout);
  raiseRoofs(shell, layout);
  fillYard(shell, layout);
  for (const room of rooms) {
    beams(masonOf(room), room, layout);
    if (room !== layout.cellar) skirting(masonOf(room), room, layout);
  }
  for (const aperture of apertures) casing(masonOf, aperture);
  for (const hearth of hearths) fireplace(masonOf(hearth.room), hearth);
  for (const flight of flights) staircase(masonOf, flight);
  const furniture = furnitureOf(name);
  for (const { piece, frame, room } of furniture) piece.build(masonOf(room).in(frame));

  const emitters = emittersOf(name);
  return {
    name,
    level: levelOf(layout),
    shell: shell.finish(),
    rooms: rooms.map((room) => ({ id: room.id, box: room.box, mesh: masonOf(room).finish() })),
    doors: [
      ...apertures.filter(({ kind }) => kind === 'door').map(doorLeaf),
      ...flights.filter(({ lower }) => lower === layout.cellar).map(hatchLeaf),
    ],
    emitters,
    lamps: [
      ...emitters.flatMap(({ kind, position, cell }) => (kind === 'fire' ? { kind, position, cell } : [])),
      ...furniture.flatMap(({ piece: { lamp }, frame, room }) =>
        lamp ? { kind: 'candle' as const, position: frame.at(...lamp), cell: room.id } : [],
      ),
    ],
    solids: solidsOf(name),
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
