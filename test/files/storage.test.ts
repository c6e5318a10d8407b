import {
  chmodSync,
  copyFileSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeChapters } from '../../src/chapters/files.ts';
import { replaceFile, writeFileAtomic } from '../../src/files/atomic.ts';
import { digest } from '../../src/files/digest.ts';
import { findEpisodes } from '../../src/files/episodes.ts';
import { jsonCodec, ResultCache } from '../../src/files/result-cache.ts';
import { writeResult } from '../../src/jobs/receipts.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { ChapterStore } from '../../src/server/editor/chapter-store.ts';
import { example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';

afterEach(() => vi.unstubAllEnvs());

describe('replacing a file', () => {
  test('keeps its permissions and the link to it', async () => {
    const folder = scratchFolder();
    const [file, link] = [join(folder, 'file'), join(folder, 'link')];
    writeFileSync(file, 'old');
    chmodSync(file, 0o640);
    symlinkSync(file, link);
    await writeFileAtomic(link, 'new');
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o640]);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  });

  test.runIf(process.platform === 'linux')('fails where the disk takes no new folder', async () => {
    await expect(writeFileAtomic('/proc/segue/a/b', '')).rejects.toMatchObject({ code: 'file' });
  });

  test('on a full disk leaves the old one and no draft', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'file'), 'old');
    const filling = replaceFile(join(folder, 'file'), async (draft) => {
      writeFileSync(draft, 'half');
      throw Object.assign(new Error('write failed'), { code: 'ENOSPC' });
    });
    await expect(filling).rejects.toThrow(/file: the disk is full/);
    expect([readdirSync(folder), readFileSync(join(folder, 'file'), 'utf8')]).toEqual([['file'], 'old']);
  });
});

describe('what another program saves while a draft goes to the disk is kept', () => {
  const list = { chapters: [{ start: 0, title: 'Ours' }], dismissed: [], reviewed: false };
  test.each([
    ['a chapter file', 'a.json', (path) => writeChapters(path, list)],
    ['a batch’s result', 'a.json', (path) => writeResult(path, '{}', { fingerprint: '' })],
    ['a review', 'a.json', (path) => new ChapterStore(path, path).save(list, digest(['']))],
    ['tagged media', 'a.mp3', (path) => embedChapters(path, list, { force: true })],
  ])('in place of %s', async (_, name, write) => {
    const path = join(scratchFolder(), name);
    if (name.endsWith('.mp3')) copyFileSync(example('mp3'), path);
    const handle = await open(example('vtt'));
    await handle.close();
    const sync = vi.spyOn(Object.getPrototypeOf(handle), 'sync');
    sync.mockImplementation(async () => writeFileSync(path, 'theirs'));
    onTestFinished(() => sync.mockRestore());
    await expect(write(path)).rejects.toThrow(/already|changed|edited/);
    expect(readFileSync(path, 'utf8')).toBe('theirs');
  });
});

describe('the result cache', () => {
  const remember = (cache, key, value, task = {}) =>
    cache.remember(
      async () => [key],
      jsonCodec(),
      task,
      async () => value,
    );

  test('returns what it kept, unless that is damaged', async () => {
    const folder = scratchFolder();
    const cache = new ResultCache(folder);
    expect([await remember(cache, 'a', 111), await remember(cache, 'a', 222)]).toEqual([111, 111]);
    const path = join(folder, readdirSync(folder)[0]);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/1$/, '9'));
    expect(await remember(cache, 'a', 333)).toBe(333);
  });

  test('drops the least recently used past its limit', async () => {
    vi.stubEnv('SEGUE_CACHE_LIMIT_MB', '0.0025');
    const folder = scratchFolder();
    const cache = new ResultCache(folder);
    const large = 'x'.repeat(1000);
    for (const key of ['a', 'b']) await remember(cache, key, large);
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
    await remember(cache, 'a', 'again');
    await remember(cache, 'c', large);
    expect([await remember(cache, 'a', 'again'), await remember(cache, 'b', 'again')]).toEqual([
      large,
      'again',
    ]);
  });

  test('that can’t be written costs only a warning', async () => {
    const file = join(scratchFolder(), 'file');
    writeFileSync(file, '');
    const onWarning = vi.fn();
    const cache = new ResultCache(join(file, 'results'));
    for (const key of ['a', 'b']) expect(await remember(cache, key, 1, { onWarning })).toBe(1);
    expect(onWarning.mock.calls).toEqual([
      [
        {
          code: 'not-cached',
          message: expect.stringMatching(/results \(part of the path is not a folder\)/),
        },
      ],
    ]);
  });

  test('shares its limit with playback copies, which go first', async () => {
    vi.stubEnv('SEGUE_CACHE_LIMIT_MB', '0.0025');
    const cacheFolder = scratchFolder();
    const cache = ResultCache.for({ cacheFolder });
    await remember(cache, 'a', 'x'.repeat(1000));
    await writeFileAtomic(join(cacheFolder, 'playback/copy'), 'x'.repeat(1000));
    await remember(cache, 'b', 'x'.repeat(1000));
    expect(['results', 'playback'].map((part) => readdirSync(join(cacheFolder, part)).length)).toEqual([
      2, 0,
    ]);
  });

  test('takes a limit of 0, and refuses one that is no number', async () => {
    vi.stubEnv('SEGUE_CACHE_LIMIT_MB', '0');
    const cache = new ResultCache(scratchFolder());
    expect([await remember(cache, 'a', 1), await remember(cache, 'a', 2)]).toEqual([1, 2]);
    vi.stubEnv('SEGUE_CACHE_LIMIT_MB', '2GB');
    expect(() => new ResultCache()).toThrow(/can't be "2GB"/);
  });
});

test('a folder’s files are grouped into episodes by their stems', async () => {
  const folder = scratchFolder();
  const names = [
    'a.MP3',
    'a.wav',
    'a.srt',
    'a.chapters.json',
    'a.chapters.vtt',
    'b/v1.2.vtt',
    'show.json',
    '.hidden/c.mp3',
    'lost+found/d.mp3',
    '$Recycle.Bin/e.mp3',
  ];
  for (const name of names) await writeFileAtomic(join(folder, name), '');
  const at = (name) => join(folder, name);
  expect(await findEpisodes(folder)).toEqual([
    { stem: at('a'), media: at('a.MP3'), transcript: at('a.srt'), chapters: at('a.chapters.json') },
    { stem: at('b/v1.2'), transcript: at('b/v1.2.vtt') },
  ]);
});
