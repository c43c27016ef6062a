import { decode } from 'fast-png';
import { openWorld } from 'karst';
import { renderWorld } from 'karst/node';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BACKENDS, lacksChromium, launchBrowser, openPage } from './support/browser.ts';
import { folderWith, startStudio } from './support/command.ts';
import { colorCount, pixelsOf, psnr } from './support/pictures.ts';
import { hills } from './support/recipes.ts';

const SIZE = { width: 240, height: 160 };
const VIEW_DISTANCE = 200;
const POSE = { from: [0, 40, 0], to: [0, 12, -96] };

const parameterOf = (page, name) => new URL(page.url()).searchParams.get(name);
const pointOf = (page, name) => parameterOf(page, name).split(',').map(Number);

async function settledPicture(page) {
  await page.waitForFunction(() => document.querySelector('progress').value === 1);
  return decode(await page.screenshot({ style: '#overlay { display: none !important }' }));
}

describe.skipIf(lacksChromium).each(BACKENDS)('the studio on %s', { timeout: 180_000 }, (backend) => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser(backend);
  });
  afterAll(() => browser.close());

  async function openStudio(query) {
    const url = await startStudio('hills.json --seed first --port 0', {
      cwd: await folderWith({ 'hills.json': hills }),
    });
    const opened = await openPage(browser, `${url}?distance=${VIEW_DISTANCE}&${query}`, SIZE);
    onTestFinished(() => opened.page.close());
    return opened;
  }

  test('draws what Node draws', async ({ annotate }) => {
    const { page, errors } = await openStudio(`from=${POSE.from}&to=${POSE.to}`);
    const start = await settledPicture(page);
    await page.getByText(backend).waitFor();
    expect(colorCount(start)).toBeGreaterThan(1000);

    const world = openWorld(hills, { seed: 'first' });
    const { picture, adapter } = await renderWorld(world, {
      ...SIZE,
      pose: POSE,
      viewDistance: VIEW_DISTANCE,
    });
    const agreement = psnr(start, picture);
    await annotate(`${agreement.toFixed(1)} dB against Node on ${adapter}`);
    // On a machine with a GPU, Node draws on that, and drivers round differently.
    expect(agreement).toBeGreaterThanOrEqual(/SwiftShader/.test(adapter) ? 45 : 35);
    expect(errors).toEqual([]);
  });

  // The controls are the same on both.
  if (backend === 'WebGL 2') {
    test('flies, and comes back to the same view on a reload', async () => {
      const { page, errors } = await openStudio(`from=${POSE.from}&to=${POSE.to}&quality=low`);
      const start = await settledPicture(page);
      await page.mouse.move(60, 155);
      await page.mouse.down();
      await page.mouse.move(220, 135, { steps: 2 });
      await page.mouse.up();
      await page.keyboard.down('w');
      await page.waitForURL(() => pointOf(page, 'from')[0] > 10);
      await page.keyboard.up('w');
      expect(pointOf(page, 'from')[2]).toBeLessThan(-10);

      // The camera glides to a halt, and the URL follows it twice a second.
      for (let last = ''; last !== page.url(); await page.waitForTimeout(1500)) last = page.url();
      const arrival = await settledPicture(page);
      expect(psnr(start, arrival)).toBeLessThan(30);
      await page.reload();
      expect(psnr(arrival, await settledPicture(page))).toBeGreaterThan(35);
      expect(errors).toEqual([]);
    });

    // WebGPU has no way for a page to lose its device, short of destroying it, which three.js passes over.
    test('comes back to the same view after its device is lost, and shows frozen culling', async () => {
      const { page } = await openStudio(`from=${POSE.from}&to=${POSE.to}&quality=low&weather=snow`);
      const before = await settledPicture(page);
      // The studio does not reload a page that has only just started.
      await page.evaluate(() => {
        const now = performance.now.bind(performance);
        performance.now = () => now() + 10_000;
      });
      const reloaded = page.waitForEvent('load');
      await page.evaluate(() =>
        document
          .querySelector('canvas')
          .getContext('webgl2')
          .getExtension('WEBGL_lose_context')
          .loseContext(),
      );
      await reloaded;
      expect(psnr(before, await settledPicture(page))).toBe(Infinity);
      expect(await page.getByLabel('Weather').inputValue()).toBe('snow');

      // On the same page, since starting one is slow: the frozen frustum shows once the camera backs out of it.
      await page.keyboard.press('f');
      await page.keyboard.press('v');
      await page.keyboard.down('s');
      await page.waitForURL(() => pointOf(page, 'from')[2] > 5);
      await page.keyboard.up('s');
      const magenta = pixelsOf(await settledPicture(page)).filter(
        ([red, green, blue]) => Math.min(red, blue) > green + 40,
      );
      expect(magenta.length).toBeGreaterThan(50);
    });

    test('shows a mistake as a message, recovers, and keeps typed text as text', async () => {
      const markup = '<img src=x>&w';
      const { page } = await openStudio(`world=${encodeURIComponent(markup)}&quality=low`);
      expect(await page.getByRole('alert').textContent()).toContain(markup);

      await page.getByLabel('Seed').fill(markup);
      await page.keyboard.press('Enter');
      await page.waitForURL(() => parameterOf(page, 'seed') === markup);
      expect(parameterOf(page, 'world')).toBe('hills.json');
      expect(colorCount(await settledPicture(page))).toBeGreaterThan(1000);
      expect(await page.getByRole('alert').count()).toBe(0);
      expect(await page.locator('img').count()).toBe(0);
    });
  }
});
