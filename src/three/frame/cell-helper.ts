import { cameraProjectionMatrix, highpModelViewMatrix, positionGeometry, vec4 } from 'three/tsl';
import {
  BufferAttribute,
  BufferGeometry,
  type Camera,
  Color,
  LineBasicNodeMaterial,
  LineSegments,
  Matrix4,
  Vector3,
} from 'three/webgpu';
import { AXES, type Box, boxAround, gapTo, perAxis, pointBetween, type Vec3 } from '../../math/space.ts';
import { edgesOf } from '../../visibility/edges.ts';
import type { Building } from '../../visibility/walk/building.ts';
import type { WorldView } from '../world-view.ts';

const COLORS = {
  seen: new Color(0x1fae4a),
  hidden: new Color(0x39455c),
  portal: new Color(0xd9a410),
  exit: new Color(0x12a8e0),
  closed: new Color(0xe02a1a),
  frustum: new Color(0xe030c0),
};
/** Metres from the eye within which cells are drawn: those in sight, and those that are hidden. */
const REACH = { seen: 100, hidden: 25 };
const FRUSTUM_LENGTH = 40;
/** Cave cells are drawn smaller by this share on each side, or their portals would cover their edges. */
const INSET = 0.06;
const MAX_LINES = 40_000;

const point = new Vector3();
const matrix = new Matrix4();
const IDENTITY = new Matrix4();

/**
 * Draws the cells and portals of a view's buildings and caves over its picture, and the frustum while culling is
 * frozen. It follows the view by itself.
 *
 * @example
 * scene.add(new CellHelper(view));
 */
export class CellHelper extends LineSegments<BufferGeometry, LineBasicNodeMaterial> {
  readonly #view: WorldView;
  readonly #positions = new BufferAttribute(new Float32Array(6 * MAX_LINES), 3);
  readonly #colors = new BufferAttribute(new Float32Array(6 * MAX_LINES), 3);
  #count = 0;
  /** The camera that the view culls for. */
  #culler: { readonly toWorld: Matrix4; readonly unprojection: Matrix4 } | undefined;

  /** @param view Nothing is drawn until the helper is in this view's scene. */
  constructor(view: WorldView) {
    super(
      new BufferGeometry(),
      new LineBasicNodeMaterial({
        vertexColors: true,
        transparent: true,
        depthTest: false,
        depthWrite: false,
        fog: false,
      }),
    );
    this.#view = view;
    this.geometry.setAttribute('position', this.#positions).setAttribute('color', this.#colors);
    this.material.vertexNode = cameraProjectionMatrix
      .mul(highpModelViewMatrix)
      .mul(vec4(positionGeometry, 1));
    this.name = 'karst cells';
    this.frustumCulled = false;
    // By then the frame has been culled.
    this.onBeforeRender = (_renderer, _scene, camera) => this.#trace(camera);
  }

  /** Its lines are no part of the scene, so no ray hits them. */
  override raycast(): void {}

  /** Frees its GPU resources. */
  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }

  #trace(camera: Camera): void {
    const view = this.#view;
    if (!view.isCullingFrozen || !this.#culler) {
      this.#culler = {
        toWorld: camera.matrixWorld.clone(),
        unprojection: camera.projectionMatrixInverse.clone(),
      };
    }
    const eye = this.position.setFromMatrixPosition(this.#culler.toWorld).toArray();
    this.updateMatrixWorld();

    this.#count = 0;
    if (view.isCullingFrozen) this.#traceFrustum(this.#culler.toWorld, this.#culler.unprojection);
    for (const building of view.buildings) this.#traceBuilding(building, gapTo(building.bounds, eye));
    this.#traceCaves(eye);
    this.geometry.setDrawRange(0, this.#count);
    for (const attribute of [this.#positions, this.#colors]) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, 3 * Math.max(this.#count, 1));
      attribute.needsUpdate = true;
    }
  }

  #traceFrustum(toWorld: Matrix4, unprojection: Matrix4): void {
    const corners = [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, y]) => point.set(x, y, 0.5).applyMatrix4(unprojection).setLength(FRUSTUM_LENGTH).toArray());
    this.#loop(corners, COLORS.frustum, toWorld);
    for (const corner of corners) this.#line([0, 0, 0], corner, COLORS.frustum, toWorld);
  }

  #traceBuilding({ id, graph, toWorld }: Building, distance: number): void {
    const seen = this.#view.roomsInSight.filter(({ building }) => building === id).map(({ cell }) => cell);
    if (distance > (seen.length > 0 ? REACH.seen : REACH.hidden)) return;
    matrix.fromArray(toWorld);
    // Later lines cover earlier ones.
    for (const isSeen of [false, true]) {
      const parts = graph.cells
        .filter((cell) => seen.includes(cell.id) === isSeen)
        .flatMap((cell) => cell.parts);
      for (const [from, to] of parts.flatMap(edgesOf))
        this.#line(from, to, isSeen ? COLORS.seen : COLORS.hidden, matrix);
    }
    for (const { index, polygon, door } of graph.openings.flat()) {
      if (index & 1) continue;
      const color = graph.portals[index >> 1].cells.includes(null) ? COLORS.exit : COLORS.portal;
      this.#loop(polygon, door.isOpen ? color : COLORS.closed, matrix);
    }
  }

  #traceCaves(eye: Vec3): void {
    const cells = this.#view.caves.outlinesIn(boxAround(eye, [REACH.seen, REACH.seen, REACH.seen]));
    const seen = cells.filter(({ isSeen }) => isSeen);
    for (const { box, isSeen } of cells)
      if (!isSeen && gapTo(box, eye) < REACH.hidden) this.#box(shrunk(box), COLORS.hidden);
    for (const { box } of seen) this.#box(shrunk(box), COLORS.seen);
    for (const { box, leadsOutdoors } of seen.flatMap(({ portals }) => portals)) {
      this.#box(box, leadsOutdoors ? COLORS.exit : COLORS.portal);
    }
  }

  /** A flat box gets the four edges of its rectangle. */
  #box({ min, max }: Box, color: Color): void {
    const cornerAt = (bits: number): Vec3 => perAxis((axis) => ((bits >> axis) & 1 ? max : min)[axis]);
    const flat = AXES.reduce((bits: number, axis) => bits | (Number(min[axis] === max[axis]) << axis), 0);
    for (let bits = 0; bits < 8; bits++) {
      if (bits & flat) continue;
      for (const axis of AXES) {
        if (!((bits | flat) & (1 << axis)))
          this.#line(cornerAt(bits), cornerAt(bits | (1 << axis)), color, IDENTITY);
      }
    }
  }

  #loop(corners: readonly Vec3[], color: Color, toWorld: Matrix4): void {
    for (const [i, corner] of corners.entries())
      this.#line(corner, corners[(i + 1) % corners.length], color, toWorld);
  }

  #line(from: Vec3, to: Vec3, color: Color, toWorld: Matrix4): void {
    if (this.#count === 2 * MAX_LINES) return;
    for (const end of [from, to]) {
      point
        .fromArray(end)
        .applyMatrix4(toWorld)
        .sub(this.position)
        .toArray(this.#positions.array, 3 * this.#count);
      color.toArray(this.#colors.array, 3 * this.#count++);
    }
  }
}

const shrunk = ({ min, max }: Box): Box => ({
  min: pointBetween(min, max, INSET),
  max: pointBetween(max, min, INSET),
});
