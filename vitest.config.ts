import { defineConfig } from 'vitest/config';

/** Tests that draw define the WebGPU globals, which other libraries would take for a browser's. */
const OWN_PROCESS = ['test/**/*.test.ts', 'src/three/**/*.test.ts'];

export default defineConfig({
  test: {
    setupFiles: ['test/support/seed-properties.ts'],
    // Most files keep one thread busy, and the default would leave one of two cores idle.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests that import `karst` get the built package, loaded by Node as a user's program would load it.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      { extends: true, test: { name: 'isolated', include: OWN_PROCESS } },
      // Loading and warming up the generator takes longer than most of these files do.
      {
        extends: true,
        test: { name: 'shared', include: ['src/**/*.test.ts'], exclude: OWN_PROCESS, isolate: false },
      },
    ],
  },
});
