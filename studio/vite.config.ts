import { defineConfig } from 'vite';

export default defineConfig({
  // Relative URLs let the built studio be hosted under any path.
  base: './',
  build: { outDir: '../dist/studio', emptyOutDir: true, chunkSizeWarningLimit: 2000 },
  worker: { format: 'es' },
  logLevel: 'warn',
});
