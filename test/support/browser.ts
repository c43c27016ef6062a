import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/chromium.js';

const executablePath = findChromium();

/** Without Chromium there is neither a browser nor a software driver. CI skips nothing. */
export const lacksChromium = !executablePath && !process.env.CI;

export const BACKENDS = ['WebGPU', 'WebGL 2'];

const SOFTWARE_WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

/** The 'WebGL 2' browser really has no WebGPU, so pages must fall back by themselves. */
export function launchBrowser(backend) {
  const gpu = backend === 'WebGPU' ? SOFTWARE_WEBGPU : ['--disable-features=WebGPUService'];
  return chromium.launch({ executablePath, args: [...SOFTWARE_WEBGL, ...gpu, '--disable-quic'] });
}

/** Opens a page, and gathers the errors that it throws or logs. */
export async function openPage(browser, url, viewport = { width: 320, height: 180 }) {
  const page = await browser.newPage({ viewport });
  const errors = watchErrors(page);
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  return { page, errors };
}

/** The list fills with what the page throws or logs. */
export function watchErrors(page) {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' || /GL_INVALID|WebGL: INVALID/.test(message.text()))
      errors.push(message.text());
  });
  return errors;
}
