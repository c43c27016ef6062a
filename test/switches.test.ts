// Each switch changes the pixels that rays say it should, and no others. The rest are tested with what they switch:
// plants, post, materials, light, dark-places and unculled.
import { createHeadlessRenderer } from 'karst/node';
import { Mesh, MeshBasicMaterial, Ray, Sphere, SphereGeometry, Vector3 } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { islet } from './support/islet.ts';
import { pixelsOf } from './support/pictures.ts';
import { sunOf } from './support/sunlight.ts';
import { createView, PLAIN_LOOK } from './support/views.ts';

const [WIDTH, HEIGHT] = [60, 40];
const EYE = [30, 7, 0];
const BALL = new Sphere(new Vector3(38, 4, 0), 2);

describe.skipIf(lacksChromium)('on a shore, under a ball', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let plain: number[][];
  /** What each pixel shows, or nothing where that is in doubt. */
  let subjects: (string | undefined)[];

  async function shoot(switches) {
    const settings = { ...PLAIN_LOOK, viewDistance: 80, detail: 1, workers: 0, hour: 12, ...switches };
    const rig = createView(headless, islet, settings);
    const ball = new Mesh(new SphereGeometry(BALL.radius).translate(...BALL.center), new MeshBasicMaterial());
    rig.scene.add(Object.assign(ball, { castShadow: true }));
    const pixels = pixelsOf(await rig.shoot(EYE, [1, -0.35, 0]));
    subjects ??= subjectsOf(rig);
    rig.view.dispose();
    return pixels;
  }

  function subjectsOf({ view, scene, camera }) {
    const toSun = sunOf(scene);
    const eye = new Vector3(...EYE);
    return Array.from({ length: WIDTH * HEIGHT }, (_, i) => {
      const [x, y] = [((i % WIDTH) + 0.5) / WIDTH, (Math.floor(i / WIDTH) + 0.5) / HEIGHT];
      const way = new Vector3(2 * x - 1, 1 - 2 * y, 0.5).unproject(camera).sub(eye).normalize();
      const offBall = (from, along) => new Ray(from, along).distanceToPoint(BALL.center) - BALL.radius;
      if (offBall(eye, way) < 0.3) return offBall(eye, way) < -0.3 ? 'ball' : undefined;
      if (way.y > 0.02) return 'sky';
      const hit = view.world.raycast(EYE, way.toArray(), 50);
      if (!hit) return undefined;
      if (hit.point[1] < islet.water - 1) return 'water';
      const offShadow = offBall(new Vector3(...hit.point), toSun);
      if (hit.point[1] < -0.5 || Math.abs(offShadow) < 0.7) return undefined;
      return offShadow < 0 ? 'shade' : 'land';
    });
  }

  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT });
    plain = await shoot({});
  });
  afterAll(() => headless.dispose());

  test.each([
    [{ ground: false }, ['land', 'shade', 'water']],
    [{ water: false }, ['water']],
    [{ shadows: true }, ['shade']],
  ])('%j changes %j', async (switches, expected) => {
    const pixels = await shoot(switches);
    const hasChanged = (i) => pixels[i].some((value, at) => Math.abs(value - plain[i][at]) > 2);
    for (const subject of ['sky', 'ball', 'land', 'shade', 'water']) {
      const own = [...subjects.keys()].filter((i) => subjects[i] === subject);
      const share = own.filter(hasChanged).length / own.length;
      expect(own.length, subject).toBeGreaterThan(10);
      if (expected.includes(subject)) expect(share, subject).toBeGreaterThan(0.9);
      else expect(share, subject).toBe(0);
    }
  });
});
