import { createServer } from 'node:http';
import { Character, defineWorld, heightOps, openWorld, ops, presets } from 'karst';
import sirv from 'sirv';
import { describe, expect, onTestFinished, test } from 'vitest';
import { placeNear } from '../studio/travel/footing.ts';
import { cutAt, cutThrough } from '../studio/travel/levels.ts';
import { sightsAround } from '../studio/travel/sights.ts';
import { viewpointOf } from '../studio/travel/viewpoint.ts';
import { lacksChromium, launchBrowser } from './support/browser.ts';
import { PATIENCE_MS, StudioPage } from './support/studio-page.ts';

const levelDistance = (a, b) => Math.hypot(b[0] - a[0], b[2] - a[2]);

function expectToStand(world, [x, y, z]) {
  const walker = new Character(world, { position: [x, y - 1.65, z] });
  walker.step(1);
  expect(walker.state).toBe('grounded');
  expect(walker.position).toEqual([x, y - 1.65, z].map((metres) => expect.closeTo(metres, 0)));
  expect(world.waterLevel(x, y - 1.5, z)).toBeNull();
}

describe('a journey', () => {
  const world = openWorld(presets.valley);
  const spawn = world.spawn();

  test.for([
    [undefined, ['hamlet', 'house', 'lake', 'mouth']],
    [cutThrough(world.strata[0]), ['down', 'landing', 'room', 'up']],
  ])('to each kind of landmark at a cut of %s ends on dry ground, in sight of it', ([cut, kinds]) => {
    const sights = sightsAround(world, spawn, 1500, cut, 1);
    const distances = sights.map(({ position }) => levelDistance(position, spawn));
    expect(sights.map(({ kind }) => kind).sort()).toEqual(kinds);
    expect(distances).toEqual(distances.toSorted((a, b) => a - b));
    for (const sight of sights) {
      const { from, to } = viewpointOf(world, sight);
      expectToStand(world, from);
      expect(levelDistance(to, sight.position)).toBe(0);
      expect(cutAt(world, from) === undefined).toBe(cut === undefined);
      for (let share = 0; share <= 1; share += 0.02)
        expect(
          world.density(...from.map((metres, axis) => metres + share * (to[axis] - metres))),
        ).toBeGreaterThan(0);
    }
  });

  test('ends beside a roof, afloat on a lake, and nowhere in rock', () => {
    const [house] = world.houses({ near: spawn });
    const { from } = placeNear(world, house.position, undefined, 20, 0);
    expectToStand(world, from);
    expect(from[1]).toBeLessThan(house.position[1] + 3);
    const [lake] = world.landmarks({ kind: 'lake', near: spawn, radius: 1500 });
    expect(placeNear(world, lake.position, undefined, 2, 0)).toMatchObject({
      from: [lake.position[0], 24.5, lake.position[2]],
      isFlying: false,
    });
    expect(placeNear(world, spawn, -400, 20, 0)).toBeUndefined();
  });
});

/** A plain file server, with the built studio under a sub-path and another launch.json. */
async function hostSite(launch) {
  const files = sirv('dist/studio');
  const server = createServer((request, response) => {
    const [, name] = request.url.split('/some/folder');
    if (name === undefined) return response.writeHead(404).end();
    if (name.startsWith('/launch.json')) return response.end(JSON.stringify(launch));
    files(Object.assign(request, { url: name }), response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/some/folder/`;
}

/** A script for a page. Pixels are most of what a frame costs on a software driver. */
function drawNothing() {
  const { prototype } = WebGL2RenderingContext;
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'])
    prototype[name] = () => {};
}

/** A script for a page: what a phone gets from a server on the local network. */
function loseSecureContext() {
  Object.defineProperty(window, 'isSecureContext', { value: false });
  delete Crypto.prototype.subtle;
  delete Navigator.prototype.locks;
}

test.skipIf(lacksChromium)(
  'a phone plays and travels on the static site',
  { timeout: 2 * PATIENCE_MS },
  async () => {
    const recipe = defineWorld({
      water: 10,
      ops: [ops.terrain({ height: [heightOps.landform({ base: 14, hills: 14, mountains: 0, detail: 0 })] })],
    });
    const world = openWorld(recipe);
    const [x, y, z] = world.spawn();
    const browser = await launchBrowser('WebGL 2');
    onTestFinished(() => browser.close());
    const context = await browser.newContext({
      viewport: { width: 390, height: 844 },
      isMobile: true,
      hasTouch: true,
    });
    await StudioPage.prepare(context);
    for (const script of [drawNothing, loseSecureContext]) await context.addInitScript(script);
    const pose = `from=${[x, y + 1.65, z]}&to=${[x, y - 40, z - 90]}&walk=1`;
    const studio = await StudioPage.open(
      context,
      `${await hostSite({ world: 'mine', recipe })}?distance=16&${pose}`,
    );
    const { page } = studio;
    await studio.until(() => studio.text('message'));
    expect(await studio.text('message')).toContain('not from HTTPS');
    await studio.choose('Close');
    await studio.until(() => page.evaluate(() => document.querySelector('#progress').value === 1));
    expect(await page.locator('#quality [aria-pressed=true]').textContent()).toBe('low');
    expect(studio.parameter('quality')).toBeNull();

    const screen = await context.newCDPSession(page);
    const touch = async (type, ...touchPoints) => {
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints });
      await page.evaluate(() => nextPaint());
    };
    const fingerOn = async (selector, id = 0) => {
      const box = await page.locator(selector).first().boundingBox();
      return { id, x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const tap = async (finger) => {
      await touch('touchStart', finger);
      await touch('touchEnd');
    };

    // One finger leans the stick half way, while a second digs and a third turns.
    const stick = await fingerOn('#stick');
    await touch('touchStart', stick);
    const leaning = { ...stick, y: stick.y + 29 };
    await touch('touchMove', leaning);
    await studio.wait(1000);
    const spade = await fingerOn('[data-action=dig]', 1);
    await touch('touchStart', leaning, spade);
    await touch('touchStart', leaning, spade, { id: 2, x: 100, y: 400 });
    await touch('touchMove', leaning, spade, { id: 2, x: 100 + Math.PI / 4 / 0.005, y: 400 });
    await touch('touchEnd');
    await studio.wait(1000);
    await studio.wait();
    expect(studio.eye[2] - z).toBeCloseTo(2, 0);
    expect(studio.gaze[0] / -studio.gaze[2]).toBeCloseTo(1, 1);
    const stood = studio.eye;
    await studio.wait(1000);
    expect(studio.eye).toEqual(stood);
    await tap(await fingerOn('[data-action=dig]'));
    await tap(await fingerOn('[data-action=undo]'));
    expect((await studio.edits()).map(({ op }) => op)).toEqual(['dig']);

    await tap(await fingerOn('#toolbar [title=Map]'));
    await studio.shows('sights', 'Lake');
    await tap(await fingerOn('#sights button'));
    await studio.until(() => levelDistance(studio.eye, stood) > 1);
    const [lake] = world.landmarks({ kind: 'lake', near: stood, radius: 5000 });
    const [shore, gaze] = [studio.eye, studio.gaze];
    expect(Math.atan2(gaze[2], gaze[0])).toBeCloseTo(
      Math.atan2(lake.position[2] - shore[2], lake.position[0] - shore[0]),
      1,
    );

    // The map is 2.4 km wide. Dragging it 100 pixels to the left, and tapping its middle, goes that far east.
    await tap(await fingerOn('#toolbar [title=Map]'));
    await studio.wait();
    const [middle, { width }] = [await fingerOn('#map'), await page.locator('#map').boundingBox()];
    await touch('touchStart', { ...middle, y: middle.y + 50 });
    await touch('touchMove', { ...middle, x: middle.x - 100, y: middle.y + 50 });
    await touch('touchCancel');
    await studio.wait(1000);
    await tap(middle);
    await studio.until(() => levelDistance(studio.eye, shore) > 1);
    expect(levelDistance(studio.eye, [shore[0] + (100 * 2400) / width, 0, shore[2]])).toBeLessThan(100);

    await tap(await fingerOn('#toolbar [title=Map]'));
    await studio.shows('ruler', '500 m');
    const pinch = (pixels) =>
      [-1, 1].map((side, id) => ({ id, x: middle.x + side * pixels, y: middle.y - 60 }));
    await touch('touchStart', ...pinch(25));
    await touch('touchMove', ...pinch(100));
    await touch('touchEnd');
    await studio.shows('ruler', '100 m');
    await tap(await fingerOn('#toolbar [title=Map]'));

    // The picture rises over a sheet. A swipe up a slider is meant to scroll, and one along it to tune.
    await tap(await fingerOn('#toolbar [title=Design]'));
    const water = page.getByLabel('water', { exact: true });
    await studio.until(() => water.isVisible());
    await page.evaluate(() => nextPaint());
    const [view, sheet] = await Promise.all(
      ['#view', '.drawer:not([hidden])'].map((part) => page.locator(part).boundingBox()),
    );
    expect(view.y + view.height / 2).toBeCloseTo(sheet.y / 2, -0.5);
    const swipe = async (right, down) => {
      const finger = await fingerOn('[data-path="/water"] .tp-sldv_t');
      await touch('touchStart', finger);
      await touch('touchMove', { ...finger, x: finger.x + right, y: finger.y + down });
      await touch('touchEnd');
      return Number(await water.inputValue());
    };
    expect(await swipe(2, 40)).toBe(10);
    expect(await swipe(-40, 2)).toBeLessThan(0);
    await tap(await fingerOn('#toolbar [title=Design]'));

    await screen.send('Emulation.setSafeAreaInsetsOverride', { insets: { left: 47 } });
    await page.setViewportSize({ width: 844, height: 390 });
    await studio.until(() =>
      page.locator('#view').evaluate(({ width, height }) => width === 844 && height === 390),
    );
    for (const part of ['#toolbar', '#stick'])
      expect((await page.locator(part).boundingBox()).x).toBeGreaterThanOrEqual(47);
    expect(studio.errors).toEqual([]);
  },
);
