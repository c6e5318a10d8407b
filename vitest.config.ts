import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Each may hold a gigabyte or two of models.
    maxWorkers: Math.min(4, availableParallelism()),
    // Tests run real models, and the first one to need a model downloads it.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    env: { ORT_DISABLE_TELEMETRY: '1' },
  },
});
