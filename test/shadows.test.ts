import { defineWorld, field, heightOps, ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import {
  Box3,
  BoxGeometry,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Ray,
  Sphere,
  Vector3,
} from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { addSunSheet, agreement, sunOf } from './support/sunlight.ts';
import { openView } from './support/views.ts';

const FAR = 1e7;
/** A ball of rock in the air near the origin, and one 10,000 km out. */
const balls = [0, FAR].map((at) => new Sphere(new Vector3(at - 13, 20, at + 12), 3));
const rocks = balls.map(({ center, radius }) => field.sphere({ center: center.toArray(), radius }));
const floatingRocks = defineWorld({ density: rocks[0].min(rocks[1]) });

function expectAgreement(pixels, isShaded) {
  const { sun, shade, shadedShare } = agreement(pixels, isShaded);
  expect(shadedShare).toBeGreaterThan(0.05);
  expect(shadedShare).toBeLessThan(0.9);
  expect(Math.min(sun, shade)).toBeGreaterThan(0.92);
}

describe.skipIf(lacksChromium).each([false, true])(
  'shadows, with reversed depth %s',
  (reversedDepthBuffer) => {
    let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
    beforeAll(async () => {
      headless = await createHeadlessRenderer({ width: 72, height: 48, reversedDepthBuffer });
      headless.renderer.highPrecision = true;
    });
    afterAll(() => headless.dispose());

    function rigOf(recipe, settings) {
      const rig = openView(headless, recipe, { hour: 14, clouds: 0, viewDistance: 60, ...settings });
      return { ...rig, survey: addSunSheet(rig) };
    }

    test('ground and meshes that the camera cannot see cast where rays say, anywhere in the world', async () => {
      const { scene, view, survey } = rigOf(floatingRocks);
      const crate = new Mesh(new BoxGeometry(2, 1, 3), new MeshBasicMaterial());
      // Seen from the sun, a sheet shows its front, with which three.js would not cast.
      const awning = new Mesh(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2), crate.material);
      const ghost = new Mesh(new BoxGeometry(30, 1, 30), crate.material);
      crate.castShadow = awning.castShadow = true;
      scene.add(crate, awning, ghost);

      for (const [i, at] of [0, FAR].entries()) {
        crate.position.set(at - 3, 12, at + 9);
        awning.position.set(at - 12, 12, at + 4);
        ghost.position.set(at, 15, at);
        const pixels = await survey([at + 0.3, 9, at], 0);
        expect(view.stats.chunks).toBe(0);
        const boxes = [crate, awning].map((mesh) => new Box3().setFromObject(mesh));
        const toSun = sunOf(scene);
        const hitsBall = (point) => new Ray(point, toSun).intersectsSphere(balls[i]);
        const hitsBox = (box) => (point) => new Ray(point, toSun).intersectsBox(box);
        const tests = [hitsBall, ...boxes.map(hitsBox)];
        expectAgreement(pixels, (point) => tests.some((hits) => hits(point)));
        for (const hits of tests) expect(agreement(pixels, hits).shade).toBeGreaterThan(0.7);
      }
    });

    if (!reversedDepthBuffer) return;

    test('a shadow keeps still while the camera steps between texels', async () => {
      const { survey } = rigOf(floatingRocks);
      // From 9 m up, this step is exactly one pixel, and 1.9 texels.
      const step = (2 * 9 * Math.tan(Math.PI / 6)) / 48;
      const straightDown = [0, -1, -1e-9];
      const before = await survey([FAR, 9, FAR], 0, straightDown);
      const after = await survey([FAR + step, 9, FAR], 0, straightDown);
      // Pixels near the picture's sides are fading into the next cascade.
      const shifts = after.flatMap(({ level }, i) =>
        Math.abs((i % 72) - 36) < 20 ? Math.abs(level - before[i + 1].level) : [],
      );
      expect(new Set(before.map(({ level }) => level)).size).toBeGreaterThan(10);
      expect(Math.max(...shifts)).toBeLessThan(4);
    });

    test('nothing is shaded with shadows off, and no map is drawn at night', async () => {
      const off = rigOf(floatingRocks, { shadows: false });
      const levels = (await off.survey([0, 9, 0], 0)).map(({ level }) => level);
      expect(Math.min(...levels)).toBeGreaterThan(100);

      const { scene, view, survey } = rigOf(floatingRocks);
      const crate = Object.assign(new Mesh(new BoxGeometry(), new MeshBasicMaterial()), { castShadow: true });
      let casts = 0;
      crate.onBeforeRender = () => casts++;
      crate.position.y = 10;
      scene.add(crate);
      await survey([0, 9, 0], 0);
      expect(casts).toBeGreaterThan(1);
      casts = 0;
      view.hour = 1;
      await survey([0, 9, 0], 0);
      expect(casts).toBe(0);
    });

    test('mountains shade what lies kilometres behind them, where rays say, as the hours pass', async () => {
      const height = [heightOps.landform({ hills: 0, detail: 0, mountains: 900, wavelength: 9000 })];
      const { scene, view, survey } = rigOf({ ops: [ops.terrain({ height })] }, { ground: false });
      const { ground } = view.world;
      // The map is as fine as the picture is tall.
      headless.resize(15, 220);
      onTestFinished(() => headless.resize(72, 48));
      for (const [at, hour] of [
        [0, 18],
        [0, 6.2],
        [FAR + 12_000, 18.3],
      ]) {
        view.hour = hour;
        const pixels = (await survey([at, 1950, at], 250)).filter((_, i) => i % 7 === 0);
        const toSun = sunOf(scene);
        const distances = Array.from({ length: 80 }, (_, i) => i * 100);
        expectAgreement(
          pixels,
          (point) => {
            const ray = distances.map((distance) => point.clone().addScaledVector(toSun, distance).toArray());
            return ground.heightsAt(ray).some((land, i) => land > ray[i][1]);
          },
          0.85,
        );
      }
    });
  },
);
