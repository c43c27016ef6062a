import { defineWorld, field } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import {
  cameraProjectionMatrix,
  modelViewMatrix,
  positionGeometry,
  vec3,
  vec4,
  viewportSharedTexture,
} from 'three/tsl';
import {
  BackSide,
  BoxGeometry,
  BundleGroup,
  GreaterDepth,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshBasicNodeMaterial,
  PlaneGeometry,
  Sphere,
  Sprite,
  SpriteMaterial,
} from 'three/webgpu';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { colorAt, judge, SUNKEN_POSES } from './support/house-rays.ts';
import { COLORS, markedHouse } from './support/marked-house.ts';
import { pixelAt, psnr } from './support/pictures.ts';
import { createView, PLAIN_LOOK } from './support/views.ts';

const [WIDTH, HEIGHT] = [60, 40];
const HILL = [98, 0, 7];
const recipe = defineWorld({
  voxelSize: 1,
  density: field.y.min(field.sphere({ center: HILL, radius: 2.5 })),
});

const flat = (color, more = {}) => new MeshBasicMaterial({ color, fog: false, ...more });
const middleOf = (picture) => colorAt(picture, WIDTH / 2, HEIGHT / 2);
const at = (object, position) => {
  object.position.set(...position);
  return object;
};
const cube = (position, color, more = {}) =>
  at(new Mesh(new BoxGeometry(0.3, 0.3, 0.3), flat(color, more)), position);

/** Each shows, in whole or in part, to an eye in the hall that looks out of the door. */
const ODDITIES = {
  'a silhouette behind a wall': () => cube([0, 1, 5], COLORS.table, { depthFunc: GreaterDepth }),
  'a marker of fixed size': () => {
    const marker = new Sprite(new SpriteMaterial({ color: COLORS.table, sizeAttenuation: false }));
    marker.scale.setScalar(0.5);
    return at(marker, [3, 3, 20]);
  },
  'a mesh that its shader moves': () => {
    const mesh = new Mesh(new BoxGeometry(), new MeshBasicNodeMaterial({ color: COLORS.table }));
    const moved = vec4(positionGeometry.add(vec3(-4, 0, 0)), 1);
    mesh.material.vertexNode = cameraProjectionMatrix.mul(modelViewMatrix).mul(moved);
    mesh.geometry.boundingSphere = new Sphere(undefined, 6);
    return at(mesh, [2, 1, 7]);
  },
  'a thing in the doorway with an occlusion test': () =>
    Object.assign(cube([-2, 0.5, 3.1], COLORS.table), { occlusionTest: true }),
};

describe.skipIf(lacksChromium)('a house sunk into uncarved ground', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let opened: ReturnType<typeof createView>;
  let building: ReturnType<typeof opened.view.addBuilding>;
  let turns = '';
  const house = markedHouse();
  const things = new Group();

  beforeAll(async () => {
    headless = await createHeadlessRenderer({
      width: WIDTH,
      height: HEIGHT,
      reversedDepthBuffer: true,
    });
    const transcript = (frame) => (turns = frame);
    opened = createView(headless, recipe, { ...PLAIN_LOOK, sunPass: true, viewDistance: 40, transcript });
    // The ground runs through the hall at the height of a knee, and over the hatch.
    building = opened.view.addBuilding(at(house, [0, -0.5, 0]));
    opened.scene.add(things);
  });
  afterEach(() => {
    things.clear();
    opened.view.portals = true;
    house.position.x = 0;
    for (const door of building.doors) building.setOpen(door, true);
  });
  afterAll(() => {
    opened.view.dispose();
    return headless.dispose();
  });

  const look = (from, to) =>
    opened.shoot(
      from,
      to.map((value, axis) => value - from[axis]),
    );
  const lookInAtTheDoor = () => look([-2, 1, 7], [-2, 1, 0]);

  test.each(SUNKEN_POSES)('shows what rays see $name', async ({ from, to, telling }) => {
    const { counts, wrong } = judge(await look(from, to), opened.camera, house);
    expect(wrong.slice(0, 3)).toEqual([]);
    expect(counts[telling]).toBeGreaterThan(10);
  });

  test('does not cut a hill that stands before its door', async () => {
    house.position.x = 100;
    const pose = [
      [98, 1, 12],
      [98, 1, 0],
    ];
    const withHouse = await look(...pose);
    expect(turns).toMatch(/^ground.*^barrier\npunch/ms);
    house.position.x = 0;
    expect(pixelAt(withHouse, WIDTH / 2, HEIGHT / 2)).toEqual(
      pixelAt(await look(...pose), WIDTH / 2, HEIGHT / 2),
    );
  });

  test('hides what is blended behind it, and not what is blended before it', async () => {
    const spray = at(
      new Mesh(new PlaneGeometry(3, 3), flat(COLORS.table, { transparent: true })),
      [-2, 1, -20],
    );
    things.add(spray);
    expect(middleOf(await lookInAtTheDoor())).toBe('hall');
    spray.position.z = 5;
    expect(middleOf(await lookInAtTheDoor())).toBe('table');
  });

  test.each([
    ['out of a window', [-2, 1, 0], [-9, 1, 0]],
    ['in at the door and out of a window', [0.1, 1, 6.2], [-4.1, 1, 0]],
  ])('keeps true depth %s', async (_, from, to) => {
    const along = (metres) => {
      const share = metres / Math.hypot(...to.map((value, axis) => value - from[axis]));
      return from.map((value, axis) => value + share * (to[axis] - value));
    };
    // With no bounds it is drawn last, so it stands for any effect that reads depth.
    const probe = cube([0, 0, 0], COLORS.table, { transparent: true });
    probe.frustumCulled = false;
    const post = cube(along(12), COLORS.barrel);
    for (const object of [probe, post]) object.scale.setScalar(3);
    things.add(probe, post);
    at(probe, along(10));
    expect(middleOf(await look(from, to))).toBe('table');
    at(probe, along(14));
    expect(middleOf(await look(from, to))).toBe('barrel');
  });

  test("sorts the user's things into its rooms as they move, whatever their kind", async () => {
    const instances = new InstancedMesh(new BoxGeometry(0.6, 0.6, 0.6), flat(COLORS.barrel), 1);
    instances.setMatrixAt(0, new Matrix4());
    const kinds = [
      cube([0, 0, 0], COLORS.barrel),
      cube([0, 0, 0], COLORS.barrel, { transparent: true }),
      instances,
      new Sprite(new SpriteMaterial({ color: COLORS.barrel, fog: false })),
    ];
    for (const thing of kinds) {
      things.clear().add(Object.assign(thing, { name: 'cat' }));
      for (const z of [4, 3.1, 2]) {
        at(thing, [-2, 1, z]);
        expect(middleOf(await look([-2, 1, 5], [-2, 1, 0])), `${thing.type} at ${z}`).toBe('barrel');
        expect(middleOf(await look([-2, 1, 1], [-2, 1, 5])), `${thing.type} at ${z}`).toBe('barrel');
      }
      at(thing, [2, 1, -1]);
      await look([2, 1, -9], [2, 1, 0]);
      expect(turns, thing.type).not.toContain('cat');
    }
  });

  test('draws things that show through walls, and those in a bundle', async () => {
    things.add(cube([-2, 1, -6], COLORS.barrel, { depthTest: false }));
    expect(middleOf(await look([-2, 1, -2.5], [-2, 1, -9]))).toBe('barrel');
    things.clear().add(new BundleGroup().add(cube([-2, 1, -2], COLORS.table)));
    for (const _ of ['recorded', 'played again'])
      expect(middleOf(await look([-2, 1, 0], [-2, 1, -9]))).toBe('table');
  });

  test.each(Object.keys(ODDITIES))('culls no pixel of %s', async (name) => {
    const without = await look([-2, 1, -1], [-2, 1, 9]);
    things.add(ODDITIES[name]());
    const culled = await opened.draw();
    opened.view.portals = false;
    expect(psnr(culled, await opened.draw())).toBe(Infinity);
    expect(psnr(culled, without)).toBeLessThan(45);
  });

  test('keeps a skybox behind everything, and shows the rooms in their glass', async () => {
    const skybox = new Mesh(
      new BoxGeometry(1, 1, 1),
      flat(COLORS.table, { side: BackSide, depthWrite: false }),
    );
    things.add(Object.assign(at(skybox, [-2, 1, 7]), { renderOrder: -1, frustumCulled: false }));
    expect(middleOf(await lookInAtTheDoor())).toBe('hall');

    const glass = () =>
      new Mesh(
        new PlaneGeometry(0.4, 0.4),
        Object.assign(new MeshBasicNodeMaterial(), { backdropNode: viewportSharedTexture().rgb }),
      );
    things
      .clear()
      .add(at(glass(), [-3.5, 1, 2]).rotateY(Math.PI), at(glass(), [-1.6, 1, 8]).rotateY(Math.PI));
    expect(middleOf(await look([-2.4, 1, -1], [-3.5, 1, 2]))).toBe('hall');
    expect(turns.match(/^translucent/gm)).toHaveLength(2);
  });

  test('draws with translucent things switched off in the renderer', async () => {
    const before = await lookInAtTheDoor();
    await look([0, 9, 9], [0, 0, 0]);
    headless.renderer.transparent = false;
    const after = await lookInAtTheDoor().finally(() => (headless.renderer.transparent = true));
    expect(psnr(before, after)).toBe(Infinity);
  });

  test('tells when rooms come into sight and leave it', async () => {
    const news = [];
    const stop = opened.view.watchRooms({
      onShow: ({ cell }) => news.push(`+${cell}`),
      onHide: ({ cell }) => news.push(`-${cell}`),
    });
    building.setOpen('study', false);
    await look([-2, 1, -9], [-2, 1, 0]);
    await look([2, 1, 6], [6, 1, 0]);
    await look([-2, 1, -9], [-2, 1, 0]);
    stop();
    await lookInAtTheDoor();
    expect(news).toEqual(['+study', '-study']);
    expect(opened.view.roomAt([2, 1, 0])).toEqual({ building: building.id, cell: 'study' });
  });

  test('with culling frozen, shows from anywhere only what the old pose saw', async () => {
    await look([2, 1, 0], [2, 1, -9]);
    opened.view.isCullingFrozen = true;
    const frozen = await look([-2, 1, 0], [-2, 1, -9]);
    opened.view.isCullingFrozen = false;
    expect(middleOf(frozen)).toBe('outdoors');
    expect(middleOf(await opened.draw())).toBe('hall');
  });

  test('draws a clean frame after one whose replay threw', async () => {
    const before = await lookInAtTheDoor();
    const bomb = cube([-2, 1, 2], COLORS.table);
    bomb.onBeforeRender = () => {
      throw new Error('boom');
    };
    things.add(bomb);
    await expect(lookInAtTheDoor()).rejects.toThrow('boom');
    things.clear();
    expect(await lookInAtTheDoor()).toEqual(before);
    expect(headless.renderer.getRenderObjectFunction()).toBeNull();
  });
});
