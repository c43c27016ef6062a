import { defineWorld, field, heightOps, ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { readHdri } from 'karst/three';
import {
  Box3,
  BoxGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshStandardMaterial,
  NoToneMapping,
  PlaneGeometry,
  Ray,
  ReinhardToneMapping,
  Scene,
  Sphere,
  SphereGeometry,
  Vector3,
} from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { paintPanorama, toHdr } from './support/panoramas.ts';
import { changesBetween, colorCount, meanColor, pixelAt, psnr } from './support/pictures.ts';
import { addSunSheet, agreement, sunOf } from './support/sunlight.ts';
import { createView, openView } from './support/views.ts';

const [WIDTH, HEIGHT] = [72, 48];
const FAR = 1e7;
/** A ball of rock in the air near the origin, and one 10,000 km out. */
const balls = [0, FAR].map((at) => new Sphere(new Vector3(at - 13, 20, at + 12), 3));
const rocks = balls.map(({ center, radius }) => field.sphere({ center: center.toArray(), radius }));
const floatingRocks = defineWorld({ density: rocks[0].min(rocks[1]) });

/** They hide and shade one another. */
const knolls = defineWorld({ density: field.fbm2({ wavelength: 14, octaves: 1 }).mul(6).add(field.y) });

const black = new MeshBasicMaterial({ color: 'black' });
const casting = (geometry) => Object.assign(new Mesh(geometry, black), { castShadow: true });
const middleOf = (picture) => pixelAt(picture, WIDTH / 2, HEIGHT / 2);
const strongestOf = (color) => color.indexOf(Math.max(...color));

function expectAgreement(pixels, isShaded) {
  const { sun, shade, shadedShare } = agreement(pixels, isShaded);
  expect(shadedShare).toBeGreaterThan(0.05);
  expect(shadedShare).toBeLessThan(0.9);
  expect(Math.min(sun, shade)).toBeGreaterThan(0.9);
}

describe.skipIf(lacksChromium)('light', () => {
  const renderers = new Map();
  afterAll(() => Promise.all([...renderers.values()].map((headless) => headless.dispose())));

  async function rigOf(recipe, { reversedDepthBuffer = true, ...settings } = {}, open = openView) {
    const headless =
      renderers.get(reversedDepthBuffer) ??
      (await createHeadlessRenderer({ width: WIDTH, height: HEIGHT, reversedDepthBuffer }));
    renderers.set(reversedDepthBuffer, headless);
    headless.renderer.highPrecision = true;
    const rig = open(headless, recipe, {
      hour: 14,
      clouds: 0,
      quality: 'high',
      viewDistance: 60,
      ...settings,
    });
    return { ...rig, headless, survey: addSunSheet(rig) };
  }

  test.each([false, true])(
    'what the camera cannot see casts where rays say, steadily and anywhere, with reversed depth %s',
    async (reversedDepthBuffer) => {
      const { scene, view, survey } = await rigOf(floatingRocks, { reversedDepthBuffer });
      const crate = casting(new BoxGeometry(2, 1, 3));
      // Seen from the sun, a sheet shows its front, with which three.js would not cast.
      const awning = casting(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2));
      // A closed room around the camera, which casts nothing and has the walk cull all the rest.
      const cell = Object.assign(new Mesh(new BoxGeometry(40, 12, 40), black), { name: 'cell_hall' });
      const hall = new Group().add(cell, new Mesh(new BoxGeometry(41, 13, 41), black));
      scene.add(crate, awning);
      view.addBuilding(hall);

      for (const [i, at] of [0, FAR].entries()) {
        crate.position.set(at - 3, 12, at + 9);
        awning.position.set(at - 12, 12, at + 4);
        hall.position.set(at, 4, at);
        const pixels = await survey([at, 9, at], 0);
        expect([view.stats.chunks, view.roomsInSight.length]).toEqual([0, 1]);
        const boxes = [crate, awning].map((mesh) => new Box3().setFromObject(mesh));
        const hitsBall = (point) => new Ray(point, sunOf(scene)).intersectsSphere(balls[i]);
        const hitsBox = (box) => (point) => new Ray(point, sunOf(scene)).intersectsBox(box);
        const tests = [hitsBall, ...boxes.map(hitsBox)];
        expectAgreement(pixels, (point) => tests.some((hits) => hits(point)));
        for (const hits of tests) expect(agreement(pixels, hits).shade).toBeGreaterThan(0.7);

        // From 9 m up, this step is exactly one pixel, and 1.9 texels. Those near the sides are in a cascade's fade.
        const stepped = await survey([at + (18 * Math.tan(Math.PI / 6)) / HEIGHT, 9, at], 0);
        const shifts = stepped.flatMap(({ level }, i) =>
          Math.abs((i % WIDTH) - WIDTH / 2) < 18 ? Math.abs(level - pixels[i + 1].level) : [],
        );
        expect(Math.max(...shifts)).toBeLessThan(8);
      }

      let casts = 0;
      crate.onBeforeRender = () => casts++;
      view.hour = 1;
      await survey([FAR, 9, FAR], 0);
      expect(casts).toBe(0);
    },
  );

  test('far cascades take turns while frames follow closely, and their shadows stay put as the eye moves', async () => {
    const { scene, view, aim, draw, shoot } = await rigOf(floatingRocks, { ground: false, time: undefined });
    const floor = new Mesh(new PlaneGeometry(200, 200).rotateX(-Math.PI / 2), new MeshLambertMaterial());
    const crate = casting(new BoxGeometry(10, 1, 10).translate(0, 3, 0));
    scene.add(floor, crate);
    await shoot([0, 35, 0], [0, -1, 0.01]);
    let now = performance.now();
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 0.01));
    onTestFinished(() => clock.mockRestore());
    await draw();
    let casts = 0;
    crate.onBeforeRender = (_renderer, _scene, camera) => {
      casts += Number(camera.isOrthographicCamera === true);
    };
    aim([0.4, 35.2, 0.3], [0, -1, 0.01]);
    const running = [await draw(), await draw()];
    // The crate lies beyond the nearest cascade.
    expect(casts).toBe(2);
    now += 1000;
    await draw();
    expect(casts).toBe(4);
    view.holdTime(0);
    const still = await draw();
    for (const picture of running) expect(psnr(picture, still)).toBeGreaterThan(50);
  });

  test('mountains shade what lies kilometres behind them, where rays say, as the hours pass', async () => {
    const height = [heightOps.landform({ hills: 0, detail: 0, mountains: 900, wavelength: 9000 })];
    const { scene, view, headless, survey } = await rigOf(
      { ops: [ops.terrain({ height })] },
      { ground: false, trees: false, grass: false },
    );
    // The map is as fine as the picture is tall.
    headless.resize(9, 220);
    onTestFinished(() => headless.resize(WIDTH, HEIGHT));
    const distances = Array.from({ length: 80 }, (_, i) => i * 100);
    for (const [at, hour] of [
      [0, 18],
      [0, 6.2],
      [FAR + 12_000, 18.3],
    ]) {
      view.hour = hour;
      const pixels = (await survey([at, 1950, at], 250)).filter((_, i) => i % 5 === 0);
      const toSun = sunOf(scene);
      expectAgreement(pixels, (point) => {
        const ray = distances.map((distance) => point.clone().addScaledVector(toSun, distance).toArray());
        return view.world.ground.heightsAt(ray).some((land, i) => land > ray[i][1]);
      });
    }
  });

  describe('in empty air', () => {
    let rig: Awaited<ReturnType<typeof rigOf>>;
    beforeAll(async () => {
      const settings = { clouds: 0.4, ground: false, viewDistance: 2000, detail: 1 };
      rig = await rigOf(floatingRocks, settings, createView);
      // The sun is far brighter than a white cloud, which only a tone curve shows.
      rig.headless.renderer.toneMapping = ReinhardToneMapping;
      return () => {
        rig.headless.renderer.toneMapping = NoToneMapping;
        rig.view.dispose();
      };
    });

    test('clouds shade the places from which they hide the sun, and drift; no hour compiles anything', async () => {
      const { scene, camera, view, headless, survey, shoot } = rig;
      const pixels = await survey([0, 1990, 0], 0);
      const levels = pixels.map(({ level }) => level);
      const glares = [];
      const zoom = (factor) => Object.assign(camera, { zoom: factor }).updateProjectionMatrix();
      zoom(20);
      for (const level of [Math.min(...levels), Math.max(...levels)]) {
        // The middle of the largest patch, about, since a cloud's edge is ragged.
        const alike = pixels.filter((pixel) => Math.abs(pixel.level - level) < 3).map(({ point }) => point);
        const crowd = (point) => alike.filter((other) => other.distanceTo(point) < 400).length;
        const [point] = alike.filter((_, i) => i % 29 === 0).sort((a, b) => crowd(b) - crowd(a));
        glares.push(middleOf(await shoot([point.x, 1, point.z], sunOf(scene).toArray()))[0]);
      }
      zoom(1);
      expect(glares[1]).toBeGreaterThan(glares[0] + 20);

      const { programs } = headless.renderer.info.memory;
      view.holdTime(60);
      const drifted = (await survey([0, 1990, 0], 0)).filter(
        ({ level }, i) => Math.abs(level - levels[i]) > 15,
      );
      expect(drifted.length).toBeGreaterThan(levels.length / 10);
      for (const hour of [19, 0, 14]) {
        view.hour = hour;
        await survey([0, 1990, 0], 0);
      }
      expect(headless.renderer.info.memory.programs).toBe(programs);
    });

    test('haze is blue, grows with distance, lies low at dawn, and thickens in rain', async () => {
      const { scene, view, shoot } = rig;
      const wall = new Mesh(new PlaneGeometry(1e4, 1e4), black);
      scene.add(wall);
      async function hazeAt(height, distance) {
        wall.position.set(100, height, -distance);
        return middleOf(await shoot([100, height, 0], [0, 0, -1]));
      }
      const [near, far] = [await hazeAt(2, 300), await hazeAt(2, 1300)];
      expect(strongestOf(far)).toBe(2);
      expect(far[2]).toBeGreaterThan(near[2] + 10);
      view.hour = 6;
      expect((await hazeAt(2, 1300))[1]).toBeGreaterThan((await hazeAt(500, 1300))[1] + 20);
      view.hour = 14;
      view.weather = 'rain';
      expect((await hazeAt(2, 1300))[0]).toBeGreaterThan(far[0] + 30);
    });
  });

  test('the sun pass changes no pixel, with multisampling, after a resize or in a mirror', async () => {
    const headless = await createHeadlessRenderer({
      width: 30,
      height: 20,
      antialias: true,
      reversedDepthBuffer: true,
    });
    onTestFinished(() => headless.dispose());
    const { renderer } = headless;
    async function drawWith(sunPass) {
      const settings = { sunPass, hour: 17.5, clouds: 0, viewDistance: 35, detail: 1, quality: 'medium' };
      const { scene, camera, view, shoot, draw } = createView(headless, knolls, settings);
      headless.resize(30, 20);
      await shoot([0, 9, 0], [0, -0.6, -1]);
      headless.resize(300, 200);
      const calls = renderer.info.calls;
      const picture = await draw();
      const renders = renderer.info.calls - calls;
      const mirror = camera.clone().rotateY(0.3);
      await headless.frame(() => renderer.render(scene, mirror));
      const mirrored = await headless.read();
      view.dispose();
      return { picture, mirrored, renders };
    }
    const [on, off] = [await drawWith(true), await drawWith(false)];
    expect(on.renders).toBe(off.renders + 1);
    expect(colorCount(on.picture)).toBeGreaterThan(200);
    expect(changesBetween(on.picture, off.picture, 0)).toBe(0);
    expect(psnr(on.mirrored, off.mirrored)).toBeGreaterThan(60);
  });

  test('an HDRI is the background, lights and is mirrored from the right sides, and casts nothing with shadows off', async () => {
    const toSun = new Vector3(0, 0.6, 0.8);
    const panorama = paintPanorama(128, (direction) => {
      if (direction.angleTo(toSun) < 0.05) return [40, 40, 40];
      const { x, y } = direction;
      return y > 0.7 ? [0, 0, 1] : [Number(x > 0), Number(x <= 0), 0];
    });
    const hdri = await readHdri(toHdr(panorama));
    const { scene, shoot, survey } = await rigOf(floatingRocks, { hdri, shadows: false });
    const ball = new Mesh(new SphereGeometry(1), new MeshStandardMaterial());
    scene.add(ball);
    for (const [channel, side] of [
      [1, 0, 0],
      [-1, 0, 0],
      [0, 1, -0.01],
    ].entries()) {
      const from = side.map((part) => 3 * part);
      expect(strongestOf(meanColor(await shoot(from, side)))).toBe(channel);
      for (const metalness of [0, 1]) {
        ball.material.setValues({ metalness, roughness: 1 - 0.9 * metalness });
        const back = side.map((part) => -part);
        expect(strongestOf(middleOf(await shoot(from, back)))).toBe(channel);
      }
    }

    expect(sunOf(scene).angleTo(toSun)).toBeLessThan(0.03);
    ball.visible = false;
    const underRock = (await survey([-13, 9, -14.7], 0)).map(({ level }) => level);
    expect(Math.min(...underRock)).toBeGreaterThan(0.8 * Math.max(10, ...underRock));
  });

  test('wrong settings are named, before the scene is touched', async () => {
    const scene = new Scene();
    await expect(rigOf(floatingRocks, { scene, clouds: 35 })).rejects.toThrow('clouds is 35');
    await expect(rigOf(floatingRocks, { scene, haze: -1 })).rejects.toThrow('haze is -1');
    await expect(rigOf(floatingRocks, { scene, shadows: 'no' })).rejects.toThrow('shadows is "no"');
    await expect(rigOf(floatingRocks, { scene, hdri: 'sky.hdr' })).rejects.toThrow('await readHdri(bytes)');
    expect(scene.children).toEqual([]);
  });
});
