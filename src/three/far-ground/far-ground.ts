import { uniform } from 'three/tsl';
import { type NodeMaterial, Vector2, Vector3, type WebGPURenderer } from 'three/webgpu';
import type { Box } from '../../math/space.ts';
import type { ChunkStream } from '../../stream/chunk-stream.ts';
import { type Patch, type PatchNode, type PatchReach, PatchTree } from '../../stream/patch-tree.ts';
import { gapTo, type Sight } from '../../visibility/sight.ts';
import type { Ground } from '../../world/ground.ts';
import type { ChunkMesh, World } from '../../world/world.ts';
import { originNear } from '../chunk-layer.ts';
import { collectVisible } from '../collect.ts';
import type { GroundInputs } from '../ground-surface.ts';
import type { MeshPool, PooledChunk } from '../mesh-pool.ts';
import { Hems } from './hems.ts';
import { PatchMesh, TRIANGLES_PER_PATCH } from './patch-mesh.ts';
import { patchShape } from './patch-shape.ts';
import { TileAtlas, type TileOrder } from './tile-atlas.ts';
import { normalsPerCellFor } from './tile-format.ts';
import { BATCH_SIZE } from './tile-pass.ts';
import { TileSlots } from './tile-slots.ts';

/** The most tiles that a frame makes, besides roots. Fewer than a batch would cost the main thread as much. */
const TILES_PER_FRAME = BATCH_SIZE;
/** Metres that the eye may move before the tiles ahead are listed again. */
const LOOK_AHEAD_SLACK = 16;

export interface FarGroundOptions extends Omit<PatchReach, 'voxelSize'> {
  readonly renderer: WebGPURenderer;
  /** Where the voxels' meshes are, and their hems go. */
  readonly pool: MeshPool<ChunkMesh>;
  createMaterial(inputs: GroundInputs): NodeMaterial;
}

/** The voxels on show. */
export type Voxels = Pick<ChunkStream, 'drawn' | 'voxelColumns'>;

/** What far ground adds to one frame. */
export interface FarFrame {
  readonly patches: readonly Patch[];
  /** To be drawn with the voxels' chunks. */
  readonly hems: readonly PooledChunk[];
  /** Of patches and hems. */
  readonly triangles: number;
  readonly tilesMade: number;
  /** The size of the hems that it added. */
  readonly uploadedBytes: number;
  /** Whether any patch stands in for children whose tiles are still to be made. */
  readonly hasStandIns: boolean;
}

export const NO_FAR_GROUND: FarFrame = {
  patches: [],
  hems: [],
  triangles: 0,
  tilesMade: 0,
  uploadedBytes: 0,
  hasStandIns: false,
};

/** Draws a world's height stack wherever voxels do not, as one instanced mesh. */
export class FarGround {
  readonly mesh: PatchMesh;

  readonly #renderer: WebGPURenderer;
  readonly #tree: PatchTree;
  readonly #atlas: TileAtlas;
  readonly #slots: TileSlots;
  readonly #hems: Hems;
  readonly #eye = uniform(new Vector3());
  readonly #datum = uniform(0);
  /** The nodes all round some eye that had no tiles. */
  #ahead: { readonly eye: Vector3; readonly nodes: PatchNode[] } | undefined;
  #unhurriedAt: Vector3 | undefined;

  /** The world must have a height stack. */
  constructor(world: World, { renderer, pool, createMaterial, ...reach }: FarGroundOptions) {
    const { voxelSize, strata } = world;
    const ground = world.ground as Ground;
    this.#renderer = renderer;
    this.#tree = new PatchTree(ground, { ...reach, voxelSize });
    this.#atlas = new TileAtlas(ground, this.#tree.mostWanted);
    this.#slots = new TileSlots(this.#atlas.capacity);
    const floor = Math.max(this.#tree.heights[0] - voxelSize, strata[0]?.top ?? -Infinity);
    this.#hems = new Hems(pool, { floor, voxelSize });

    const { morphRange } = this.#tree;
    const shape = patchShape(this.#atlas, { eye: this.#eye, datum: this.#datum, morphRange });
    this.mesh = new PatchMesh(Object.assign(createMaterial(shape), { positionNode: shape.position }));
  }

  /** The size of its textures on the GPU. Travel never changes it. */
  get bytes(): number {
    return this.#atlas.bytes;
  }

  /** Frames seen from this very point make all the tiles in view, whichever way they look. */
  suspendBudgetAt(eye: Vector3): void {
    this.#unhurriedAt = eye.clone();
  }

  /** Call before each frame. It makes some of the missing tiles, and sets the mesh to draw out to `reach` metres. */
  update(sight: Sight, reach: number, { drawn, voxelColumns }: Voxels): FarFrame {
    const eye = new Vector3().fromArray(sight.eye);
    const isInView = (box: Box): boolean => gapTo(box, sight.eye) <= reach && sight.mayShow(box);
    const view = { eye: sight.eye, voxelColumns, isInView };
    this.#fitToPicture();
    this.#slots.beginRound();

    let isTileMissing = false;
    const isReady = ({ name }: PatchNode): boolean => {
      const hasTile = this.#slots.use(name);
      isTileMissing ||= !hasTile;
      return hasTile;
    };
    let patches = this.#tree.select({ ...view, isReady });
    const orders = isTileMissing ? this.#orderInView(this.#tree.wanted(view), eye) : this.#orderAhead(eye);
    this.#bake(orders);
    if (isTileMissing) {
      isTileMissing = false;
      patches = this.#tree.select({ ...view, isReady });
    }

    const { position } = this.mesh;
    originNear(sight.eye, position);
    this.mesh.setPatches(patches, (node) => this.#atlas.placeOf(this.#slots.slotOf(node.name) as number));
    this.#eye.value.subVectors(eye, position).setY(this.#tree.clearanceOf(view.eye));
    this.#datum.value = position.y;

    const hems = collectVisible(this.#hems.around(drawn, voxelColumns), sight, reach);
    const triangles = hems.reduce(
      (sum, { indices }) => sum + indices.count / 3,
      patches.length * TRIANGLES_PER_PATCH,
    );
    return {
      patches,
      hems,
      triangles,
      tilesMade: orders.length,
      uploadedBytes: this.#hems.addedBytes,
      hasStandIns: isTileMissing,
    };
  }

  dispose(): void {
    this.mesh.removeFromParent();
    for (const resource of [this.mesh.geometry, this.mesh.material, this.#atlas]) resource.dispose();
  }

  #bake(orders: readonly TileOrder[]): void {
    try {
      this.#atlas.bake(this.#renderer, orders);
    } catch (error) {
      // Their slots are claimed already, and would pass for finished tiles.
      this.#slots.clear();
      throw error;
    }
  }

  #fitToPicture(): void {
    const { height } = this.#renderer.getDrawingBufferSize(new Vector2());
    if (!this.#atlas.setSharpness(normalsPerCellFor(height))) return;
    this.#slots.clear();
    this.#ahead = undefined;
  }

  #orderInView(nodes: readonly PatchNode[], eye: Vector3): TileOrder[] {
    const budget = this.#unhurriedAt?.equals(eye) ? Infinity : TILES_PER_FRAME;
    const missing = nodes.filter(({ name }) => !this.#slots.use(name));
    const roots = missing.filter(({ parent }) => !parent);
    return this.#order([...roots, ...missing.filter(({ parent }) => parent).slice(0, budget)]);
  }

  #orderAhead(eye: Vector3): TileOrder[] {
    if (!this.#ahead || this.#ahead.eye.distanceTo(eye) > LOOK_AHEAD_SLACK) {
      const all = this.#tree.wanted({ eye: eye.toArray(), voxelColumns: [], isInView: () => true }, true);
      this.#ahead = { eye, nodes: all.filter(({ name }) => !this.#slots.use(name)) };
    }
    const next = this.#ahead.nodes.splice(0, TILES_PER_FRAME);
    return this.#order(next.filter(({ name }) => !this.#slots.use(name)));
  }

  #order(nodes: readonly PatchNode[]): TileOrder[] {
    return nodes.flatMap(({ name, box }) => {
      const slot = this.#slots.claim(name);
      return slot === undefined ? [] : { slot, box };
    });
  }
}
