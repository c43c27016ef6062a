import { openWorld } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { Color, PerspectiveCamera, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { lakeland, mismatched } from './support/far-world.ts';
import { changesBetween, pixelAt, psnr } from './support/pictures.ts';
import { plain } from './support/recipes.ts';
import { PLAIN_LOOK } from './support/views.ts';

const [WIDTH, HEIGHT] = [96, 64];

/** With a level camera and no overhangs, background under any ground is a hole. */
function holesIn(picture) {
  let holes = 0;
  for (let x = 0; x < WIDTH; x++) {
    const column = Array.from({ length: HEIGHT }, (_, y) => String(pixelAt(picture, x, y)) === '255,0,255');
    const skyline = column.indexOf(false);
    holes += skyline < 0 ? HEIGHT : column.slice(skyline).filter(Boolean).length;
  }
  return holes;
}

describe.skipIf(lacksChromium)('far ground', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT, reversedDepthBuffer: true });
  });
  afterAll(() => headless.dispose());

  /** For tests that count, and do not look. */
  function shrink() {
    headless.resize(6, 4);
    onTestFinished(() => headless.resize(WIDTH, HEIGHT));
  }

  function viewOf(recipe, { fov = 60, ...settings } = {}) {
    const world = openWorld(recipe, { seed: 2 });
    const scene = Object.assign(new Scene(), { background: new Color('magenta') });
    const camera = new PerspectiveCamera(fov, WIDTH / HEIGHT, 0.1, 10_000);
    const view = new WorldView(world, {
      renderer: headless.renderer,
      scene,
      camera,
      viewDistance: 2000,
      time: 0,
      post: false,
      ...PLAIN_LOOK,
      ...settings,
    });
    // The sky would paint a plain behind missing ground, and hide the holes that these tests look for.
    scene.getObjectByName('karst sky').material.visible = false;

    function stand(x, z, above, heading = 0, pitch = 0) {
      camera.position.set(x, world.ground.heightAt(x, z) + above, z);
      camera.rotation.set(pitch, heading, 0, 'YXZ');
    }
    function zoom(degrees) {
      camera.fov = degrees;
      camera.updateProjectionMatrix();
    }
    async function draw() {
      await headless.frame(() => view.render());
      return headless.read();
    }
    async function shoot(...pose) {
      stand(...pose);
      await view.ready();
      return draw();
    }
    return { view, scene, zoom, stand, draw, shoot };
  }

  describe('beside voxels that do not match it', () => {
    let rig: ReturnType<typeof viewOf>;
    beforeAll(() => {
      rig = viewOf(mismatched, { fov: 24 });
    });
    afterAll(() => rig.view.dispose());

    test('shows no background at the join, whichever side is higher', async () => {
      // Looking up, so that a change in how the background is drawn cannot blind these tests.
      expect(holesIn(await rig.shoot(0, 0, 40, 0, 1))).toBeGreaterThan(0.9 * WIDTH * HEIGHT);
      for (let heading = 0; heading < 6.2; heading += 0.8) {
        rig.stand(0, 0, 40, heading);
        expect(holesIn(await rig.draw()), `heading ${heading}`).toBe(0);
      }
    });

    test('shows none at the near side of voxels that lie amid patches', async () => {
      rig.zoom(4);
      onTestFinished(() => rig.zoom(24));
      const { ground } = rig.view.world;
      // From lower down, a ray through a gap would end on the skirts beyond.
      // These are on the sides that face the origin, of the columns under four balloons.
      for (const [x, z] of [
        [-256, 192],
        [192, -256],
        [-256, -320],
        [-320, -256],
      ]) {
        const pitch = Math.atan2(ground.heightAt(x, z) - ground.heightAt(0, 0) - 600, Math.hypot(x, z));
        expect(holesIn(await rig.shoot(0, 0, 600, Math.atan2(-x, -z), pitch)), `at ${x}, ${z}`).toBe(0);
      }
    });

    test('dissolves to other levels and back, with no hole, and no frame that changes much', async () => {
      let now = performance.now();
      const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
      onTestFinished(() => {
        clock.mockRestore();
        rig.view.holdTime(0);
      });
      let last = await rig.shoot(0, 0, 40);
      rig.view.holdTime();
      await rig.draw();

      /** The most pixels that a frame changes, over those that all do, at twenty frames a second. */
      async function watch() {
        const first = last;
        let most = 0;
        do {
          now += 50;
          const picture = await rig.draw();
          expect(holesIn(picture)).toBe(0);
          most = Math.max(most, changesBetween(last, picture));
          last = picture;
        } while (rig.view.progress < 1);
        expect(changesBetween(first, last)).toBeGreaterThan(200);
        return most / changesBetween(first, last);
      }
      // The camera stays still, while an anchor turns patches into voxels, and voxels into finer ones.
      const anchor = rig.view.addAnchor([0, rig.view.world.ground.heightAt(0, -230), -230], 300);
      await anchor.ready();
      expect(await watch()).toBeLessThan(0.2);
      anchor.release();
      expect(await watch()).toBeLessThan(0.3);
    });

    test('shows none in any frame of a flight or after a teleport, on a budget of tiles', async () => {
      const tiles = [];
      for (const [x, z] of [
        [300, 0],
        [1e7, -1e7],
      ]) {
        for (let frame = 0; frame < 8; frame++) {
          rig.stand(x + 35 * frame, z, 40, -1.2);
          expect(holesIn(await rig.draw()), `frame ${frame} from ${x}`).toBe(0);
          tiles.push(rig.view.stats.tilesMade);
        }
      }
      // The coarsest tiles in view come on top of the budget of 16.
      expect(Math.max(...tiles)).toBeGreaterThan(16);
      expect(Math.max(...tiles)).toBeLessThanOrEqual(16 + 6);
    });
  });

  describe('over plain land', () => {
    const POSES = [
      [0, 0, 320, 1, -0.45],
      [-1e7, 1e7, 150, 4, -0.2],
    ];
    let rig: ReturnType<typeof viewOf>;
    beforeAll(() => {
      rig = viewOf(lakeland);
    });
    afterAll(() => rig.view.dispose());

    test('draws what voxels would, lakes and cover too, at the origin and 10,000 km out', async () => {
      const oracle = viewOf(lakeland, { farGround: false });
      for (const pose of POSES) {
        const [picture, expected] = [await rig.shoot(...pose), await oracle.shoot(...pose)];
        const [own, voxels] = [rig.view.stats, oracle.view.stats];
        expect(psnr(picture, expected)).toBeGreaterThan(33);
        expect(own.patches).toBeGreaterThan(30);
        expect(own.chunks).toBeLessThan(voxels.chunks / 3);
        expect(own.triangles).toBeGreaterThan(2048 * own.patches);
        expect(own.tiers.near + own.tiers.both + own.tiers.far).toBe(own.chunks + own.patches);
        expect(voxels.patches).toBe(0);
      }
      oracle.view.dispose();
    });

    test('changes level with no pop', async () => {
      // Going this way, the eye comes within 512 m of a row of 256 m patches, and 1,024 m of a row of 512 m ones.
      rig.zoom(12);
      onTestFinished(() => rig.zoom(60));
      const before = await rig.shoot(100, 0.001, 110, 0, -0.08);
      const { patches } = rig.view.stats;
      const after = await rig.shoot(100, -0.001, 110, 0, -0.08);
      expect(rig.view.stats.patches).toBeGreaterThan(patches);
      expect(psnr(before, after)).toBeGreaterThan(46);
    });

    test('makes its tiles again for a much taller picture, and again on the way back', async () => {
      onTestFinished(() => headless.resize(WIDTH, HEIGHT));
      const before = await rig.shoot(...POSES[0]);
      const { bytes } = rig.view.stats;
      const { textures } = headless.renderer.info.memory;

      headless.resize(WIDTH, 5 * HEIGHT);
      const tall = await rig.draw();
      const rows = Array.from({ length: HEIGHT }, (_, y) =>
        tall.data.subarray(4 * WIDTH * (5 * y + 2), 4 * WIDTH * (5 * y + 3)),
      );
      expect(psnr(before, { ...before, data: Buffer.concat(rows) })).toBeGreaterThan(28);
      expect(rig.view.stats.bytes).toBeGreaterThan(bytes);

      headless.resize(WIDTH, HEIGHT);
      expect(psnr(before, await rig.draw())).toBeGreaterThan(70);
      expect(rig.view.stats.bytes).toBe(bytes);
      expect(headless.renderer.info.memory.textures).toBeLessThanOrEqual(textures);
    });

    test('makes each tile once, and draws a place the same after its tiles have been evicted', async () => {
      const first = await rig.shoot(...POSES[0]);
      const { bytes } = rig.view.stats;
      const tilesInATurn = async (x) => {
        let tiles = 0;
        for (const heading of [0, 1.5, 3, 4.5]) {
          await rig.shoot(x, 0, 320, heading, -0.45);
          tiles += rig.view.stats.tilesMade;
        }
        return tiles;
      };
      expect(await tilesInATurn(50_000)).toBeGreaterThan(200);
      for (let idle = 0; idle < 12 && rig.view.stats.tilesMade > 0; idle++) await rig.draw();
      expect(await tilesInATurn(50_000)).toBe(0);
      await tilesInATurn(90_000);

      // A tile in another slot is filtered with other rounding.
      expect(psnr(first, await rig.shoot(...POSES[0]))).toBeGreaterThan(70);
      expect(rig.view.stats.tilesMade).toBeGreaterThan(30);
      expect(rig.view.stats.bytes).toBe(bytes);
    });
  });

  test('leaves nothing behind when disposed', async () => {
    const before = { ...headless.renderer.info.memory };
    const { view, scene, stand, draw } = viewOf(lakeland, { viewDistance: 300 });
    stand(0, 0, 300, 0, -1);
    await draw();
    expect(view.stats.patches).toBeGreaterThan(0);
    view.dispose();
    expect({ ...headless.renderer.info.memory }).toEqual(before);
    expect(scene.children).toEqual([]);
  });

  test('stays within its caches and budgets over 7 km of ordinary frames', { timeout: 180_000 }, async () => {
    const budgetBytes = 12e6;
    const { view, stand, draw, shoot } = viewOf(lakeland, { viewDistance: 600, detail: 1, budgetBytes });
    onTestFinished(() => view.dispose());
    shrink();
    await shoot(0, 0, 150, -1.57, -0.6);
    const frames = [];
    // Strides are short enough not to count as cuts, so no budget is waived.
    for (let x = 0; x <= 7000; x += 87.5) {
      stand(x, 0, 150, -1.57, -0.6);
      await draw();
      frames.push({ ...view.stats, textures: headless.renderer.info.memory.textures });
    }
    expect(Math.min(...frames.map(({ triangles }) => triangles))).toBeGreaterThan(0);
    expect(Math.max(...frames.map(({ tilesMade }) => tilesMade))).toBeLessThanOrEqual(16 + 9);
    expect(Math.max(...frames.map(({ meshBytes }) => meshBytes))).toBeLessThanOrEqual(budgetBytes);
    expect(frames.at(-1)).toMatchObject({ bytes: frames[1].bytes, textures: frames[1].textures });
  });

  test('counts as loading while any patch stands in for finer ones', async () => {
    const { view, stand, draw, shoot } = viewOf(lakeland);
    onTestFinished(() => {
      view.dispose();
      headless.resize(WIDTH, HEIGHT);
    });
    await shoot(0, 0, 320, 0, -0.45);
    const { patches } = view.stats;
    stand(0.01, 0, 320, 0, -0.45);
    // A taller picture takes sharper tiles, which are made a few at a time.
    headless.resize(8, 280);
    await draw();
    expect(view.stats.patches).toBeLessThan(patches);
    while (view.progress < 1) await draw();
    expect(view.stats.patches).toBe(patches);
  });

  test('is absent from a world with no height stack, and a wrong option is named', () => {
    const { view, scene } = viewOf(plain);
    expect(scene.getObjectByName('karst far ground')).toBeUndefined();
    view.dispose();
    expect(() => viewOf(lakeland, { farGround: 'no' })).toThrow('farGround is "no"');
    expect(() => viewOf(lakeland, { viewdistance: 9 })).toThrow('did you mean "viewDistance"');
    const options = { renderer: headless.renderer, scene, camera: new PerspectiveCamera() };
    expect(() => new WorldView(lakeland, options)).toThrow('what openWorld(recipe) returns');
  });
});
