import { spawnSync } from 'node:child_process';

/** Whether a test must be skipped for want of `program`. In CI that is a failure instead. */
export function missing(program: string) {
  if (spawnSync('which', [program]).status === 0) return false;
  if (process.env.CI) throw new Error(`${program} is not installed, and CI skips no test.`);
  console.warn(`\n*** SKIPPING tests that need ${program}: install it to run them. ***\n`);
  return true;
}

/** A browser's timing is not ours to control. CI tries its tests a second time, and its log says when it did. */
export const IN_BROWSER = { retry: process.env.CI ? 1 : 0 };
