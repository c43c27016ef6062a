import path from 'node:path';
import { launchBrowser, openPage } from './browser.ts';
import { servePage } from './serve-page.ts';

/** Opens a tileset's folder in 3d-tiles-renderer, in Chromium. */
export async function viewTiles(folder, viewport) {
  const [server, browser] = await Promise.all([servePage('test/tiles-page'), launchBrowser('WebGL 2')]);
  const { page, errors } = await openPage(browser, server.url, viewport);
  await page.route('**/baked/**', (route) =>
    route.fulfill({ path: path.join(folder, route.request().url().split('/baked/')[1]) }),
  );
  return {
    page,
    errors,
    look: (pose) => page.evaluate((pose) => window.look(pose), pose),
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
