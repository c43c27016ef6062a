// Runs each example as its reader would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { joinWorld, openWorld } from 'karst';
import { loadRecipe, loadWorld } from 'karst/node';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { gemsOf, PICK } from '../examples/mining/game.ts';
import { lacksChromium, launchBrowser, openPage } from './support/browser.ts';
import { folderWith } from './support/command.ts';
import { colorCount, meanColor, pixelsOf } from './support/pictures.ts';
import { servePage } from './support/serve-page.ts';

const PATIENCE = { timeout: 90_000, interval: 250 };
const VIEWPORT = { width: 160, height: 90 };

/** Runs a server until the test ends, and waits for the link that it prints. */
async function start(file, ...args) {
  const server = spawn(process.execPath, ['node_modules/jiti/lib/jiti-cli.mjs', file, ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  for await (const line of createInterface(server.stdout)) {
    const link = line.match(/ at (http\S+)/)?.[1];
    if (link) return { server, link: new URL(link) };
  }
  throw new Error(`${file} ended with no link`);
}

async function join(link, pathname = '/') {
  const client = await joinWorld(new WebSocket(`ws://${link.host}${pathname}`, { origin: link.origin }));
  onTestFinished(() => client.close());
  return client;
}

test('the ball rests on the ground in Rapier, and falls into the hole that is dug', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('../examples/rapier.ts');
  const heights = log.mock.calls.map(([line]) => Number(line.match(/at (\S+) m/)[1]));
  // The ball's radius is 0.5 m, and the hole is 4 m deep from its centre.
  expect(heights).toEqual([expect.closeTo(0.5, 1), expect.closeTo(-3, 1)]);
});

test('the custom op stands pillars on a small share of the dunes', async () => {
  const world = openWorld(await loadRecipe('examples/custom-op.ts'));
  const rises = Array.from({ length: 900 }, (_, i) => {
    const [x, z] = [7 * (i % 30), 7 * Math.floor(i / 30)];
    return world.groundBelow([x, 100, z]).point[1] - world.ground.heightAt(x, z);
  });
  const share = rises.filter((metres) => metres > 8).length / rises.length;
  expect(share).toBeGreaterThan(0.005);
  expect(share).toBeLessThan(0.1);
});

test('the headless server walks its warden, guards the spawn, and saves what is dug', async () => {
  const file = path.join(await folderWith(), 'server.karst');
  const { server, link } = await start('examples/headless-server.ts', file);
  const client = await join(link);
  const [x, y, z] = client.world.spawn();
  const strayed = ([atX, , atZ]) => Math.hypot(atX - x, atZ - z);
  await expect.poll(() => strayed(client.players.get(0).position), PATIENCE).toBeGreaterThan(0.5);

  const dig = (center) => client.edit({ op: 'dig', shape: 'sphere', center, radius: 2 });
  expect(await dig([x, y, z])).toEqual({ ok: false, reason: 'The warden guards the spawn.' });
  expect(await dig([x + 20, y, z])).toEqual({ ok: true });
  server.kill('SIGINT');
  await once(server, 'exit');
  expect((await loadWorld(file)).editCount).toBe(1);
});

describe.skipIf(lacksChromium)('in a browser', () => {
  async function open(url) {
    const browser = await launchBrowser('WebGL 2');
    onTestFinished(() => browser.close());
    const { page, errors } = await openPage(browser, url, VIEWPORT);
    async function look() {
      const { data, info } = await sharp(await page.screenshot())
        .raw()
        .toBuffer({ resolveWithObject: true });
      return { ...info, data };
    }
    return { page, errors, look };
  }

  async function openBuilt(folder) {
    const site = await servePage(folder);
    onTestFinished(site.close);
    return open(site.url);
  }

  const count = (picture, isWanted) => pixelsOf(picture).filter(isWanted).length;
  const isCloth = ([red, green, blue]) => red > 80 && red > 1.6 * green && green > blue;
  const isGreenery = ([red, green, blue]) => green > red && green > 1.3 * blue;
  const showsBoth = (picture) => count(picture, isCloth) > 20 && count(picture, isGreenery) > 200;

  test("a three.js scene's tent stands in the world's meadow", async () => {
    const { errors, look } = await openBuilt('examples/three-scene');
    await expect.poll(async () => showsBoth(await look()), PATIENCE).toBe(true);
    expect(errors).toEqual([]);
  });

  test("React Three Fiber draws the world with the app's mesh, and its state sets the hour", async () => {
    const { page, errors, look } = await openBuilt('examples/react');
    await expect.poll(async () => showsBoth(await look()), PATIENCE).toBe(true);
    await page.getByLabel('Time of day').fill('0');
    await expect.poll(async () => meanColor(await look())[0], PATIENCE).toBeLessThan(40);
    expect(errors).toEqual([]);
  });

  test('two miners share their digs and their score', async () => {
    const { link } = await start('examples/mining/server.ts');
    const { page, errors, look } = await open(link.href);
    const friend = await join(link, '/mine');
    const gems = gemsOf(friend.world);
    const score = () => page.getByRole('status').textContent();
    await expect.poll(score, PATIENCE).toBe(`0 of ${gems.length} gems mined`);

    const dig = (radius) => friend.edit({ op: 'dig', shape: 'sphere', center: gems[0].center, radius });
    expect(await dig(5)).toEqual({ ok: false, reason: 'A miner has only a pick.' });
    await dig(PICK.radius);
    await expect.poll(score, PATIENCE).toBe(`1 of ${gems.length} gems mined`);

    await page.mouse.click(80, 45);
    await page.waitForFunction(() => document.pointerLockElement);
    await page.evaluate(() => document.dispatchEvent(new MouseEvent('mousemove', { movementY: 600 })));
    await page.mouse.down();
    await expect.poll(() => friend.world.editCount, PATIENCE).toBe(gems.length + 2);
    await page.addStyleTag({ content: 'div { display: none }' });
    await expect.poll(async () => colorCount(await look()), PATIENCE).toBeGreaterThan(200);
    expect(errors).toEqual([]);
  });
});
