import { heightOps, openWorld, ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { WebGLRenderer } from 'three';
import {
  Color,
  Fog,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
} from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { meanColor, pixelAt, pixelsOf, psnr } from './support/pictures.ts';
import { hills, plain } from './support/recipes.ts';
import { openView } from './support/views.ts';

test('the classic renderer is refused, with the fix', () => {
  // The real constructor needs a GL context, and sets only this flag before it asks for one.
  const renderer = Object.assign(Object.create(WebGLRenderer.prototype), { isWebGLRenderer: true });
  const options = { renderer, scene: new Scene(), camera: new PerspectiveCamera() };
  expect(() => new WorldView(openWorld(plain), options)).toThrow("use WebGPURenderer from 'three/webgpu'");
});

describe.skipIf(lacksChromium)('a view', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: 96, height: 64 });
  });
  afterAll(() => headless.dispose());

  const viewOf = (recipe, settings) => openView(headless, recipe, { quality: 'low', clouds: 0, ...settings });

  const brightness = (picture) => meanColor(picture).reduce((sum, channel) => sum + channel) / 3;

  test('draws sky above and ground below, and culls what is behind it', async () => {
    const { view, shoot } = viewOf(plain);
    const picture = await shoot([0, 2, 0], [0, 0, -1]);
    const [sky, ground] = [pixelAt(picture, 48, 24), pixelAt(picture, 48, 60)];
    expect(sky[2]).toBeGreaterThan(sky[1]);
    expect(ground[1]).toBeGreaterThan(ground[2] * 1.3);
    expect(view.progress).toBe(1);
    expect(view.stats.draws).toBe(2);
    expect(view.stats.triangles).toBeGreaterThan(1000);

    await shoot([0, 2, 0], [0, 1, -0.1]);
    expect(view.stats).toMatchObject({ triangles: 0, chunks: 0, draws: 1 });
  });

  test('draws a place the same after a journey, which reuses its buffers', async () => {
    const { shoot } = viewOf(hills);
    const before = await shoot([0, 40, 0], [1, -1, 0]);
    const elsewhere = await shoot([3000, 40, 500], [1, -1, 0]);
    expect(psnr(before, elsewhere)).toBeLessThan(35);
    expect(psnr(before, await shoot([0, 40, 0], [1, -1, 0]))).toBe(Infinity);
  });

  test('is as fine and as steady at 10,000 km as at the origin', async () => {
    const { shoot } = viewOf(plain);
    const grain = (picture) => {
      const greens = pixelsOf(picture).map(([, green]) => green);
      return greens.slice(1).reduce((sum, green, i) => sum + Math.abs(green - greens[i]), 0);
    };
    const down = [0, -1, -0.5];
    const home = await shoot([0, 1, 0], down);
    for (const far of [1e7, -1e7]) {
      // The ground's local origin moves between the first two, which are a fifth of a millimetre apart.
      const here = await shoot([far + 31.9999, 1, far], down);
      const beside = await shoot([far + 32.0001, 1, far], down);
      const stepOn = await shoot([far + 32.1, 1, far], down);
      expect(grain(here)).toBeGreaterThan(grain(home) / 2);
      expect(psnr(here, beside)).toBeGreaterThan(48);
      expect(psnr(here, stepOn)).toBeLessThan(40);
    }
  });

  test("keeps the user's objects steady at 10,000 km, given the one line", async () => {
    const { scene, shoot } = viewOf(plain);
    const parts = [new SphereGeometry(0.2), new MeshStandardMaterial({ color: 'red' })];
    const [ball, balls] = [new Mesh(...parts), new InstancedMesh(...parts, 1)];
    balls.setMatrixAt(0, new Matrix4().makeTranslation(0.5, 0, 0));
    scene.add(ball, balls);
    headless.renderer.highPrecision = true;
    onTestFinished(() => {
      headless.renderer.highPrecision = false;
    });

    async function redPixelsAt(at) {
      for (const object of [ball, balls]) object.position.set(at, 1, at - 1.5);
      const picture = await shoot([at + 0.1, 1, at], [0, 0, -1]);
      return pixelsOf(picture).map(([red, green]) => red > 2 * green);
    }
    const home = await redPixelsAt(0);
    expect(home.filter(Boolean).length).toBeGreaterThan(300);
    for (const at of [1e7 + 0.37, -1e7 - 0.81]) expect(await redPixelsAt(at)).toEqual(home);
  });

  test('draws a lake from above and from under its surface', async () => {
    const lakeBed = ops.terrain({
      height: [heightOps.landform({ base: 10, hills: 0, mountains: 0, detail: 0 })],
    });
    const { view, shoot } = viewOf({ ops: [lakeBed], water: 16 }, { viewDistance: 60 });
    for (const [from, towards] of [
      [
        [0, 20, 0],
        [0, -1, -1],
      ],
      [
        [0, 13, 0],
        [0, 0.2, -1],
      ],
    ]) {
      const picture = await shoot(from, towards);
      // The bed is sand, which is what the foot of either picture would show with no water before it.
      for (const [red, green, blue] of [meanColor(picture), pixelAt(picture, 48, 62)]) {
        expect(Math.min(green, blue)).toBeGreaterThan(red);
        expect(Math.max(green, blue)).toBeLessThan(150);
      }
      expect(view.stats.draws).toBe(3);
    }
  });

  test('lights the near part of a hall, and fades its far end into its fog, whatever the background', async () => {
    const hall = { strata: { layers: [{ name: 'hall', ops: [ops.air()] }] } };
    const scene = Object.assign(new Scene(), { background: new Color('magenta') });
    const picture = await viewOf(hall, { scene, caveDistance: 50 }).shoot([100, -58, 0], [1, 0, 0]);
    expect([...pixelAt(picture, 48, 28)].slice(0, 3)).toEqual([0x0e, 0x10, 0x14]);
    expect(pixelAt(picture, 48, 62)[0]).toBeGreaterThan(35);
  });

  test('follows the hour', async () => {
    const { view, shoot } = viewOf(plain, { hour: 12 });
    const noon = await shoot([0, 2, 0], [0, -1, -1]);
    view.hour = 0;
    expect(brightness(await shoot([0, 2, 0], [0, -1, -1]))).toBeLessThan(brightness(noon) / 3);
    expect(() => (view.hour = 25)).toThrow('hour is 25');
  });

  test("keeps the scene's own background and fog", async () => {
    const scene = Object.assign(new Scene(), { background: new Color('red'), fog: new Fog('blue', 0, 1) });
    const picture = await viewOf(plain, { scene }).shoot([0, 2, 0], [0, 0, -1]);
    expect(pixelAt(picture, 48, 5)).toEqual([255, 0, 0]);
    expect(pixelAt(picture, 48, 60)).toEqual([0, 0, 255]);
  });

  test("shows no gap in any frame of steady digging on a chunk's corner", async () => {
    const scene = Object.assign(new Scene(), { background: new Color('magenta') });
    const { view, shoot, draw } = viewOf(plain, { scene, workers: 0, viewDistance: 30 });
    const pictures = [await shoot([1, 5, 2], [-1, -5, -2])];
    for (let frame = 0; frame < 24; frame++) {
      view.world.edit({ op: 'dig', shape: 'sphere', center: [0, 0, 0], radius: 1 + frame / 12 });
      pictures.push(await draw());
    }
    const isGap = ([red, green, blue]) => Math.min(red, blue) > green + 40;
    expect(pictures.flatMap((picture) => pixelsOf(picture).filter(isGap))).toEqual([]);
    expect(new Set(pictures.map((picture) => `${pixelsOf(picture)}`)).size).toBeGreaterThan(2);
  });

  test('names what is missing or wrong, before it touches the scene', () => {
    const scene = new Scene();
    expect(() => viewOf(plain, { scene, camera: undefined })).toThrow('needs a Camera');
    expect(() => viewOf(plain, { scene, renderer: {} })).toThrow('needs a WebGPURenderer');
    expect(() => viewOf(plain, { scene, hour: Number.NaN })).toThrow('hour is NaN');
    expect(() => viewOf(plain, { scene, viewDistance: -1 })).toThrow('viewDistance');
    expect(() => viewOf(plain, { scene, uploadBytes: 0 })).toThrow('uploadBytes is 0');
    expect(scene.children).toEqual([]);
  });
});
