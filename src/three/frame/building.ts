import type { BufferGeometry, Object3D } from 'three/webgpu';
import type { CellId } from '../../visibility/portals/cell-graph.ts';
import type { Building } from '../../visibility/walk/building.ts';

/** A mesh of a building, or one group of its triangles. */
export interface BuildingPart {
  readonly object: Object3D;
  /** One of its geometry's `groups`. Groups that are drawn together and lie end to end become one draw. */
  readonly group?: BufferGeometry['groups'][number];
  /** Where it is seen from: `[null]` for the shell, one cell for a room, and both sides for a door. */
  readonly cells: readonly (CellId | null)[];
}

/** A building and the objects that show it. Its owner puts those in the scene; any that is no part is sorted by its bounds. */
export interface BuildingModel extends Building {
  readonly parts: readonly BuildingPart[];
}

interface Listing {
  readonly building: BuildingModel;
  readonly parts: BuildingPart[];
}

/** The buildings that the walk looks into. */
export class Buildings {
  readonly all: BuildingModel[] = [];
  readonly #listings = new Map<Object3D, Listing>();

  add(building: BuildingModel): void {
    this.all.push(building);
    for (const part of building.parts) {
      const listing = this.#listings.get(part.object) ?? { building, parts: [] };
      listing.parts.push(part);
      this.#listings.set(part.object, listing);
    }
  }

  remove(building: BuildingModel): void {
    if (!this.all.includes(building)) return;
    this.all.splice(this.all.indexOf(building), 1);
    for (const { object } of building.parts) this.#listings.delete(object);
  }

  /** The building that an object belongs to, and the parts that it draws. */
  listingOf(object: Object3D): Listing | undefined {
    return this.#listings.get(object);
  }
}
