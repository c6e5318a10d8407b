import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatClock } from '../../src/core/time.ts';
import { evaluate } from '../../src/evaluation/evaluate.ts';
import { formatEvaluation } from '../../src/evaluation/report-text.ts';
import { pk } from '../../src/evaluation/windows.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';

/** A chapter file of a ten-minute episode. A chapter is its start, or its fields. */
function chapters(...list) {
  const entries = list.map((entry) =>
    typeof entry === 'number' ? { startTime: entry, title: `Part ${entry}` } : entry,
  );
  entries.at(-1).endTime = 600;
  return JSON.stringify({ version: '1.2.0', chapters: entries });
}

/** Sixty sentences of five words and ten seconds. */
const clock = (seconds) => formatClock(seconds, { milliseconds: '.' });
const cues = Array.from(
  { length: 60 },
  (_, n) => `${clock(n * 10)} --> ${clock(n * 10 + 10)}\nHere is another short sentence.`,
);
const TRANSCRIPT = `WEBVTT\n\n${cues.join('\n\n')}\n`;

function lay(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function score(files, options, paths = ['ref', 'out']) {
  const folder = lay(files);
  return evaluate(join(folder, paths[0]), join(folder, paths[1]), options);
}

const codes = ({ warnings }) => warnings.map(({ code }) => code);

const TWO_SHOWS = {
  'ref/daily/1.chapters.json': chapters(0, 100, 300),
  'ref/daily/2.chapters.json': chapters(0, 200),
  'ref/weekly/1.chapters.json': chapters(0, 100),
  'out/daily/1.chapters.json': chapters(0, 110, 320),
  'out/daily/2.chapters.json': chapters(0, 200),
  'out/weekly/1.chapters.json': chapters(0, 200, 300, 400, 500),
};

describe('segue eval', () => {
  test('--json averages by show, then over shows', async () => {
    const { code, stdout, stderr } = await segue(['eval', 'ref', 'out', '--json'], { cwd: lay(TWO_SHOWS) });
    expect([code, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      unit: 6,
      overall: { episodes: 3, f1At5: 0.25, f1At15: 0.375, f1At30: 0.5, countWithinTwofold: 0.5 },
      shows: [
        { show: 'daily', f1At15: 0.75, intervals: { f1At15: { low: 0.5, high: 1 } } },
        { show: 'weekly', f1At15: 0 },
      ],
      episodes: [{ episode: 'daily/1', f1At15: 0.5 }, { episode: 'daily/2' }, { episode: 'weekly/1' }],
    });
  });

  test('prints tables by show, with the tests between systems', async () => {
    const args = ['eval', 'ref', 'out', '--against', 'ref', '--against', 'out'];
    const { stdout } = await segue(args, { cwd: lay(TWO_SHOWS) });
    expect(stdout).toMatch(/^daily +2 +0\.500 \[0\.00, 1\.00\] +0\.750 \[0\.50, 1\.00\]/m);
    expect(stdout).toMatch(/^Mean over shows +3 +0\.250 \[.*?\] +0\.375 /m);
    expect(stdout).toMatch(/^F1@15 +0\.375 +1\.000 +-0\.625 \[.*\] +0\.500$/m);
    expect(stdout).toMatch(/^Aligned ranks +Friedman p +Dunn p, ref +Dunn p, out$/m);
  });

  test.each([
    [['ref', 'nowhere'], 1, /^Can't read nowhere: there is no such file/],
    [['ref', 'out/daily/1.chapters.json'], 2, /give two files or two folders/],
    [['ref', 'out/daily'], 1, /lay it out like the reference, as in daily\/1\.chapters\.json/],
    [['ref', 'out', '--unit', 'words'], 1, /no transcript beside daily\/1/],
    [['ref', 'out', '--unit', '0s'], 2, /unit can't be 0 s long/],
  ])('refuses %j in one sentence', async (args, exitCode, message) => {
    const { code, stdout, stderr } = await segue(['eval', ...args], { cwd: lay(TWO_SHOWS) });
    expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([
      exitCode,
      '',
      [expect.stringMatching(message)],
    ]);
  });
});

describe('evaluate', () => {
  test('an episode with no prediction gets the worst scores, and a warning', async () => {
    const { 'out/weekly/1.chapters.json': _, ...files } = TWO_SHOWS;
    const result = await score(files);
    expect(result.overall.f1At15).toBe(0.375);
    expect(result.episodes[2]).toMatchObject({ missing: true, f1At15: 0, bF1: 0, pk: 1 });
    expect(result.warnings).toEqual([
      { code: 'missing-prediction', message: expect.stringContaining('weekly/1') },
    ]);
  });

  test('episodes with no reference are left out, with a warning', async () => {
    const result = await score({
      ...TWO_SHOWS,
      'ref/new.vtt': TRANSCRIPT,
      'out/new.chapters.json': chapters(0),
    });
    expect([result.overall.episodes, codes(result)]).toEqual([3, ['unlabelled', 'no-reference']]);
  });

  test('a damaged prediction stops the run', async () => {
    await expect(score({ ...TWO_SHOWS, 'out/daily/2.chapters.json': '{"chapters": [' })).rejects.toThrow(
      /2\.chapters\.json/,
    );
  });

  test('hidden chapters count on neither side', async () => {
    const hidden = (startTime) => ({ startTime, title: 'Picture', toc: false });
    const { overall } = await score({
      'ref/a.chapters.json': chapters(0, hidden(50), 100),
      'out/a.chapters.json': chapters(0, 100, hidden(400)),
    });
    expect(overall).toMatchObject({ f1At5: 1, titleRougeL: 1, pk: 0 });
  });

  test("titles are scored at the reference's starts, in any format, and nowhere else", async () => {
    const files = {
      'a.json': chapters(
        { startTime: 20, title: 'Keeping bees' },
        { startTime: 100.9, title: 'The tax on honey' },
      ),
      'kept.txt': '00:00 Welcome\n00:20 Keeping Bees\n01:40 Honey tax rises again\n',
      'moved.txt': '00:00 Keeping bees\n01:50 The tax on honey\n',
    };
    expect((await score(files, {}, ['a.json', 'kept.txt'])).overall.titleRougeL).toBe((1 + 0.25) / 2);
    expect((await score(files, {}, ['a.json', 'moved.txt'])).overall).not.toHaveProperty('titleRougeL');
  });

  test.each([
    [undefined, 'sentences', 9 / 11],
    ['words', 'words', 1 / 11],
    [5, 5, 7 / 11],
  ])('unit %s: a start 20 s late is that many units off', async (unit, used, winF1) => {
    const files = { 'a.chapters.json': chapters(0, 300), 'a.vtt': TRANSCRIPT, 'b.json': chapters(0, 320) };
    expect(await score(files, { unit }, ['a.chapters.json', 'b.json'])).toMatchObject({
      unit: used,
      overall: { winF1 },
    });
  });

  test('one episode without a transcript puts the whole run in seconds', async () => {
    const result = await score({ ...TWO_SHOWS, 'ref/daily/1.vtt': TRANSCRIPT });
    expect([result.unit, codes(result)]).toEqual([6, ['no-transcript']]);
  });

  test('WebVTT chapters are not their own transcript', async () => {
    const files = { 'a.vtt': 'WEBVTT\n\n00:00.000 --> 01:00.000\nBees\n\n01:00.000 --> 02:00.000\nTax\n' };
    expect(await score(files, {}, ['a.vtt', 'a.vtt'])).toMatchObject({ unit: 6, overall: { f1At15: 1 } });
  });

  test('a reference may be embedded in media', async () => {
    const folder = lay({ 'out/a.chapters.json': chapters(0, 100, 200) });
    const list = { chapters: [0, 100].map((start) => ({ start, title: 'Bees' })) };
    await embedChapters(join(root, 'examples/show.mp3'), list, { output: join(folder, 'ref/a.mp3') });
    const { overall } = await evaluate(join(folder, 'ref'), join(folder, 'out'));
    expect(overall).toMatchObject({ precisionAt15: 0.5, recallAt15: 1 });
  });

  test('a guessed length is said to be one', async () => {
    const result = await score({ 'a.txt': '00:00 Bees\n05:00 Tax\n' }, {}, ['a.txt', 'a.txt']);
    expect([result.bins.f1, codes(result)]).toEqual([1, ['unknown-length']]);
  });
});

describe('bare labels', () => {
  const marking = (...sentences) =>
    Array.from({ length: 60 }, (_, index) => Number(sentences.includes(index)));
  const choi = (...lengths) =>
    ['', ...lengths.map((length) => 'A sentence .\r\n'.repeat(length)), ''].join('==========\r\n');
  const reference = { 'ref/1.chapters.json': chapters(0, 100, 300), 'ref/1.vtt': TRANSCRIPT };
  const scoresOf = ({ overall: { titleRougeL, ...scores } }) => scores;

  test.each([
    ['1.txt', '0\n110\n400\n'],
    ['1.txt', '\ufeff0.0\r\n110.0\r\n400.0\r\n'],
    ['1.csv', '110, 400'],
    ['1.txt', '0:00\n1:50\n6:40'],
    ['1.txt', '1.100000e+02\n4.000000e+02'],
    ['1.json', '[\n0,\n110,\n400\n]'],
    ['1.labels.json', JSON.stringify(marking(0, 11, 40))],
    ['1', marking(0, 11, 40).join('')],
    ['1.seg', marking(10, 39, 59).join('\n'), { marks: 'ends' }],
    ['1.ref', choi(11, 29, 20)],
  ])('score as the same chapters do: %s (%#)', async (name, text, options = {}) => {
    const expected = await score({ ...reference, 'out/1.chapters.json': chapters(0, 110, 400) });
    const files = { ...reference, [`out/${name}`]: text, 'out/notes.txt': 'Run 3, seed 1' };
    expect(scoresOf(await score(files, options))).toEqual(scoresOf(expected));
    const lone = await score(files, options, ['ref/1.chapters.json', `out/${name}`]);
    expect(scoresOf(lone)).toEqual(scoresOf(expected));
  });

  test('with no times get only the scores in sentences', async () => {
    const files = { 'ref/a/1.ref': choi(1, 29, 30), 'out/a/1.txt': marking(0, 1, 33).join(' ') };
    const evaluation = await score(files);
    expect(evaluation.overall.pk).toBe(pk([1, 29, 30], [1, 32, 27]));
    expect([evaluation.unit, evaluation.overall.f1At15, evaluation.bins]).toEqual([
      'sentences',
      undefined,
      {},
    ]);
    expect(formatEvaluation(evaluation)).not.toMatch(/F1@|chunkseg|undefined|NaN/);
  });

  test.each([
    [{ ...reference, 'out/1.txt': marking(10, 39).join('\n') }, /--marks starts or --marks ends/],
    [{ ...reference, 'out/1.txt': '1 0 0 1 0' }, /has 5 sentences.*has 60/],
    [{ ...reference, 'out/1.txt': '11 29 20' }, /20 after 29/],
    [{ 'ref/1.ref': choi(30, 30), 'out/1.txt': '0 110' }, /prediction gives times/],
    [{ 'ref/1.txt': '0 110', 'out/1.ref': choi(30, 30) }, /reference gives times/],
  ])('are refused where they are unclear or don’t fit (%#)', (files, message) =>
    expect(score(files)).rejects.toThrow(message),
  );
});
