import { Box3, Matrix4, type Object3D, type Scene, Vector3 } from 'three/webgpu';
import { checkPoint } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkSwitch } from '../../math/options.ts';
import type { Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import type { BuildingModel, Buildings } from '../frame/building.ts';
import { nameOf, plainName } from './marks.ts';
import { type BuildingPlan, readBuilding } from './read-building.ts';

/** A building of the caller's own, in a view. It follows its object's transform and `visible`. */
export interface UserBuilding {
  /** Names it in transcripts and events. */
  readonly id: string;
  /** What was given to `addBuilding`. */
  readonly object: Object3D;
  /** The names of its cells, in lower case and with underscores between words. */
  readonly cells: readonly string[];
  /** The names of its doors, likewise. */
  readonly doors: readonly string[];
  /** Says whether one can see through a door. Doors start open, and moving the leaf is up to the caller. */
  setOpen(door: string, isOpen: boolean): void;
  /** The cell that holds a point of the world, or null. */
  cellAt(point: Vec3): string | null;
  /** Makes the view forget it, and takes the object out of the scene if `addBuilding` put it there. */
  remove(): void;
}

/** Where a node stood in its parent when the plan was read. */
interface Seat {
  readonly node: Object3D;
  readonly parent: Object3D | null;
  readonly matrix: Matrix4;
}

const placed = new Matrix4();

/** Keeps the walk's model of one building in step with its objects. */
class Follower {
  readonly plan: BuildingPlan;
  readonly #root: Object3D;
  readonly #buildings: Buildings;
  readonly #seats = new Set<Seat>();
  model: BuildingModel;
  #isListed = false;

  constructor(id: string, root: Object3D, buildings: Buildings) {
    this.plan = readBuilding(root);
    this.#root = root;
    this.#buildings = buildings;
    // Unlike `visible`, layers leave a helper's children in view, and rays pass it by.
    for (const helper of this.plan.helpers) helper.layers.disableAll();
    root.traverse((node) => {
      if (node !== root) this.#seats.add({ node, parent: node.parent, matrix: node.matrix.clone() });
    });
    const { graph, parts } = this.plan;
    this.model = { id, graph, parts, ...this.#placement() };
  }

  update(isShown: boolean): void {
    const before = this.model;
    this.#root.updateWorldMatrix(true, false);
    placed.multiplyMatrices(this.#root.matrixWorld, this.plan.toRoot);
    if (placed.elements.some((value, i) => value !== before.toWorld[i]))
      this.model = { ...before, ...this.#placement() };
    for (const seat of this.#seats) if (hasMoved(seat)) this.#letGo(seat);

    if (before === this.model && isShown === this.#isListed) return;
    this.#buildings.remove(before);
    if (isShown) this.#buildings.add(this.model);
    this.#isListed = isShown;
  }

  /** What has moved may have left its room, so from now on the walk sorts it by its bounds. */
  #letGo(seat: Seat): void {
    this.#seats.delete(seat);
    const loose = new Set<Object3D>();
    seat.node.traverse((node) => loose.add(node));
    this.model = { ...this.model, parts: this.model.parts.filter(({ object }) => !loose.has(object)) };
  }

  #placement(): Pick<BuildingModel, 'toWorld' | 'fromWorld' | 'bounds'> {
    const toWorld = this.#root.matrixWorld.clone().multiply(this.plan.toRoot);
    const { min, max } = new Box3().copy(this.plan.bounds).applyMatrix4(toWorld);
    return {
      toWorld: toWorld.elements,
      fromWorld: toWorld.clone().invert().elements,
      bounds: { min: min.toArray(), max: max.toArray() },
    };
  }
}

function hasMoved({ node, parent, matrix }: Seat): boolean {
  if (node.matrixAutoUpdate) node.updateMatrix();
  return node.parent !== parent || !node.matrix.equals(matrix);
}

function showsIn(scene: Scene, object: Object3D | null): boolean {
  if (!object?.visible) return false;
  return object === scene || showsIn(scene, object.parent);
}

/** The buildings that the caller has added to a view. */
export class UserBuildings {
  readonly #scene: Scene;
  readonly #buildings: Buildings;
  readonly #added = new Map<UserBuilding, Follower>();
  #count = 0;

  constructor(scene: Scene, buildings: Buildings) {
    this.#scene = scene;
    this.#buildings = buildings;
  }

  add(object: Object3D): UserBuilding {
    if ([...this.#added.keys()].some((building) => building.object === object))
      throw new KarstError(`the building ${show(nameOf(object))} has been added already; add a clone of it`);
    const id = `${plainName(object?.name ?? '') || 'building'}#${this.#count + 1}`;
    const follower = new Follower(id, object, this.#buildings);
    this.#count++;
    const isAdopted = object.parent === null;
    if (isAdopted) this.#scene.add(object);

    const { graph, doors } = follower.plan;
    const building: UserBuilding = {
      id,
      object,
      cells: graph.cells.map((cell) => String(cell.id)),
      doors,
      setOpen(door, isOpen) {
        const name = plainName(String(door));
        if (!doors.includes(name))
          throw new KarstError(`there is no door ${show(door)}; ${suggest(name, doors)}`);
        graph.setOpen(name, checkSwitch('isOpen', isOpen));
      },
      cellAt(point) {
        checkPoint(point, 'the point');
        object.updateWorldMatrix(true, false);
        const fromWorld = placed.multiplyMatrices(object.matrixWorld, follower.plan.toRoot).invert();
        return graph.cellAt(new Vector3(...point).applyMatrix4(fromWorld).toArray()) as string | null;
      },
      remove: () => {
        if (!this.#added.delete(building)) return;
        follower.update(false);
        if (isAdopted) object.removeFromParent();
      },
    };
    this.#added.set(building, follower);
    return building;
  }

  /** Call before each frame. */
  update(): void {
    for (const [{ object }, follower] of this.#added) follower.update(showsIn(this.#scene, object));
  }

  dispose(): void {
    for (const building of this.#added.keys()) building.remove();
  }
}
