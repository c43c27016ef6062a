// A plan as plain data in its own frame: the origin is the middle of the plot, and the front faces +Z.
import { type Box, boxContains, grown, type Vec3 } from '../../math/space.ts';
import type { Level } from '../../visibility/portals/cell-graph.ts';
import type { PlanName } from './blueprints.ts';
import type { Cellars, Dug } from './cellars.ts';
import { dressWalls } from './craft/facades.ts';
import { furnitureOf } from './craft/furnish.ts';
import { beams, casing, fireplace, skirting } from './craft/joinery.ts';
import { type DoorLeaf, doorLeaf, hatchLeaf } from './craft/leaves.ts';
import { line } from './craft/lining.ts';
import { type HouseMesh, Mason } from './craft/mason.ts';
import { flueOf, raiseRoofs } from './craft/roofs.ts';
import { staircase } from './craft/stairs.ts';
import { fillYard } from './craft/yard.ts';
import type { House } from './house.ts';
import type { Layout, Room } from './layout.ts';
import { levelOf, levelOfPlan, undersideOf } from './level.ts';
import { perPlan } from './per-plan.ts';
import { type Solid, solidsOf } from './solids.ts';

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

const dugPlans = new WeakMap<Dug, HousePlan>();

/** A house's plan as edits have left it. It is the same object for as long as the house stays the same. */
export function planOfHouse(house: House, cellars: Cellars): HousePlan {
  const dug = cellars.dugOf(house);
  if (!dug) return housePlan(house.plan);
  const plan = dugPlans.get(dug) ?? holedPlan(house.plan, dug);
  dugPlans.set(dug, plan);
  return plan;
}

/** A plan with holes in its cellar's floor. A player who digs waits for it, so only the cellar is built anew. */
function holedPlan(name: PlanName, { layout, solids }: Dug): HousePlan {
  const { cellar, holes } = layout;
  const [whole, mason, idle] = [housePlan(name), new Mason('lit'), new Mason('idle')];
  buildRooms(layout, name, (room) => (room === cellar ? mason : idle));
  return {
    ...whole,
    level: levelOf(layout),
    shell: withoutFacesIn(whole.shell, holes),
    rooms: whole.rooms.map((room) => (room.id === cellar.id ? { ...room, mesh: mason.finish() } : room)),
    solids,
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
    level: levelOfPlan(name),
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
