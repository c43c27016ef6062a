import { KarstError } from '../../math/error.ts';

/** The magic number and the version. */
const EMPTY_MODULE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/**
 * Throws if WebAssembly may not run on this thread. Browsers word that refusal differently, and give it the class
 * of a faulty module's error, so it is told apart by trying a module that cannot be at fault.
 */
export function checkWasmIsAllowed(): void {
  try {
    new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(EMPTY_MODULE)));
  } catch (cause) {
    throw new KarstError(
      "WebAssembly is blocked; add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy of the page and of its workers' scripts",
      { cause },
    );
  }
}
