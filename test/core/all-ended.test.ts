import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { allEnded } from '../../src/core/all-ended.ts';

test('a failure waits for the work beside it', async () => {
  const ended = [];
  const slow = setImmediate().then(() => ended.push('slow'));
  await expect(allEnded([Promise.reject(new Error('early')), slow])).rejects.toThrow('early');
  expect(ended).toEqual(['slow']);
});
