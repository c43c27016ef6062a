import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { defineWorld, field, heightOps, openWorld, ops } from 'karst';
import { serveStudio, serveWorld } from 'karst/node';
import sirv from 'sirv';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium, launchBrowser } from './support/browser.ts';
import { folderWith, startStudio } from './support/command.ts';
import { plain } from './support/recipes.ts';
import { PATIENCE_MS, StudioPage } from './support/studio-page.ts';

const CHEAP = 'webgl&quality=low&distance=24';
const MARKUP = '<img src=x>';

const levelAt = (base) =>
  defineWorld({
    ops: [ops.terrain({ height: [heightOps.landform({ base, hills: 0, mountains: 0, detail: 0 })] })],
  });

describe.skipIf(lacksChromium)('designing', { timeout: 2 * PATIENCE_MS }, () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser('WebGL 2');
  });
  afterAll(() => browser.close());

  /** A software driver spends most of a test on pictures, so a page draws none unless it is asked to. */
  async function visit(url, { draws = false } = {}) {
    const viewport = draws ? { width: 160, height: 120 } : { width: 900, height: 900 };
    const context = await browser.newContext({
      viewport,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    onTestFinished(() => context.close());
    await StudioPage.prepare(context);
    if (!draws) await context.addInitScript(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
    return StudioPage.open(context, url);
  }

  const arrival = (studio) =>
    studio.until(async () => (await studio.page.locator('#seed').inputValue()) !== '');
  const recipeOf = async (studio) => (await studio.download()).world.recipe;
  const isTroubled = (studio) => studio.page.locator('#message').isVisible();

  async function copied(studio, button) {
    await studio.page.evaluate(() => navigator.clipboard.writeText(''));
    await studio.choose(button);
    const read = () => studio.page.evaluate(() => navigator.clipboard.readText());
    await studio.until(read);
    return read();
  }

  test('a saved file takes over under the same camera, and a mistake shows over the last world', async () => {
    const cwd = await folderWith({ 'world.json': '{ "ops": ' });
    const save = (recipe) => writeFile(path.join(cwd, 'world.json'), JSON.stringify(recipe));
    const url = await startStudio('view world.json --seed 7 --port 0', { cwd });
    const studio = await visit(`${url}?${CHEAP}&from=0,9,0&to=0,0,-9`, { draws: true });
    const { page } = studio;
    await studio.shows('message', 'line 1, column 10');
    await save(plain);
    await arrival(studio);
    await studio.picture();
    expect([studio.eye, studio.parameter('seed'), await isTroubled(studio)]).toEqual([[0, 9, 0], '7', false]);

    await save({ ops: [{ op: MARKUP }] });
    await studio.shows('message', MARKUP);
    expect(await page.locator('img').count()).toBe(0);
    await save({ ops: [ops.air()] });
    await studio.shows('message', 'no walkable ground');
    expect(await recipeOf(studio)).toEqual(plain);

    // The clock is stopped, so no frame comes, and the new world can have no picture yet.
    const raised = defineWorld({ density: field.y.sub(4) });
    await save(raised);
    await expect.poll(() => page.workers().length, { timeout: PATIENCE_MS }).toBeGreaterThan(0);
    const workers = page.workers();
    await expect.poll(() => studio.stored('origins'), { timeout: PATIENCE_MS }).toHaveLength(2);
    expect(await recipeOf(studio)).toEqual(plain);
    await studio.until(async () => !(await isTroubled(studio)));
    expect(await recipeOf(studio)).toEqual(raised);
    expect(studio.eye).toEqual([0, 9, 0]);
    await studio.until(() => !page.workers().includes(workers[0]));
    expect(studio.errors).toEqual([]);
  });

  test('the panel tunes and reshapes a recipe, loses no dig, and shares it with a static site', async () => {
    const server = await serveStudio({ world: 'level.json', recipe: levelAt(10), seed: 'a&b' });
    onTestFinished(() => server.close());
    const studio = await visit(`${server.url}?${CHEAP}&hour=9&weather=rain&from=0,11.65,0&to=0,0,-9&walk=1`);
    const { page } = studio;
    const saveCount = async () => (await studio.stored('origins')).length;
    const opsOnShow = async () => (await recipeOf(studio)).ops.map(({ op }) => op).join();
    const setBase = async (metres) => {
      await page.getByLabel('base', { exact: true }).fill(`${metres}`);
      await page.keyboard.press('Enter');
      await studio.until(async () => (await recipeOf(studio)).ops[0].height[0].base === metres);
      await studio.wait();
      expect(studio.eye[1]).toBeCloseTo(metres + 1.65, 0);
    };
    await arrival(studio);
    await page.mouse.click(800, 500);
    await studio.until(() => page.evaluate(() => document.pointerLockElement !== null));
    await studio.click();
    await page.evaluate(() => document.exitPointerLock());
    await studio.hold('s', 1);
    expect(await page.locator('.tp-rotv').count()).toBe(0);

    await studio.choose('Design');
    await page.getByRole('button', { name: 'landform', exact: true }).dispatchEvent('click');
    for (const metres of [700, 50]) await setBase(metres);
    expect(await recipeOf(studio)).toEqual(levelAt(50));
    await studio.until(async () => (await saveCount()) === 2);
    expect(
      await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('visit'))),
    ).toHaveLength(2);

    await page.getByLabel('Add to ops').selectOption('maze', { force: true });
    await studio.shows('message', 'never used');
    expect(JSON.parse(await copied(studio, 'Copy JSON'))).toEqual(levelAt(50));
    await page.getByLabel('Add to ops').selectOption('scallops', { force: true });
    await page.getByLabel('Add to ops').selectOption('carve', { force: true });
    await studio.choose('Move up: carve');
    await studio.until(async () => (await opsOnShow()) === 'terrain,maze,carve,scallops');
    await studio.choose('Remove: scallops');
    await studio.until(async () => (await opsOnShow()) === 'terrain,maze,carve');
    expect(await isTroubled(studio)).toBe(false);
    expect(await copied(studio, 'Copy world.ts')).toContain('ops.maze(),');
    await page.locator('#design').getByRole('button', { name: 'Undo' }).dispatchEvent('click');
    await studio.until(async () => (await opsOnShow()) === 'terrain,maze,carve,scallops');
    const tuned = await recipeOf(studio);

    const files = sirv('dist/studio');
    const site = createServer((request, response) =>
      files(Object.assign(request, { url: request.url.replace('/demo', '') }), response),
    );
    await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => site.close().closeAllConnections());
    await studio.choose('Share');
    await page.getByLabel('Site').fill(`http://127.0.0.1:${site.address().port}/demo/`);
    await studio.wait(1000);
    const friend = await visit(await copied(studio, 'Copy the link'));
    await arrival(friend);
    expect(await recipeOf(friend)).toEqual(tuned);
    expect(['seed', 'hour', 'weather'].map((name) => friend.parameter(name))).toEqual(['a&b', '9', 'rain']);
    expect(friend.eye).toEqual(studio.eye.map((metres) => expect.closeTo(metres, 1)));
    await friend.page.close();

    await page.reload();
    await arrival(studio);
    expect(await recipeOf(studio)).toEqual(tuned);
    await studio.choose('Design');
    await studio.choose('Reset');
    await studio.until(() => studio.parameter('world') === 'level.json');
    expect(await studio.edits()).toHaveLength(1);
    expect(new URL(page.url()).hash).toBe('');
    await studio.until(async () => (await saveCount()) === 1);
    expect([...studio.errors, ...friend.errors]).toEqual([]);
  });

  test('a shared world is copied but not tuned, and its token is shared only when asked for', async () => {
    const token = 'a-token-of-some-length';
    const server = await serveWorld({ world: openWorld(plain) }, { token, limits: { silenceSeconds: 3600 } });
    onTestFinished(() => server.close());
    const studio = await visit(`${server.url}&${CHEAP}`);
    const { page } = studio;
    await arrival(studio);
    await studio.choose('Design');
    expect(await page.getByLabel('voxelSize').isDisabled()).toBe(true);
    expect(JSON.parse(await copied(studio, 'Copy JSON'))).toEqual(plain);

    await studio.choose('Share');
    await studio.shows('link-note', 'without the token');
    expect(await copied(studio, 'Copy the link')).not.toContain(token);
    await page.getByLabel('Include the token').dispatchEvent('click');
    expect(await copied(studio, 'Copy the link')).toContain(`token=${token}`);
    await page.getByLabel('Site').fill(`https://example.com/?token=${token}`);
    const elsewhere = await copied(studio, 'Copy the link');
    expect(elsewhere).toMatch(/^https:\/\/example\.com\/\?.*#recipe=/);
    expect(elsewhere).not.toContain(token);
  });
});
