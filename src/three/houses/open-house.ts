import { type InstancedBufferGeometry, type Material, MathUtils, Matrix4, Mesh, Vector3 } from 'three/webgpu';
import { TAU } from '../../math/turns.ts';
import { type CellGraph, createCellGraph } from '../../visibility/portals/cell-graph.ts';
import type { HouseMesh } from '../../world/houses/craft/mason.ts';
import type { Doors } from '../../world/houses/doors.ts';
import type { House } from '../../world/houses/house.ts';
import type { HousePlan } from '../../world/houses/plan.ts';
import type { BuildingModel } from '../frame/building.ts';
import { withRole } from '../frame/scenery.ts';
import { indoors, type Lighting, onLeaf, outdoors } from './baked-light.ts';
import { houseGeometry } from './house-geometry.ts';

const SWING_SECONDS = 0.8;

/** What all the open houses of a plan share. */
export class OpenPlan {
  readonly plan: HousePlan;
  readonly graph: CellGraph;
  /** Its first group is the shell, and the rest are the rooms. */
  readonly body: InstancedBufferGeometry;
  readonly leaves: readonly InstancedBufferGeometry[];

  constructor(plan: HousePlan) {
    this.plan = plan;
    this.graph = createCellGraph(plan.level);
    const rooms = plan.rooms.map((room): [HouseMesh, () => Lighting] => [
      room.mesh,
      () => indoors(plan, room),
    ]);
    this.body = houseGeometry([[plan.shell, () => outdoors], ...rooms]);
    this.leaves = plan.doors.map((door) => houseGeometry([[door.mesh, () => onLeaf(plan, door)]]));
  }

  dispose(): void {
    for (const geometry of [this.body, ...this.leaves]) geometry.dispose();
  }
}

/** The meshes of a house that can be looked into. They serve one house after another. */
export class OpenHouse extends Mesh {
  readonly #shared: OpenPlan;
  /** `opening` runs from 0, when it is shut, to 1. */
  readonly #leaves: { readonly mesh: Mesh; readonly axis: Vector3; opening: number }[];

  constructor(shared: OpenPlan, material: Material) {
    super(shared.body, [material]);
    withRole('thing', this);
    this.matrixAutoUpdate = false;
    this.#shared = shared;
    this.#leaves = shared.plan.doors.map(({ hinge, axis }, index) => {
      const mesh = withRole('thing', new Mesh(shared.leaves[index], material));
      mesh.position.set(...hinge);
      mesh.matrixAutoUpdate = false;
      mesh.userData = this.userData;
      this.add(mesh);
      return { mesh, axis: new Vector3(...axis), opening: Number.NaN };
    });
  }

  moveTo({ id, position, facing, style, bounds }: House): BuildingModel {
    const { plan, graph, body } = this.#shared;
    this.name = id;
    this.userData.style = style;
    this.position.set(...position);
    this.rotation.y = Math.atan2(facing[0], facing[1]);
    this.updateMatrix();
    for (const leaf of this.#leaves) leaf.opening = Number.NaN;
    return {
      id,
      bounds,
      graph: graph.clone(),
      toWorld: this.matrix.toArray(),
      fromWorld: new Matrix4().copy(this.matrix).invert().elements,
      parts: [
        ...body.groups.map((group, index) => ({
          object: this,
          group,
          cells: [plan.rooms[index - 1]?.id ?? null],
        })),
        ...plan.doors.map(({ cells }, index) => ({ object: this.#leaves[index].mesh, cells })),
      ],
    };
  }

  /** Swings the leaves for some seconds, or all the way if that is zero. A portal shuts only once its leaf has. */
  swing(house: House, graph: CellGraph, doors: Doors, seconds: number): void {
    const leaves = this.#shared.plan.doors;
    for (let index = 0; index < leaves.length; index++) {
      const [leaf, { name, swing }] = [this.#leaves[index], leaves[index]];
      const goal = Number(doors.isOpen(house, name));
      if (leaf.opening === goal) continue;
      const step = seconds / SWING_SECONDS;
      const isAtOnce = seconds === 0 || Number.isNaN(leaf.opening);
      leaf.opening = isAtOnce ? goal : MathUtils.clamp(goal, leaf.opening - step, leaf.opening + step);
      leaf.mesh.quaternion.setFromAxisAngle(
        leaf.axis,
        TAU * swing * MathUtils.smoothstep(leaf.opening, 0, 1),
      );
      leaf.mesh.updateMatrix();
      graph.setOpen(name, leaf.opening > 0);
    }
  }

  /** Only the front door stands between a room and the sun. */
  set doorCastsShadow(casts: boolean) {
    this.#leaves[0].mesh.castShadow = casts;
  }
}
