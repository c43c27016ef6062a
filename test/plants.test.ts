import { ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { loadGltf } from 'karst/three';
import { CylinderGeometry, Vector3 } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { pixelsOf, psnr } from './support/pictures.ts';
import { plantGlb, urlOf } from './support/plant-glb.ts';
import { addSunSheet, agreement, sunOf } from './support/sunlight.ts';
import { createView, openView } from './support/views.ts';

const [WIDTH, HEIGHT] = [72, 48];
const FAR = 1e7;
const [TALL, RADIUS, BURIED] = [16, 2, 1];

/** Red columns, hundreds of metres apart, on a lawn. The ground is not drawn, so all that is not sky is a plant. */
const recipe = {
  ops: [ops.terrain({ height: [] })],
  plants: { forest: { share: 0 }, species: [{ name: 'column', height: [TALL, TALL], open: 0.03 }] },
};
const shaft = new CylinderGeometry(RADIUS, RADIUS, TALL + BURIED, 24).translate(0, (TALL - BURIED) / 2, 0);
const { scene: column } = await loadGltf(urlOf(await plantGlb(shaft, { color: [1, 0, 0, 1] })));
const settings = {
  plantModels: { column },
  viewDistance: 200,
  detail: 1,
  workers: 0,
  ground: false,
  water: false,
  clouds: 0,
  hour: 14,
};

const isRed = ([red, green, blue]) => red > 1.6 * green && red > 1.6 * blue;
const isGreen = ([red, green, blue]) => green > 1.4 * blue && green > red;
const shareOf = (picture, is) => pixelsOf(picture).filter(is).length / (WIDTH * HEIGHT);

describe.skipIf(lacksChromium)('plants, 10,000 km out', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let rig: ReturnType<typeof createView>;
  let surveySun: ReturnType<typeof addSunSheet>;
  let foot: readonly number[];
  const from = (x, y, z) => [foot[0] + x, y, foot[2] + z];
  const lookAtColumn = (opened) => opened.shoot(from(14, 1.2, 0), [-1, -0.1, 0]);

  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT });
    rig = createView(headless, recipe, settings);
    surveySun = addSunSheet(rig);
    [{ position: foot }] = rig.view.world.plants.within({
      min: [FAR, -1, FAR],
      max: [FAR + 2000, 1, FAR + 2000],
    });
  });
  afterAll(async () => {
    rig.view.dispose();
    await headless.dispose();
  });

  test('a model fills its own outline as a mesh, as an impostor, and all through the change', async () => {
    const triangles = [];
    for (const metres of [10, 11.8, 12.4, 13, 13.6, 15, 40, 120]) {
      rig.camera.fov = (2 * Math.atan(10 / metres) * 180) / Math.PI;
      rig.camera.updateProjectionMatrix();
      const picture = await rig.shoot(from(0.6 * metres, 2, 0.8 * metres), [-0.6, 6 / metres, -0.8]);
      const row = pixelsOf(picture).slice((WIDTH * HEIGHT) / 2, (WIDTH * HEIGHT) / 2 + WIDTH);
      const pixelsAcross = (2 * RADIUS * HEIGHT * metres) / (20 * Math.hypot(metres, 6));
      expect(Math.abs(row.filter(isRed).length - pixelsAcross), `at ${metres} m`).toBeLessThan(2);
      expect([row[WIDTH / 2 - 3], row[WIDTH / 2 + 2]].every(isRed)).toBe(true);
      triangles.push(rig.view.stats.triangles);
    }
    expect(Math.min(...triangles)).toBeGreaterThan(0);
    rig.camera.fov = 60;
    rig.camera.updateProjectionMatrix();
  });

  test('an impostor, which stands in front of the ground, leaves out what is buried', async () => {
    rig.camera.zoom = 24;
    rig.camera.updateProjectionMatrix();
    const pixels = pixelsOf(await rig.shoot(from(120, 8, 0), [-120, -8, 0]));
    rig.camera.zoom = 1;
    rig.camera.updateProjectionMatrix();
    // The foot is in the middle, beyond the grass, and a metre is 8 pixels.
    const isRedAt = (row) => isRed(pixels[row * WIDTH + WIDTH / 2]);
    expect([isRedAt(HEIGHT / 2 - 4), isRedAt(HEIGHT / 2 + 4)]).toEqual([true, false]);
  });

  test('grass sways by the clock, and one time gives one picture, wherever the camera has been', async () => {
    const first = await lookAtColumn(rig);
    rig.view.holdTime(1.3);
    expect(psnr(first, await rig.draw())).toBeLessThan(40);
    rig.view.holdTime(0);
    await rig.shoot(from(70, 1.2, 40), [1, 0, 0]);
    expect(psnr(first, await lookAtColumn(rig))).toBe(Infinity);
  });

  test('grass thins with no ring', async () => {
    rig.camera.zoom = 3;
    rig.camera.updateProjectionMatrix();
    const picture = await rig.shoot(from(10, 3, 0), [1, -0.28, 0]);
    rig.camera.zoom = 1;
    rig.camera.updateProjectionMatrix();
    // The picture runs from 6 m to 35 m, over the ends of three sizes of cell.
    const pixels = pixelsOf(picture);
    const bands = Array.from(
      { length: 8 },
      (_, band) =>
        pixels.slice(band * 6 * WIDTH, (band + 1) * 6 * WIDTH).filter(isGreen).length / (6 * WIDTH),
    );
    expect(Math.min(...bands)).toBeGreaterThan(0.3);
    for (let band = 1; band < bands.length; band++)
      expect(Math.abs(bands[band] - bands[band - 1])).toBeLessThan(0.08);
  });

  test('what is dug away goes from the picture, and comes back', async () => {
    const before = await lookAtColumn(rig);
    rig.view.world.edit({ op: 'dig', shape: 'box', center: from(0, 0, 0), size: [40, 2, 40] });
    const dug = await lookAtColumn(rig);
    expect(shareOf(dug, isRed)).toBe(0);
    expect(shareOf(dug, isGreen)).toBeLessThan(shareOf(before, isGreen) / 5);
    rig.view.world.undo();
    expect(psnr(before, await lookAtColumn(rig))).toBe(Infinity);
  });

  test('a felled plant goes from the next picture, near and far, and takes its shadow with it', async () => {
    const { world } = rig.view;
    const [{ id }] = world.plants.within({ min: from(-1, -1, -1), max: from(1, 1, 1) });
    const isShown = async (metres) => shareOf(await rig.shoot(from(metres, 1.2, 0), [-1, 0, 0]), isRed) > 0;
    const isShading = async () => {
      const levels = (await surveySun(from(0, 30, 0), 0)).map(({ level }) => level);
      return Math.min(...levels) < 0.7 * Math.max(...levels);
    };
    for (const look of [() => isShown(9), () => isShown(40), isShading]) {
      expect(await look()).toBe(true);
      world.edit({ op: 'fell', id });
      expect(await look()).toBe(false);
      world.undo();
    }
  });

  test('each switch leaves out its own plants and their triangles, and a view leaves nothing behind', async () => {
    const both = await lookAtColumn(rig);
    const { triangles } = rig.view.stats;
    expect(Math.min(shareOf(both, isRed), shareOf(both, isGreen))).toBeGreaterThan(0.05);
    for (const [name, gone, kept] of [
      ['trees', isRed, isGreen],
      ['grass', isGreen, isRed],
    ]) {
      const other = openView(headless, recipe, { ...settings, shadows: false, [name]: false });
      const picture = await lookAtColumn(other);
      expect(shareOf(picture, gone), name).toBe(0);
      expect(shareOf(picture, kept) / shareOf(both, kept), name).toBeCloseTo(1, 0.6);
      expect(other.view.stats.triangles).toBeLessThan(triangles);
      other.view.dispose();
      expect(other.scene.children).toEqual([]);
    }
  });

  test('a plant that is out of sight casts its shadow, as a mesh and as an impostor', async () => {
    const toSun = sunOf(rig.scene);
    const away = new Vector3(-toSun.x, 0, -toSun.z).normalize();
    const length = (TALL * Math.hypot(toSun.x, toSun.z)) / toSun.y;
    const isShaded = (point) => {
      const offset = point
        .clone()
        .sub(new Vector3(...foot))
        .setY(0);
      return offset.addScaledVector(away, -Math.min(Math.max(offset.dot(away), 0), length)).length() < RADIUS;
    };
    for (const [height, zoom] of [
      [4.5, 1],
      [30, 7],
    ]) {
      rig.camera.zoom = zoom;
      rig.camera.updateProjectionMatrix();
      const { sun, shade, shadedShare } = agreement(
        await surveySun(from(9 * away.x, height, 9 * away.z), 0),
        isShaded,
      );
      expect(shadedShare).toBeGreaterThan(0.3);
      expect(Math.min(sun, shade), `from ${height} m`).toBeGreaterThan(0.75);
    }
  });
});
