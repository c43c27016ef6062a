import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { decode } from 'fast-png';
import { defineWorld, heightOps, joinWorld, openWorld, ops, pointInPlan, pointOfHouse } from 'karst';
import { loadWorld, openSave, renderWorld, serveStudio, serveWorld } from 'karst/node';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { BACKENDS, lacksChromium, launchBrowser } from './support/browser.ts';
import { folderWith, startStudio } from './support/command.ts';
import { colorCount, pixelsOf, psnr } from './support/pictures.ts';
import { hills, plain } from './support/recipes.ts';
import { PATIENCE_MS, StudioPage } from './support/studio-page.ts';

const SIZE = { width: 240, height: 160 };
const POSE = { from: [0, 40, 0], to: [0, 12, -96] };
const CHEAP = 'webgl&quality=low&distance=24';
const MARKUP = '<img src=x>&w';

const onFoot = (from, to) => `from=${from}&to=${to}&walk=1`;
const countPixels = (picture, test) => pixelsOf(picture).filter(test).length;

// Scripts for a page. A software driver spends most of a test on pictures, so a test that needs none stops frames.
function stopFrames() {
  window.requestAnimationFrame = () => 0;
}

function refusePointerLock() {
  Element.prototype.requestPointerLock = () => Promise.reject(new DOMException('', 'SecurityError'));
}

function blockStorage() {
  const refuse = () => {
    throw new DOMException('access is denied', 'SecurityError');
  };
  IDBFactory.prototype.open = refuse;
  Object.defineProperty(window, 'localStorage', { get: refuse });
}

describe.skipIf(lacksChromium)('the studio', { timeout: 2 * PATIENCE_MS }, () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser('WebGPU');
  });
  afterAll(() => browser.close());

  /** Its pages share their storage and their clock. */
  async function newProfile(...scripts) {
    const context = await browser.newContext({ viewport: SIZE });
    onTestFinished(() => context.close());
    await StudioPage.prepare(context);
    for (const script of scripts) await context.addInitScript(script);
    return context;
  }

  async function serve(launch) {
    const server = await serveStudio(launch);
    onTestFinished(() => server.close());
    return server.url;
  }

  /** Resolves once a world is open, and before any of it is drawn. */
  async function enter(context, url) {
    const studio = await StudioPage.open(context, url);
    await studio.page.waitForURL(() => studio.parameter('hour') !== null);
    return studio;
  }

  /** For a page with no frames, whose player faces the ground. */
  async function digOnce(studio) {
    await studio.page.mouse.click(120, 155);
    await studio.until(() => studio.page.evaluate(() => document.pointerLockElement !== null));
    await studio.click();
    await studio.wait();
  }

  let drawnByNode: ReturnType<typeof renderWorld> | undefined;
  test.for(BACKENDS)('draws what Node draws, on %s', async (backend, { annotate }) => {
    const context = await newProfile();
    if (backend === 'WebGL 2') await context.addInitScript(() => delete Navigator.prototype.gpu);
    const url = await serve({ world: 'hills.json', recipe: hills, seed: 'first' });
    const studio = await enter(context, `${url}?distance=120&from=${POSE.from}&to=${POSE.to}`);
    const start = await studio.picture();
    expect(await studio.text('stats')).toContain(backend);
    expect(colorCount(start)).toBeGreaterThan(1000);

    drawnByNode ??= renderWorld(openWorld(hills, { seed: 'first' }), {
      ...SIZE,
      pose: POSE,
      viewDistance: 120,
    });
    const { picture, adapter } = await drawnByNode;
    const agreement = psnr(start, picture);
    await annotate(`${agreement.toFixed(1)} dB against Node on ${adapter}`);
    // On a machine with a GPU, Node draws on that, and drivers round differently.
    expect(agreement).toBeGreaterThanOrEqual(/SwiftShader/.test(adapter) ? 45 : 35);

    const photo = studio.page.waitForEvent('download');
    await studio.choose('Photo');
    await studio.wait();
    expect(psnr(start, decode(await readFile(await (await photo).path())))).toBeGreaterThan(40);
    expect(studio.errors).toEqual([]);
  });

  test('walks into a house and down to its cellar, digs, and finds the hole after a reload', async () => {
    const recipe = defineWorld({
      ops: [ops.terrain({ height: [heightOps.landform({ mountains: 60 })] })],
      hamlets: { spacing: 600, houses: [4, 4], plans: ['cabin'] },
    });
    const world = openWorld(recipe, { seed: 7 });
    const house = world.houses({ near: world.spawn() }).find((each) => !world.doors.isOpen(each, 'front'));
    const at = (x, y, z) => pointOfHouse(house, [x, y, z]);
    const url = `${await serve({ world: 'hamlet.json', recipe, seed: '7' })}?${CHEAP}`;
    const studio = await enter(
      await newProfile(),
      `${url}&${onFoot(at(-1.3, 1.7, 5.5), at(-1.3, 1.7, -90))}`,
    );
    const { keyboard } = studio.page;
    const eye = () => pointInPlan(house, studio.eye);
    await studio.grab();

    await studio.walkTo(at(-1.3, 0, 0));
    expect(eye()[2]).toBeGreaterThan(3);
    expect(await studio.text('prompt')).toBe('E to open the door');
    expect(await studio.page.locator('#door').getAttribute('hidden')).toBeNull();
    await keyboard.press('e');
    const way = [
      [-1.3, 0],
      [1.25, 0],
      [1.25, -1.55],
      [-2.25, -1.55],
      [-2.2, -0.65],
      [-0.8, -0.55],
    ];
    for (const [x, z] of way) await studio.walkTo(at(x, 0, z));
    expect(eye()).toEqual([-0.8, -2 + 1.65, -0.55].map((metres) => expect.closeTo(metres, 0)));

    await studio.lookAt(at(0.6, -2, 0.2));
    const before = await studio.picture();
    await studio.click('right');
    expect(await studio.text('notice')).toBe('Rooms cannot be filled.');
    await studio.click();
    await studio.shows('status', 'Saved');
    const after = await studio.picture();
    const stood = studio.eye;

    // The address no longer says where the player was, so the studio must know.
    await studio.page.goto(url);
    await studio.page.waitForURL(() => studio.parameter('walk') !== null);
    expect(studio.eye).toEqual(stood);
    expect((await studio.download()).world.density(...at(0.6, -3, 0.2))).toBeGreaterThan(0);
    expect(world.density(...at(0.6, -3, 0.2))).toBeLessThan(0);
    expect(psnr(before, after)).toBeLessThan(30);
    expect(psnr(after, await studio.picture())).toBeGreaterThan(40);

    // A fill from under the floor lays it again.
    await studio.grab();
    await studio.click('right');
    expect((await studio.download()).world.groundBelow(at(0.6, -1, 0.2)).distance).toBeCloseTo(1, 2);
    expect(studio.errors).toEqual([]);
  });

  test('shares digs between two pages, whose players see each other', async () => {
    const world = openWorld(plain);
    const rule = ({ edit }) => edit.op === 'dig' || MARKUP;
    // A page answers no ping while it builds a shader.
    const options = { rule, token: 'a token of some length', limits: { silenceSeconds: 3600 } };
    const host = (port) => serveWorld({ world }, { port, ...options });
    let server = await host(0);
    onTestFinished(() => server.close());
    const link = `${server.url}&${CHEAP}`;
    const digger = await enter(await newProfile(), `${link}&${onFoot([0, 1.65, 0], [0, 0, -3])}`);
    const watcher = await enter(await newProfile(), `${link}&${onFoot([0, 1.65, -7], [0, 0.5, 0])}`);
    const alone = await watcher.picture();

    await digger.enter('Name', MARKUP);
    await digger.grab();
    await digger.wait();
    await watcher.shows('tags', MARKUP);
    expect(await watcher.text('status')).toBe('2 players');
    const met = await watcher.picture();
    expect(psnr(alone, met)).toBeLessThan(45);

    await digger.shows('status', '2 players');
    await digger.lookAt([0, 0, -6]);
    await digger.click('right');
    expect(await digger.text('notice')).toBe('Someone is standing there.');

    await digger.wait();
    await digger.lookAt([0, 0, -3]);
    await digger.click();
    await watcher.until(async () => (await watcher.edits()).length > 0);
    expect(world.density(0, -1, -3)).toBeGreaterThan(0);
    expect(psnr(met, await watcher.picture())).toBeLessThan(40);
    await watcher.hold('w', 1);
    expect(watcher.eye[1]).toBeLessThan(0.7);

    await digger.wait();
    await digger.lookAt([4, 0, 0]);
    await digger.click('right');
    await digger.shows('notice', `taken back: ${MARKUP}`);
    expect(await digger.edits()).toEqual(world.edits);
    for (const { page, errors } of [digger, watcher]) {
      expect(await page.locator('img').count()).toBe(0);
      expect(errors).toEqual([]);
    }

    await server.close();
    await digger.shows('status', 'Reconnecting');
    await digger.click();
    server = await host(Number(new URL(link).port));
    await digger.wait(5000);
    await digger.until(() => world.density(4, -1, 0) > 0);
  });

  test('digs, fills and fells with no pointer lock, and never buries the player', async () => {
    const recipe = defineWorld({
      ops: [ops.terrain({ height: [heightOps.landform({ base: 10, hills: 0, mountains: 0, detail: 0 })] })],
      plants: { grass: 0, species: [{ name: 'pine', height: [12, 14], forest: 20, edge: 20, open: 20 }] },
    });
    const [tree] = openWorld(recipe).plants.within({ min: [50, -99, 50], max: [99, 99, 99] });
    const [x, y, z] = tree.position;
    const context = await newProfile(stopFrames, refusePointerLock);
    const url = await serve({ world: 'wood.json', recipe });
    const studio = await enter(
      context,
      `${url}?${CHEAP}&${onFoot([x, y + 1.65, z + 3], [x, y + 1.65, z - 97])}`,
    );
    const { mouse, keyboard } = studio.page;
    const drag = async (pixels) => {
      await mouse.move(120, 155);
      await mouse.down();
      await mouse.move(120, 155 + pixels, { steps: 2 });
      await mouse.up();
    };
    await drag(0);
    await studio.click();
    await drag(500);
    expect(await studio.edits()).toEqual([{ op: 'fell', id: tree.id }]);

    // A fill underfoot lifts, and holding it goes on.
    await mouse.move(120, 155);
    await mouse.down({ button: 'right' });
    for (let stroke = 0; stroke < 2; stroke++) await studio.wait(400);
    await mouse.up({ button: 'right' });
    await studio.hold('Shift', 0.5);
    expect(studio.eye[1]).toBeGreaterThan(y + 1.65 + 2);
    for (let stroke = 0; stroke < 2; stroke++) await keyboard.press('z');
    expect(await studio.edits()).toHaveLength(1);

    // At the bottom of a shaft, a fill of its wall would be a fill of the player.
    for (let stroke = 0; stroke < 4; stroke++) {
      await studio.wait(1000);
      await studio.click();
    }
    await studio.wait(1000);
    await drag(-440);
    await mouse.move(120, 155);
    await studio.click('right');
    expect(await studio.text('notice')).toBe('Too close to fill.');
    await keyboard.press('r');
    await studio.click();
    expect((await studio.edits()).slice(1).map(({ op, radius }) => `${op} ${radius}`)).toEqual([
      ...Array(4).fill('dig 1.25'),
      'dig 2',
    ]);
    expect(studio.errors).toEqual([]);
  });

  test('loses no save to a second tab, a full disk, a changed recipe, a fresh start or damage', async () => {
    const context = await newProfile(stopFrames);
    const launch = { world: 'mine.json', recipe: plain };
    const url = `${await serve(launch)}?${CHEAP}`;
    const studio = await enter(context, `${url}&from=0,9,0&to=0,0,-9`);
    const { page } = studio;
    const editCount = async (tab = studio) => (await tab.edits()).length;

    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      window.makeRoom = () => Object.assign(IDBObjectStore.prototype, { put });
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('', 'QuotaExceededError');
      };
    });
    await digOnce(studio);
    await studio.shows('message', 'is full');
    const { buffer } = await studio.download();
    await page.evaluate(() => void makeRoom());
    await studio.choose('Try again');
    await studio.until(async () => (await studio.stored('pages')).length > 0);

    const second = await StudioPage.open(context, url);
    await second.shows('message', 'open in another tab');
    await page.route('**/launch.json*', (route) => route.fulfill({ json: { ...launch, recipe: hills } }));
    await page.reload();
    await studio.shows('message', 'mine.json has changed');
    expect((await studio.download()).world.recipe).toEqual(hills);
    await second.choose('Try again');
    await second.until(async () => (await editCount(second)) === 1);
    await second.choose('Start afresh');
    await second.shows('notice', 'kept under Files');
    expect(await editCount(second)).toBe(0);
    await second.page.close();

    await studio.inDrawer('Files');
    await studio.choose(/^mine\.json/);
    await page.waitForURL(() => studio.parameter('save') !== null);
    expect(await editCount()).toBe(1);
    await page
      .locator('#file')
      .setInputFiles({ name: 'a.karst', mimeType: '', buffer: buffer.subarray(0, 5000) });
    await studio.shows('message', 'truncated');
    await page.locator('#file').setInputFiles({ name: 'a.karst', mimeType: '', buffer });
    await page.waitForURL(() => studio.parameter('save') === 'a.karst');
    expect(await editCount()).toBe(1);

    // The changed recipe was only looked at.
    await studio.until(async () => (await studio.stored('origins')).length === 3);
    const damaged = await studio.stored('origins', { format: 1, json: '{' });
    await page.unrouteAll();
    await page.goto(url);
    await studio.shows('message', 'is damaged');
    await studio.choose('Start a new save');
    await studio.until(async () => (await studio.stored('origins')).length > damaged.length);
    expect((await studio.stored('origins')).filter(({ record }) => record.json === '{')).toEqual(damaged);
  });

  test('drops the saves of worlds that were only looked at, and deletes another when told to', async () => {
    const url = await serve({ world: 'mine.json', recipe: plain });
    const studio = await enter(await newProfile(stopFrames), `${url}?${CHEAP}&seed=dug&from=0,9,0&to=0,0,-9`);
    const { page } = studio;
    const seeds = async () => (await studio.stored('origins')).map(({ key }) => key.split(' ')[2]);
    const visit = async (seed) => {
      await studio.enter('Seed', seed);
      await page.waitForURL(() => studio.parameter('seed') === seed);
    };
    await digOnce(studio);
    await studio.until(async () => (await studio.stored('pages')).length > 0);
    await visit('seen');
    // As after a crash between an edit and the note of it.
    await page.evaluate(() => {
      for (const [key, note] of Object.entries(localStorage))
        localStorage.setItem(key, note.replace('"editCount":1', '"editCount":0'));
    });
    await visit('last');
    await studio.until(async () => !(await seeds()).includes('seen'));
    expect(await seeds()).toEqual(['dug', 'last']);

    await studio.inDrawer('Files', async () => {
      await studio.shows('saves', 'seed dug');
      page.once('dialog', (dialog) => dialog.dismiss());
      await studio.choose('Delete');
      await studio.choose(/seed dug/);
      await page.waitForURL(() => studio.parameter('save') !== null);
      // The list has neither the save on show nor the one that was dropped for it.
      await studio.until(async () => (await studio.text('saves')) === '');
    });
    expect(await studio.edits()).toHaveLength(1);

    await visit('last');
    await studio.inDrawer('Files');
    await studio.shows('saves', 'seed dug');
    page.once('dialog', (dialog) => dialog.accept());
    await studio.choose('Delete');
    await studio.until(async () => (await studio.text('saves')) === '');
    expect(await seeds()).toEqual(['last']);
    expect(await studio.stored('pages')).toEqual([]);
    expect(studio.errors).toEqual([]);
  });

  test('digs and downloads where storage is blocked, and says that nothing is saved', async () => {
    const url = await serve({ world: 'mine.json', recipe: plain });
    const studio = await enter(
      await newProfile(stopFrames, blockStorage),
      `${url}?${CHEAP}&from=0,9,0&to=0,0,-9`,
    );
    expect(await studio.text('message')).toMatch(/Nothing is being saved: .*access is denied/);
    await studio.choose('Close');
    await digOnce(studio);
    const questions = [];
    studio.page.once('dialog', (dialog) => {
      questions.push(dialog.message());
      dialog.dismiss();
    });
    await studio.choose('Start afresh');
    expect(await studio.edits()).toHaveLength(1);
    expect(questions).toEqual([expect.stringContaining('not saved')]);
    expect(studio.errors).toEqual([]);
  });

  // WebGPU has no way for a page to lose its device, short of destroying it, which three.js passes over.
  test('recovers from a mistake, starts on foot, flies, and comes back after its device is lost', async () => {
    const url = await serve({ world: 'plain.json', recipe: plain });
    const studio = await StudioPage.open(
      await newProfile(),
      `${url}?${CHEAP}&world=${encodeURIComponent(MARKUP)}`,
    );
    const { page } = studio;
    expect(await page.getByRole('alert').textContent()).toContain(MARKUP);
    await studio.choose(/^low$/);
    await studio.enter('Seed', MARKUP);
    await page.waitForURL(() => studio.parameter('seed') === MARKUP);
    expect(studio.parameter('world')).toBe('plain.json');
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await page.locator('img').count()).toBe(0);

    const spawn = studio.eye;
    expect(spawn[1]).toBeCloseTo(1.65, 1);
    await page.keyboard.press('Space');
    await studio.wait();
    expect(studio.eye[1]).toBeGreaterThan(2);
    await page.keyboard.press('f');
    await studio.hold('Space', 0.2);
    expect(studio.eye[1]).toBeGreaterThan(4);
    await studio.inDrawer('View', () => page.getByLabel('Hour').fill('9'));
    await page.keyboard.press('t');
    await studio.wait(10_000);
    const before = await studio.picture();
    expect(colorCount(before)).toBeGreaterThan(300);

    const reloaded = page.waitForEvent('load');
    await page.evaluate(() =>
      document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(),
    );
    await reloaded;
    expect(psnr(before, await studio.picture())).toBeGreaterThan(35);
    expect(studio.parameter('hour')).toBe('9');

    // The frozen frustum shows once the camera backs out of it.
    await page.keyboard.press('x');
    await page.keyboard.press('v');
    await studio.wait();
    await studio.hold('s', 0.4);
    const isMagenta = ([red, green, blue]) => Math.min(red, blue) > green + 40;
    expect(countPixels(await studio.picture(), isMagenta)).toBeGreaterThan(50);

    await page.getByText('Go back to the spawn').dispatchEvent('click');
    await studio.wait();
    expect(studio.eye).toEqual(spawn);
  });
});

test('what is dug under `karst view` of a save goes into that file', async () => {
  const cwd = await folderWith();
  const file = path.join(cwd, 'mine.karst');
  await (await openSave(file, { recipe: plain })).close();
  const url = await startStudio('view mine.karst --port 0', { cwd });
  expect(await (await fetch(`${url}launch.json`)).json()).toEqual({ world: 'mine.karst', shared: true });

  const client = await joinWorld(new WebSocket(url.replace('http', 'ws')));
  await client.edit({ op: 'dig', shape: 'sphere', center: [0, 0, 0], radius: 2 });
  client.close();
  expect((await loadWorld(file)).density(0, -1, 0)).toBeGreaterThan(0);
});
