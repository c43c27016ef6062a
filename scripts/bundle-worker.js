// Makes the browser's worker one file. A development server would otherwise send hundreds of modules to each worker.
import { build } from 'vite';

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir: 'dist/stream/karst',
    emptyOutDir: false,
    minify: false,
    target: 'es2022',
    // It copies code from dependencies, so their notices go with it.
    license: { fileName: 'worker.licenses.md' },
    lib: { entry: 'dist/stream/karst/worker.js', formats: ['es'], fileName: 'worker' },
    // With no import or export left, publint would take it for CommonJS.
    rolldownOptions: { output: { postFooter: 'export {};' } },
  },
});
