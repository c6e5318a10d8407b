import { defineConfig } from 'vitest/config';
import { usableCores } from './src/files/cores.ts';

// Each may hold a gigabyte or two of models.
const workers = Math.min(4, usableCores());

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/own-cache.ts',
    maxWorkers: workers,
    // These only end a hang. Tests run real models, and the first one to need a model downloads it.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    expect: { poll: { timeout: 120_000 } },
    env: {
      ORT_DISABLE_TELEMETRY: '1',
      // A network's threads wait for each other by spinning, so more threads than cores is slower than fewer.
      SEGUE_THREADS: String(Math.floor(usableCores() / workers)),
    },
  },
});
