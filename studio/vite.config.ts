import { defineConfig } from 'vite';

export default defineConfig({
  // Relative URLs let the built studio be hosted under any path.
  base: './',
  build: {
    outDir: '../dist/studio',
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    license: { fileName: 'licenses.md' },
  },
  // glTF-Transform names these in a class that the studio leaves out.
  worker: { format: 'es', rolldownOptions: { external: ['node:fs', 'node:path'] } },
  logLevel: 'warn',
});
