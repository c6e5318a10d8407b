import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Graph } from '../../src/nn/graph.ts';
import { Session } from '../../src/nn/session.ts';
import { decibels } from '../../src/nn/spectrogram.ts';
import { partClips, soundClips, wordClips } from '../../src/papers/generator/clips.ts';
import { readGenerator } from '../../src/papers/generator/file.ts';
import { BANDS, FRAMES, melPower } from '../../src/sound/embedder/mel.ts';
import { stack } from '../../src/sound/embedder/network.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';
import { tone, writeWav } from '../support/stories.ts';

const MEL: { length: number; shape: number[]; stride: number; levels: number[] }[] = JSON.parse(
  readFileSync(join(root, 'test/papers/encoders/fixtures/mel.json'), 'utf8'),
);

test.each(MEL)(
  "the mel spectrogram of $length samples equals librosa's",
  async ({ length, shape, stride, levels }) => {
    const sample = (index: number) =>
      0.4 * Math.sin((2 * Math.PI * (50 + (9000 * index) / 44_100) * index) / 44_100) +
      0.02 * (((index * index) % 1009) / 1009 - 0.5);
    const graph = new Graph();
    graph.output('levels', decibels(graph.input('power', 'float32')));
    const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
    const power = stack([melPower(Float32Array.from({ length }, (_, index) => sample(index)))]);
    const { data } = (await session.run({ power })).levels;
    await session.dispose();
    expect([BANDS, FRAMES]).toEqual(shape);
    expect(Math.max(...levels.map((level, index) => Math.abs(level - data[index * stride])))).toBeLessThan(
      0.002,
    );
  },
);

const show = (words: string[], boundaries: number[]) => ({
  name: 'show',
  show: 'show',
  audio: 'show.wav',
  boundaries,
  transcript: {
    duration: words.length,
    sentences: words.map((text, start) => ({ text, start, end: start + 0.5 })),
  },
});

test('fpc takes four seconds from each part of a chapter, after trimming three', () => {
  const clips = partClips([show(new Array(70).fill('word'), [60])], ['a.wav', 'b.wav'], new Random(1));
  const starts = (label: string) => clips.filter((clip) => clip.label === label).map(({ start }) => start);
  expect(starts('begin')).toEqual([3, 4, 5, 6]);
  expect(starts('end')).toEqual([53, 54, 55, 56]);
  expect(starts('middle').filter((start) => start >= 7 && start <= 52)).toHaveLength(4);
  expect(starts('jingle')).toEqual([0, 1, 2, 3]);
});

test('wc takes at most 100 samples of a word, and no word with fewer than ten', () => {
  const words = Object.entries({ The: 70, '“the,': 70, cat: 10, rare: 9, '—': 20 }).flatMap(([word, count]) =>
    new Array(count).fill(word),
  );
  const labels = wordClips([show(words, [50])], new Random(1)).map(({ label }) => label);
  expect(labels).toEqual([...new Array(100).fill('the'), ...new Array(10).fill('cat')]);
});

test('segue generator learns sounds that are laid out as ESC-50, and tests on a fold', async () => {
  const cwd = scratchFolder();
  const rows = Object.entries({ low: 200, high: 3000 }).flatMap(([label, hertz]) =>
    [1, 2, 3, 4].map((fold) => {
      writeWav(join(cwd, `esc/audio/${label}-${fold}.wav`), tone(hertz * (1 + (fold % 3) / 20)));
      return `${label}-${fold}.wav,${fold},${label},${label}${fold}\n`;
    }),
  );
  expect((await soundClips(join(cwd, 'esc')))[0].label).toBe('audio');
  writeFileSync(join(cwd, 'esc/meta.csv'), `filename,fold,category,src_file\n${rows.join('')}`);
  const { stdout } = await segue(
    ['generator', 'sec', 'esc', '-o', 'g', '--test-fold', '4', '--epochs', '20'],
    { cwd },
  );
  // The three seconds past each sound's end are silent, and left out.
  expect(stdout).toContain('Test fold: 100.0% of 4 seconds, and 100.0% of 2 whole sounds.');
  expect((await readGenerator(join(cwd, 'g'), 'sec')).classes).toEqual(['high', 'low']);
  await expect(readGenerator(join(cwd, 'g'), 'wc')).rejects.toThrow(/was trained for sec/);

  writeFileSync(join(cwd, 'esc/meta.csv'), 'filename,category\ngone.wav,low\n');
  await expect(soundClips(join(cwd, 'esc'))).rejects.toThrow(/names gone.wav, which is not under/);
});
