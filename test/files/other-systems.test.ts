import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeChapters } from '../../src/chapters/files.ts';
import { whenFree } from '../../src/files/busy.ts';
import { withLock } from '../../src/files/lock.ts';
import { expandWildcards } from '../../src/files/wildcards.ts';
import { connect } from '../../src/jobs/queue/connection.ts';
import { listOf } from '../chapters/support.ts';
import { scratchFolder } from '../support/cli.ts';

test('wildcards that no shell has expanded stand for their files', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'show (2)'));
  for (const name of ['b.MP3', 'a+.mp3', '.a.mp3', 'a.mp3.txt', 'why?'])
    writeFileSync(join(folder, 'show (2)', name), '');
  const expand = async (pattern) =>
    (await expandWildcards(join(folder, pattern))).map((path) => path.slice(folder.length + 1));
  expect(await expand('s* (?)/*.mp3')).toEqual(['show (2)/a+.mp3', 'show (2)/b.MP3']);
  expect(await expand('show (2)/why?')).toEqual(['show (2)/why?']);
  expect(await expand('*.wav')).toEqual(['*.wav']);
});

test('on Windows, a file that a scanner holds for a moment is waited for', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const work = vi
    .fn()
    .mockRejectedValueOnce({ code: 'EPERM' })
    .mockRejectedValueOnce({ code: 'EBUSY' })
    .mockResolvedValue('done');
  expect(await whenFree(work)).toBe('done');
  await expect(whenFree(vi.fn().mockRejectedValueOnce({ code: 'ENOENT' }))).rejects.toEqual({
    code: 'ENOENT',
  });
});

test('of two writers of one chapter file, the second is refused', async () => {
  const path = join(scratchFolder(), 'ep.chapters.json');
  const results = await Promise.allSettled(['A', 'B'].map((title) => writeChapters(path, listOf([title]))));
  expect(results.map(({ reason }) => reason?.code).sort()).toEqual(['exists', undefined]);
});

test("a killed process's lock holds nobody up, and is tidied away", async () => {
  const folder = scratchFolder();
  const program = `const { withLock } = await import(process.argv[1]);
    await withLock(process.argv[2], {}, () => new Promise(() => setInterval(console.log, 10, 'held')));`;
  const library = new URL('../../dist/files/lock.js', import.meta.url).href;
  const holder = spawn(process.execPath, ['--input-type=module', '-e', program, library, join(folder, 'ep')]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const take = (signal?: AbortSignal) => withLock(join(folder, 'ep'), { signal }, async () => 'mine');
  await expect(take(AbortSignal.timeout(100))).rejects.toThrow('timeout');
  holder.kill('SIGKILL');
  expect([await take(), readdirSync(folder)]).toEqual(['mine', []]);
});

test('a TLS connection to Redis names its host', async () => {
  const names = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('no certificate'));
    },
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await expect(connect(`rediss://localhost:${server.address().port}`, () => {})).rejects.toThrow(
    "Can't reach Redis",
  );
  expect(names).toEqual(['localhost']);
});
