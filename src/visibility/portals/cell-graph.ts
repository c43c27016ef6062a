// Cells, and the portals between them. The outdoors is one more cell, whose id is null.
import * as z from 'zod/mini';
import { checkPoint } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { flag, guarded, list, number, object, parse, vec3 } from '../../math/schema.ts';
import type { Vec3 } from '../../math/space.ts';
import { heightOver, type Plane, planeOf, rimsOf } from '../plane.ts';

/** Names a cell. `1` and `'1'` are two cells. */
export type CellId = number | string;

/** An opening between two cells. */
export interface Portal {
  /** The two cells that it joins. Null is the outdoors, which makes it an exit. */
  readonly cells: readonly [CellId | null, CellId | null];
  /**
   * From 3 to 64 corners, in metres: convex and flat to a centimetre, and counter-clockwise as seen from the
   * first cell.
   */
  readonly polygon: readonly Vec3[];
  /** Names it for `setOpen`. Portals with one name open and close together. */
  readonly door?: string;
  /** Marks an exit as a mere join, which is seen through and never punched or sealed; false by default. */
  readonly seam?: boolean;
}

/** A room, and the space that it fills. */
export interface Cell {
  /** As portals name it. */
  readonly id: CellId;
  /** The convex parts that it is made of, for `cellAt`. Each is the space behind all its planes. */
  readonly parts: readonly (readonly Plane[])[];
}

/** For `createCellGraph`. It is plain JSON data. */
export interface Level {
  /** Every cell that one of these names exists. */
  readonly portals: readonly Portal[];
  /** Needed only for `cellAt`, and for cells that have no portal. */
  readonly cells?: readonly Cell[];
}

/** A portal as one of its cells sees it. */
export interface Opening {
  /** Its place among all the graph's openings. */
  readonly index: number;
  /** The index of the cell beyond it. */
  readonly to: number;
  readonly polygon: readonly Vec3[];
  /** Faces the cell that has the opening. */
  readonly plane: Plane;
  readonly rims: readonly Plane[];
  readonly door: { isOpen: boolean };
  readonly isSeam: boolean;
}

/** The index of the outdoors among a graph's cells. */
export const OUTDOORS = 0;
export const MAX_PORTAL_VERTICES = 64;
const MAX_PORTALS = 1_000_000;
/** Metres by which a vertex may stray from a flat, convex polygon. Exporters round. */
const TOLERANCE = 0.01;

const isId = (value: unknown): boolean => typeof value === 'string' || Number.isFinite(value);
const cellId = guarded(isId, 'it must be a number or a string', z.custom<CellId>());
const side = z.nullable(cellId);
const plane = object({ normal: vec3(), offset: number(-1e18, 1e18) });
const levelSchema = object({
  portals: list(
    object({
      cells: z.tuple([side, side], { error: 'it must be the ids of two cells' }),
      polygon: list(vec3(), 3, MAX_PORTAL_VERTICES),
      door: z.optional(z.string({ error: 'it must be a name' })),
      seam: z.optional(flag()),
    }),
    0,
    MAX_PORTALS,
  ),
  cells: z._default(
    list(object({ id: cellId, parts: list(list(plane, 1, 256), 0, 256) }), 0, MAX_PORTALS),
    [],
  ),
});

/** Checks a level, and prepares it for `floodPortals`. Doors start open. */
export function createCellGraph(level: Level): CellGraph {
  const { portals, cells } = parse(levelSchema, level, 'level');
  return new CellGraph(portals, cells);
}

/** A level that is ready to flood, with the state of its doors. `createCellGraph` makes one. */
export class CellGraph {
  /** @internal Each cell's id, by its index. The outdoors comes first. */
  readonly ids: (CellId | null)[] = [null];
  /** @internal Each cell's openings, by its index. */
  readonly openings: Opening[][] = [[]];
  /** @internal */
  readonly openingCount: number;
  /** The portals that it was made from. */
  readonly portals: readonly Portal[];
  /** The cells that it was made from. */
  readonly cells: readonly Cell[];

  readonly #indices = new Map<CellId | null, number>([[null, OUTDOORS]]);
  readonly #doors = new Map<string, Opening['door']>();

  /** @internal */
  constructor(portals: readonly Portal[], cells: readonly Cell[]) {
    this.portals = portals;
    this.cells = cells;
    this.openingCount = 2 * portals.length;
    for (const { id } of cells) this.#add(id);
    portals.forEach((portal, index) => {
      const door = (portal.door === undefined ? undefined : this.#doors.get(portal.door)) ?? { isOpen: true };
      if (portal.door !== undefined) this.#doors.set(portal.door, door);
      const ends = portal.cells.map((id) => this.#add(id));
      [portal.polygon, portal.polygon.toReversed()].forEach((polygon, from) => {
        const shape = shapeOf(polygon, portal, `level.portals[${index}]`);
        this.openings[ends[from]].push({
          index: 2 * index + from,
          to: ends[1 - from],
          polygon,
          ...shape,
          door,
          isSeam: portal.seam ?? false,
        });
      });
    });
  }

  /** The same level with doors of its own, all open. */
  clone(): CellGraph {
    return new CellGraph(this.portals, this.cells);
  }

  /** @internal Where a cell is in `ids` and `openings`. */
  indexOf(id: CellId | null): number | undefined {
    return this.#indices.get(id);
  }

  /** Opens or closes a door. Nothing is seen through a closed one. */
  setOpen(door: string, isOpen: boolean): void {
    const state = this.#doors.get(door);
    if (!state) throw new KarstError(`no portal has the door ${show(door)}`);
    state.isOpen = isOpen;
  }

  /** The first of the level's `cells` that holds a point, or null for the outdoors. */
  cellAt(point: Vec3): CellId | null {
    checkPoint(point, 'the point');
    return this.holderOf(point);
  }

  /** @internal `cellAt`, for a point that is known to be one. */
  holderOf(point: Vec3): CellId | null {
    for (const { id, parts } of this.cells) for (const part of parts) if (holds(part, point)) return id;
    return null;
  }

  #add(id: CellId | null): number {
    if (!this.#indices.has(id)) {
      this.#indices.set(id, this.ids.push(id) - 1);
      this.openings.push([]);
    }
    return this.#indices.get(id) as number;
  }
}

function holds(part: readonly Plane[], point: Vec3): boolean {
  for (const plane of part) if (heightOver(plane, point) > 0) return false;
  return true;
}

function shapeOf(polygon: readonly Vec3[], { cells }: Portal, path: string): Pick<Opening, 'plane' | 'rims'> {
  const refuse = (problem: string): never => {
    throw new KarstError(`${path}, between ${show(cells)}, ${problem}`);
  };
  if (cells[0] === cells[1]) refuse('joins a cell to itself');
  const plane = planeOf(polygon) ?? refuse('has no area');
  if (polygon.some((point) => Math.abs(heightOver(plane, point)) > TOLERANCE)) refuse('is not flat');
  // The rim of a very short edge points anywhere, once its ends have been rounded.
  const corners = polygon.filter((point, index) =>
    point.some((at, axis) => Math.abs(at - (polygon.at(index - 1) as Vec3)[axis]) > TOLERANCE),
  );
  const rims = rimsOf(corners, plane);
  if (rims.some((rim) => polygon.some((point) => heightOver(rim, point) > TOLERANCE)))
    refuse('is not convex');
  return { plane, rims };
}
