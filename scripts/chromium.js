// Finds a Chromium for the browser tests. Run as a program, it installs one if there is none.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** The path of a Chromium, or undefined. `KARST_CHROMIUM` comes first. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const candidates = [process.env.KARST_CHROMIUM, ...onPath, MAC_CHROME, chromium.executablePath()];
  return candidates.find((file) => file && existsSync(file));
}

function install() {
  const hasApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  const command = hasApt
    ? 'apt-get update && apt-get install --yes --no-install-recommends chromium'
    : 'npx playwright-core install --no-shell chromium';
  console.error(`The tests need Chromium. Running: ${command}`);
  spawnSync(command, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url) && !findChromium()) {
  install();
  if (!findChromium()) {
    console.error(
      'Could not get Chromium, so the tests that draw cannot run. Set KARST_CHROMIUM to its path.',
    );
    process.exitCode = process.env.CI ? 1 : 0;
  }
}
