import fc from 'fast-check';
import { CircleGeometry, Group, Matrix4, Mesh, SphereGeometry, Vector3 } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import { throughGlb } from '../../../test/support/glb.ts';
import {
  boxTriangles,
  HOLES,
  markedHouse,
  namedMesh,
  portalTriangles,
  ROOMS,
} from '../../../test/support/marked-house.ts';
import { heightOver, planeOf } from '../../visibility/plane.ts';
import { nameOf } from './marks.ts';
import { readBuilding } from './read-building.ts';

const JOINS = ['cellar-hall', 'hall-null', 'hall-null front', 'hall-study study', 'null-study'];
const joinsOf = ({ graph }) =>
  graph.portals.map(({ cells, door }) => `${cells.map(String).sort().join('-')} ${door ?? ''}`.trim()).sort();
const cellsOf = ({ parts }, name) => parts.find(({ object }) => nameOf(object) === name)?.cells;

/** The house, changed by `edit`, then saved, loaded and read. */
async function read(edit = () => {}) {
  const house = markedHouse();
  edit((name) => house.getObjectByName(name), house);
  return readBuilding(await throughGlb(house));
}

const reshape = (mesh, triangles) => Object.assign(mesh, { geometry: namedMesh('', triangles).geometry });

/** Each portal is counter-clockwise seen from its first cell, and each side of it is in the cell that it names. */
function expectSidesRight({ graph }) {
  for (const { cells, polygon } of graph.portals) {
    const normal = new Vector3(...planeOf(polygon).normal);
    const middle = polygon
      .reduce((sum, at) => sum.add(new Vector3(...at)), new Vector3())
      .divideScalar(polygon.length);
    const beside = (metres) => graph.cellAt(middle.clone().addScaledVector(normal, metres).toArray());
    for (const metres of [0.002, 0.08, 0.4]) expect([beside(metres), beside(-metres)]).toEqual(cells);
  }
}

test('cells, portals and doors are found by name, and doorways belong to the rooms beside them', async () => {
  const plan = await read();
  expect(joinsOf(plan)).toEqual(JOINS);
  expect(plan.doors).toEqual(['front', 'study']);
  expect(plan.graph.portals.map(({ polygon }) => polygon.length)).toEqual([4, 4, 4, 4, 4]);
  expect(plan.helpers).toHaveLength(8);
  expectSidesRight(plan);
  expect(plan.graph.cellAt([0, 1, 2])).toBe(null);
  expect(plan.bounds.max.toArray()).toEqual([5, 3, 4]);
});

test('a mesh shows in a room by its property, its parent or its place, and all else is shell', async () => {
  const plan = await read((get, house) => {
    const crate = (name, x) =>
      namedMesh(
        name,
        boxTriangles([
          [x, 0, 1],
          [x + 0.5, 0.5, 1.5],
        ]),
      );
    const shelf = Object.assign(new Group(), { userData: { Room: 'Cellar' } }).add(crate('Jar', 2));
    const pane = namedMesh(
      'Thin wall',
      portalTriangles([
        [3.99, 0, -3],
        [4.01, 2.6, 3],
      ]),
    );
    house.add(shelf, pane, crate('Cellar door', 40), crate('Beam', -0.25));
    get('cell_hall').add(
      Object.assign(crate('Sign', -3), { userData: { room: 'outside' } }),
      get('portal_door_study'),
    );
    get('portal_door_study').add(namedMesh('Leaf', boxTriangles(HOLES.portal_door_study)));
  });
  const everywhere = [null, 'hall', 'study', 'cellar'];
  const expected = {
    'Walls of hall': ['hall'],
    Table: ['study'],
    Barrel: ['cellar'],
    Jar: ['cellar'],
    Sign: [null],
    'Cellar door': [null],
    'Thin wall': [null, 'study'],
    Shell: everywhere,
    Beam: everywhere,
    Leaf: everywhere,
    cell_hall: undefined,
  };
  for (const [name, cells] of Object.entries(expected)) expect(cellsOf(plan, name), name).toEqual(cells);
});

describe('a house reads the same', () => {
  const rename = (names) => (get) => {
    for (const [from, to] of Object.entries(names)) get(from).name = to;
  };
  test.each(
    Object.entries({
      'in any case and with any separator': rename({
        cell_hall: 'CELL Hall',
        cell_study: 'cellStudy.004',
        cell_cellar: 'Cell: cellar',
        portal_door_front: 'Portal.Door.Front.001',
        portal_door_study: 'PortalDoorStudy',
        portal_hatch: 'PORTAL-7',
      }),
      'when names repeat': rename({
        portal_window: 'portal',
        'portal_window.001': 'portal',
        portal_hatch: 'portal',
      }),
      'by custom properties': (get) => {
        Object.assign(get('cell_hall'), { name: 'Cube.001', userData: { Cell: 'Hall' } });
        Object.assign(get('cell_study'), { name: 'Study.002', userData: { cell: 1 } });
        Object.assign(get('portal_door_front'), { name: 'Plane', userData: { portal: true, door: 'Front' } });
        Object.assign(get('portal_door_study'), { name: 'Study', userData: { portal: 'True', door: 1 } });
        Object.assign(get('portal_hatch'), { name: 'Plane.001' }).geometry.userData = { portal: 1 };
        get('portal_window').userData = { between: 'Outside, hall', seam: 0 };
        Object.assign(get('Table'), { name: 'Cell bars', userData: { cell: false } });
      },
      'when meshes have several materials, and their data has misleading names': (get) => {
        for (const name of ['cell_hall', 'portal_hatch', 'Table']) {
          const { geometry } = get(name);
          geometry.addGroup(0, 3);
          geometry.addGroup(3, geometry.attributes.position.count - 3);
          geometry.name = 'cell_attic';
        }
      },
      'when a room is two boxes, one with no lid': (get, house) => {
        reshape(
          get('cell_hall'),
          boxTriangles([
            [-4, 0, -3],
            [-0.1, 2.6, -1],
          ]).slice(18),
        );
        house.add(
          namedMesh(
            'cell_hall.001',
            boxTriangles([
              [-4, 0, -1],
              [-0.1, 2.6, 3],
            ]),
          ),
        );
      },
      'when windows are joined into one object': (get) => {
        reshape(
          get('portal_window'),
          [HOLES.portal_window, HOLES['portal_window.001']].flatMap(portalTriangles),
        );
        get('portal_window.001').removeFromParent();
      },
      'when cells reach through their portals': (get) => {
        for (const [name, [min, max]] of Object.entries(ROOMS))
          reshape(
            get(`cell_${name}`),
            boxTriangles([min.map((at) => at - 0.17), max.map((at) => at + 0.17)]),
          );
      },
    }),
  )('%s', async (_, edit) => {
    const plan = await read(edit);
    expect(joinsOf(plan)).toEqual(JOINS);
    expect(plan.graph.cells.map(({ id }) => id).sort()).toEqual(['cellar', 'hall', 'study']);
    expectSidesRight(plan);
  });

  test('under nested, mirrored and uneven scales, in any unit, 10,000 km out', async () => {
    const size = fc.constantFrom(-3, -1, -0.2, 0.5, 1, 7);
    const turn = fc.integer({ min: 0, max: 359 }).map((degrees) => degrees / 57.3);
    const pose = fc.tuple(fc.tuple(size, size, size), fc.tuple(turn, turn, turn));
    const property = fc.asyncProperty(pose, pose, fc.constantFrom(1, 100), async (outer, inner, unit) => {
      const house = markedHouse();
      const [holder, nest] = [outer, inner].map(([scale, rotation]) => {
        const group = new Group().translateX(3);
        group.scale.set(...scale);
        group.rotation.set(...rotation);
        return group;
      });
      holder.add(nest.add(...house.children)).updateMatrixWorld();
      const undo = nest.matrixWorld
        .clone()
        .invert()
        .multiply(new Matrix4().makeScale(unit, unit, unit));
      nest.traverse(({ geometry }) => geometry?.applyMatrix4(undo));
      const scene = await throughGlb(house.add(holder));
      scene.scale.setScalar(1 / unit);
      scene.position.set(1e7, 50, -1e7);
      scene.rotation.y = 1;

      const plan = readBuilding(scene);
      expect(joinsOf(plan)).toEqual(JOINS);
      expect(cellsOf(plan, 'Table')).toEqual(['study']);
      expectSidesRight(plan);
    });
    await fc.assert(property, { numRuns: 15 });
  });
});

test('a round window keeps its outline, and a seam its flag', async () => {
  const { graph } = await read((get) => {
    get('portal_window.001').geometry = new CircleGeometry(0.5, 24).translate(2, 1.5, 3.1).toNonIndexed();
    get('portal_window').name = 'portal_seam';
    get('portal_hatch').userData.Seam = 1;
  });
  expect(graph.portals.map(({ seam }) => seam)).toEqual([false, true, false, false, true]);
  const { polygon } = graph.portals[2];
  expect(polygon).toHaveLength(24);
  expect(heightOver(planeOf(polygon), [0, 0, 3.1])).toBeCloseTo(0);
});

test('"between" reaches through a wall of any thickness, and past a cell that is not meant', async () => {
  const plan = await read((get, house) => {
    get('portal_window').translateX(-3).userData.between = 'hall, outdoors';
    house.add(
      namedMesh(
        'cell_shed',
        boxTriangles([
          [-10, 0, -1],
          [-8, 2, 1],
        ]),
      ),
    );
  });
  expect(joinsOf(plan)).toEqual(JOINS);
  expect(plan.graph.cellAt([-6, 1.5, 0])).toBe('hall');
});

const bend = (mesh, vertex, by) => {
  const { position } = mesh.geometry.attributes;
  const corner = new Vector3().fromBufferAttribute(position, vertex);
  for (let i = 0; i < position.count; i++)
    if (corner.equals(new Vector3().fromBufferAttribute(position, i)))
      position.setXYZ(i, ...corner.clone().add(new Vector3(...by)));
};

test.each([
  [
    /"portal_window.001" is a portal, but is not flat/,
    (get) => bend(get('portal_window.001'), 1, [0, 0, 0.3]),
  ],
  [
    /"portal_window.001" is a portal, but is not convex/,
    (get) => bend(get('portal_window.001'), 0, [0.8, 0.7, 0]),
  ],
  [
    /"portal_window" is a portal that faces no cell within 1.5 m/,
    (get) => get('portal_window').translateX(-3),
  ],
  [/"portal_window" is a portal inside the cell "hall"/, (get) => get('portal_window').translateX(1.2)],
  [
    /"portal_hatch" is a portal with 80 corners/,
    (get) => (get('portal_hatch').geometry = new CircleGeometry(2, 80).toNonIndexed()),
  ],
  [
    /"portal_hatch" is a portal to "study", but/,
    (get) => (get('portal_hatch').userData.between = 'hall,study'),
  ],
  [
    /"portal_hatch" has "between" set to "celar".*did you mean "cellar"/,
    (get) => (get('portal_hatch').userData.between = 'hall,celar'),
  ],
  [
    /"portal_hatch" has "between" set to "hall"; it must name two/,
    (get) => (get('portal_hatch').userData.between = 'hall'),
  ],
  [
    /"portal 9" is a portal, but has no face/,
    (_, house) => house.add(Object.assign(new Group(), { name: 'portal 9' })),
  ],
  [/"cell_study" is a cell, but is not convex/, (get) => bend(get('cell_study'), 0, [2, 1.5, 3])],
  [/"cell_study" is a cell, but is flat/, (get) => get('cell_study').scale.setY(0.001)],
  [
    /"cell_study" is a cell with over 128 faces/,
    (get) => (get('cell_study').geometry = new SphereGeometry(3).toNonIndexed()),
  ],
  [
    /"Cell attic" marks the cell "attic", but no mesh/,
    (_, house) => house.add(Object.assign(new Group(), { name: 'Cell attic' })),
  ],
  [/"cell_outside" is a cell for the outdoors/, (get) => (get('cell_study').name = 'cell_outside')],
  [/"Table" has "room" set to "stdy".*did you mean "study"/, (get) => (get('Table').userData.room = 'stdy')],
  [/"Table" has the property "seam", but is no portal/, (get) => (get('Table').userData.seam = 1)],
  [/"Table" has both/, (get) => (get('Table').userData = { cell: 1, portal: 1 })],
  [/has no cell.*Custom Properties/, (_, house) => house.remove(...house.children.slice(2, 5))],
])('a mistake names its node: %s', async (message, edit) => {
  await expect(read(edit)).rejects.toThrow(
    expect.objectContaining({ name: 'KarstError', message: expect.stringMatching(message) }),
  );
});

test('what is no building is refused', () => {
  expect(() => readBuilding({ scene: new Group() })).toThrow('such as the scene of a loaded glTF');
  expect(() => readBuilding('house.glb')).toThrow('the building is "house.glb"; it must be an Object3D');
  expect(() => readBuilding(markedHouse().add(new Mesh()))).not.toThrow();
});
