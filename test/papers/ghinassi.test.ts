import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { row } from '../../src/nn/tensor.ts';
import { runExperiment } from '../../src/papers/experiment.ts';
import { rotatingSplit } from '../../src/papers/ghinassi/corpus.ts';
import { GRID_ENCODERS, planRows } from '../../src/papers/ghinassi/grid.ts';
import { splitsOf } from '../../src/papers/ghinassi/recordings.ts';
import { readSbbc } from '../../src/papers/ghinassi/sbbc.ts';
import { averagePrecision } from '../../src/papers/ghinassi/scores.ts';
import { reportHtml } from '../../src/papers/report-html.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';

const FIXTURES = join(root, 'test/papers/fixtures');
const SBBC = join(FIXTURES, 'sbbc');

describe('the released layout', () => {
  test('is read as NumPy and pickle wrote it', async () => {
    const corpus = (await readSbbc(SBBC, GRID_ENCODERS))!;
    const episode = corpus.episodes[1];
    const numbers = async (encoder: string, index: number) => [
      ...row((await corpus.features(encoder, 1)).get(episode)!, index),
    ];
    expect(episode).toMatchObject({ name: 'episode1', boundaries: [4, 13, 18, 24] });
    expect(await numbers('openl3', 0)).toEqual([expect.closeTo(-0.85465, 4), expect.closeTo(0.70514, 4)]);
    expect(await numbers('xvec', 1)).toEqual([expect.closeTo(1.19705, 4), expect.closeTo(0.99111, 4)]);
    expect(await numbers('laf', 0)).toEqual([expect.closeTo(3.94494, 4), expect.closeTo(0.48254, 4)]);
    expect(corpus.split(2).test.map(({ name }) => name)).toEqual(['episode4']);
  });

  const embeddings = (folder: string, name: string) =>
    join(folder, 'RadioNewsSentence/x-vectors', `${name}.npy`);
  test.each<[string, (folder: string) => void, RegExp]>([
    [
      'a pickle that calls a function',
      (folder) => cpSync(join(FIXTURES, 'call.pkl'), join(folder, 'RadioNewsSentence/labs_dict.pkl')),
      /labs_dict.pkl .* names posix.getcwd, which is not data/,
    ],
    [
      'mismatched lengths',
      (folder) => cpSync(embeddings(folder, 'episode0'), embeddings(folder, 'episode2')),
      /episode2 has 34 sentences, but 31 labels/,
    ],
    [
      'a missing file',
      (folder) => rmSync(embeddings(folder, 'episode3')),
      /episode3.npy: there is no such file/,
    ],
    [
      'a file cut short',
      (folder) =>
        writeFileSync(
          embeddings(folder, 'episode3'),
          readFileSync(embeddings(folder, 'episode3')).subarray(0, 200),
        ),
      /episode3.npy .* cut short/,
    ],
    [
      "another data set's split",
      (folder) =>
        writeFileSync(
          join(folder, 'RadioNews_split.json'),
          '{"train":["x.npy"],"validation":["y.npy"],"test":["z.npy"]}',
        ),
      /names x.npy, which has no labels/,
    ],
  ])('with %s is refused', async (_, spoil, message) => {
    const folder = scratchFolder();
    cpSync(SBBC, folder, { recursive: true });
    spoil(folder);
    await expect(readSbbc(folder, GRID_ENCODERS)).rejects.toThrow(message);
  });

  test('gives all three tables from one command', async () => {
    const output = scratchFolder();
    const { code, stdout } = await segue([
      'experiment',
      'ghinassi',
      SBBC,
      '-o',
      output,
      '--seeds',
      '1',
      '--units',
      '4',
      '--epochs',
      '1',
      '--threads',
      '1',
    ]);
    expect(code).toBe(0);
    expect(stdout).toContain('| sbbc | 5 | 25 | 5.00 | 30.00 | 6.00 |');
    expect(stdout).toContain('| openl3+rob+top | 71.9 / 77.8 / 70.8 | 84.5 / 91.4 / 78.8 |');
    const { results, sections } = JSON.parse(readFileSync(join(output, 'report.json'), 'utf8'));
    expect(results.rows.filter(({ f1 }) => f1 >= 0)).toHaveLength(27);
    expect(sections.find(({ kind }) => kind === 'bars').bars[0].value).toBeGreaterThan(0.95);
    expect(readFileSync(join(output, 'report.html'), 'utf8')).not.toMatch(/src=|href=|NaN/);
  });
});

test('a study learns, and after a stop trains only what is left', async () => {
  const options = {
    output: scratchFolder(),
    encoders: ['rob'],
    seeds: 2,
    units: 32,
    epochs: 120,
    threads: 1,
  };
  const stop = new AbortController();
  const onSecondSeed = ({ subject = '' }) => subject.endsWith('seed 2') && stop.abort();
  await expect(
    runExperiment('ghinassi', SBBC, { ...options, signal: stop.signal, onProgress: onSecondSeed }),
  ).rejects.toThrow('aborted');

  const trained = new Set();
  const { sections } = await runExperiment('ghinassi', SBBC, {
    ...options,
    onProgress: ({ subject }) => trained.add(subject),
  });
  expect([...trained]).toEqual(['rob, early fusion, seed 2']);
  expect(sections[1]).toMatchObject({
    rows: [['rob', expect.anything(), expect.anything(), '100.0', '100.0–100.0', '100.0', '100.0', '100.0']],
  });
  expect(readdirSync(options.output).sort()).toEqual(['report.html', 'report.json', 'runs']);
});

const FIFTY = Array.from({ length: 50 }, (_, index) => ({
  name: `${index}`,
  show: '',
  boundaries: [],
  transcript: { sentences: [], duration: 0 },
}));

test("a learning curve's points share their tests, and each adds to the last one's episodes", () => {
  const [few, all] = [splitsOf(FIFTY, { trainOn: 4 }), splitsOf(FIFTY, {})];
  const whole = all.split(2);
  expect(few.split(2)).toEqual({ ...whole, training: whole.training.slice(0, 4) });
  // Finished runs are kept under this sentence, so two points must not share it.
  expect(few.splitting).not.toBe(all.splitting);
});

test('seven seeds test each episode once, and no split shares one', () => {
  const splits = [1, 2, 3, 4, 5, 6, 7].map((seed) => rotatingSplit(FIFTY, seed));
  expect(new Set(splits.flatMap(({ test }) => test)).size).toBe(50);
  for (const split of splits) {
    expect(new Set(Object.values(split).flat()).size).toBe(Object.values(split).flat().length);
    expect(split.training.length).toBeGreaterThanOrEqual(35);
  }
});

test("average precision ranks all episodes' sentences together, as scikit-learn does", () => {
  const sentences = [0, 1, 2].map((start) => ({ text: '', start, end: start + 1 }));
  const episode = { name: '', show: '', boundaries: [2], transcript: { sentences, duration: 3 } };
  // The example in the manual of average_precision_score. No first sentence counts.
  const scores = [
    [1, 0.1, 0.35],
    [1, 0.4, 0.8],
  ];
  expect(averagePrecision([episode, episode], scores)).toBeCloseTo(0.8333, 4);
});

test("a stand-in runs under its own name, and the paper's row says what it lacks", () => {
  const late = planRows(['rob', 'xvec', 'whisper'], new Map([['xvec', 'No weights.']])).filter(
    ({ fusion }) => fusion === 'late',
  );
  expect(
    late.map(({ encoders, obstacle, published }) => [encoders.join('+'), obstacle, published?.[2][0]]),
  ).toEqual([
    ['whisper+rob', undefined, undefined],
    ['xvec+rob', 'needs xvec', 73.48],
  ]);
});

test("names stay text in a report's page", () => {
  const name = '<script>alert(1)</script>';
  const sections = [
    { kind: 'table' as const, title: name, columns: [name], rows: [[name]] },
    { kind: 'bars' as const, title: '', caption: name, bars: [{ label: name, value: 0 }] },
    { kind: 'curves' as const, title: '', charts: [{ label: name, lines: [[1]] }] },
  ];
  expect(reportHtml({ title: name, notes: [name], sections, results: null })).not.toMatch(/<script|NaN/);
});

test.each([
  [['nobody', SBBC], 'There is no study named "nobody"'],
  [['ghinassi', SBBC, '--encoders', 'rob+bert'], 'no encoder named "bert"'],
  [['ghinassi', SBBC, '--weights', 'xvec'], 'as in xvec=model.ckpt'],
  [['ghinassi', SBBC, '--train-on', '2'], 'leave out --train-on'],
  [['berlage', SBBC, '--train-on', '2'], 'leave out --train-on'],
])('segue experiment %j says what is wrong', async (args, message) => {
  const { code, stderr } = await segue(['experiment', ...args], { cwd: scratchFolder() });
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
});
