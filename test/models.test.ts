import { existsSync, readFileSync } from 'node:fs';
import { field, openWorld, presets } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import {
  AnimationMixer,
  Bone,
  Box3,
  BoxGeometry,
  Float32BufferAttribute,
  Group,
  MeshStandardMaterial,
  Raycaster,
  Scene,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
  Vector4,
} from 'three/webgpu';
import { afterAll, expect, test } from 'vitest';
import { localLight } from '../dist/three/models/local-light.js';
import { Models } from '../dist/three/models/models.js';
import { meanColor, pixelsOf, psnr } from './support/pictures.ts';
import { createView } from './support/views.ts';

/** A post 2 m tall, whose upper half bends at `joint`. */
function post() {
  const geometry = new BoxGeometry(0.5, 2, 0.5, 1, 4).translate(0, 1, 0);
  const shares = Array.from(
    { length: geometry.attributes.position.count },
    (_, i) => 0.45 * geometry.attributes.position.getY(i),
  );
  geometry.setAttribute(
    'skinIndex',
    new Uint16BufferAttribute(
      shares.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new Float32BufferAttribute(
      shares.flatMap((share) => [1 - share, share, 0, 0]),
      4,
    ),
  );
  const mesh = new SkinnedMesh(geometry, new MeshStandardMaterial({ color: 0xff0000 }));
  const joint = new Bone().translateY(1);
  mesh.add(new Bone().add(joint)).updateMatrixWorld();
  mesh.bind(new Skeleton([mesh.children[0], joint]));
  return { root: new Group().add(mesh), mesh, joint };
}

// Level ground over a sealed hollow. The ground is not drawn, so only the model and a floor of our own differ.
const density = field.y.max(field.sphere({ center: [0, -20, 0], radius: 8 }).neg());
const headless = await createHeadlessRenderer({ width: 48, height: 32, reversedDepthBuffer: true });
const settings = {
  viewDistance: 20,
  detail: 1,
  quality: 'low',
  clouds: 0,
  hour: 12,
  torch: false,
  ground: false,
};
const { view, shoot } = createView(headless, { density }, settings);
afterAll(() => {
  view.dispose();
  return headless.dispose();
});
const reds = (picture) => pixelsOf(picture).filter(([red, green]) => red > 2 * green + 20);

test('a skinned model bends, keeps its shape 10,000 km out, is shaded by another, and is dark in a cave', async () => {
  const [{ root, joint, mesh }, screen] = [post(), post()];
  screen.mesh.material = mesh.material;
  const model = view.addModel(root);
  const shootAt = (x, y) => {
    root.position.set(x + 0.3, y, 0.1);
    return shoot([x, y + 1, 3], [0, 0, -1]);
  };
  const straight = await shootAt(0, 0);
  joint.rotation.z = 0.9;
  const bent = await shootAt(0, 0);
  expect(reds(bent).length).toBeGreaterThan(60);
  expect(psnr(straight, bent)).toBeLessThan(25);

  // Behind the camera, in the way of the noon sun.
  screen.root.position.set(0, 0, 5);
  screen.root.scale.set(12, 12, 1);
  const shade = view.addModel(screen.root);
  expect(meanColor(await shootAt(0, 0))[0]).toBeLessThan(meanColor(bent)[0] - 3);
  shade.remove();

  expect(reds(await shootAt(0, -22))).toEqual([]);
  expect(psnr(bent, await shootAt(1e7, 0))).toBeGreaterThan(40);
  model.remove();
  expect(reds(await shootAt(1e7, 0))).toEqual([]);
});

test('bounds and rays find a skin where it is drawn, and mistakes are named', () => {
  const models = new Models(openWorld({ density }), new Scene(), { step: 0 });
  const { root, joint } = post();
  joint.rotation.z = 0.9;
  root.updateMatrixWorld();
  const ray = (x) =>
    new Raycaster(new Vector3(x - 0.3, 1.4, 5), new Vector3(0, 0, -1)).intersectObject(root)[0]?.distance;
  const before = [ray(0), ray(0.9)];
  expect(before).toEqual([expect.closeTo(4.75), undefined]);

  models.add(root);
  root.position.x = 1e7;
  models.update();
  expect([ray(1e7), ray(1e7 + 0.9)]).toEqual([expect.closeTo(4.75), undefined]);
  expect(() => models.add(root)).toThrow(/already part of a model/);
  expect(() => models.add({ scene: root })).toThrow(/must be an Object3D/);
});

test('a model in a house takes the light of its room', () => {
  const world = openWorld({ ...presets.town, hamlets: { chance: 0 } });
  const [outside, room, cellar] = ['hamlet', 'room', 'cellar'].map((shot) =>
    localLight(new Vector4(), world, world.shot(shot).from),
  );
  expect(outside.toArray()).toEqual([1, 1, 0, 0]);
  expect([room.x < 0.6, cellar.x < room.x / 2, room.w > 0.05, cellar.z > 0, cellar.w]).toEqual([
    true,
    true,
    true,
    true,
    0,
  ]);
});

const folder = `${process.env.KARST_TEST_ASSETS}/models`;
test.skipIf(!existsSync(folder)).each(['Fox', 'Rogue_Hooded'])(
  '%s moves as three.js moves it at the origin',
  async (name) => {
    const loader = new GLTFLoader().register(() => ({ name: 'no pictures', loadTexture: async () => null }));
    const { scene: root, animations } = await loader.parseAsync(
      new Uint8Array(readFileSync(`${folder}/${name}.glb`)).buffer,
      '',
    );
    const mixer = new AnimationMixer(root);
    mixer.clipAction(animations.find(({ name }) => name.startsWith('Walk'))).play();
    const cornersAt = (seconds) => {
      mixer.setTime(seconds);
      root.updateMatrixWorld();
      const { min, max } = new Box3().setFromObject(root, true);
      return [...min.sub(root.position), ...max.sub(root.position)];
    };
    const expected = [0.1, 0.4].map(cornersAt);
    expect(expected[0]).not.toEqual(expected[1]);

    const models = new Models(openWorld({ density }), new Scene(), { step: 0 });
    models.add(root);
    root.position.set(1e7, 0, -1e7);
    models.update();
    expect([0.1, 0.4].map(cornersAt)).toEqual(
      expected.map((corners) => corners.map((at) => expect.closeTo(at, 3))),
    );
  },
);
