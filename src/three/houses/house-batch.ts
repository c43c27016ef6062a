import { InstancedBufferAttribute, InstancedBufferGeometry, type Material, Mesh } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import type { House } from '../../world/houses/house.ts';

/** Instances are measured from a corner of a lattice this wide, so that they stay as they are while the eye moves. */
const ORIGIN_SPACING = 256;

/** One draw of many houses of one plan. */
export class HouseBatch extends Mesh<InstancedBufferGeometry, Material> {
  readonly #places: InstancedBufferAttribute;
  readonly #facings: InstancedBufferAttribute;
  /** The house that each instance was last filled from. */
  readonly #houses: House[] = [];
  #hasChanged = false;

  /** It shares the buffers of `shape`. Houses past its capacity are left out. */
  constructor(shape: InstancedBufferGeometry, material: Material, capacity: number) {
    super(new InstancedBufferGeometry(), material);
    this.#places = new InstancedBufferAttribute(new Float32Array(4 * capacity), 4);
    this.#facings = new InstancedBufferAttribute(new Float32Array(2 * capacity), 2);
    this.geometry.setIndex(shape.index);
    this.geometry.attributes = { ...shape.attributes, place: this.#places, facing: this.#facings };
    this.geometry.instanceCount = 0;
    this.frustumCulled = false;
    this.visible = false;
  }

  /** Its triangles are not where its geometry says. */
  override raycast(): void {}

  begin(eye: Vec3): void {
    const x = Math.round(eye[0] / ORIGIN_SPACING) * ORIGIN_SPACING;
    const z = Math.round(eye[2] / ORIGIN_SPACING) * ORIGIN_SPACING;
    if (x !== this.position.x || z !== this.position.z) this.#houses.length = 0;
    this.position.set(x, 0, z);
    this.geometry.instanceCount = 0;
  }

  push(house: House): void {
    const slot = this.geometry.instanceCount;
    if (slot === this.#places.count) return;
    this.geometry.instanceCount++;
    if (this.#houses[slot] === house) return;
    const { position, facing, style } = house;
    this.#houses[slot] = house;
    this.#places.setXYZW(
      slot,
      position[0] - this.position.x,
      position[1],
      position[2] - this.position.z,
      style,
    );
    this.#facings.setXY(slot, facing[0], facing[1]);
    this.#hasChanged = true;
  }

  /** Returns the triangles that it will draw. */
  end(): number {
    const { instanceCount, index } = this.geometry;
    this.visible = instanceCount > 0;
    if (this.#hasChanged) this.#places.needsUpdate = this.#facings.needsUpdate = true;
    this.#hasChanged = false;
    this.updateMatrixWorld();
    return (instanceCount * (index?.count ?? 0)) / 3;
  }
}
