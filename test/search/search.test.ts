import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';
import { searchArchive } from '../../src/search/search.ts';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { recordIn, tinyTranscript, write } from '../jobs/support.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { withModels } from '../support/own-cache.ts';

function archive() {
  const [folder, cacheFolder] = [scratchFolder(), withModels(scratchFolder())];
  const titles = (name, text) =>
    write(join(folder, `${name}.chapters.json`), formatChapters(parseChapters(text), 'json'));
  const say = (name, ...texts) => {
    const sentences = texts.map((text, index) => ({ start: 10 * index, end: 10 * index + 9, text }));
    return write(join(folder, `${name}.vtt`), formatTranscript({ sentences, duration: 60 }));
  };
  write(join(folder, 'show/one.vtt'), tinyTranscript());
  titles('show/one', '00:00 Gardening\n03:00 Space news');
  say('two', 'We drank coffee at the Café Müller.', 'Then the rain came down.');
  const find = (query, options = {}) =>
    searchArchive(folder, { cacheFolder, ...options }, (searcher) => searcher.find(query, 10));
  const places = async (query, options?) =>
    (await find(query, options)).map(({ episode, start }) => `${episode} ${start}`);
  return { folder, cacheFolder, titles, say, find, places };
}

test('finds a chapter by what is said in it, with the best sentence and its time', async () => {
  expect(await archive().find('how do rockets reach the orbit?')).toEqual([
    {
      episode: join('show', 'one'),
      start: 180,
      title: 'Space news',
      score: expect.any(Number),
      words: ['rocket', 'reached', 'orbit'],
      excerpt: { start: 240, text: 'The rocket reached orbit quickly.' },
    },
  ]);
});

test('matches titles, accents, phrases and scripts without spaces', async () => {
  const { say, find, places } = archive();
  say('three', '今天我们聊聊人工智能的未来。', '然后谈谈GPU的价格。');
  expect(await find('gardening')).toMatchObject([{ title: 'Gardening', excerpt: undefined }]);
  expect(await places('cafe MULLER')).toEqual(['two 0']);
  expect(await places('"rain came" rocket')).toEqual(['two 0']);
  expect(await places('"came rain"')).toEqual([]);
  expect(await find('“Müller then”')).toMatchObject([{ excerpt: { start: 0 } }]);
  expect(await find('价格')).toMatchObject([
    { words: ['价格'], excerpt: { start: 10, text: '然后谈谈GPU的价格。' } },
  ]);
  expect(await places('gpu')).toEqual(['three 0']);
});

test('of chapters that say the same words, the one that means the same comes first', async () => {
  const { say, places } = archive();
  say('a', 'We sat on the bank and watched the ducks swim.');
  say('b', 'I went to the bank and paid in my wages there.');
  for (const name of ['c', 'd', 'e']) say(name, 'Snow fell all night.');
  expect(await places('river bank')).toEqual(['a 0', 'b 0']);
  expect(await places('savings bank')).toEqual(['b 0', 'a 0']);
});

test("a chapter's title outranks talk that only mentions its words", async () => {
  const { say, titles, places } = archive();
  say('a', 'Hello.', 'Welcome back.', 'The river rose all night, and the wall held.');
  titles('a', '00:00 Hello\n00:20 Flood defences');
  say(
    'b',
    'Hello.',
    'Welcome back.',
    'A flood of mail came in.',
    'Both defences played well, hence the flood of draws.',
  );
  titles('b', '00:00 Hello\n00:20 Football');
  expect(await places('flood defences')).toEqual(['a 20', 'b 20']);
});

test('nothing in a query is syntax', async () => {
  const { folder, cacheFolder } = archive();
  const pieces = fc.constantFrom(
    ...'" \' ( ) * ^ : - + { } _ \0 \\ ; 😀 NOT NEAR OR title rain'.split(' '),
    ' ',
  );
  await searchArchive(folder, { cacheFolder }, async (searcher) => {
    const property = fc.asyncProperty(fc.array(pieces), async (parts) =>
      (await searcher.find(parts.join(''), 5)).every(({ score }) => Number.isFinite(score)),
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
    expect(await searcher.find('NOT rain', 5)).toMatchObject([{ episode: 'two' }]);
  });
});

test('the index follows edits, additions and deletions, and reads nothing else again', async () => {
  const { folder, titles, say, places } = archive();
  await places('rain');
  titles('two', '00:00 Breakfast\n00:10 Weather');
  say('three', 'Snow fell all night.');
  const onIndexing = vi.fn();
  expect(await places('rain', { onIndexing })).toEqual(['two 10']);
  expect(onIndexing.mock.calls.map(([, total]) => total)).toEqual([2, 2]);
  expect(await places('snow')).toEqual(['three 0']);
  rmSync(join(folder, 'three.vtt'));
  expect(await places('snow')).toEqual([]);
});

test("a batch's transcript, which is on the recording's clock, counts until the episode's own is edited", async () => {
  const { folder, titles, say, places } = archive();
  titles('two', '00:00 Breakfast\n00:10 Advert\n00:20 Weather');
  const kept = say('.segue/two', 'We drank coffee.', 'Buy a mattress.', 'Then the rain came down.');
  utimesSync(join(folder, 'two.vtt'), 1000, 1000);
  utimesSync(kept, 2000, 2000);
  expect(await places('rain')).toEqual(['two 20']);
  say('two', 'We drank coffee.', 'Buy a mattress.', 'Then the sleet came down.');
  expect(await places('sleet')).toEqual(['two 20']);
});

test('a damaged episode is named and passed over; a damaged or abandoned index is made again', async () => {
  const { folder, cacheFolder, places } = archive();
  write(join(folder, 'bad.chapters.json'), '{"chapters": [');
  const onWarning = vi.fn();
  expect(await places('rain', { onWarning })).toEqual(['two 0']);
  expect(onWarning).toHaveBeenCalledWith({
    code: 'not-indexed',
    message: expect.stringContaining('bad.chapters.json'),
  });

  const index = join(cacheFolder, 'search', readdirSync(join(cacheFolder, 'search'))[0]);
  writeFileSync(index, 'no database'.repeat(1000));
  expect(await places('rain')).toEqual(['two 0']);
  mkdirSync(`${index}.lock`);
  expect(await Promise.all([places('rain'), places('rain')])).toEqual([['two 0'], ['two 0']]);
});

test("a batch's folder can be searched with nothing else, and the batch names what to check", async () => {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  for (const number of [1, 2]) write(join(folder, `show/ep-${number}.vtt`), tinyTranscript(number));
  const batch = await segue([folder, '--out-dir', out, '--chapters', '2', '--threads', '1']);
  expect(batch.stderr).toMatch(/Most doubtful.*\n {2}0\.\d\d {2}.*ep-\d\.vtt\n {2}0\.\d\d {2}.*ep-\d\.vtt\n/);
  expect(recordIn(out).map(({ doubt }) => doubt > 0 && doubt < 1)).toEqual([true, true]);
  rmSync(folder, { recursive: true });

  const env = { SEGUE_CACHE_DIR: withModels(scratchFolder()) };
  const text = await segue(['search', out, 'circles', '--limit', '1'], { env });
  expect([text.stdout, text.stderr]).toEqual([
    expect.stringMatching(
      /^show.ep-\d {2}\d\d:00 {2}.+\n {2}05:00 {2}Its satellite now circles Earth\.\n {2}Matches: circles\n$/i,
    ),
    '',
  ]);
  const { hits } = JSON.parse((await segue(['search', out, 'circles', '--json'], { env })).stdout);
  expect(hits).toHaveLength(2);
});
