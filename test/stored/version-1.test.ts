// Files as the first release wrote them. Every later release must pass these tests with these fixtures unchanged.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { logit, mean } from '../../src/core/statistics.ts';
import { readChapters, Segue } from '../../src/index.ts';
import { decodeSafetensors, encodeSafetensors } from '../../src/nn/safetensors.ts';
import { withoutPrefix } from '../../src/nn/tensor.ts';
import { readGenerator } from '../../src/papers/generator/file.ts';
import { CLIP_RATE, melPower } from '../../src/sound/embedder/mel.ts';
import { openGenerator, stack } from '../../src/sound/embedder/network.ts';
import { recordIn, resultsIn, write } from '../jobs/support.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures/version-1', name);
const json = (name) => JSON.parse(readFileSync(fixture(name), 'utf8'));
const changedCopy = (name, change) => write(join(scratchFolder(), name), change(readFileSync(fixture(name))));

const relabelled = (change) => (bytes) => {
  const { weights, metadata } = decodeSafetensors(bytes);
  return encodeSafetensors({ weights, metadata: { ...metadata, ...change } });
};

describe('a trained model', () => {
  test.each(['model', 'reviewed', 'jingled'])(
    '%s keeps its design, and scores every sentence as it did',
    async (name) => {
      const { design, scores } = json(`${name}.expected.json`);
      const model = fixture(`${name}.safetensors`);
      const { eagerness, pace, reviewer, ...unchanged } = design;
      expect(await readModel(model)).toMatchObject({
        ...unchanged,
        scorers: reviewer ? ['bilstm', 'reranker'] : ['bilstm'],
        ...(reviewer && { reranker: { textModel: reviewer, candidatesPerHour: 2 * pace } }),
        decoder: { calibrationScale: eagerness, ...(pace && { chaptersPerHour: pace }) },
      });
      const instance = await Segue.load({ model, cache: false });
      const analysis = await instance.analyse(example('vtt')).finally(() => instance.dispose());
      // Processors round 8-bit products differently. In logits, small scores are held as tightly as large ones.
      const errors = analysis.scores.map((score, index) => Math.abs(logit(score) - logit(scores[index])));
      expect(errors).toHaveLength(scores.length);
      expect(Math.max(...errors)).toBeLessThan(0.2);
      expect(mean(errors)).toBeLessThan(0.05);
    },
  );

  test('keeps the jingles that it learned', async () => {
    const path = fixture('jingled.safetensors');
    const stored = decodeSafetensors(readFileSync(path)).weights;
    expect(withoutPrefix((await readModel(path)).weights, 'jingles.')).toEqual(
      new Map([
        ['fingerprint.0', stored.get('jingles.print.0')],
        ['probabilities', stored.get('jingles.chances')],
        ['coverage', stored.get('jingles.coverage')],
      ]),
    );
  });

  test.each([
    ['from a newer Segue', relabelled({ version: '99' }), /newer Segue; upgrade/],
    ['cut short', (bytes) => bytes.subarray(0, -100), /damaged/],
    ['with a changed weight', (bytes) => bytes.fill(7, bytes.length - 4), /damaged/],
    ['of another program', relabelled({ format: 'pt' }), /not a Segue model/],
  ])('%s is refused', async (_, spoil, message) => {
    await expect(Segue.load({ model: changedCopy('model.safetensors', spoil) })).rejects.toThrow(message);
  });
});

describe('a trained generator', () => {
  test('keeps its record, and tells its two tones apart', async () => {
    const { weights, ...record } = await readGenerator(fixture('generator.safetensors'), 'sec');
    expect(record).toEqual({
      task: 'sec',
      classes: ['high', 'low'],
      training: {
        overall: 1,
        clips: 14,
        byClass: [
          ['high', 1],
          ['low', 1],
        ],
        whole: 1,
        sounds: 7,
      },
      validation: { overall: 1, clips: 2, byClass: [['low', 1]], whole: 1, sounds: 1 },
      curve: new Array(20).fill(1),
    });
    const tone = (hertz) =>
      Float32Array.from(
        { length: CLIP_RATE },
        (_, at) => 0.3 * Math.sin((2 * Math.PI * hertz * at) / CLIP_RATE),
      );
    const session = await openGenerator(weights, { threads: 1, device: 'cpu' });
    const { logProbabilities } = await session.run({
      power: stack([melPower(tone(3150)), melPower(tone(210))]),
    });
    await session.dispose();
    expect(Array.from(logProbabilities.data, Math.exp)).toEqual(
      [0.99, 0.01, 0.0058, 0.9942].map((chance) => expect.closeTo(chance, 3)),
    );
  });

  test('from a newer Segue is refused', async () => {
    const path = changedCopy('generator.safetensors', relabelled({ version: '99' }));
    await expect(readGenerator(path, 'sec')).rejects.toThrow(/newer Segue/);
  });
});

describe('a chapter file', () => {
  test('that a person edited keeps every field', async () => {
    expect(await readChapters(fixture('edited.chapters.json'))).toEqual({
      chapters: [
        { start: 0, end: 0.25, title: 'Intro', kind: 'intro' },
        {
          start: 0.25,
          end: 0.5,
          title: 'Café & bar',
          summary: 'Where to eat.',
          url: 'https://example.org/',
          image: 'https://example.org/a.png',
        },
        { start: 0.5, end: 0.75, title: 'A picture', hidden: true },
        { start: 0.75, title: 'Sponsor', kind: 'advert' },
      ],
      duration: 1,
    });
  });

  test('that Segue made still counts as generated', async () => {
    expect(await readChapters(fixture('generated.chapters.json'))).toEqual({
      chapters: [
        { start: 0, end: 30.5, title: 'Intro', kind: 'intro' },
        { start: 30.5, title: 'Gardening', summary: 'When to prune.', url: 'https://example.org/' },
      ],
      duration: 600,
      generated: true,
    });
  });

  test('from a newer Segue is refused', async () => {
    const path = changedCopy('edited.chapters.json', (bytes) =>
      String(bytes).replace('"version": 1,', '"version": 99,'),
    );
    await expect(readChapters(path)).rejects.toThrow(/newer Segue.*upgrade/);
  });
});

describe('chapters in media', () => {
  const chapters = [
    { start: 0, title: 'Intro' },
    { start: 0.5, title: 'Café & bar' },
  ];

  test.each(['mp3', 'm4a', 'opus', 'flac'])('that Segue put in %s still count as generated', async (kind) => {
    expect(await readChapters(fixture(`generated.${kind}`))).toMatchObject({ chapters, generated: true });
  });

  test('with a newer mark count as a person’s, so nothing replaces them', async () => {
    const path = changedCopy('generated.mp3', (bytes) =>
      Buffer.from(bytes.toString('latin1').replace('segue-1-', 'segue-9-'), 'latin1'),
    );
    const list = await readChapters(path);
    expect(list).toMatchObject({ chapters });
    expect(list.generated).toBeFalsy();
  });
});

describe('a batch’s folder', () => {
  async function runAgain(change = (_folder) => {}) {
    const cwd = scratchFolder();
    cpSync(fixture('batch'), cwd, { recursive: true });
    change(cwd);
    const { stderr } = await segue(['archive', '--out-dir', 'chapters', '--processes', '1'], { cwd });
    return { stderr, record: recordIn(join(cwd, 'chapters')), results: resultsIn(join(cwd, 'chapters')) };
  }
  const [oldRecord, oldResults] = [recordIn(fixture('batch/chapters')), resultsIn(fixture('batch/chapters'))];

  test('is taken up again: segue.json applies, receipts hold, and the record gains lines like its own', async () => {
    const { record, results } = await runAgain();
    expect(results['edited.chapters.json']).toBe(oldResults['edited.chapters.json']);
    expect(record.slice(0, 3)).toEqual(oldRecord);

    // A copied transcript has another modification time, so Segue redoes the result that is its own.
    const [broken, , own] = oldRecord;
    const anew = { time: expect.any(String), model: expect.any(String) };
    expect(record.slice(3)).toMatchObject([
      { ...broken, ...anew, error: { code: 'input', message: expect.any(String) } },
      { ...own, ...anew, seconds: expect.any(Number) },
    ]);
  });

  test('keeps a result whose receipt a newer Segue wrote', async () => {
    const { results, record } = await runAgain((folder) =>
      writeFileSync(join(folder, 'chapters/.segue/own.chapters.json.receipt'), '{"version":99}\n'),
    );
    expect(results).toEqual(oldResults);
    expect(record.slice(3).map(({ status }) => status)).not.toContain('made');
  });
});

test('`segue eval --json` keeps every field', async () => {
  const files = ['chapters/edited.chapters.json', 'chapters/own.chapters.json'];
  const { stdout } = await segue(['eval', ...files, '--json'], { cwd: fixture('batch') });
  expect(JSON.parse(stdout)).toMatchObject(json('evaluation.json'));
});
