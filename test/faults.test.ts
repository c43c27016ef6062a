// Faults that streamed worlds are known for, each provoked on a real renderer.
import { once } from 'node:events';
import { createHeadlessRenderer } from 'karst/node';
import { Color, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { lakeland } from './support/far-world.ts';
import { colorCount, pixelsOf, psnr } from './support/pictures.ts';
import { hills, plain } from './support/recipes.ts';
import * as views from './support/views.ts';

const SIZE = { width: 96, height: 64 };
const DOWN = [1, -1.5, 0];
const coarseHills = { ...hills, voxelSize: 2 };

const openView = (headless, recipe, settings) =>
  views.openView(headless, recipe, { ...views.PLAIN_LOOK, ...settings });
const magentaScene = () => Object.assign(new Scene(), { background: new Color('magenta') });
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** SwiftShader can drop a pixel between two triangles that the picture's edge clips, so the rim is not counted. */
function magentaIn(picture, rim = 6) {
  const { width, height } = picture;
  const isInside = (at, side) => at >= rim && at < side - rim;
  return pixelsOf(picture).filter(
    ([r, g, b], i) => r > 2 * g && b > 2 * g && isInside(i % width, width) && isInside(i / width, height),
  ).length;
}

/** Counts the buffers and textures that a device has made and not destroyed. */
function watch(device) {
  const live = { createBuffer: 0, createTexture: 0 };
  for (const method of Object.keys(live)) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => {
      const resource = create(descriptor);
      const destroy = resource.destroy.bind(resource);
      live[method]++;
      resource.destroy = () => {
        live[method]--;
        resource.destroy = destroy;
        destroy();
      };
      return resource;
    };
  }
  return () => ({ ...live });
}

describe.skipIf(lacksChromium)('a view', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let liveResources: ReturnType<typeof watch>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ ...SIZE, reversedDepthBuffer: true });
    liveResources = watch(headless.renderer.backend.device);
  });
  afterAll(() => headless.dispose());

  /** For tests that count, and do not look. */
  function shrink() {
    headless.resize(6, 4);
    onTestFinished(() => headless.resize(SIZE.width, SIZE.height));
  }

  test('shows no background through the ground in flight, with uploads spread over frames', async () => {
    const uploadBytes = 200_000;
    const settings = { scene: magentaScene(), uploadBytes, viewDistance: 400, detail: 1 };
    const { view, scene, aim, draw, shoot } = openView(headless, coarseHills, settings);
    await shoot([0, 40, 0], DOWN);
    const frames = [];
    const writeBuffer = vi.spyOn(headless.renderer.backend.device.queue, 'writeBuffer');
    onTestFinished(() => writeBuffer.mockRestore());
    const written = () =>
      sum(writeBuffer.mock.calls.map(([, , data, , size = data.length]) => size * data.BYTES_PER_ELEMENT));
    for (let x = 0; x < 200 || view.progress < 1; x += 5) {
      aim([Math.min(x, 200), 40, 0], DOWN);
      expect(magentaIn(await draw())).toBe(0);
      frames.push({ hasStandIn: scene.getObjectByName('karst sky').visible, written: written() });
      writeBuffer.mockClear();
    }
    // Nothing stood in for the ground, so a crack would have shown.
    expect(frames.filter(({ hasStandIn }) => !hasStandIn).length).toBeGreaterThan(30);
    const uploads = frames.map(({ written }) => written);
    expect(sum(uploads)).toBeGreaterThan(10 * uploadBytes);
    expect(Math.max(...uploads)).toBeLessThan(uploadBytes + 150_000);
  });

  test('shows none after a teleport, and is whole at once where an anchor waited', async () => {
    const settings = { scene: magentaScene(), uploadBytes: 500_000, viewDistance: 400, detail: 1 };
    const { view, scene, aim, draw, shoot } = openView(headless, coarseHills, settings);
    await shoot([0, 40, 0], DOWN);
    aim([5e4, 40, 0], DOWN);
    do expect(magentaIn(await draw())).toBe(0);
    while (view.progress < 1);

    const anchor = view.addAnchor([-1e7, 40, 0]);
    await anchor.ready();
    aim([-1e7, 40, 0], DOWN);
    const arrival = await draw();
    expect(scene.getObjectByName('karst sky').visible).toBe(false);
    anchor.release();
    expect(psnr(arrival, await shoot([-1e7, 40, 0], DOWN))).toBe(Infinity);
  });

  test('costs no more after 7 km than after 1, with a cache that fills early, and nothing to turn round', async () => {
    const budgetBytes = 6e6;
    const { view, aim, shoot } = openView(headless, coarseHills, {
      budgetBytes,
      viewDistance: 200,
      detail: 1,
    });
    shrink();
    const legs = [];
    for (let x = 0; x <= 7000; x += 87.5) {
      await shoot([x, 40, 0], DOWN);
      legs.push({ ...view.stats, resources: liveResources() });
    }
    const [early, late] = [legs.slice(10, 30), legs.slice(-20)];
    const total = (some, figure) => sum(some.map((leg) => leg[figure]));
    expect(Math.min(...early.map(({ meshBytes }) => meshBytes))).toBeGreaterThan(0.9 * budgetBytes);
    expect(Math.max(...late.map(({ meshBytes }) => meshBytes))).toBeLessThanOrEqual(budgetBytes);
    expect(late.at(-1)).toMatchObject({ bytes: legs[0].bytes, resources: legs[1].resources });
    for (const figure of ['uploadedBytes', 'triangles']) {
      expect(total(late, figure)).toBeLessThan(1.2 * total(early, figure));
    }

    for (const towards of [
      [-1, 0, 0],
      [0, 0, 1],
      [0, 0, -1],
    ]) {
      aim([7000, 40, 0], towards);
      await headless.frame(() => view.render());
      expect([view.progress, view.stats.uploadedBytes]).toEqual([1, 0]);
    }
  });

  test('survives resizing, odd sizes and other pixel ratios, and leaks no target', async () => {
    onTestFinished(() => headless.resize(SIZE.width, SIZE.height));
    const { draw, shoot } = views.openView(headless, coarseHills, { scene: magentaScene(), detail: 1 });
    const before = await shoot([0, 40, 0], DOWN);
    const resources = [];
    const sizes = [
      [72, 48],
      [65, 43],
      [41, 27, 1.5],
      [128, 85, 0.5],
      [SIZE.width, SIZE.height],
    ];
    for (let round = 0; round < 4; round++) {
      for (const [width, height, ratio = 1] of sizes) {
        headless.resize(width, height, ratio);
        const picture = await draw();
        expect([picture.width, magentaIn(picture)]).toEqual([Math.floor(width * ratio), 0]);
        expect(colorCount(picture)).toBeGreaterThan(100);
      }
      resources.push(liveResources());
    }
    expect(psnr(before, await draw())).toBe(Infinity);
    expect(resources.at(-1)).toEqual(resources[0]);
  });

  test('draws the same world again after its device is lost, by the recovery in the manual', async () => {
    const doomed = await createHeadlessRenderer({ ...SIZE, reversedDepthBuffer: true });
    const settings = { viewDistance: 600, detail: 1 };
    const { view, scene, camera, shoot } = openView(doomed, lakeland, settings);
    const pose = [
      [0, view.world.ground.heightAt(0, 0) + 40, 0],
      [1, -0.3, 0],
    ];
    const before = await shoot(...pose);
    expect(Math.min(view.stats.chunks, view.stats.patches)).toBeGreaterThan(0);
    const { device } = doomed.renderer.backend;
    device.destroy();
    await device.lost;
    camera.position.x += 5000;
    view.render();

    view.dispose();
    await doomed.renderer.dispose();
    const after = await openView(headless, lakeland, { ...settings, scene }).shoot(...pose);
    expect(colorCount(after)).toBeGreaterThan(500);
    expect(psnr(before, after)).toBe(Infinity);
  });

  test('keeps the haze when it is opened before the last one is disposed', async () => {
    const first = openView(headless, plain, { viewDistance: 30 });
    const before = await first.shoot([0, 2, 0], [1, 0, 0]);
    const second = openView(headless, plain, { viewDistance: 30, scene: first.scene });
    first.view.dispose();
    expect(psnr(before, await second.shoot([0, 2, 0], [1, 0, 0]))).toBe(Infinity);
  });

  test('draws nothing until its renderer is ready, and can leave the ground out', async () => {
    const { view, shoot } = openView(headless, plain, { viewDistance: 30, ground: false });
    const isReady = vi.spyOn(headless.renderer, 'initialized', 'get').mockReturnValue(false);
    view.render();
    isReady.mockRestore();
    expect(view.stats.draws).toBe(0);
    await shoot([0, 2, 0], DOWN);
    expect(view.stats.draws).toBeGreaterThan(0);
    expect(view.stats.triangles).toBe(0);
  });

  test('leaves no worker, buffer or listener behind, twenty times over', { timeout: 120_000 }, async () => {
    const exits = [];
    const onWorker = (worker) => exits.push(once(worker, 'exit'));
    process.on('worker', onWorker);
    onTestFinished(() => void process.off('worker', onWorker));

    const scene = new Scene();
    const listenersOn = (target) => sum(Object.values(target._listeners ?? {}).map(({ length }) => length));
    async function visit(open = openView) {
      const { view, camera, shoot } = open(headless, plain, { scene, viewDistance: 10, workers: 1 });
      await shoot([0, 2, 0], DOWN);
      view.dispose();
      expect(() => view.render()).toThrow('disposed');
      expect(() => view.addLamp()).toThrow('disposed');
      const listeners = [scene, camera, headless.renderer.getCanvasTarget()].map(listenersOn);
      return { listeners, resources: liveResources(), memory: { ...headless.renderer.info.memory } };
    }
    // The first and the last have shadows and every pass. three.js keeps some things that the first makes.
    const inFull = (headless, recipe, settings) =>
      views.openView(headless, recipe, { ...settings, post: true });
    const first = await visit(inFull);
    // Building shaders is slow, so most go before their first frame: at once, or when they are ready.
    for (let i = 2; i < 20; i++) {
      if (i % 6 === 0) await visit();
      else {
        const { view } = openView(headless, plain, { scene, viewDistance: 10, workers: 1 });
        if (i % 3 === 0) await view.ready();
        view.dispose();
      }
    }
    expect(await visit(inFull)).toEqual(first);
    expect(await Promise.all(exits)).toHaveLength(20);
    expect([scene.children, scene.fogNode]).toEqual([[], null]);
  });
});
