import { openWorld } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { WebGLRenderer } from 'three';
import { Color, Fog, PerspectiveCamera, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { meanColor, pixelAt, pixelsOf, psnr } from './support/pictures.ts';
import { hills, plain } from './support/recipes.ts';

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

  function viewOf(recipe, { scene = new Scene(), ...settings } = {}) {
    const camera = new PerspectiveCamera(60, 1.5, 0.1, 2000);
    const { renderer } = headless;
    const view = new WorldView(openWorld(recipe), {
      renderer,
      scene,
      camera,
      viewDistance: 150,
      ...settings,
    });
    onTestFinished(() => view.dispose());

    async function shoot(from, [dx, dy, dz]) {
      camera.position.set(...from);
      camera.lookAt(from[0] + dx, from[1] + dy, from[2] + dz);
      await view.ready();
      await headless.frame(() => view.render());
      return headless.read();
    }
    return { view, scene, shoot };
  }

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

  test('leaves nothing behind when disposed', async () => {
    const scene = new Scene();
    const visit = async () => {
      const { view, shoot } = viewOf(plain, { scene });
      await shoot([0, 2, 0], [0, 0, -1]);
      view.dispose();
      expect(() => view.render()).toThrow('disposed');
      return { ...headless.renderer.info.memory };
    };
    expect(await visit()).toEqual(await visit());
    expect(scene.children).toEqual([]);
    expect(scene.fogNode).toBe(null);
  });

  test('names what is missing or wrong, before it touches the scene', () => {
    const scene = new Scene();
    expect(() => viewOf(plain, { scene, camera: undefined })).toThrow('needs a Camera');
    expect(() => viewOf(plain, { scene, renderer: {} })).toThrow('needs a WebGPURenderer');
    expect(() => viewOf(plain, { scene, hour: Number.NaN })).toThrow('hour is NaN');
    expect(() => viewOf(plain, { scene, viewDistance: -1 })).toThrow('viewDistance');
    expect(scene.children).toEqual([]);
  });
});
