import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readSave } from 'karst';
import { openSave } from 'karst/node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium, launchBrowser } from './support/browser.ts';
import { folderWith } from './support/command.ts';
import { plain } from './support/recipes.ts';
import { digestOf, digs, FIXTURE_DIGEST, FIXTURES, fixtureBytes } from './support/saves.ts';
import { servePage } from './support/serve-page.ts';

describe.skipIf(lacksChromium)('in IndexedDB', () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let server: Awaited<ReturnType<typeof servePage>>;
  let context: Awaited<ReturnType<typeof browser.newContext>>;
  let page: Awaited<ReturnType<typeof openTab>>;
  const errors = [];

  async function openTab() {
    const tab = await context.newPage();
    tab.on('pageerror', ({ message }) => errors.push(message));
    await tab.goto(server.url);
    return tab;
  }

  const exported = (name) =>
    page
      .evaluate(async (name) => {
        const save = await openBrowserSave(name);
        await save.close();
        return exportSave(save.world).toBase64();
      }, name)
      .then((text) => Buffer.from(text, 'base64'));

  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser('WebGL 2'), servePage('test/save-page')]);
    context = await browser.newContext();
    page = await openTab();
  });
  afterAll(async () => {
    await Promise.all([browser.close(), server.close()]);
    expect(errors).toEqual([]);
  });

  test('a full store is reported, and a later flush succeeds', async () => {
    const session = await context.newCDPSession(page);
    const setQuota = (quotaSize) =>
      session.send('Storage.overrideQuotaForOrigin', { origin: new URL(server.url).origin, quotaSize });
    // Chromium remembers how much room there was, so this comes before any other use.
    await setQuota(200_000);
    const codes = await page.evaluate(
      async ([recipe, edits]) => {
        const { promise, resolve } = Promise.withResolvers();
        window.save = await openBrowserSave('full', { recipe, onError: resolve });
        for (const edit of JSON.parse(edits)) save.world.edit(edit);
        return [(await promise).code, await codeOf(save.flush())];
      },
      [plain, JSON.stringify(digs(6000))],
    );
    expect(codes).toEqual(['SAVE_DISK_FULL', 'SAVE_DISK_FULL']);
    await setQuota(undefined);
    await page.evaluate(() => save.close());
    expect(readSave(await exported('full')).edits).toEqual(digs(6000));
  });

  test('a page with no Web Locks, as one from plain HTTP is, is told so', async () => {
    const tab = await openTab();
    const outcome = await tab.evaluate((recipe) => {
      delete Navigator.prototype.locks;
      return openBrowserSave('plain', { recipe }).catch(({ code, message }) => `${code}: ${message}`);
    }, plain);
    await tab.close();
    expect(outcome).toMatch(/^SAVE_IO: .*Web Locks.*https or localhost/);
  });

  test('one tab writes, by itself, and the next takes over when it has gone', async () => {
    const first = await openTab();
    await first.evaluate(
      async ([recipe, edits]) => {
        window.save = await openBrowserSave('main', { recipe, seed: 7 });
        // The ends fall on, after and before the borders of records.
        for (const count of [256, 600, 512, 255, 300]) {
          while (save.world.editCount > count) save.world.undo();
          while (save.world.editCount < count) save.world.edit(edits[save.world.editCount]);
          if (count !== 300) await save.flush();
        }
        while (!save.isSaved) await new Promise((resolve) => setTimeout(resolve, 10));
      },
      [plain, digs(600)],
    );
    const attempts = () => Promise.all([openBrowserSave('main'), deleteBrowserSave('main')].map(codeOf));
    expect(await page.evaluate(attempts)).toEqual(['SAVE_LOCKED', 'SAVE_LOCKED']);
    await first.close();
    expect(await page.evaluate(() => codeOf(openBrowserSave('main', { seed: 8 })))).toBe('SAVE_OTHER_SEED');

    const file = path.join(await folderWith(), 'download.karst');
    writeFileSync(file, await exported('main'));
    const save = await openSave(file, { seed: '7' });
    await save.close();
    expect(save.world.edits).toEqual(digs(300));
  });

  test("Node's file comes in whole or not at all, and replaces nothing unasked", async () => {
    const codes = await page.evaluate(
      async ([text, recipe]) => {
        const file = new Blob([Uint8Array.fromBase64(text)]);
        await (await openBrowserSave('taken', { recipe })).close();
        return [
          await codeOf(importBrowserSave('short', file.slice(0, 8192))),
          await codeOf(openBrowserSave('short')),
          await codeOf(importBrowserSave('taken', file)),
          await codeOf(importBrowserSave('taken', file, { replace: true })),
        ];
      },
      [fixtureBytes().toString('base64'), plain],
    );
    expect(codes).toEqual(['SAVE_TRUNCATED', 'SAVE_MISSING', 'SAVE_EXISTS', 'done']);
    const [found, own] = [await exported('taken'), fixtureBytes()].map(readSave);
    expect([found.recipe, found.seed, found.edits]).toEqual([own.recipe, own.seed, own.edits]);

    await page.evaluate(() => deleteBrowserSave('taken'));
    expect(await page.evaluate(() => listBrowserSaves())).not.toContain('taken');
    expect(await page.evaluate(() => codeOf(openBrowserSave('taken')))).toBe('SAVE_MISSING');
  });

  test('a recipe of many megabytes is stored, exported and imported', async () => {
    const isWhole = await page.evaluate(async (plain) => {
      const recipe = { ...plain, $schema: 'long'.repeat(4e6) };
      const save = await openBrowserSave('large', { recipe });
      await save.close();
      await importBrowserSave('large', exportSave(save.world), { replace: true });
      return (await openBrowserSave('large')).world.recipe.$schema === recipe.$schema;
    }, plain);
    expect(isWhole).toBe(true);
  });

  test('records of format 1 open to the world that they were, and spoilt ones are refused', async () => {
    const codes = await page.evaluate(
      async ({ origin, pages, checksum }) => {
        await listBrowserSaves();
        const database = await openDB('karst');
        const put = async (name, record, number, page = pages[0]) => {
          if (record) await database.put('origins', record, name);
          await database.put('pages', page, [name, number]);
          await database.put('checksums', checksum, name);
        };
        await put('old', origin, 0);
        await put('newer', { ...origin, format: 2 }, 0);
        await put('gap', origin, 1);
        await put('headless', undefined, 0);
        await put('changed', origin, 0, pages[0].replace('1', '2'));
        return Promise.all(
          ['newer', 'gap', 'headless', 'changed'].map((name) => codeOf(openBrowserSave(name))),
        );
      },
      JSON.parse(readFileSync(FIXTURES.records, 'utf8')),
    );
    expect(codes).toEqual(['SAVE_NEWER', 'SAVE_DAMAGED', 'SAVE_DAMAGED', 'SAVE_DAMAGED']);
    expect(digestOf(readSave(await exported('old')))).toBe(FIXTURE_DIGEST);
  });
});
