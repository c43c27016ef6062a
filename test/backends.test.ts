import { PerspectiveCamera } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BACKENDS, lacksChromium, launchBrowser, openPage } from './support/browser.ts';
import { judge, SUNKEN_POSES } from './support/house-rays.ts';
import { markedHouse } from './support/marked-house.ts';
import { colorCount, pixelAt, pixelsOf, psnr } from './support/pictures.ts';
import { plain } from './support/recipes.ts';
import { servePage } from './support/serve-page.ts';

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

let url: string;

beforeAll(async () => {
  const page = await servePage('test/page');
  url = page.url;
  return page.close;
});

describe.skipIf(lacksChromium).each(BACKENDS)('on %s', (backend) => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser(backend);
  });
  afterAll(() => browser.close());

  async function draw(scene, argument) {
    const { page, errors } = await openPage(browser, url);
    const drawn = await page.evaluate(([scene, argument]) => window[scene](argument), [scene, argument]);
    await page.close();
    expect(errors).toEqual([]);
    expect(drawn.backend).toBe(backend);
    return drawn;
  }

  test('the pool draws ordered subsets as plain meshes would, while it frees, reuses and grows', async () => {
    const { results } = await draw('drawPoolFrames', [
      { add: [0, 1, 2, 13], lists: [[0, 1, 2, 13], []] },
      { lists: [[13, 2, 1, 0], []] },
      {
        remove: [1, 2],
        add: [14, 25],
        lists: [
          [25, 0, 14],
          [14, 13],
        ],
      },
      {
        add: range(26, 108),
        lists: [
          [0, ...range(25, 108).reverse()],
          [13, 40, 14, 41, 28],
        ],
      },
      { remove: range(30, 60), add: range(1, 13), lists: [range(0, 15), [107, 60, 1]] },
    ]);
    for (const { fromPool, plain } of results) {
      expect(colorCount(plain)).toBeGreaterThan(4);
      expect(psnr(fromPool, plain)).toBe(Infinity);
    }
    expect(psnr(results[0].fromPool, results[1].fromPool)).toBeLessThan(45);

    const [first, , reused, grown, reusedAgain] = results.map(({ bytes }) => bytes);
    expect(reused).toBe(first);
    expect(grown).toBeGreaterThan(first);
    expect(reusedAgain).toBe(grown);
  });

  test("the user's meshes are lit, and sort with the ground and a sunken house, in either depth direction", async () => {
    const isRed = ([r, g, b]) => r > 80 && r > 2 * g && r > 2 * b;
    const isBlue = ([r, g, b]) => b > 3 * r && b > 3 * g;
    const pictures = [];
    const poses = SUNKEN_POSES.filter(({ name }) => /hatch$|^out of the door|^in from nearer/.test(name));
    const house = markedHouse().translateY(-0.5);
    house.traverse((node) => /^(cell|portal)_/.test(node.name) && node.layers.disableAll());
    house.updateMatrixWorld();
    for (const parameters of [undefined, { reversedDepthBuffer: true }]) {
      const { picture, reversed, without, links, ofHouse } = await draw('drawBalls', {
        recipe: plain,
        parameters,
        poses,
      });
      expect(reversed).toBe(Boolean(parameters));
      expect(isRed(pixelAt(picture, 64, 40))).toBe(true);
      expect(isRed(pixelAt(picture, 64, 57))).toBe(false);
      expect(pixelsOf(picture).some(isBlue)).toBe(false);
      // The red ball's shadow lies to its right.
      expect(pixelAt(picture, 79, 47)[1]).toBeLessThan(0.85 * pixelAt(picture, 46, 47)[1]);
      for (const later of without)
        expect(pixelAt(later, 79, 47)[1]).toBeGreaterThan(0.95 * pixelAt(later, 46, 47)[1]);
      expect(links).toBe(0);
      pictures.push(picture);
      poses.forEach(({ name, from, to }, i) => {
        const camera = new PerspectiveCamera(50, picture.width / picture.height)
          .translateX(from[0])
          .translateY(from[1])
          .translateZ(from[2]);
        camera.lookAt(...to);
        camera.updateMatrixWorld();
        expect(judge(ofHouse[i], camera, house).wrong.slice(0, 3), name).toEqual([]);
      });
    }
    expect(psnr(...pictures)).toBeGreaterThan(45);
  });
});
