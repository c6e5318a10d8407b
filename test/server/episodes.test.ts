import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readChapters, writeChapters } from '../../src/chapters/files.ts';
import { readLabelledFile } from '../../src/evaluation/labelled-episodes.ts';
import { digest } from '../../src/files/digest.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { formatChapterFile, parseChapterFile } from '../../src/server/editor/chapter-file.ts';
import { Library } from '../../src/server/editor/library.ts';
import { decodeAll, example, OPENING } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { withModels } from '../support/own-cache.ts';
import { formOf, type Served, startSegue } from '../support/server.ts';
import { writeWav } from '../support/stories.ts';

const folder = mkdtempSync(join(tmpdir(), 'segue-test-'));
const show = (name) => join(folder, 'show', name);
const publishers = [
  { start: 0, title: "The publisher's" },
  { start: 60, title: 'Second' },
];
let server: Served;
let ids: Record<string, string>;

async function call(method, path, body, origin = server.origin) {
  const json = { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
  const response = await fetch(`${origin}/v1/${path}`, {
    method,
    ...(body instanceof FormData ? { body } : json),
  });
  return { status: response.status, body: await response.json() };
}

/** A new editor on one episode, with a client for it. */
async function reviewAlone(media, env) {
  const { origin, address, stop } = await startSegue(['review', media], { env });
  onTestFinished(async () => void (await stop()));
  const ask = (path, method = 'GET') => fetch(`${origin}/v1/${path}`, { method });
  const episode = `episodes/${new URL(address).searchParams.get('episode')}`;
  return {
    ask,
    episode,
    play: async () => Buffer.from(await (await ask(`${episode}/playback.wav`)).arrayBuffer()),
  };
}

beforeAll(async () => {
  mkdirSync(show(''));
  for (const name of ['batch', 'broken', 'tagged']) copyFileSync(example('vtt'), show(`${name}.vtt`));
  await embedChapters(example('mp3'), { chapters: publishers }, { output: show('tagged.mp3'), force: true });
  await writeChapters(show('batch.chapters.json'), { chapters: publishers, generated: true });
  writeFileSync(show('broken.chapters.json'), '{"chapters": [');
  writeFileSync(show('segue.json'), '{"chapters": 3}');
  server = await startSegue(['review', 'show'], { cwd: folder });
  const { episodes } = (await call('GET', 'episodes')).body;
  ids = Object.fromEntries(episodes.map(({ name, id }) => [name, id]));
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

test('generated chapters stay generated until they are saved, and a stale save is refused', async () => {
  const path = `episodes/${ids.batch}/chapters`;
  const { revision, chapters, reviewed } = (await call('GET', path)).body;
  expect([reviewed, (await readChapters(show('batch.chapters.json'))).generated]).toEqual([false, true]);

  chapters[1].checked = true;
  const [first, second] = await Promise.all(
    [[30], [31]].map((dismissed) => call('PUT', path, { revision, chapters, dismissed, duration: 99 })),
  );
  expect([first.status, second.status].sort()).toEqual([200, 409]);
  expect(await readChapters(show('batch.chapters.json'))).toEqual({ chapters: publishers, duration: 99 });
  expect((await call('GET', path)).body).toMatchObject({ chapters, reviewed: true });
  expect((await call('GET', `episodes/${ids.batch}`)).body.status).toBe('reviewed');
});

test('a review under way is neither labels for training nor a result for a batch to replace', async () => {
  const path = `episodes/${ids.batch}/chapters`;
  const { revision, chapters } = (await call('GET', path)).body;
  await call('PUT', path, { revision, chapters, reviewed: false });
  expect((await readLabelledFile(show('batch.chapters.json'))).generated).toBe(true);
  const { code, stderr } = await segue([show('batch.vtt'), '-o', show('batch.chapters.json')]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('--force')]);
});

test('version 1 of a saved review opens whole, and a newer one is refused', async () => {
  const text = readFileSync(join(import.meta.dirname, '../stored/fixtures/review-1.chapters.json'), 'utf8');
  const file = parseChapterFile(text, 'it');
  expect(file).toMatchObject({ dismissed: [45.5], reviewed: false, embedded: '0123456789abcdef' });
  expect(file.chapters).toEqual([
    { start: 0, title: 'Typed', named: true, extra: { location: { name: 'Bath' } } },
    { start: 30, title: 'So anyway', checked: true, pending: true },
    { start: 60, title: 'Sponsor', kind: 'advert', checked: true, named: true, classed: true },
  ]);
  expect(JSON.parse(formatChapterFile(file, file))).toEqual(JSON.parse(text));
  expect(() =>
    parseChapterFile(text.replace(/"version": 1,(?=\s+"reviewed")/, '"version": 99,'), 'it'),
  ).toThrow(/newer Segue/);
});

test('a damaged chapter file is reported, and gives no revision to overwrite it with', async () => {
  const { status, body } = await call('GET', `episodes/${ids.broken}/chapters`);
  expect([status, body]).toEqual([
    422,
    { error: { code: 'input', message: expect.stringContaining('not valid JSON') } },
  ]);
});

test("a publisher's embedded chapters open as they are, and are replaced only when asked", async () => {
  const path = `episodes/${ids.tagged}`;
  const stored = (await call('GET', `${path}/chapters`)).body;
  expect(stored.chapters).toMatchObject(publishers);
  const chapters = [{ start: 0, title: 'Mine' }];
  const { revision } = (
    await call('PUT', `${path}/chapters`, { revision: stored.revision, chapters, duration: 276 })
  ).body;

  expect((await call('POST', `${path}/embedding`, { revision })).body.error.code).toBe('exists');
  expect((await readChapters(show('tagged.mp3'))).chapters).toMatchObject(publishers);
  expect((await call('POST', `${path}/embedding`, { revision, replace: true })).status).toBe(200);
  expect((await readChapters(show('tagged.mp3'))).chapters).toMatchObject(chapters);
  const media = await (await fetch(`${server.origin}/v1/${path}/media`)).arrayBuffer();
  expect(Buffer.from(media).equals(readFileSync(show('tagged.mp3')))).toBe(true);
});

test("the analysis follows the show's settings, and is redone only when a file changes", async () => {
  const analyse = async () => (await call('POST', `episodes/${ids.batch}/analysis`)).body.id;
  const [job, twin] = await Promise.all([analyse(), analyse()]);
  const titles = (await call('POST', `episodes/${ids.batch}/titles`, { starts: [75, 999, 0, 75] })).body;
  expect(titles).toHaveLength(4);
  const inOrder = await call('POST', `episodes/${ids.batch}/titles`, { starts: [0, 75, 999] });
  expect(titles).toEqual([1, 2, 0, 1].map((index) => inOrder.body[index]));
  expect((await call('GET', `jobs/${job}/result`)).body.chapters).toHaveLength(3);
  expect([twin, await analyse()]).toEqual([job, job]);
  writeFileSync(show('batch.vtt'), `${readFileSync(example('vtt'))}\n`);
  expect(await analyse()).not.toBe(job);
});

test("an outline beside the episode gives its chapters, and another episode's list gives none", async () => {
  const place = (outline) => call('POST', `episodes/${ids.batch}/outline`, { outline });
  expect(await place('Verdi and the opera\nKabuki costumes\nOffside in football')).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringContaining('None of these topics') } },
  });

  const topics = ['Sourdough at home', "Jupiter's moons", 'Bicycle punctures', 'Bees', 'Compound interest'];
  writeFileSync(show('batch.outline.txt'), topics.join('\n'));
  onTestFinished(() => rmSync(show('batch.outline.txt')));
  const { id } = (await call('POST', `episodes/${ids.batch}/analysis`)).body;
  await (await fetch(`${server.origin}/v1/jobs/${id}/events`)).text();
  const { chapters } = (await call('GET', `jobs/${id}/result`)).body;
  expect(chapters.map(({ title }) => title)).toEqual(expect.arrayContaining(topics));
});

test('any range of the playback copy holds the samples of that time', async () => {
  const rate = 24_000;
  const first = 44 + 2 * rate * 200;
  const url = `${server.origin}/v1/episodes/${ids.tagged}/playback.wav`;
  const response = await fetch(url, { headers: { Range: `bytes=${first}-${first + 2 * rate - 1}` } });
  const expected = (await decodeAll(example('mp3'), { sampleRate: rate })).subarray(rate * 200, rate * 201);
  expect(response.status).toBe(206);
  expect(new Int16Array(await response.arrayBuffer())).toEqual(
    Int16Array.from(expected, (sample) => Math.round(sample * 32_767)),
  );
  expect((await fetch(url, { headers: { Range: 'bytes=999999999-' } })).status).toBe(416);
});

test('a new server reopens an episode from the cache, with no model and no decoding', async () => {
  const [cache, media] = [withModels(scratchFolder()), join(scratchFolder(), 'opening.wav')];
  writeWav(media, (await decodeAll(example('mp3'))).subarray(0, 26 * 16_000));
  writeFileSync(media.replace(/wav$/, 'vtt'), OPENING);
  const reopen = async () => {
    const { ask, episode, play } = await reviewAlone(media, { SEGUE_CACHE_DIR: cache });
    const { id } = await (await ask(`${episode}/analysis`, 'POST')).json();
    const events = await (await ask(`jobs/${id}/events`)).text();
    const sound = await play();
    const { levels } = await (await ask(`${episode}/peaks`)).json();
    const result = await (await ask(`jobs/${id}/result`)).json();
    const copies = () => readdirSync(join(cache, 'playback')).filter((name) => !name.startsWith('.'));
    await expect.poll(copies).not.toEqual([]);
    const inodes = copies().map((name) => statSync(join(cache, 'playback', name)).ino);
    return { events, same: { sound: digest([sound]), levels, result, inodes } };
  };
  const [first, second] = [await reopen(), await reopen()];
  expect(second.same).toEqual(first.same);
  expect(first.events).toContain('running');
  expect(second.events).not.toContain('running');
});

test('a playback copy past the cache’s limit plays, and isn’t kept', async () => {
  const [cache, media] = [withModels(scratchFolder()), join(scratchFolder(), 'hum.wav')];
  writeWav(
    media,
    new Float32Array(30 * 16_000).map((_, index) => Math.sin(index / 20) / 4),
  );
  const { play } = await reviewAlone(media, { SEGUE_CACHE_DIR: cache, SEGUE_CACHE_LIMIT_MB: '1' });
  const first = await play();
  await expect.poll(() => readdirSync(join(cache, 'playback'))).toEqual([]);
  expect(first.length).toBeGreaterThan(1.4e6);
  expect((await play()).equals(first)).toBe(true);
});

test.each([
  [['.', '--out-dir', 'out'], 'out/show/ep.chapters.json'],
  [['show/ep.vtt', '-o', 'from-feed.json'], 'from-feed.json'],
])('`review %j` opens and saves the chapters there', async (args, file) => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'show'));
  copyFileSync(example('vtt'), join(cwd, 'show/ep.vtt'));
  await writeChapters(join(cwd, file), { chapters: publishers, generated: true });
  const { origin, stop } = await startSegue(['review', ...args], { cwd });
  onTestFinished(async () => void (await stop()));
  const [{ id }] = (await call('GET', 'episodes', undefined, origin)).body.episodes;
  const { revision, chapters } = (await call('GET', `episodes/${id}/chapters`, undefined, origin)).body;
  expect(chapters).toEqual(publishers);
  await call('PUT', `episodes/${id}/chapters`, { revision, chapters, duration: 99 }, origin);
  expect(await readChapters(join(cwd, file))).toEqual({ chapters: publishers, duration: 99 });
  expect(readdirSync(join(cwd, 'show'))).toEqual(['ep.vtt']);
});

test('a dropped file never replaces an earlier one, nor leaves the inbox', async () => {
  const vtt = (words) => `WEBVTT\n\n00:00.000 --> 00:05.000\nThis is the ${words} talk that we gave.\n`;
  for (const words of ['first', 'second', 'first'])
    await call('POST', 'episodes', formOf({ file: ['../../talk.vtt', vtt(words)] }));
  expect(readdirSync(join(folder, 'segue-episodes')).sort()).toEqual(['talk (2).vtt', 'talk.vtt']);
  expect(readFileSync(join(folder, 'segue-episodes/talk.vtt'), 'utf8')).toBe(vtt('first'));
});

test('a slow look at the folders doesn’t lose an episode that a later one found', async () => {
  let finish = () => {};
  const slow = new Promise((resolve) => {
    finish = () => resolve([]);
  });
  const looks = [slow, [{ path: show('batch.vtt') }]];
  const library = new Library({ find: async () => looks.shift(), inbox: scratchFolder() }, {});
  const scans = Promise.all([library.scan(), library.scan()]);
  // Time for the second to overtake the first, if it could.
  setTimeout(finish, 200);
  const [, [episode]] = await scans;
  expect(library.get(episode.id)).toBe(episode);
});

test('an episode that was not dropped can’t be removed', async () => {
  expect((await call('DELETE', `episodes/${ids.tagged}`)).status).toBe(409);
});

test.each([
  '/v1/episodes/..%2Fshow%2Ftagged.mp3/media',
  '/assets/..%2F..%2Fcli%2Fmain.js',
  '/show/segue.json',
])('serves nothing at %s', async (path) => expect((await fetch(server.origin + path)).status).toBe(404));

test('a model that won’t load is refused before the server starts', async () => {
  const { code, stdout, stderr } = await segue(['serve', '--model', 'gone.safetensors', '--port', '0']);
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('gone.safetensors')]);
});

test('a missing file or an empty folder is refused before a browser opens', async () => {
  const results = scratchFolder();
  writeFileSync(join(results, 'ep.chapters.json'), '');
  for (const [input, cause] of [
    ['gone.mp3', 'no such file'],
    [scratchFolder(), 'no audio'],
    [results, `add --out-dir ${results}`],
  ]) {
    const { code, stderr } = await segue(['review', input, '--no-open', '--port', '0']);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
});
