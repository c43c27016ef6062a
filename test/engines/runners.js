// Runs the bundled cases on other JavaScript engines. Each runner resolves to the digests that it computed.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { build } from 'vite';
import { onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { folderWith } from '../support/command.ts';

function findProgram(chosen, names, otherFolders) {
  const folders = [...otherFolders, ...(process.env.PATH ?? '').split(path.delimiter)];
  const files = folders.flatMap((folder) => names.map((name) => path.resolve(folder, name)));
  return [chosen, ...files].find((file) => file && existsSync(file));
}

/** Without its install script, npm's `bun` is only a stub, and the program stays in a package of its own. */
const BUN_PACKAGES = 'node_modules/@oven';
const bunFolders = existsSync(BUN_PACKAGES)
  ? readdirSync(BUN_PACKAGES).map((name) => path.join(BUN_PACKAGES, name, 'bin'))
  : [];

export const bun = findProgram(process.env.KARST_BUN, ['bun', 'bun.exe'], bunFolders);
export const firefox = findProgram(
  process.env.KARST_FIREFOX,
  ['firefox-esr', 'firefox'],
  ['/Applications/Firefox.app/Contents/MacOS'],
);

/** The cases and the built package, as the source of one module. */
export async function bundleCases() {
  const lib = { entry: 'test/engines/cases.js', formats: ['es'] };
  const [{ output }] = await build({ logLevel: 'error', build: { lib, write: false, minify: false } });
  return output.find((file) => file.isEntry).code;
}

export async function runInBun(bundle) {
  const cwd = await folderWith({
    'cases.mjs': bundle,
    'main.mjs': "import { digestAll } from './cases.mjs'; console.log(JSON.stringify(digestAll()));",
  });
  const env = { ...process.env, DO_NOT_TRACK: '1', BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0' };
  const { stdout } = await promisify(execFile)(bun, ['--no-install', 'main.mjs'], { cwd, env });
  return JSON.parse(stdout);
}

const PAGE = `<!doctype html><script type="module">
  const result = await import('/cases.js')
    .then(({ digestAll }) => digestAll(decodeURIComponent(location.hash.slice(1))))
    .catch((error) => ({ error: error + '\\n' + error.stack }));
  fetch('/', { method: 'POST', body: JSON.stringify(result) });
</script>`;

/** Serves a page that posts its digests back, so a browser needs no driver. */
async function servePage(bundle) {
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') server.emit('digests', await json(request));
    const [type, body] = request.url === '/cases.js' ? ['javascript', bundle] : ['html', PAGE];
    response.setHeader('content-type', `text/${type}; charset=utf-8`).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const digests = once(server, 'digests').then(([posted]) => posted);
  return { url: `http://127.0.0.1:${server.address().port}/`, digests };
}

export async function runInChromium(bundle, pattern) {
  const { url, digests } = await servePage(bundle);
  const browser = await launchBrowser('WebGL 2');
  onTestFinished(() => browser.close());
  await (await browser.newPage()).goto(`${url}#${encodeURIComponent(pattern)}`, { waitUntil: 'commit' });
  return digests;
}

/** Keep Firefox off the network, and let one script run long. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
};

export async function runInFirefox(bundle) {
  const { url, digests } = await servePage(bundle);
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([key, value]) => `user_pref("${key}", ${value});`);
  const profile = await folderWith({ 'user.js': lines.join('\n') });
  const browser = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, url], {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { ...process.env, HOME: profile },
  });
  // Its helper processes hold the pipe, so "close" comes only when none can still write to the profile.
  browser.stdout.resume();
  const closed = once(browser, 'close');
  onTestFinished(async () => {
    browser.kill();
    await closed;
  });
  return Promise.race([digests, closed.then(([code]) => ({ error: `Firefox exited with code ${code}` }))]);
}
