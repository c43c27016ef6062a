import {
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  type DepthModes,
  EqualDepth,
  FrontSide,
  LessDepth,
  LessEqualDepth,
  type Material,
  type Object3D,
  type Side,
  type Sphere,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Box } from '../../math/space.ts';
import type { CellId } from '../../visibility/portals/cell-graph.ts';
import type { Building } from '../../visibility/walk/building.ts';
import type { Item, Role } from '../../visibility/walk/item.ts';
import { scratchBox } from '../renderer/scratch-box.ts';
import type { Buildings } from './building.ts';
import { roleOf } from './scenery.ts';

/** The arguments of `renderer.renderObject`. */
export type DrawCall = Parameters<WebGPURenderer['renderObject']>;
export type DrawGroup = DrawCall[5];

/** What any object that three.js draws may have. */
type Drawable = Object3D & {
  boundingSphere?: Sphere | null;
  isSprite?: boolean;
  center?: { x: number; y: number };
};

/** What any material may have. */
type AnyMaterial = Material &
  Partial<{ transmission: number; sizeAttenuation: boolean }> &
  Partial<
    Record<
      | 'transmissionNode'
      | 'backdropNode'
      | 'positionNode'
      | 'vertexNode'
      | 'geometryNode'
      | 'displacementMap',
      unknown
    >
  >;

/** Any other test lets a thing show through walls. */
const HIDING_TESTS: readonly DepthModes[] = [LessDepth, LessEqualDepth, EqualDepth];
const NO_CELLS: readonly (CellId | null)[] = [];

/** A draw that three.js was about to make, as an item of the walk. It is refilled for each frame. */
export class CaughtDraw implements Item {
  object!: Object3D;
  geometry!: BufferGeometry;
  material!: AnyMaterial;
  group: DrawGroup = null;
  clipping: DrawCall[7] = null;
  passId: DrawCall[8] = null;
  /** three.js changes a transmissive material's side between its two draws. */
  side: Side = FrontSide;

  role: Role = 'thing';
  /** Whether it is the view's own, or a building's. */
  isCounted = false;
  building: Building | undefined;
  cells = NO_CELLS;
  bounds: Box | undefined;

  readonly #box = scratchBox();

  get name(): string {
    return this.object.name || this.object.type;
  }

  get toWorld(): number[] {
    return this.object.matrixWorld.elements;
  }

  get readsFrame(): boolean {
    const { transmission = 0, transmissionNode, backdropNode } = this.material;
    return transmission > 0 || Boolean(transmissionNode || backdropNode);
  }

  /** Whether three.js has it in the list that is drawn far to near. */
  get isTranslucent(): boolean {
    return this.material.transparent || this.readsFrame;
  }

  /** Works out the rest, once the call's arguments are set. */
  describe(buildings: Buildings): void {
    const { object, material, group } = this;
    const own = roleOf(object);
    this.side = material.side;
    this.role = own ?? this.#usersRole();
    this.building = undefined;
    this.cells = NO_CELLS;
    const listing = buildings.listingOf(object);
    if (listing) {
      for (const part of listing.parts) {
        if (part.group && part.group !== group) continue;
        this.building = listing.building;
        this.cells = part.cells;
      }
    }
    this.isCounted = own !== undefined || this.building !== undefined;
    // A building's groups share the bounds of their whole mesh, which would cull nothing.
    const isPlaced = !(this.building && group) && (this.role === 'thing' || this.role === 'emitter');
    this.bounds = isPlaced && object.frustumCulled ? this.#measure() : undefined;
  }

  #usersRole(): Role {
    const { object, material } = this;
    // The scene's background is the one object that is not in the scene.
    if (!object.parent) return 'sky';
    const { depthTest, depthWrite, depthFunc } = material;
    if (object.renderOrder < 0 && !(depthTest && depthWrite) && !this.isTranslucent) return 'sky';
    // three.js has room for just one occlusion query an object, so such a thing cannot be drawn twice.
    return depthTest && HIDING_TESTS.includes(depthFunc) && !object.occlusionTest ? 'thing' : 'overlay';
  }

  #measure(): Box | undefined {
    const { geometry, material } = this;
    const object: Drawable = this.object;
    // A sprite turns to face the camera, about a point that may be off its middle.
    if (object.isSprite && object.center) {
      if (material.sizeAttenuation === false) return undefined;
      const { x, y, z } = scale.setFromMatrixScale(object.matrixWorld);
      const reach =
        Math.hypot(0.5 + Math.abs(object.center.x - 0.5), 0.5 + Math.abs(object.center.y - 0.5)) *
        Math.max(x, y);
      box.max.set(reach / x, reach / y, reach / z);
      box.min.copy(box.max).negate();
      return Number.isFinite(box.max.lengthSq()) ? this.#keep(box) : undefined;
    }
    // three.js has just culled by this sphere, so it is there, and the user keeps it up to date.
    const sphere = object.boundingSphere ?? geometry.boundingSphere;
    if (!sphere) return undefined;
    const { positionNode, vertexNode, geometryNode, displacementMap } = material;
    const isRigid = !(object.boundingSphere || positionNode || vertexNode || geometryNode || displacementMap);
    return this.#keep((isRigid && stillBoxOf(geometry, sphere)) || sphere.getBoundingBox(box));
  }

  #keep({ min, max }: Box3): Box {
    min.toArray(this.#box.min);
    max.toArray(this.#box.max);
    return this.#box;
  }
}

const box = new Box3();
const scale = new Vector3();
const stillBoxes = new WeakMap<BufferGeometry, { box: Box3; position: unknown; version: number }>();

/**
 * The box around vertices that have not changed since they were first drawn. A sphere around a chair reaches through
 * the floor, and `geometry.boundingBox` may be stale, since three.js never culls by it.
 */
function stillBoxOf(geometry: BufferGeometry, { radius }: Sphere): Box3 | undefined {
  const position = geometry.attributes.position as BufferAttribute | undefined;
  if (!position || geometry.morphAttributes.position || 'isInstancedBufferGeometry' in geometry)
    return undefined;
  const version = 'data' in position ? (position.data as BufferAttribute).version : position.version;
  let known = stillBoxes.get(geometry);
  if (!known) {
    known = { box: new Box3().setFromBufferAttribute(position), position, version };
    stillBoxes.set(geometry, known);
  }
  // A sphere that is larger than the vertices need is the user's word that they move.
  const isSnug = radius <= 0.501 * known.box.min.distanceTo(known.box.max);
  return isSnug && known.position === position && known.version === version ? known.box : undefined;
}
