import { uniform } from 'three/tsl';
import { type NodeMaterial, Vector3, type WebGPURenderer } from 'three/webgpu';
import { type Box, distanceBetween, gapTo, type Vec3 } from '../../math/space.ts';
import type { VoxelLayout } from '../../stream/far/patch-pieces.ts';
import {
  NO_VOXELS,
  type Patch,
  type PatchNode,
  type PatchReach,
  PatchTree,
  type PatchView,
} from '../../stream/far/patch-tree.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import type { World } from '../../world/world.ts';
import type { GroundInputs } from '../materials/ground-surface.ts';
import { originNear } from '../renderer/exact-position.ts';
import { pictureHeightOf } from '../renderer/picture-height.ts';
import type { Dissolve } from '../terrain/dissolve.ts';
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

const NO_ORDERS: readonly TileOrder[] = [];

export interface FarGroundOptions extends Omit<PatchReach, 'voxelSize'> {
  readonly renderer: WebGPURenderer;
  readonly dissolve: Dissolve;
  createMaterial(inputs: GroundInputs): NodeMaterial;
}

/** Draws a world's height stack wherever voxels do not, as one instanced mesh. */
export class FarGround {
  readonly mesh: PatchMesh;
  /** What the last frame drew. */
  readonly patches: Patch[] = [];
  tilesMade = 0;
  /** Whether any of its patches stood in for children whose tiles are still to be made. */
  hasStandIns = false;

  readonly #renderer: WebGPURenderer;
  readonly #tree: PatchTree;
  readonly #atlas: TileAtlas;
  readonly #slots: TileSlots;
  readonly #eye = uniform(new Vector3());
  readonly #datum = uniform(0);
  /** The nodes all round some eye that had no tiles. */
  #ahead: { readonly eye: Vec3; readonly nodes: PatchNode[] } | undefined;
  #unhurriedAt: Vec3 | undefined;

  /** The world must have a height stack. */
  constructor(world: World, { renderer, dissolve, createMaterial, ...reach }: FarGroundOptions) {
    const { voxelSize } = world;
    const ground = world.ground as Ground;
    this.#renderer = renderer;
    this.#tree = new PatchTree(ground, { ...reach, voxelSize });
    this.#atlas = new TileAtlas(ground, this.#tree.mostWanted);
    this.#slots = new TileSlots(this.#atlas.capacity);

    const { morphRange } = this.#tree;
    const shape = patchShape(this.#atlas, { eye: this.#eye, datum: this.#datum, morphRange });
    const material = createMaterial(shape);
    material.positionNode = shape.position;
    material.maskNode = dissolve.shows(shape.sets);
    this.mesh = new PatchMesh(material);
  }

  /** The size of its textures on the GPU. Travel never changes it. */
  get bytes(): number {
    return this.#atlas.bytes;
  }

  /** Frames seen from this very point make all the tiles in view, whichever way they look. */
  suspendBudgetAt(eye: Vector3): void {
    this.#unhurriedAt = eye.toArray();
  }

  /**
   * Call before each frame. It makes some of the missing tiles, sets the mesh to draw out to `reach` metres, and
   * returns its triangles.
   */
  update(sight: Sight, reach: number, voxels: VoxelLayout): number {
    const { eye } = sight;
    const isInView = (box: Box): boolean => sight.mayShow(box) && gapTo(box, eye) <= reach;
    const view = { eye, voxels, isInView, isReady: this.#isReady };
    this.#fitToPicture();
    this.#slots.beginRound();

    this.#select(view);
    const orders = this.hasStandIns ? this.#orderInView(this.#tree.wanted(view), eye) : this.#orderAhead(eye);
    this.#bake(orders);
    this.tilesMade = orders.length;
    if (this.hasStandIns) this.#select(view);

    const { position } = this.mesh;
    originNear(eye, position);
    this.mesh.setPatches(this.patches, this.#slotOf);
    this.#eye.value.fromArray(eye).sub(position).setY(this.#tree.clearanceOf(eye));
    this.#datum.value = position.y;
    return this.patches.length * TRIANGLES_PER_PATCH;
  }

  dispose(): void {
    this.mesh.removeFromParent();
    for (const resource of [this.mesh.geometry, this.mesh.material, this.#atlas]) resource.dispose();
  }

  readonly #slotOf = ({ name }: PatchNode): number => this.#slots.slotOf(name) as number;

  readonly #isReady = ({ name }: PatchNode): boolean => {
    const hasTile = this.#slots.use(name);
    this.hasStandIns ||= !hasTile;
    return hasTile;
  };

  #select(view: PatchView): void {
    this.hasStandIns = false;
    this.#tree.select(view, this.patches);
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
    const height = pictureHeightOf(this.#renderer);
    if (!this.#atlas.setSharpness(normalsPerCellFor(height))) return;
    this.#slots.clear();
    this.#ahead = undefined;
  }

  #orderInView(nodes: readonly PatchNode[], eye: Vec3): TileOrder[] {
    const budget =
      this.#unhurriedAt && distanceBetween(this.#unhurriedAt, eye) === 0 ? Infinity : TILES_PER_FRAME;
    const missing = nodes.filter(({ name }) => !this.#slots.use(name));
    const roots = missing.filter(({ parent }) => !parent);
    return this.#order([...roots, ...missing.filter(({ parent }) => parent).slice(0, budget)]);
  }

  #orderAhead(eye: Vec3): readonly TileOrder[] {
    if (!this.#ahead || distanceBetween(this.#ahead.eye, eye) > LOOK_AHEAD_SLACK) {
      const all = this.#tree.wanted({ eye, voxels: NO_VOXELS, isInView: () => true }, true);
      this.#ahead = { eye: [...eye], nodes: all.filter(({ name }) => !this.#slots.use(name)) };
    }
    if (this.#ahead.nodes.length === 0) return NO_ORDERS;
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
