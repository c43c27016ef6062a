import { KarstError, ops } from 'karst';
import { createHeadlessRenderer, type HeadlessRenderer } from 'karst/node';
import {
  Color,
  Group,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  PointLight,
  Scene,
  Vector3,
} from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LampLight } from '../dist/three/dark/lamp-light.js';
import { lacksChromium } from './support/browser.ts';
import { changesBetween, meanColor, pixelsOf, psnr } from './support/pictures.ts';
import { createView, openView } from './support/views.ts';

describe.skipIf(lacksChromium)('dark places', () => {
  let headless: HeadlessRenderer;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: 48, height: 32, antialias: false });
  });
  afterAll(() => headless.dispose());

  test('the nearest lamps shine as point lights do', async () => {
    const camera = new PerspectiveCamera(60, 1.5).translateZ(5);
    const wall = new Mesh(new PlaneGeometry(20, 20), new MeshLambertMaterial());
    const glowAt = (x, color) => ({
      position: new Vector3(x, 1, 2),
      power: new Color(color).multiplyScalar(6),
      distance: 5,
      radius: 0,
    });
    const glows = [glowAt(-2, 'red'), glowAt(1, 'cyan')];
    const lamps = new LampLight(2);
    lamps.choose([glowAt(90, 'white'), ...glows], camera.position);
    const points = glows.map(({ position, power }) =>
      new PointLight(power, 1, 5).translateOnAxis(position, 1),
    );

    const pictures = [];
    for (const lights of [[lamps], points]) {
      await headless.frame(() => headless.renderer.render(new Scene().add(wall, ...lights), camera));
      pictures.push(await headless.read());
    }
    expect(Math.min(...meanColor(pictures[0]))).toBeGreaterThan(20);
    expect(psnr(...pictures)).toBeGreaterThan(55);
  });

  test('a torch, lamps and crystals light a foggy hall, and compile nothing', async () => {
    const layer = {
      name: 'hall',
      ops: [ops.hall(), ops.carve()],
      fog: { color: '#200000', distance: 20 },
      props: { stalagmites: 30 },
    };
    const settings = { viewDistance: 24, detail: 1, workers: 0, shadows: false, clouds: 0, tier: 'far' };
    const recipe = { strata: { layers: [layer] } };
    const { view, scene, shoot, draw } = createView(headless, recipe, settings);
    const { point: floor } = view.world.groundBelow([1e7, view.world.strata[0].footing + 4, 0]);
    const ahead = [floor[0] + 4, floor[1] + 2.5, floor[2]];
    const pose = [floor.with(1, floor[1] + 2), [1, -0.7, 0]];
    const look = async () => meanColor(await shoot(...pose));
    const torchlit = await look();
    const furnished = await draw();
    const { programs } = headless.renderer.info.memory;
    expect([view.stats.draws, programs > 0]).toEqual([3, true]);

    view.torch = false;
    const dark = await look();
    expect([torchlit[1] > 2 * dark[1], dark[0] > 1.5 * dark[1]]).toEqual([true, true]);

    const parent = new Group();
    const lamp = view.addLamp({ position: ahead, color: 'lime', parent });
    expect(await look()).toEqual(dark);
    scene.add(parent);
    expect((await look())[1]).toBeGreaterThan(2 * dark[1]);
    lamp.remove();
    expect(meanColor(await draw())).toEqual(dark);

    // Overhead and out of sight.
    view.world.edit({
      op: 'fill',
      shape: 'sphere',
      center: [floor[0], floor[1] + 4.5, floor[2]],
      radius: 1.5,
      material: 'crystal',
    });
    expect((await look())[2]).toBeGreaterThan(2 * dark[2]);
    expect(headless.renderer.info.memory.programs).toBe(programs);

    expect(() => view.addLamp({ intensity: -1 })).toThrow(KarstError);
    expect(() => view.addLamp({ color: 'grean' })).toThrow('lamp.color is "grean"');
    expect(() => Object.assign(view, { torch: 'on' })).toThrow('torch is "on"');
    view.addLamp();
    view.dispose();
    expect(scene.children).toEqual([parent]);

    // With no props, only the places where they stood change.
    const bare = openView(headless, recipe, { ...settings, props: false });
    const changed = changesBetween(furnished, await bare.shoot(...pose), 0) / pixelsOf(furnished).length;
    expect(bare.view.stats.draws).toBe(2);
    expect(changed).toBeGreaterThan(0.005);
    expect(changed).toBeLessThan(0.3);
  });
});
