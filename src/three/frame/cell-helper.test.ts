import { Matrix4, PerspectiveCamera, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { createCellGraph } from '../../visibility/portals/cell-graph.ts';
import { CellHelper } from './cell-helper.ts';

/** The lines of a frame by colour, each as its two ends in the world. */
function linesOf(helper, camera) {
  camera.updateMatrixWorld();
  helper.onBeforeRender(undefined, undefined, camera);
  const { attributes, drawRange } = helper.geometry;
  const endAt = (i) =>
    new Vector3().fromBufferAttribute(attributes.position, i).add(helper.position).toArray();
  const lines = new Map();
  for (let i = 0; i < drawRange.count; i += 2) {
    const color = attributes.color.getX(i);
    lines.set(color, [...(lines.get(color) ?? []), [endAt(i), endAt(i + 1)]]);
  }
  return [...lines.values()];
}

test('outlines a room, its door and a cave cell where they are, and the frustum where it froze', () => {
  const walls = [
    [-1, 0, 0, 0],
    [0, -1, 0, 0],
    [0, 0, -1, 0],
    [0, 0, 1, 2],
    [Math.SQRT1_2, Math.SQRT1_2, 0, 3 * Math.SQRT1_2],
  ];
  const polygon = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ];
  const graph = createCellGraph({
    cells: [{ id: 'attic', parts: [walls.map(([x, y, z, offset]) => ({ normal: [x, y, z], offset }))] }],
    portals: [{ cells: ['attic', null], polygon, door: 'hatch' }],
  });
  const far = 1e7;
  const bounds = { min: [far, 0, 0], max: [far + 3, 3, 2] };
  const toWorld = new Matrix4().makeTranslation(far, 0, 0).elements;
  const cave = {
    box: bounds,
    isSeen: true,
    portals: [{ box: { ...bounds, max: [far, 3, 2] }, leadsOutdoors: false }],
  };
  const view = {
    buildings: [{ id: 'hut', graph, toWorld, bounds }],
    roomsInSight: [],
    caves: { outlinesIn: () => [cave] },
    isCullingFrozen: false,
  };
  const helper = new CellHelper(view);
  const camera = new PerspectiveCamera().translateX(far + 0.25);

  const [room, hatch, cell, portal] = linesOf(helper, camera);
  expect([room, hatch, portal, cell].map(({ length }) => length)).toEqual([9, 3, 4, 12]);
  const corners = new Set(
    room.flat().map(([x, y, z]) => [x - far, y, z].map((at) => Math.round(at * 1e3) / 1e3).join()),
  );
  expect([...corners].sort()).toEqual(['0,0,0', '0,0,2', '0,3,0', '0,3,2', '3,0,0', '3,0,2']);
  expect(hatch[0]).toEqual([
    [far, 0, 0],
    [far + 1, 0, 0],
  ]);

  Object.assign(view, { isCullingFrozen: true, roomsInSight: [{ building: 'hut', cell: 'attic' }] });
  const [frustum, seen] = linesOf(helper, camera.translateY(500));
  expect(frustum.at(-1)[0]).toEqual([far + 0.25, 0, 0]);
  expect(seen).toHaveLength(9 + 12);
});
