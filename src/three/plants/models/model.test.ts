import {
  BoxGeometry,
  Group,
  InstancedMesh,
  Int16BufferAttribute,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  PlaneGeometry,
} from 'three/webgpu';
import { expect, test } from 'vitest';
import { checkPlantModels } from './model.ts';

const species = (...names) => names.map((name) => ({ name }));
const spanOf = (values, axis) => {
  const along = values.filter((_, at) => at % 3 === axis);
  return [Math.min(...along), Math.max(...along)].map((value) => Math.round(value * 100) / 100 + 0);
};

test('a model is taken as it stands on its own origin, through nested, quantised and many-material meshes', () => {
  const quantised = new BoxGeometry(2, 2, 2).deleteAttribute('normal');
  const corners = quantised.getAttribute('position').array.map((value) => value * 32767);
  quantised.setAttribute('position', new Int16BufferAttribute(corners, 3, true));
  const crown = new Mesh(quantised, new MeshStandardMaterial({ alphaTest: 0.5 }));
  crown.position.y = 3;
  const trunk = new Mesh(
    new BoxGeometry(0.4, 2, 0.4).translate(0, 1, 0),
    new Array(6).fill(new MeshStandardMaterial()),
  );
  const hidden = Object.assign(new Mesh(new BoxGeometry(50, 50, 50)), { visible: false });
  const palm = new Group().add(new Group().add(crown), trunk, hidden);
  palm.position.set(100, 200, 300);
  palm.scale.x = 2;
  const before = JSON.stringify(palm.toJSON());

  const [leaves, ...sides] = checkPlantModels({ palm }, species('palm', 'oak')).get('palm');
  expect([0, 1, 2].map((axis) => spanOf(leaves.shape.position, axis))).toEqual([
    [-0.5, 0.5],
    [0.5, 1],
    [-0.25, 0.25],
  ]);
  expect(spanOf(leaves.shape.normal, 1)).toEqual([-1, 1]);
  expect([leaves, sides[0]].map(({ shape }) => shape.look[2])).toEqual([1, 0]);
  expect(sides.map(({ shape }) => shape.indices.length)).toEqual(new Array(6).fill(6));
  expect(JSON.stringify(palm.toJSON())).toBe(before);
});

test('every instance of an instanced mesh is a part of the model', () => {
  const fronds = new InstancedMesh(new PlaneGeometry(2, 2), new MeshStandardMaterial(), 2);
  fronds.setMatrixAt(0, new Matrix4().makeTranslation(0, 1, 0));
  fronds.setMatrixAt(1, new Matrix4().makeRotationY(Math.PI / 2).setPosition(2, 3, 0));

  const [{ shape }] = checkPlantModels({ palm: fronds }, species('palm')).get('palm');
  const drawn = (values) =>
    [...shape.indices].flatMap((vertex) => [...values.subarray(3 * vertex, 3 * vertex + 3)]);
  expect([0, 1, 2].map((axis) => spanOf(drawn(shape.position), axis))).toEqual([
    [-0.25, 0.5],
    [0, 1],
    [-0.25, 0.25],
  ]);
  expect([0, 2].map((axis) => spanOf(drawn(shape.normal), axis))).toEqual([
    [0, 1],
    [0, 1],
  ]);
});

test.each([
  [{}, 'spruse', /no plant model "spruse".*did you mean "spruce"/],
  [{ plam: new Group() }, 'oak', /"plam", which no species uses/],
  [{ palm: { scene: new Group() } }, 'palm', /plantModels\.palm is .*the scene of a loaded glTF/],
  [{ palm: new Group() }, 'palm', /plantModels\.palm has no visible mesh above its origin/],
  [[], 'oak', /plantModels is .*models by name/],
])('a mistake in the models is refused by name: %#', (models, name, message) => {
  expect(() => checkPlantModels(models, species(name))).toThrow(message);
});
