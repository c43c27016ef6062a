import { createHeadlessRenderer } from 'karst/node';
import {
  BoxGeometry,
  Color,
  CubeRenderTarget,
  DataUtils,
  HalfFloatType,
  LinearMipmapLinearFilter,
  LinearToneMapping,
  Mesh,
  MeshBasicMaterial,
  NoToneMapping,
  PerspectiveCamera,
  RenderTarget,
  Scene,
} from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Clock } from '../src/three/frame/clock.ts';
import { Output } from '../src/three/post/output.ts';
import { planPost } from '../src/three/post/settings.ts';
import { lacksChromium } from './support/browser.ts';
import { colorCount, pixelAt, psnr } from './support/pictures.ts';

const [WIDTH, HEIGHT] = [96, 64];
const grey = (radiance) => new Color(radiance, radiance, radiance);
const greenAt = (picture, x, y) => pixelAt(picture, x, y)[1];

function box(radiance, size, position) {
  const mesh = new Mesh(new BoxGeometry(...size), new MeshBasicMaterial({ color: grey(radiance) }));
  mesh.position.set(...position);
  return mesh;
}

test('a wrong setting is named', () => {
  expect(() => planPost({ quality: 'hihg' })).toThrow('"high"');
  expect(() => planPost({ bloom: 1 })).toThrow('bloom is 1');
  expect(() => planPost({ renderScale: 0 })).toThrow('renderScale is 0');
  expect(() => planPost({ frameRate: '60' })).toThrow('frameRate is "60"');
});

describe.skipIf(lacksChromium).each([
  { antialias: false, reversedDepthBuffer: false },
  { antialias: true, reversedDepthBuffer: true },
])('a frame with %o', (parameters) => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT, ...parameters });
  });
  afterAll(() => headless.dispose());

  function stage(settings, ...objects) {
    const { renderer } = headless;
    const scene = Object.assign(new Scene(), { background: grey(0.1) });
    for (const object of objects) scene.add(object);
    const camera = new PerspectiveCamera(60, WIDTH / HEIGHT, 0.1, 1000);
    const clock = new Clock();
    const output = new Output(renderer, camera, clock, planPost(settings));
    onTestFinished(() => output.dispose());
    async function draw(seconds = 0) {
      clock.step = seconds;
      await headless.frame(() => {
        output.fit();
        output.present(() => renderer.render(scene, camera));
      });
      return headless.read();
    }
    return { scene, output, draw };
  }

  test('darkens where a wall meets the floor, and neither open floor nor sky', async () => {
    // All is as bright as the background, so that only occlusion shows.
    const corner = [box(0.1, [40, 1, 40], [0, -1.5, 0]), box(0.1, [40, 2, 1], [0, 0, -5.5])];
    const picture = await stage({ post: false, ssao: true }, ...corner).draw();
    const [sky, wall, crease, floor] = [5, 25, 43, 60].map((y) => greenAt(picture, 48, y));
    expect([sky, wall, floor]).toEqual([89, 89, 89]);
    expect(crease).toBeLessThan(80);
  });

  test('resizes and scales without a leak, and comes back to the same picture', async () => {
    const { memory } = headless.renderer.info;
    const slab = box(2, [2, 1, 1], [0, -1, -4]).rotateZ(0.3);
    await stage({ post: false }, slab).draw();
    const before = memory.textures;
    const { output, draw } = stage({ renderScale: 0.75 }, slab);
    const first = await draw();
    const textures = memory.textures;
    expect([output.target.width, output.target.height]).toEqual([72, 48]);
    expect(greenAt(first, 48, 46) - greenAt(first, 48, 16)).toBeGreaterThan(100);
    for (const size of [
      [200, 131],
      [1, 1],
      [3, 90],
      [WIDTH, HEIGHT],
    ]) {
      headless.resize(...size);
      await draw();
    }
    expect(psnr(first, await draw())).toBe(Infinity);
    expect(memory.textures).toBe(textures);
    output.dispose();
    expect(memory.textures).toBe(before);
  });

  test('shares a screen with another, whatever the renderer clears', async () => {
    const { renderer } = headless;
    onTestFinished(() => {
      renderer.autoClearDepth = true;
      renderer.setViewport(0, 0, WIDTH, HEIGHT);
    });
    renderer.autoClearDepth = false;
    const slab = box(1, [50, 50, 1], [0, 0, -4]);
    const [left, right] = [stage({ post: false }, slab), stage({ post: false })];
    await left.draw();
    slab.position.z = -8;
    renderer.setViewport(0, 0, WIDTH / 2, HEIGHT);
    await left.draw();
    renderer.setViewport(WIDTH / 2, 0, WIDTH / 2, HEIGHT);
    const picture = await right.draw();
    expect([greenAt(picture, 24, 32), greenAt(picture, 72, 32)]).toEqual([255, 89]);
    expect([left.output.target.width, renderer.autoClear, renderer.autoClearDepth]).toEqual([
      WIDTH / 2,
      true,
      false,
    ]);
  });

  test('goes to the face and the mipmap that the caller chose', async () => {
    const { renderer } = headless;
    const cube = new CubeRenderTarget(16, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
    onTestFinished(() => {
      renderer.setRenderTarget(null);
      cube.dispose();
    });
    const { output, draw } = stage({ post: false });
    renderer.setRenderTarget(cube, 3, 1);
    await draw();
    expect([renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel(), output.target.width]).toEqual([
      3, 1, 8,
    ]);
  });

  if (parameters.antialias) return;

  test('glows around a lamp, less with distance, and leaves an even picture alone', async () => {
    const lamp = box(40, [1, 1, 0.1], [-3, 2, -10]);
    const { draw } = stage({ post: false, bloom: true }, lamp);
    const picture = await draw();
    const [near, far, mirrored] = [
      [38, 21],
      [48, 21],
      [31, 43],
    ].map(([x, y]) => greenAt(picture, x, y));
    expect(near).toBeGreaterThan(far + 5);
    expect(near).toBeGreaterThan(mirrored + 10);
    lamp.visible = false;
    expect(greenAt(await draw(), 38, 21)).toBe(89);
  });

  test('adapts halfway to the dark, is dazzled on leaving it, and recovers by the clock', async () => {
    const { scene, draw } = stage({ post: false, exposure: true });
    const seenIn = async (radiance, seconds) => {
      scene.background = grey(radiance);
      return new Color().setStyle(`rgb(${pixelAt(await draw(seconds), 48, 32)})`).g;
    };
    expect(await seenIn(0.15, 0)).toBeCloseTo(0.15, 2);
    expect(await seenIn(0.15 / 16, 0)).toBeCloseTo(0.15 / 4, 2);
    expect(await seenIn(0.15, 0.01)).toBeGreaterThan(0.55);
    const inOneStep = await seenIn(0.15, 0.8);
    expect(inOneStep).toBeGreaterThan(0.2);
    expect(inOneStep).toBeLessThan(0.3);

    await seenIn(0.15 / 16, 0);
    for (let frame = 0; frame < 8; frame++) await seenIn(0.15, 0.1);
    expect(await seenIn(0.15, 0.01)).toBeCloseTo(inOneStep, 2);
  });

  test("rolls highlights off, unless the renderer has a curve of its own, and keeps a caller's target linear", async () => {
    const { renderer } = headless;
    const target = new RenderTarget(32, 32, { type: HalfFloatType });
    onTestFinished(() => {
      renderer.toneMapping = NoToneMapping;
      renderer.setRenderTarget(null);
      target.dispose();
    });
    const { scene, draw } = stage({ quality: 'low', exposure: false });
    scene.background = grey(2);
    expect(greenAt(await draw(), 48, 32)).toBeCloseTo(242, -0.5);
    renderer.toneMapping = LinearToneMapping;
    expect(greenAt(await draw(), 48, 32)).toBeGreaterThan(253);
    renderer.setRenderTarget(target);
    await draw();
    const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 32, 1);
    expect(DataUtils.fromHalfFloat(red)).toBe(2);
  });

  test('smooths edges without multisampling', async () => {
    const slab = box(1, [9, 1, 0.01], [0, 0, -4]).rotateZ(0.15);
    const shadesAlongEdge = (picture) =>
      new Set(Array.from({ length: 200 }, (_, i) => greenAt(picture, 38 + (i % 20), 20 + i / 20) >> 4)).size;
    expect(colorCount(await stage({ post: false }, slab).draw())).toBe(2);
    expect(shadesAlongEdge(await stage({ quality: 'low' }, slab).draw())).toBeGreaterThan(5);
  });
});
