import { boxContains, type Vec3 } from '../../math/space.ts';
import type { CellId } from '../portals/cell-graph.ts';
import type { Building } from './building.ts';
import { toFrame } from './visit.ts';
import type { FrameWalk } from './walk.ts';

/** A cell of one building. It is the same object for as long as that building is in a view. */
export interface Room {
  /** The building's id. */
  readonly building: string;
  readonly cell: CellId;
}

/** By the graph, which a building keeps when it is moved, and may hand on to another. */
const known = new WeakMap<Building['graph'], Map<CellId, Room>>();

function roomOf({ id, graph }: Building, cell: CellId): Room {
  const rooms = known.get(graph) ?? new Map<CellId, Room>();
  const before = rooms.get(cell);
  const room = before?.building === id ? before : Object.freeze({ building: id, cell });
  known.set(graph, rooms.set(cell, room));
  return room;
}

export function roomAt(buildings: readonly Building[], point: Vec3): Room | null {
  for (const building of buildings) {
    if (!boxContains(building.bounds, ...point)) continue;
    const cell = building.graph.cellAt(toFrame(building.fromWorld, point, [0, 0, 0]));
    if (cell !== null) return roomOf(building, cell);
  }
  return null;
}

/** Those that the last walk's floods reached. */
export function roomsInSight({ visits }: FrameWalk): Room[] {
  return visits.toArray().flatMap(({ building, flood }) => flood.cells.map((cell) => roomOf(building, cell)));
}
