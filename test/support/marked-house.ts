// A small house, marked as an artist would mark it, in flat colours. Its floor is at y = 0, and its front faces +Z.
//
//   hall    x -4..-0.1, y 0..2.6, z -3..3     the door "front" at z = 3.1, a window at x = -4.1
//   study   x 0.1..4, likewise                a window at z = 3.1, and a doorway to the hall at x = 0
//   cellar  under the hall, y -2.6..-0.2      a hatch at y = -0.1, just inside the front door
//
// Walls are 0.2 m thick, with the portals halfway through them.
import { BufferGeometry, Float32BufferAttribute, Group, Mesh, MeshBasicMaterial } from 'three/webgpu';

export const COLORS = {
  shell: 0xffffff,
  hall: 0xff0000,
  study: 0x0000ff,
  cellar: 0xffff00,
  table: 0x00ffff,
  barrel: 0xff00ff,
};

/** Boxes are `[min, max]`. */
export const ROOMS = {
  hall: [
    [-4, 0, -3],
    [-0.1, 2.6, 3],
  ],
  study: [
    [0.1, 0, -3],
    [4, 2.6, 3],
  ],
  cellar: [
    [-4, -2.6, -3],
    [-0.1, -0.2, 3],
  ],
};

/** The holes in the walls, by the names of their portals. */
export const HOLES = {
  portal_door_front: [
    [-2.6, 0, 3],
    [-1.4, 2.1, 3.2],
  ],
  portal_window: [
    [-4.2, 1, -0.6],
    [-4, 2, 0.6],
  ],
  'portal_window.001': [
    [1.4, 1, 3],
    [2.6, 2, 3.2],
  ],
  portal_door_study: [
    [-0.1, 0, -0.6],
    [0.1, 2.1, 0.6],
  ],
  portal_hatch: [
    [-2.8, -0.2, 0.4],
    [-1.2, 0, 2.6],
  ],
};

const MASONRY = [
  [
    [-4.2, -0.2, -3.2],
    [4.2, 2.8, 3.2],
  ],
  [
    [-4.2, -2.8, -3.2],
    [0.1, -0.2, 3.2],
  ],
];
const ROOF = [
  [-5, 2.8, -4],
  [5, 3, 4],
];

const AXES = [0, 1, 2];
const holds = ([min, max], point) => AXES.every((axis) => point[axis] > min[axis] && point[axis] < max[axis]);

/** Two triangles across a box at a place along one axis, facing up that axis or down it. */
function face([min, max], axis, at, facing = 1) {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const corner = (a, b) => AXES.map((each) => (each === axis ? at : each === u ? a[u] : b[v]));
  const corners = [corner(min, min), corner(max, min), corner(max, max), corner(min, max)];
  return (facing > 0 ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]).flatMap((index) => corners[index]);
}

export function boxTriangles(box) {
  return AXES.flatMap((axis) => [...face(box, axis, box[0][axis], -1), ...face(box, axis, box[1][axis])]);
}

/** The plane halfway through a hole's thinnest side. */
export function portalTriangles(hole) {
  const sides = AXES.map((axis) => hole[1][axis] - hole[0][axis]);
  const axis = sides.indexOf(Math.min(...sides));
  return face(hole, axis, hole[0][axis] + sides[axis] / 2);
}

export function namedMesh(name, triangles, color = 0x00ff00) {
  const geometry = new BufferGeometry().setAttribute('position', new Float32BufferAttribute(triangles, 3));
  geometry.computeVertexNormals();
  return Object.assign(new Mesh(geometry, new MeshBasicMaterial({ color, fog: false })), { name });
}

/** The faces of the masonry, by the room that each looks into. Those in doorways count as shell. */
function walls() {
  const hollows = [...Object.values(ROOMS), ...Object.values(HOLES)];
  const isSolid = (point) =>
    MASONRY.some((box) => holds(box, point)) && !hollows.some((box) => holds(box, point));
  const [xs, ys, zs] = AXES.map((axis) => {
    const cuts = [...new Set([...MASONRY, ...hollows].flat().map((point) => point[axis]))].sort(
      (a, b) => a - b,
    );
    return cuts.slice(1).map((high, index) => [cuts[index], high]);
  });
  const faces = { shell: [], hall: [], study: [], cellar: [] };
  for (const spans of xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])))) {
    const middle = spans.map(([low, high]) => (low + high) / 2);
    if (!isSolid(middle)) continue;
    const block = [0, 1].map((end) => spans.map((span) => span[end]));
    for (const [axis, end] of AXES.flatMap((axis) => [
      [axis, 0],
      [axis, 1],
    ])) {
      const beyond = middle.with(axis, block[end][axis] + (end - 0.5) * 0.01);
      const room = Object.keys(ROOMS).find((name) => holds(ROOMS[name], beyond)) ?? 'shell';
      if (!isSolid(beyond)) faces[room].push(...face(block, axis, block[end][axis], end - 0.5));
    }
  }
  return faces;
}

/** Pass it to `view.addBuilding`. Each room's walls hang from its cell; the furniture is placed by position. */
export function markedHouse() {
  const faces = walls();
  const house = Object.assign(new Group(), { name: 'house' });
  house.add(
    namedMesh('Shell', faces.shell, COLORS.shell),
    namedMesh('Roof', boxTriangles(ROOF), COLORS.shell),
  );
  for (const [name, box] of Object.entries(ROOMS))
    house.add(
      namedMesh(`cell_${name}`, boxTriangles(box)).add(
        namedMesh(`Walls of ${name}`, faces[name], COLORS[name]),
      ),
    );
  for (const [name, hole] of Object.entries(HOLES)) house.add(namedMesh(name, portalTriangles(hole)));
  return house.add(
    namedMesh(
      'Table',
      boxTriangles([
        [1.5, 0, -1],
        [2.5, 0.8, 0],
      ]),
      COLORS.table,
    ),
    namedMesh(
      'Barrel',
      boxTriangles([
        [-2.4, -2.6, -2],
        [-1.6, -1.6, -1.2],
      ]),
      COLORS.barrel,
    ),
  );
}
