// Draws one house with nothing else, so that it can stand anywhere.
import { createHeadlessRenderer } from 'karst/node';
import { HemisphereLight, PerspectiveCamera, Scene } from 'three/webgpu';
import { afterAll, expect, test } from 'vitest';
import { closedShell, housePlan, pointOfHouse, presets } from '../src/index.ts';
import { outdoors } from '../src/three/houses/baked-light.ts';
import { HouseBatch } from '../src/three/houses/house-batch.ts';
import { houseGeometry } from '../src/three/houses/house-geometry.ts';
import { HouseMaterial } from '../src/three/houses/house-material.ts';
import { OpenHouse, OpenPlan } from '../src/three/houses/open-house.ts';
import { meanColor, psnr } from './support/pictures.ts';
import { openView } from './support/views.ts';

const material = new HouseMaterial();
const open = new OpenHouse(new OpenPlan(housePlan('cottage')), material);
const shells = new HouseBatch(houseGeometry([[closedShell('cottage'), () => outdoors]]), material, 1);
const scene = new Scene().add(new HemisphereLight(0xffffff, 0x808080, 2), open, shells);
const OUTSIDE = [
  [9, 4, 14],
  [0, 2.5, 0],
];

const headless = await createHeadlessRenderer({ width: 64, height: 48, reversedDepthBuffer: true });
afterAll(() => headless.dispose());

async function shoot([from, to], { isOpen = true, x = 0, style = 0.3 } = {}) {
  const house = { position: [x + 3.3, 20, -x], facing: [0.6, 0.8], style };
  const camera = new PerspectiveCamera(50, 4 / 3, 0.1, 100);
  camera.position.set(...pointOfHouse(house, from));
  camera.lookAt(...pointOfHouse(house, to));
  open.moveTo(house);
  open.visible = isOpen;
  shells.begin(camera.position.toArray());
  if (!isOpen) shells.push(house);
  shells.end();
  await headless.frame(() => headless.renderer.render(scene, camera));
  return headless.read();
}

test.each([true, false])('a house looks the same 10,000 km out (open: %s)', async (isOpen) => {
  expect(psnr(await shoot(OUTSIDE, { isOpen }), await shoot(OUTSIDE, { isOpen, x: 1e7 }))).toBeGreaterThan(
    45,
  );
});

test('a closed shell looks more like its own house than a house of another style does', async () => {
  const own = await shoot(OUTSIDE);
  const likeness = psnr(own, await shoot(OUTSIDE, { isOpen: false }));
  expect(likeness).toBeGreaterThan(26);
  const colorOf = async (options) => meanColor(await shoot(OUTSIDE, options));
  const apart = (color) => Math.hypot(...color.map((level, channel) => level - meanColor(own)[channel]));
  expect(apart(await colorOf({ isOpen: false }))).toBeLessThan(apart(await colorOf({ style: 0.8 })));
});

test('a cellar is darker than the kitchen, warm, and still legible', async () => {
  const kitchen = meanColor(
    await shoot([
      [0, 2.1, 0],
      [-4, 1.5, 0],
    ]),
  );
  const cellar = meanColor(
    await shoot([
      [0, -0.4, 0],
      [-3, -1, 0],
    ]),
  );
  expect(cellar[1]).toBeLessThan(0.8 * kitchen[1]);
  expect(cellar[1]).toBeGreaterThan(15);
  expect(cellar[1]).toBeLessThan(45);
  expect(cellar[0]).toBeGreaterThan(1.2 * cellar[2]);
});

test('in a view, the first frame in a room is walked from inside, and has the shadows of the next', async () => {
  const recipe = { ...presets.town, hamlets: { chance: 0, houses: [1, 1], plans: ['cabin'] } };
  const off = { ground: false, farGround: false, trees: false, grass: false, clouds: 0 };
  const { view, ...opened } = openView(headless, recipe, {
    ...off,
    viewDistance: 20,
    detail: 1,
    quality: 'low',
  });
  const { from, to } = view.world.shot('room');
  const first = await opened.shoot(
    from,
    to.map((at, axis) => at - from[axis]),
  );
  expect(view.roomAt(from)?.cell).toBe('living room');
  expect(psnr(first, await opened.draw())).toBe(Infinity);
});
