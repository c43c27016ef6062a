// A plan as plain data in its own frame: the origin is the middle of the plot, and the front faces +Z.
import { AXES, type Box, boxContains, grown, perAxis, type Vec3 } from '../../math/space.ts';
import type { Plane } from '../../visibility/plane.ts';
import type { Level, Portal } from '../../visibility/portals/cell-graph.ts';
import type { PlanName } from './blueprints.ts';
import { dressWalls } from './facades.ts';
import { across, boxOver } from './frame.ts';
import { furnitureOf } from './furnish.ts';
import { beams, casing, fireplace, skirting } from './joinery.ts';
import { type Layout, type Room, STAIR_RUN, STAIRS } from './layout.ts';
import { type DoorLeaf, doorLeaf, doorNameOf, hatchLeaf } from './leaves.ts';
import { line } from './lining.ts';
import { type HouseMesh, Mason, rectangle } from './mason.ts';
import { perPlan } from './per-plan.ts';
import { flueOf, raiseRoofs } from './roofs.ts';
import { type Solid, solidsIn, solidsOf } from './solids.ts';
import { staircase } from './stairs.ts';
import { fillYard } from './yard.ts';

/** A place in a plan where something burns or smokes. */
export interface Fixture<Kind extends string> {
  /** What is there. */
  readonly kind: Kind;
  /** In metres, in the plan's frame. */
  readonly position: Vec3;
  /** The id of its room, or null outdoors. */
  readonly cell: string | null;
}

/** A room of a plan. */
export interface HouseRoom {
  /** Its cell's id. */
  readonly id: string;
  /** Its air, without reveals and stairwells. */
  readonly box: Box;
  /** All that is seen in it but its portals and doors. */
  readonly mesh: HouseMesh;
}

/** One kind of house, in its own frame: metres from the middle of the plot, with the front facing +Z. */
export interface HousePlan {
  /** Which kind it is. */
  readonly name: PlanName;
  /** For `createCellGraph`. Exits lie in the outer faces of the walls. */
  readonly level: Level;
  /** The outside, with a hole for each exit. */
  readonly shell: HouseMesh;
  /** The first has the front door. The cellar is among them. */
  readonly rooms: readonly HouseRoom[];
  /** The leaves of its doors, and of its cellar's hatch. */
  readonly doors: readonly DoorLeaf[];
  /** The fire in each hearth, and the smoke over each chimney. */
  readonly emitters: readonly Fixture<'smoke' | 'fire'>[];
  /** What lights its rooms. */
  readonly lamps: readonly Fixture<'candle' | 'fire'>[];
  /** What stops a walker, except for doors. */
  readonly solids: readonly Solid[];
}

/** One of `HOUSE_PLANS`. It is built on first use and then shared, so do not change it. */
export const housePlan: (name: PlanName) => HousePlan = perPlan(buildPlan);

/** A plan with holes in its cellar's floor. A player who digs waits for it, so only the cellar is built anew. */
export function holedPlan(name: PlanName, layout: Layout): HousePlan {
  const { cellar, holes } = layout;
  const [whole, mason, idle] = [housePlan(name), new Mason('lit'), new Mason('idle')];
  buildRooms(layout, name, (room) => (room === cellar ? mason : idle));
  return {
    ...whole,
    level: levelOf(layout),
    shell: withoutFacesIn(whole.shell, holes),
    rooms: whole.rooms.map((room) => (room.id === cellar.id ? { ...room, mesh: mason.finish() } : room)),
    solids: solidsIn(layout, name),
  };
}

/** The outside of a plan in few triangles, with its doors shut and its windows filled. */
export const closedShell: (name: PlanName) => HouseMesh = perPlan((layout) => {
  const mason = new Mason('rough');
  dressWalls(mason, layout);
  for (const { box } of layout.wings) mason.face(undersideOf(box), 'stone');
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
  const { rooms, apertures, flights } = layout;
  const shell = new Mason('plain');
  const masons = new Map(rooms.map((room) => [room, new Mason('lit')]));
  const masonOf = (room: Room | null): Mason => (room && masons.get(room)) ?? shell;
  buildRooms(layout, name, masonOf);
  dressWalls(shell, layout);
  raiseRoofs(shell, layout);
  fillYard(shell, layout);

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
      ...furnitureOf(name).flatMap(({ piece: { lamp }, frame, room }) =>
        lamp ? { kind: 'candle' as const, position: frame.at(...lamp), cell: room.id } : [],
      ),
    ],
    solids: solidsOf(name),
  };
}

/** The outer faces of the walls, and the casings on them, go to the mason whose room is null. */
function buildRooms(layout: Layout, name: PlanName, masonOf: (room: Room | null) => Mason): void {
  line(layout, masonOf);
  for (const room of layout.rooms) {
    beams(masonOf(room), room, layout);
    if (room !== layout.cellar) skirting(masonOf(room), room, layout);
  }
  for (const aperture of layout.apertures) casing(masonOf, aperture);
  for (const hearth of layout.hearths) fireplace(masonOf(hearth.room), hearth);
  for (const flight of layout.flights) staircase(masonOf, flight);
  for (const { piece, frame, room } of furnitureOf(name)) piece.build(masonOf(room).in(frame));
}

/** It shares the mesh's vertices. */
function withoutFacesIn(mesh: HouseMesh, boxes: readonly Box[]): HouseMesh {
  const { positions, indices } = mesh;
  const around = boxes.map((box) => grown(box, 1e-3));
  const holds = (box: Box, at: number): boolean =>
    boxContains(
      box,
      positions[3 * indices[at]],
      positions[3 * indices[at] + 1],
      positions[3 * indices[at] + 2],
    );
  const kept: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    if (around.some((box) => holds(box, at) && holds(box, at + 1) && holds(box, at + 2))) continue;
    kept.push(indices[at], indices[at + 1], indices[at + 2]);
  }
  return { ...mesh, indices: new Uint16Array(kept) };
}

/** It faces down. */
function undersideOf({ min, max }: Box): Vec3[] {
  return rectangle([min[0], max[0]], [min[2], max[2]]).map(([x, z]) => [x, min[1], z]);
}

function planesOf({ min, max }: Box): Plane[] {
  return AXES.flatMap((axis) => [
    { normal: perAxis((each) => (each === axis ? -1 : 0)), offset: -min[axis] },
    { normal: perAxis((each) => (each === axis ? 1 : 0)), offset: max[axis] },
  ]);
}

function levelOf({ rooms, parts, apertures, flights, cellar, holes }: Layout): Level {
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
  const underFloor: Portal[] = [];
  if (holes.length > 0) {
    const around = boxOver(holes.flatMap(({ min, max }) => [min, max]));
    underFloor.push({ cells: [cellar.id, null], polygon: undersideOf(around).reverse() });
  }
  return {
    portals: [...inWalls, ...inFloors, ...underFloor],
    cells: rooms.map((own) => ({
      id: own.id,
      parts: parts.filter(({ room }) => room === own).map(({ box }) => planesOf(box)),
    })),
  };
}
