import {
  type InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type NodeMaterial,
} from 'three/webgpu';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { Patch, PatchNode } from '../../stream/far/patch-tree.ts';
import { templateGeometry } from '../renderer/template-geometry.ts';

/**
 * What each instance carries, four numbers to a name:
 *
 * - `placement`: its corner's X and Z from the mesh's position, a cell's width, and a deep skirt's depth, in metres
 * - `cells`: the first and last vertex to draw, along X and Z
 * - `tiles`: its tile's slot in the atlas and its parent's, −1 for a root; which quarter of that it is; its loose sides
 * - `sets`: the sets that it is in, and nothing more
 */
const INSTANCE_ATTRIBUTES = ['placement', 'cells', 'tiles', 'sets'];
const STRIDE = 4 * INSTANCE_ATTRIBUTES.length;
const instance = new Float32Array(STRIDE);

export const TRIANGLES_PER_PATCH = 2 * CHUNK_CELLS * (CHUNK_CELLS + 4);

/** A grid in X and Z, counted in cells, with a skirt round it whose lower edge has a Y of −1. */
function createGrid(): InstancedBufferGeometry {
  const side = CHUNK_CELLS + 1;
  const positions: number[] = [];
  const indices: number[] = [];
  for (let z = 0; z < side; z++) {
    for (let x = 0; x < side; x++) {
      const at = positions.push(x, 0, z) / 3 - 1;
      // Every diagonal runs the same way, so that a coarser grid's triangles are made of whole finer ones.
      if (x < CHUNK_CELLS && z < CHUNK_CELLS)
        indices.push(at, at + side, at + side + 1, at, at + side + 1, at + 1);
    }
  }

  const rim = [1, side, -1, -side].flatMap((step) => new Array<number>(CHUNK_CELLS).fill(step));
  let top = 0;
  rim.forEach((step, i) => {
    positions.push(positions[3 * top], -1, positions[3 * top + 2]);
    const [under, nextUnder] = [side * side + i, side * side + ((i + 1) % rim.length)];
    indices.push(top, top + step, under, under, top + step, nextUnder);
    top += step;
  });

  return templateGeometry(positions, indices);
}

/**
 * One three.js object that draws a list of patches. Its `position` is only the origin that float32 work is
 * measured from: keep it near the camera, and set it before calling `setPatches`.
 */
export class PatchMesh extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  #instances: InstancedInterleavedBuffer;

  constructor(material: NodeMaterial) {
    super(createGrid(), material);
    this.name = 'karst far ground';
    this.frustumCulled = false;
    this.#instances = this.#allocate(512);
  }

  /** @param slotOf Gives the slot of a node's tile. */
  setPatches(patches: readonly Patch[], slotOf: (node: PatchNode) => number): void {
    if (patches.length > this.#instances.count) {
      this.geometry.dispose();
      this.#instances = this.#allocate(2 * patches.length);
    }
    const { position } = this;
    const values = this.#instances.array;
    let hasChanged = false;
    for (let index = 0; index < patches.length; index++) {
      const { node, cells, looseSides, sets } = patches[index];
      const { box, parent } = node;
      const cellSize = (box.max[0] - box.min[0]) / CHUNK_CELLS;
      instance[0] = box.min[0] - position.x;
      instance[1] = box.min[2] - position.z;
      instance[2] = cellSize;
      // A loose edge may differ from its neighbour's by as much as the ground does.
      instance[3] = cellSize + box.max[1] - box.min[1];
      for (let i = 0; i < 4; i++) instance[4 + i] = cells[i];
      instance[8] = slotOf(node);
      instance[9] = parent ? slotOf(parent) : -1;
      instance[10] = (node.x & 1) + 2 * (node.z & 1);
      instance[11] = looseSides;
      instance[12] = sets;
      for (let i = 0, at = STRIDE * index; i < STRIDE; i++, at++) {
        hasChanged ||= values[at] !== instance[i];
        values[at] = instance[i];
      }
    }
    if (hasChanged) this.#instances.needsUpdate = true;
    this.geometry.instanceCount = patches.length;
    this.visible = patches.length > 0;
  }

  /** Its shape exists only on the GPU, so no ray hits it. Ask the world instead. */
  override raycast(): void {}

  #allocate(count: number): InstancedInterleavedBuffer {
    const instances = new InstancedInterleavedBuffer(new Float32Array(STRIDE * count), STRIDE);
    INSTANCE_ATTRIBUTES.forEach((name, index) => {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(instances, 4, 4 * index));
    });
    return instances;
  }
}
