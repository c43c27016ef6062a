import { KarstError } from '../../math/error.ts';
import { offerSoftwareDriver } from './software-driver.ts';

let started: Promise<GPU> | undefined;

/** Loads Dawn once, with the browser globals that three.js expects. */
async function startDawn(): Promise<GPU> {
  const { create, globals } = await import('webgpu').catch((cause: NodeJS.ErrnoException) => {
    const problem =
      cause.code === 'ERR_MODULE_NOT_FOUND'
        ? 'is not installed'
        : `did not load (${cause.message.split('\n')[0]})`;
    throw new KarstError(
      `rendering in Node needs the webgpu package, which ${problem}; run: npm install webgpu`,
      {
        cause,
      },
    );
  });
  offerSoftwareDriver();
  const gpu = create(process.env.KARST_DAWN?.split(' ') ?? []);

  Object.assign(globalThis, globals);
  globalThis.self ??= globalThis as typeof self;
  // There is no display to pace frames, and a timer would keep the process alive: the caller steps them.
  globalThis.requestAnimationFrame ??= () => 0;
  globalThis.cancelAnimationFrame ??= () => {};
  globalThis.navigator ??= {} as Navigator;
  Object.assign(navigator, { gpu });
  return gpu;
}

/** Opens the best adapter there is, with every feature it has. The caller destroys the device. */
export async function openDevice(): Promise<{ device: GPUDevice; adapter: string }> {
  started ??= startDawn();
  const adapter = await (await started).requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    throw new KarstError(
      'found no GPU and no software driver; install Chromium, which has one: `apt install chromium` or `npx playwright install chromium`',
    );
  }
  const device = await adapter.requestDevice({
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
    requiredLimits: { maxBufferSize: adapter.limits.maxBufferSize },
  });
  return { device, adapter: adapter.info.description || adapter.info.device };
}
