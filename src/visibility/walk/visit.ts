import { boxContains, type Vec3 } from '../../math/space.ts';
import { Corners } from '../corners.ts';
import type { CellId, Opening } from '../portals/cell-graph.ts';
import { type Crossing, Flood } from '../portals/flood.ts';
import type { Outlook } from '../portals/outlook.ts';
import type { Lens } from '../sight.ts';
import type { Apertures } from './apertures.ts';
import type { Building } from './building.ts';
import { Pile } from './pile.ts';

/** Where some bounds lie in a building, as bits. */
export const IN_SHOWN_CELL = 1;
export const WHOLLY_INDOORS = 2;

/** Metres by which a thing may sink into a floor or a wall, and still be wholly in its room. */
const SNUG = 0.02;
/** Cells may stop this many metres short of their walls, and of one another. */
const GAP = 0.4;

/** One building in the frame that is being walked. */
export class Visit {
  building: Building;
  readonly flood: Flood;
  /** The items of its shell, and the opaque ones in its rooms, that are to be drawn. */
  readonly shell = new Pile<number>();
  readonly contents = new Pile<number>();
  /** The last frame that had it in sight. */
  frame = -1;
  /** Whether every room is drawn, seen or not. */
  showsAll = false;
  /** Metres from the eye to the farthest corner of its bounds. */
  farthest = Infinity;

  /** In the building's own frame. */
  readonly #query = {
    cell: null as CellId | null,
    eye: [0, 0, 0] as Point,
    viewProjection: new Float64Array(16),
  };
  #isAmid = false;
  readonly #corners = new Corners();
  readonly #spot = { min: this.#query.eye, max: this.#query.eye };

  constructor(building: Building) {
    this.building = building;
    this.flood = new Flood(building.graph);
  }

  /** Starts a frame, and returns the cell that holds the eye. */
  aim({ eye, viewProjection }: Lens): CellId | null {
    const { toWorld, fromWorld, bounds, graph } = this.building;
    const query = this.#query;
    toFrame(fromWorld, eye, query.eye);
    for (let at = 0; at < 16; at++) {
      let sum = 0;
      for (let i = 0; i < 4; i++) sum += viewProjection[(at & 3) + 4 * i] * toWorld[(at & 12) + i];
      query.viewProjection[at] = sum;
    }
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const reach = Math.max(eye[axis] - bounds.min[axis], bounds.max[axis] - eye[axis]);
      squared += reach * reach;
    }
    this.#isAmid = boxContains(bounds, eye[0], eye[1], eye[2]);
    this.farthest = Math.sqrt(squared);
    this.shell.clear();
    this.contents.clear();
    query.cell = this.#isAmid ? graph.holderOf(query.eye) : null;
    this.showsAll = false;
    return query.cell;
  }

  /** Floods from the eye's cell, and opens the windows that it finds. */
  lookOut(outlook: Outlook): void {
    this.flood.run(this.#query);
    this.flood.eachCrossing('exits', openWindow, outlook);
  }

  /** Floods in from the outdoors. */
  lookIn(outlook: Outlook): void {
    // An eye in a wall, in a gap between cells, or in a smaller building within this one, may see into any cell.
    this.showsAll = this.#isAmid && this.#isBesideCell();
    this.#query.cell = null;
    this.flood.run(this.#query, outlook);
  }

  /** Whether a cell may be seen or, given a box in the world, whether that may be seen in it. */
  shows(cell: CellId, world: Corners | undefined): boolean {
    if (this.showsAll) return true;
    if (!this.flood.reaches(cell)) return false;
    return !world || this.flood.mayShowCorners(cell, this.#corners.move(this.building.fromWorld, world));
  }

  /** Adds the entrances or the exits that are seen, but no seam. */
  addApertures(way: 'entrances' | 'exits', apertures: Apertures): void {
    this.flood.eachCrossing(way, this.#addAperture, apertures);
  }

  /** Where a box in the world lies. Unless it `isPoint`, it must also lie in one of a cell's views to show there. */
  locate(world: Corners, isPoint: boolean): number {
    const { graph, fromWorld } = this.building;
    const corners = this.#corners.move(fromWorld, world);
    let found = 0;
    for (let i = 0; i < graph.cells.length; i++) {
      const { id, parts } = graph.cells[i];
      for (let part = 0; part < parts.length; part++) {
        if (!corners.mayTouch(parts[part], GAP)) continue;
        const shows =
          this.showsAll || (isPoint ? this.flood.reaches(id) : this.flood.mayShowCorners(id, corners));
        if (corners.lieWithin(parts[part], SNUG)) return WHOLLY_INDOORS | (shows ? IN_SHOWN_CELL : 0);
        if (shows) found = IN_SHOWN_CELL;
      }
    }
    return found;
  }

  #isBesideCell(): boolean {
    const { cells } = this.building.graph;
    const eye = this.#corners.ofBox(this.#spot);
    for (const { parts } of cells) for (const part of parts) if (eye.mayTouch(part, GAP)) return true;
    return false;
  }

  readonly #addAperture: Crossing<Apertures> = (apertures, views, view, { plane, isSeam }: Opening) => {
    if (!isSeam) apertures.add(views, view, plane, this.#query.eye, this.#query.viewProjection);
  };
}

type Point = [number, number, number];

const openWindow: Crossing<Outlook> = (outlook, views, view) => outlook.openWindow(views, view);

/** Takes a point through an affine, column-major matrix. */
export function toFrame(matrix: ArrayLike<number>, point: Vec3, out: Point): Point {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] =
      matrix[axis] * point[0] + matrix[axis + 4] * point[1] + matrix[axis + 8] * point[2] + matrix[axis + 12];
  }
  return out;
}
