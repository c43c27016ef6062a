// The picture with portals on, against the one that culls nothing.
import { presets } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { BoxGeometry, Mesh, MeshBasicMaterial } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { pixelsOf } from './support/pictures.ts';
import { posesAbout, posesNear } from './support/seeded-poses.ts';
import { createView } from './support/views.ts';

const SEED = Number(process.env.KARST_PROPERTY_SEED ?? 1);

/** The user's own things, which go before the camera: into the next room, a wall, the rock or the open. */
const things = [false, true].map(
  (transparent) =>
    new Mesh(
      new BoxGeometry(0.8, 0.8, 0.8),
      new MeshBasicMaterial({ color: 'magenta', transparent, opacity: 0.5 }),
    ),
);

describe.skipIf(lacksChromium)('culling by portals changes no picture', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let opened: ReturnType<typeof createView>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: 48, height: 32, reversedDepthBuffer: true });
    opened = createView(headless, presets.valley, {
      viewDistance: 48,
      caveDistance: 32,
      detail: 1,
      shadows: false,
      quality: 'low',
      tier: 'far',
      grass: false,
      clouds: 0,
    });
    opened.scene.add(...things);
  });
  afterAll(() => {
    opened.view.dispose();
    return headless.dispose();
  });

  /** Returns the triangles drawn, as a share of those with no culling. */
  async function compare(poses) {
    const { view, shoot, draw } = opened;
    const [triangles, differing] = [[0, 0], []];
    for (const pose of poses) {
      things.forEach(({ position }, i) => {
        position
          .fromArray(pose.way)
          .setLength(6 - 2 * i)
          .add({ x: pose.from[0], y: pose.from[1] - i, z: pose.from[2] });
      });
      view.portals = true;
      const culled = pixelsOf(await shoot(pose.from, pose.way));
      triangles[0] += view.stats.triangles;
      view.portals = false;
      const whole = pixelsOf(await draw());
      triangles[1] += view.stats.triangles;
      const pixels = whole.filter((pixel, i) => String(pixel) !== String(culled[i])).length;
      if (pixels > 0) differing.push({ ...pose, pixels });
    }
    expect(differing).toEqual([]);
    return triangles[0] / triangles[1];
  }

  test('in and around houses, and in their doorways', async () => {
    const { world } = opened.view;
    const houses = world.houses({ near: world.shot('hamlet').to, radius: 100 });
    const oneOfEach = [...new Map(houses.map((house) => [house.plan, house])).values()].slice(0, 3);
    const poses = oneOfEach.flatMap((house, i) => posesAbout(world, house, 18, SEED + i));
    expect(poses).toHaveLength(162);
    expect(await compare(poses)).toBeLessThan(0.7);
  });

  test('in a cave, and at its mouth', async () => {
    const { world } = opened.view;
    const poses = ['cave', 'mouth'].flatMap((shot) =>
      posesNear(world, shot, world.shot(shot).from, 8, 20, SEED),
    );
    expect(await compare(poses)).toBeLessThan(0.9);
  });
});
