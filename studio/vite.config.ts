import { defineConfig } from 'vite';
import { workerLicenses } from './worker-licenses.ts';

const licenses = workerLicenses('licenses.md');

export default defineConfig({
  // Relative URLs let the built studio be hosted under any path.
  base: './',
  build: {
    outDir: '../dist/studio',
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    license: { fileName: 'licenses.md' },
  },
  plugins: [licenses.append],
  worker: {
    format: 'es',
    plugins: () => [licenses.gather],
    // glTF-Transform names these in a class that the studio leaves out.
    rolldownOptions: { external: ['node:fs', 'node:path'] },
  },
  logLevel: 'warn',
});
