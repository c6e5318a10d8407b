import { setTimeout } from 'node:timers/promises';
import { systemCode } from './file-error.ts';

const WAITS_MS = [20, 50, 100, 200, 400, 800, 1600];

/**
 * Repeats `work` while Windows refuses it because a file is open elsewhere. Virus scanners and the search
 * index open every new file for a moment. Other systems have no such refusal.
 */
export async function whenFree<Result>(work: () => Promise<Result>): Promise<Result> {
  if (process.platform !== 'win32') return work();
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error) ?? '')) throw error;
      if (tries === WAITS_MS.length) throw error;
      await setTimeout(WAITS_MS[tries]);
    }
  }
}
