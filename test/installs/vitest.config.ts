import { defineConfig } from 'vitest/config';

// For `npm run test:installs`, whose steps download and build whole projects.
export default defineConfig({
  test: {
    include: ['test/installs/*.check.ts'],
    reporters: 'verbose',
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
