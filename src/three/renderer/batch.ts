import {
  type InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type NodeMaterial,
  type Vector3,
} from 'three/webgpu';

const STRIDE = 8;

/**
 * One three.js object that draws a list of instances, written anew for each pass. Each is two `vec4` attributes:
 * `place`, whose first three numbers are a position, and `pose`.
 */
export class Batch extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  #instances: InstancedInterleavedBuffer;
  #length = 0;

  constructor(geometry: InstancedBufferGeometry, material: NodeMaterial, capacity = 256) {
    super(geometry, material);
    this.name = material.name;
    this.frustumCulled = false;
    this.visible = false;
    this.#instances = this.#allocate(capacity);
  }

  /** Empties the list. Float32 work will be measured from `origin`. */
  begin(origin: Vector3): void {
    this.position.copy(origin);
    this.#length = 0;
  }

  /** X, Y and Z are the world's. */
  push(x: number, y: number, z: number, w: number, a: number, b: number, c: number, d: number): void {
    if (this.#length === this.#instances.array.length) this.#grow();
    const [{ array }, at] = [this.#instances, this.#length];
    array[at] = x - this.position.x;
    array[at + 1] = y - this.position.y;
    array[at + 2] = z - this.position.z;
    array[at + 3] = w;
    array[at + 4] = a;
    array[at + 5] = b;
    array[at + 6] = c;
    array[at + 7] = d;
    this.#length += STRIDE;
  }

  /** Returns the triangles that it will draw. */
  end(): number {
    const { geometry } = this;
    geometry.instanceCount = this.#length / STRIDE;
    this.visible = this.#length > 0;
    if (!this.visible) return 0;
    this.#instances.clearUpdateRanges();
    this.#instances.addUpdateRange(0, this.#length);
    this.#instances.needsUpdate = true;
    return (geometry.instanceCount * (geometry.index?.count ?? 0)) / 3;
  }

  /** Most batches are empty, and a frame updates the scene several times. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) super.updateMatrixWorld(force);
  }

  /** Its shapes exist only on the GPU, so no ray hits it. Ask the world instead. */
  override raycast(): void {}

  /** The material is left alone. */
  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    super.dispose();
  }

  #grow(): void {
    const { array, count } = this.#instances;
    this.geometry.dispose();
    this.#instances = this.#allocate(4 * count);
    this.#instances.array.set(array);
  }

  #allocate(count: number): InstancedInterleavedBuffer {
    const instances = new InstancedInterleavedBuffer(new Float32Array(STRIDE * count), STRIDE);
    this.geometry.setAttribute('place', new InterleavedBufferAttribute(instances, 4, 0));
    this.geometry.setAttribute('pose', new InterleavedBufferAttribute(instances, 4, 4));
    return instances;
  }
}
