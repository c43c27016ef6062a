// Finds the cave cells that an eye sees. Each keeps one rectangle of the screen, around all the ways in which it is
// seen. Cave portals are many, small and only roughly the shape of their openings, so polygons would gain little.
import { SCREEN_ROWS, type Sight } from '../sight.ts';
import { Body, type CaveCell, type CavePortal } from './body.ts';
import type { Branch } from './branch.ts';
import type { CaveMap } from './cave-map.ts';
import { type CaveWorld, CellFinder } from './cell-finder.ts';
import { type Extent, encloses, overlap } from './extent.ts';

/** An eye within this many voxels of a portal sees through it with all of its view. */
const TOUCHING = 1e-2;
/** Portals are clipped this many metres in front of the eye, which is far nearer than that. */
const LEAST_W = 1e-5;

/** From outdoors, a box this many voxels wide is seldom hidden unless it is under the ceiling, and is not looked into. */
const WIDE = 96;

export class CaveFlood {
  readonly map: CaveMap;
  /** Whether it reached the outdoors, or any cave above the ceiling. */
  reachesLandscape = false;

  readonly #voxelSize: number;
  readonly #gloom: number;
  readonly #finder: CellFinder;
  #stamp = 0;
  #isEyeOutdoors = false;
  readonly #eye = new Float64Array(3);
  /** Turns voxels from the eye into clip space: three factors and a constant for each of X, Y and W. */
  readonly #matrix = new Float64Array(12);
  readonly #corners = new Float64Array(12);
  readonly #rectangle = new Float64Array(4);
  readonly #queue: CaveCell[] = [];
  #queued = 0;

  /** @param distance Metres from the eye beyond which all is dark under the ceiling. */
  constructor(map: CaveMap, world: CaveWorld, distance: number) {
    this.map = map;
    this.#voxelSize = world.voxelSize;
    this.#gloom = distance / world.voxelSize;
    this.#finder = new CellFinder(map, world);
  }

  /** Returns false, and finds nothing, if the eye is in rock or so near it that the near plane may cut it open. */
  run({ eye, viewProjection, nearReach, bounds }: Sight): boolean {
    const start = this.#finder.find(eye, nearReach);
    if (!start) return false;
    const voxelSize = this.#voxelSize;
    this.#stamp++;
    this.#isEyeOutdoors = start === this.map.outdoors;
    this.reachesLandscape = false;
    for (let axis = 0; axis < 3; axis++) this.#eye[axis] = eye[axis] / voxelSize;
    for (let i = 0; i < 3; i++) {
      let constant = viewProjection[12 + SCREEN_ROWS[i]];
      for (let axis = 0; axis < 3; axis++) {
        this.#matrix[4 * i + axis] = viewProjection[4 * axis + SCREEN_ROWS[i]] * voxelSize;
        constant += viewProjection[4 * axis + SCREEN_ROWS[i]] * eye[axis];
      }
      this.#matrix[4 * i + 3] = constant;
    }

    this.#queued = 0;
    for (let side = 0; side < 4; side++) this.#rectangle[side] = bounds[side];
    this.#reach(start);
    // Rays only ever move away from the eye, so in this order few cells are widened after their turn.
    for (let next = 0; next < this.#queued; next++) {
      const cell = this.#queue[next];
      cell.isQueued = false;
      for (const portal of this.map.portalsOf(cell))
        if (this.#looksThrough(portal, cell)) this.#reach(portal.to);
    }
    return true;
  }

  /** Whether the last run was from open land that has no caves in it or under it. */
  get hidesNothing(): boolean {
    return this.#isEyeOutdoors && this.map.ceiling === -Infinity && !this.map.root.hasCaves;
  }

  sees(cell: CaveCell): boolean {
    return cell.seenAt === this.#stamp;
  }

  /** False is a proof that nothing in a box is seen. */
  mayShow(box: Extent): boolean {
    const { root, outdoors, beyond, ceiling } = this.map;
    const showsOutdoors = box[4] > ceiling && (this.#isEyeOutdoors || this.#showsIn(outdoors, box, box));
    if (showsOutdoors && this.#isEyeOutdoors && box[3] - box[0] > WIDE) return true;
    if (!encloses(root.extent, box) && (showsOutdoors || this.#showsIn(beyond, box, box))) return true;
    return overlap(root.extent, box) && this.#showsUnder(root, box, showsOutdoors);
  }

  #showsUnder(branch: Branch | undefined, box: Extent, showsOutdoors: boolean): boolean {
    if (!branch) return showsOutdoors;
    if (branch.seenAt !== this.#stamp) {
      if (branch.extent[4] <= this.map.ceiling || !this.sees(this.map.outdoors)) return false;
      if (!branch.hasCaves && !branch.bodies) return showsOutdoors;
    }
    if (!branch.children) {
      for (const body of this.map.bodiesIn(branch)) {
        if (overlap(body.extent, box) && this.#showsIn(this.map.cellOf(body), body.extent, box)) return true;
      }
      return false;
    }
    for (let octants = branch.octantsUnder(box), octant = 0; octants !== 0; octants >>= 1, octant++) {
      if (octants & 1 && this.#showsUnder(branch.children[octant], box, showsOutdoors)) return true;
    }
    return false;
  }

  /** Whether what two boxes share may lie in a cell's rectangle. */
  #showsIn(cell: CaveCell, a: Extent, b: Extent): boolean {
    if (!this.sees(cell)) return false;
    const matrix = this.#matrix;
    const eye = this.#eye;
    // How far the box reaches inside each side's plane.
    let left = matrix[3] - cell.left * matrix[11];
    let right = cell.right * matrix[11] - matrix[3];
    let bottom = matrix[7] - cell.bottom * matrix[11];
    let top = cell.top * matrix[11] - matrix[7];
    for (let axis = 0; axis < 3; axis++) {
      const low = Math.max(a[axis], b[axis]) - eye[axis];
      const high = Math.min(a[axis + 3], b[axis + 3]) - eye[axis];
      const w = matrix[8 + axis];
      left += most(matrix[axis] - cell.left * w, low, high);
      right += most(cell.right * w - matrix[axis], low, high);
      bottom += most(matrix[4 + axis] - cell.bottom * w, low, high);
      top += most(cell.top * w - matrix[4 + axis], low, high);
    }
    return !(left < 0 || right < 0 || bottom < 0 || top < 0);
  }

  /** Widens a cell's rectangle to hold the working one. */
  #reach(cell: CaveCell): void {
    const seen = this.#rectangle;
    if (this.sees(cell)) {
      if (seen[0] >= cell.left && seen[1] >= cell.bottom && seen[2] <= cell.right && seen[3] <= cell.top)
        return;
    } else {
      this.#discover(cell);
    }
    cell.left = Math.min(cell.left, seen[0]);
    cell.bottom = Math.min(cell.bottom, seen[1]);
    cell.right = Math.max(cell.right, seen[2]);
    cell.top = Math.max(cell.top, seen[3]);
    if (!cell.isQueued) this.#queue[this.#queued++] = cell;
    cell.isQueued = true;
  }

  #discover(cell: CaveCell): void {
    cell.seenAt = this.#stamp;
    cell.left = cell.bottom = Infinity;
    cell.right = cell.top = -Infinity;
    if (cell instanceof Body) {
      this.reachesLandscape ||= cell.extent[4] > this.map.ceiling;
      for (let at: Branch | undefined = cell.leaf; at && at.seenAt !== this.#stamp; at = at.parent)
        at.seenAt = this.#stamp;
    } else this.reachesLandscape ||= cell === this.map.outdoors;
  }

  /** Whether any of a cell's rectangle passes through a portal. If so, that part becomes the working rectangle. */
  #looksThrough({ face, extent }: CavePortal, cell: CaveCell): boolean {
    const eye = this.#eye;
    const axis = face >> 1;
    const ahead = face & 1 ? extent[axis] - eye[axis] : eye[axis] - extent[axis];
    if (ahead < -TOUCHING) return false;

    const squared = this.#squaredGapTo(extent);
    if (squared > this.#gloom ** 2 && extent[4] <= this.map.ceiling) return false;

    const seen = this.#rectangle;
    if (squared < TOUCHING ** 2) {
      seen[0] = seen[1] = -Infinity;
      seen[2] = seen[3] = Infinity;
    } else if (ahead <= 0) return false;
    else this.#project(extent, axis);
    seen[0] = Math.max(seen[0], cell.left);
    seen[1] = Math.max(seen[1], cell.bottom);
    seen[2] = Math.min(seen[2], cell.right);
    seen[3] = Math.min(seen[3], cell.top);
    return seen[0] <= seen[2] && seen[1] <= seen[3];
  }

  #squaredGapTo(extent: Extent): number {
    const eye = this.#eye;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      squared += Math.max(extent[axis] - eye[axis], eye[axis] - extent[axis + 3], 0) ** 2;
    }
    return squared;
  }

  /** Sets the working rectangle around the part of a portal that is in front of the eye. */
  #project(extent: Extent, axis: number): void {
    const matrix = this.#matrix;
    const eye = this.#eye;
    const corners = this.#corners;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    for (let part = 0, row = 0; part < 3; part++, row += 4) {
      const first =
        matrix[row] * (extent[0] - eye[0]) +
        matrix[row + 1] * (extent[1] - eye[1]) +
        matrix[row + 2] * (extent[2] - eye[2]) +
        matrix[row + 3];
      const alongU = matrix[row + u] * (extent[u + 3] - extent[u]);
      const alongV = matrix[row + v] * (extent[v + 3] - extent[v]);
      corners[part] = first;
      corners[3 + part] = first + alongU;
      corners[6 + part] = first + alongU + alongV;
      corners[9 + part] = first + alongV;
    }

    let left = Infinity;
    let bottom = Infinity;
    let right = -Infinity;
    let top = -Infinity;
    // Each corner is taken as it is if it is in front, and then the place where the edge from it passes the eye.
    for (let point = 0; point < 8; point++) {
      const from = 3 * (point >> 1);
      const to = (from + 3) % 12;
      const isInFront = corners[from + 2] >= LEAST_W;
      if (point & 1 ? isInFront === corners[to + 2] >= LEAST_W : !isInFront) continue;
      const share = point & 1 ? (LEAST_W - corners[from + 2]) / (corners[to + 2] - corners[from + 2]) : 0;
      const w = point & 1 ? LEAST_W : corners[from + 2];
      const x = (corners[from] + share * (corners[to] - corners[from])) / w;
      const y = (corners[from + 1] + share * (corners[to + 1] - corners[from + 1])) / w;
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < bottom) bottom = y;
      if (y > top) top = y;
    }
    const seen = this.#rectangle;
    seen[0] = left;
    seen[1] = bottom;
    seen[2] = right;
    seen[3] = top;
  }
}

const most = (factor: number, low: number, high: number): number => factor * (factor > 0 ? high : low);
