// Serves and visits the pages that run the README's snippet.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { decode } from 'fast-png';
import sirv from 'sirv';
import { expect, onTestFinished } from 'vitest';
import { meanColor } from '../support/pictures.ts';

export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
export const POLICY_WITHOUT_WASM = "default-src 'self'";

const VIEWPORT = { width: 96, height: 64 };
const FRILLS = ['post', 'shadows', 'trees', 'grass', 'water', 'farGround'];
/** A view that is quick to draw on a software driver. */
const SMALL_VIEW = {
  viewDistance: 30,
  quality: 'low',
  ...Object.fromEntries(FRILLS.map((name) => [name, false])),
};

async function listen(respond) {
  const server = createServer(respond).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves a folder under `base` and nowhere else, until the test ends. `policyOf` gives each path's CSP. */
export async function serveSite(folder, { base = '/', policyOf } = {}) {
  const files = sirv(folder);
  const origin = await listen((request, response) => {
    if (!request.url.startsWith(base)) return response.writeHead(404).end();
    if (policyOf) response.setHeader('content-security-policy', policyOf(request.url));
    // A sandboxed frame's own scripts are cross-origin to it.
    response.setHeader('access-control-allow-origin', '*');
    request.url = request.url.slice(base.length - 1);
    files(request, response);
  });
  return origin + base;
}

/** The URL of a page of another origin, that holds `url` in an iframe. */
export function framed(url, attributes = '') {
  return listen((_, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end(`<iframe src="${url}" width="80" height="48" ${attributes}></iframe>`),
  );
}

/** The page's `outcome` or the first error that it throws, with the errors that it logged and its workers' URLs. */
export async function visit(browser, url, viewOptions = SMALL_VIEW) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  try {
    const errors = [];
    page.on('console', (message) => {
      const isIcon = message.location().url.endsWith('/favicon.ico');
      if (message.type() === 'error' && !isIcon) errors.push(message.text());
    });
    const workers = [];
    page.on('worker', (worker) => workers.push(worker.url()));
    await page.addInitScript((options) => {
      globalThis.viewOptions = options;
      // A breach that the page catches is logged nowhere, and still reported.
      addEventListener('securitypolicyviolation', ({ blockedURI }) =>
        console.error(`blocked: ${blockedURI}`),
      );
    }, viewOptions);

    const thrown = once(page, 'pageerror').then(([{ name, message }]) => ({ error: `${name}: ${message}` }));
    await page.goto(url, { timeout: 0 });
    const drawn = page
      .frames()
      .at(-1)
      .waitForFunction(() => globalThis.outcome, null, { timeout: 0, polling: 200 })
      .then((outcome) => outcome.jsonValue());
    return { ...(await Promise.race([drawn, thrown])), errors, workers };
  } finally {
    await page.close();
  }
}

/** At the spawn, the bottom of the picture is grass. With no ground, it would be blue or grey haze. */
export function expectGround({ error, errors, picture, isIsolated }) {
  expect({ error, errors, isIsolated }).toEqual({ error: undefined, errors: [], isIsolated: false });
  const { width, height, data } = decode(Buffer.from(picture.split(',')[1], 'base64'));
  const bottom = { width, height: height / 4, data: data.subarray(data.length * 0.75) };
  const [, green, blue] = meanColor(bottom);
  expect(green - blue).toBeGreaterThan(15);
}

export function expectGroundFromWorkers(visited) {
  expectGround(visited);
  expect(visited.workers).not.toEqual([]);
}
