import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { Pool } from '../../src/jobs/pool.ts';
import { scratchFolder } from '../support/cli.ts';
import { childrenOf, slowEpisode, tinyTranscript, until, write } from './support.ts';

const pool = new Pool({ threads: 1, cache: false });
afterAll(() => pool.dispose());

const chapters = async (input, options = {}, call = {}) => (await pool.run({ input, options }, call)).result;
const transcript = () => write(join(scratchFolder(), 'ep.vtt'), tinyTranscript());

test('gives a whole result, and lays it out again from the analysis in the same child', async () => {
  const onProgress = vi.fn();
  const first = await chapters(transcript(), { count: 2 }, { onProgress });
  const children = childrenOf(process.pid);
  const again = await chapters(first, { at: [0, 60, 240] });
  expect(first.scores).toHaveLength(6);
  expect(onProgress).toHaveBeenCalled();
  expect(again.chapters.map(({ start }) => start)).toEqual([0, 60, 240]);
  expect(childrenOf(process.pid)).toEqual(children);
});

test('keeps an error’s code and message', async () => {
  await expect(chapters('nowhere.vtt')).rejects.toMatchObject({
    code: 'file',
    message: expect.stringContaining('nowhere.vtt'),
  });
});

test('cancels a running job and a waiting one', async () => {
  const { url, requests } = await slowEpisode();
  const stop = new AbortController();
  const onStart = vi.fn();
  const jobs = [0, 1].map(() => pool.run({ input: { url }, options: {} }, { signal: stop.signal, onStart }));
  await until(() => requests.length);
  stop.abort('enough');
  expect(await Promise.allSettled(jobs)).toMatchObject([{ reason: 'enough' }, { reason: 'enough' }]);
  expect((await chapters(transcript())).duration).toBe(350);
  expect(onStart).toHaveBeenCalledOnce();
});

test('kills a child that doesn’t heed a cancellation', async () => {
  const { url, requests } = await slowEpisode();
  const stop = new AbortController();
  const job = pool.run({ input: { url }, options: {} }, { signal: stop.signal });
  await until(() => requests.length);
  process.kill(childrenOf(process.pid)[0], 'SIGSTOP');
  stop.abort('enough');
  await expect(job).rejects.toBe('enough');
  await expect(chapters('nowhere.vtt')).rejects.toMatchObject({ code: 'file' });
});

test('replaces a child after 500 jobs, and loses none', async () => {
  const [worn] = childrenOf(process.pid);
  const jobs = Array.from({ length: 500 }, () => chapters('nowhere.vtt').catch(({ code }) => code));
  expect(new Set(await Promise.all(jobs))).toEqual(new Set(['file']));
  expect(childrenOf(process.pid)).toEqual([expect.toSatisfy((pid) => pid !== worn)]);
});

test('ends its children, and takes no job afterwards', async () => {
  await pool.dispose();
  expect(childrenOf(process.pid)).toEqual([]);
  await expect(chapters('nowhere.vtt')).rejects.toThrow(/closed/);
});
