import type { Vec3 } from '../../math/space.ts';
import type { CaveCell } from './body.ts';
import type { Branch } from './branch.ts';
import type { CaveMap } from './cave-map.ts';
import { cubeAt, encloses } from './extent.ts';
import { clearanceFrom, cornerFacing } from './triangles.ts';

/** What cave cells need to know of a world. A `World` is one. */
export interface CaveWorld {
  /** Metres along the finest cell of a mesh. */
  readonly voxelSize: number;
  /** Read only where there is no chunk, to tell air from rock. */
  density(x: number, y: number, z: number): number;
}

/** Voxels that a search looks beyond the room that it needs. A point that moves less costs no second search. */
const LOOK_AHEAD = 6;

/** Finds the cell that holds a moving point. */
export class CellFinder {
  readonly #map: CaveMap;
  readonly #world: CaveWorld;
  readonly #speck = cubeAt(0, 0, 0, 0);
  readonly #around = cubeAt(0, 0, 0, 0);
  readonly #leaves: Branch[] = [];

  /** The last search: `#point` is in air if `#isInAir`, and no triangle lies within `#clearance` metres of it. */
  readonly #point = new Float64Array(3).fill(Infinity);
  #clearance = 0;
  #isInAir = false;
  #leaf: Branch | undefined;
  /** Among the bodies of that leaf, if it is a block. */
  #body = 0;

  constructor(map: CaveMap, world: CaveWorld) {
    this.#map = map;
    this.#world = world;
  }

  /** Undefined in rock, or if a triangle may lie within `room` metres. */
  find(point: Vec3, room: number): CaveCell | undefined {
    const map = this.#map;
    const speck = this.#speck;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      speck[axis] = speck[axis + 3] = point[axis] / this.#world.voxelSize;
      squared += (point[axis] - this.#point[axis]) ** 2;
    }
    const isInLeaf = this.#leaf ? encloses(this.#leaf.extent, speck) : !encloses(map.root.extent, speck);
    const isNear = squared === 0 || Math.sqrt(squared) + room < this.#clearance;
    if (!isInLeaf || !isNear) this.#search(point, room);

    if (!this.#isInAir || this.#clearance < room) return undefined;
    const leaf = this.#leaf;
    if (leaf?.parent?.mesh) return map.cellOf(map.bodiesIn(leaf)[this.#body]);
    return speck[1] >= map.ceiling ? map.outdoors : leaf && map.bodiesIn(leaf)[0];
  }

  #search(point: Vec3, room: number): void {
    const { voxelSize } = this.#world;
    const reach = room / voxelSize + LOOK_AHEAD;
    for (let axis = 0; axis < 3; axis++) {
      this.#around[axis] = this.#speck[axis] - reach;
      this.#around[axis + 3] = this.#speck[axis] + reach;
      this.#point[axis] = point[axis];
    }
    this.#clearance = reach * voxelSize;
    this.#leaf = undefined;
    for (const leaf of this.#map.root.leavesIn(this.#around, false, this.#leaves)) {
      if (encloses(leaf.extent, this.#speck)) this.#leaf = leaf;
      const mesh = leaf.parent?.mesh;
      if (mesh) this.#clearance = clearanceFrom(mesh, leaf.octant, point, this.#clearance);
    }
    this.#isInAir = this.#findBody(point);
  }

  #findBody(point: Vec3): boolean {
    const mesh = this.#leaf?.parent?.mesh;
    if (!this.#leaf || !mesh) return this.#world.density(point[0], point[1], point[2]) >= 0;
    const { firstBody, firstCorner } = mesh.air;
    const block = this.#leaf.octant;
    const first = firstBody[block];
    this.#body = 0;
    if (firstCorner[first] === firstCorner[firstBody[block + 1]]) return first < firstBody[block + 1];
    const corner = cornerFacing(mesh, block, point);
    while (firstCorner[first + this.#body + 1] <= corner) this.#body++;
    return corner >= 0;
  }
}
