import { Box3, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three/webgpu';
import { KarstError, show } from '../../math/error.ts';
import { suggest } from '../../math/suggest.ts';
import {
  type Cell,
  type CellGraph,
  createCellGraph,
  type Portal,
} from '../../visibility/portals/cell-graph.ts';
import type { BuildingPart } from '../frame/building.ts';
import { checkObject, isMesh } from '../renderer/objects.ts';
import { type Cells, join } from './joins.ts';
import { markOf, meshesOf, type PortalMark, refuse, roomOf } from './marks.ts';
import { cellsShowing } from './placement.ts';
import { outlinesOf, type Placer, type Volume, volumesOf } from './shapes.ts';

/** A marked tree of objects as the walk reads it. Its frame is the root's own, scaled to metres. */
export interface BuildingPlan {
  readonly graph: CellGraph;
  readonly doors: readonly string[];
  readonly parts: readonly BuildingPart[];
  /** The meshes that only mark cells and portals. */
  readonly helpers: readonly Mesh[];
  readonly bounds: Box3;
  /** From the plan's frame to the root's. */
  readonly toRoot: Matrix4;
}

/** The most volumes, and the most portals. Each portal is tried against each volume. */
const MAX_MARKS = 4096;
const MAX_VOLUMES_PER_CELL = 256;

/** Finds the cells and portals that are marked under `root`, and where each mesh shows. */
export function readBuilding(root: Object3D): BuildingPlan {
  const { place, toRoot } = frameOf(root);
  const cellNodes = new Map<Object3D, string>();
  const portalNodes = new Map<Object3D, PortalMark>();
  root.traverse((node) => {
    const mark = node === root ? undefined : markOf(node);
    if (mark?.kind === 'cell') cellNodes.set(node, mark.id);
    if (mark?.kind === 'portal') portalNodes.set(node, mark);
  });
  const cells = readCells(cellNodes, place);
  const portals = readPortals(portalNodes, cells, place);
  for (const [node, id] of cellNodes) {
    if ((cells.get(id) as Volume[]).length > MAX_VOLUMES_PER_CELL)
      refuse(node, `is a cell of over ${MAX_VOLUMES_PER_CELL} pieces and doorways; make two cells of it`);
  }

  const helpers = new Set([...cellNodes.keys(), ...portalNodes.keys()].flatMap(meshesOf));
  const bounds = new Box3();
  for (const volume of [...cells.values()].flat()) bounds.union(volume.bounds);
  const parts: BuildingPart[] = [];
  const sort = (node: Object3D, inherited: (string | null)[] | undefined): void => {
    const room = roomOf(node);
    if (room) checkCell(node, 'room', room, cells);
    const named = room === undefined ? cellNodes.get(node) : room;
    const given = named === undefined ? inherited : [named];
    if (isMesh(node)) {
      if (!node.geometry.boundingBox) node.geometry.computeBoundingBox();
      const box = (node.geometry.boundingBox as Box3).clone().applyMatrix4(place(node));
      bounds.union(box);
      if (isRigid(node) && !helpers.has(node))
        parts.push({ object: node, cells: given ?? cellsShowing(node, place(node), box, cells) });
    }
    // What hangs from a portal, such as a door's leaf, stands between cells, whatever holds the portal.
    for (const child of node.children) sort(child, portalNodes.has(node) ? undefined : given);
  };
  sort(root, undefined);

  return {
    graph: createCellGraph({ portals, cells: [...cells].map(plainCell) }),
    doors: [...new Set(portals.flatMap(({ door }) => door ?? []))],
    parts,
    helpers: [...helpers],
    bounds,
    toRoot,
  };
}

function frameOf(root: Object3D): { place: Placer; toRoot: Matrix4 } {
  checkObject(root, 'the building');
  root.updateWorldMatrix(true, true);
  if (!(Math.abs(root.matrixWorld.determinant()) > 0))
    refuse(root, 'has a scale that is zero or not a number');
  const scale = new Vector3();
  root.matrixWorld.decompose(new Vector3(), new Quaternion(), scale);
  const toRoot = new Matrix4().makeScale(1 / scale.x, 1 / scale.y, 1 / scale.z);
  const fromWorld = root.matrixWorld.clone().multiply(toRoot).invert();
  return { toRoot, place: (node) => fromWorld.clone().multiply(node.matrixWorld) };
}

function readCells(nodes: Map<Object3D, string>, place: Placer): Cells {
  if (nodes.size === 0) {
    throw new KarstError(
      'the building has no cell; name a mesh that fills a room "cell_hall", or export with Custom Properties and hidden objects',
    );
  }
  const cells = new Map<string, Volume[]>();
  let count = 0;
  for (const [node, id] of nodes) {
    const volumes = volumesOf(node, place);
    count += volumes.length;
    if (count > MAX_MARKS) refuse(node, `brings the building to over ${MAX_MARKS} volumes of cells`);
    cells.set(id, [...(cells.get(id) ?? []), ...volumes]);
  }
  for (const [node, id] of nodes) {
    if (cells.get(id)?.length === 0)
      refuse(node, `marks the cell "${id}", but no mesh gives that cell a volume`);
  }
  return cells;
}

function readPortals(nodes: Map<Object3D, PortalMark>, cells: Cells, place: Placer): Portal[] {
  let count = 0;
  return [...nodes].flatMap(([node, mark]) => {
    for (const id of mark.between ?? []) if (id !== null) checkCell(node, 'between', id, cells);
    const outlines = outlinesOf(node, place);
    count += outlines.length;
    if (count > MAX_MARKS) refuse(node, `brings the building to over ${MAX_MARKS} portals`);
    return outlines.map((outline) => ({
      cells: join(node, mark, outline, cells),
      polygon: outline.corners.map((corner) => corner.toArray()),
      door: mark.door,
      seam: mark.isSeam,
    }));
  });
}

function checkCell(node: Object3D, property: string, id: string, cells: Cells): void {
  if (cells.has(id)) return;
  refuse(
    node,
    `has "${property}" set to ${show(id)}, which is no cell; ${suggest(id, [...cells.keys(), 'outside'])}`,
  );
}

/** The vertices of other meshes are not where their geometry says, so the walk sorts them by their bounds. */
function isRigid(mesh: Mesh): boolean {
  return !['isSkinnedMesh', 'isInstancedMesh', 'isBatchedMesh'].some((kind) => kind in mesh);
}

function plainCell([id, volumes]: [string, Volume[]]): Cell {
  const parts = volumes.map(({ planes }) =>
    planes.map(({ normal, constant }) => ({ normal: normal.toArray(), offset: -constant })),
  );
  return { id, parts };
}
