import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { Random } from '../../src/core/random.ts';
import { tsne } from '../../src/papers/berlage/tsne.ts';
import { runExperiment } from '../../src/papers/experiment.ts';
import { trainGenerator } from '../../src/papers/generator/train.ts';
import { joinStories } from '../../src/papers/joining/join.ts';
import { Segue } from '../../src/pipeline/segue.ts';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { launchChromium } from '../support/server.ts';
import { tone, writeStories, writeWav, writeWordVectors } from '../support/stories.ts';

test("t-SNE keeps each point's nearest neighbours in its own cluster", () => {
  const random = new Random(1);
  const vectors = Array.from({ length: 60 }, (_, index) =>
    Float32Array.from({ length: 30 }, (_, column) => Number(column % 3 === index % 3) + random.uniform()),
  );
  const places = tsne(vectors, random);
  places.forEach(([x, y], index) => {
    const distance = (other: number) => Math.hypot(places[other][0] - x, places[other][1] - y);
    const nearest = [...places.keys()].sort((left, right) => distance(left) - distance(right)).slice(0, 10);
    expect(nearest.map((other) => other % 3)).toEqual(new Array(10).fill(index % 3));
  });
});

test('the study finds the very word where the text gives a story away', async () => {
  const folder = scratchFolder();
  const random = new Random(1);
  for (let number = 0; number < 11; number++) {
    const openers = [0, 8 + random.below(5), 20 + random.below(5)];
    const sentences = Array.from({ length: 32 }, (_, index) => ({
      text: `${openers.includes(index) ? 'Next' : 'Then'} we talk and talk.`,
      start: 5 * index,
      end: 5 * index + 4,
    }));
    const chapters = openers.map((index) => ({ startTime: 5 * index, title: 'Story' }));
    writeFileSync(join(folder, `${number}.vtt`), formatTranscript({ sentences, duration: 160 }));
    writeFileSync(join(folder, `${number}.chapters.json`), JSON.stringify({ version: '1.2.0', chapters }));
  }
  const txt = join(folder, 'vectors');
  writeFileSync(txt, 'next 1 0\nthen 0 1\n');
  const options = {
    output: join(folder, 'report'),
    weights: { txt },
    seeds: 1,
    trials: 1,
    epochs: 45,
    units: 8,
  };
  const { sections } = await runExperiment('berlage', folder, options);
  expect(sections[0]).toHaveProperty('rows.0.4', '1.000');
});

describe('on joined shows', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'segue-test-'));
  const at = (name: string) => join(cwd, name);
  const weights = { txt: at('vectors.txt'), sec: at('sec') };
  const options = {
    output: at('report'),
    cacheFolder: at('cache'),
    seeds: 1,
    trials: 2,
    epochs: 1,
    units: 4,
  };
  beforeAll(async () => {
    await writeStories(at('stories'), 24, 2);
    await joinStories(at('stories'), { output: at('shows'), length: 1 });
    await writeWordVectors(weights.txt);
    for (const hertz of [200, 220, 3000, 3300])
      writeWav(at(`sounds/${hertz < 999 ? 'low' : '<b>'}/${hertz}.wav`), tone(hertz));
    await trainGenerator('sec', at('sounds'), { output: weights.sec, epochs: 2 });
  });
  afterAll(() => rmSync(cwd, { recursive: true }));

  test('the study runs what it can, says why not for the rest, and resumes', async () => {
    const text = { ...options, weights: { txt: weights.txt } };
    mkdirSync(at('text'));
    for (const name of readdirSync(at('shows')))
      if (!name.endsWith('.wav')) copyFileSync(at(`shows/${name}`), at(`text/${name}`));
    const report = await runExperiment('berlage', at('text'), text);
    const { rows } = JSON.parse(readFileSync(at('report/report.json'), 'utf8')).results;
    expect(rows[0].shows).toHaveLength(12);
    for (const { trials, best } of rows[0].runs)
      expect(Math.min(...best.losses)).toBe(Math.min(...trials[0].losses, ...trials[1].losses));
    expect(report.sections[0]).toHaveProperty('rows.1.2', 'not run: show-001 has no audio');

    const subjects = new Set();
    const again = await runExperiment('berlage', at('text'), {
      ...text,
      onProgress: ({ subject }) => subjects.add(subject),
    });
    expect(again.sections).toEqual(report.sections);
    expect([...subjects]).toEqual(['reading episodes']);
    await expect(runExperiment('berlage', at('text'), { ...text, encoders: ['txt', 'fpc'] })).rejects.toThrow(
      /show-001.vtt has no audio beside it/,
    );
    await expect(runExperiment('berlage', at('shows'), { ...text, encoders: ['sec'] })).rejects.toThrow(
      /--sounds/,
    );
  });

  test.skipIf(missing('chromium'))('a click on the map plays the clip', async () => {
    const audio = {
      ...options,
      weights: { txt: weights.txt },
      trials: 1,
      encoders: ['txt', 'sec'],
      sounds: at('sounds'),
    };
    const { notes } = await runExperiment('berlage', at('shows'), audio);
    expect(notes.join()).toMatch(/Friedman/);
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.addInitScript(`{
        const { play } = Audio.prototype;
        Audio.prototype.play = function () { return play.call(this).then(() => { window.played = this.duration; }); };
      }`);
      await page.goto(pathToFileURL(at('report/report.html')).href);
      const sounds = page.locator('.maps').last();
      expect(await sounds.locator('p').innerText()).toContain('<b>');
      await sounds.locator('circle').last().click();
      expect(await (await page.waitForFunction('window.played')).jsonValue()).toBeCloseTo(1, 1);
    } finally {
      await browser.close();
    }
  });

  test('a word-level model trains, and has recognition time the words of a transcript that lacks them', async () => {
    const files = Object.entries(weights).flatMap(([name, file]) => ['--weights', `${name}=${file}`]);
    const args = [
      'train',
      'shows',
      '-o',
      'm',
      '--preset',
      'berlage',
      '--trials',
      '2',
      '--epochs',
      '2',
      '--no-cache',
    ];
    expect((await segue([...args, ...files], { cwd })).stdout).toMatch(/Trained m on 10 episodes/);
    expect((await readModel(at('m'))).encoders.map(({ width }) => width)).toEqual([2, 30]);

    const model = await Segue.load({ model: at('m'), speechModel: 'tiny', cache: false });
    const heard = await model.chapters(at('stories/story-1.wav'));
    expect(heard.transcript.sentences.map(({ words }) => words?.length)).toEqual(
      heard.transcript.sentences.map(({ text }) => text.split(' ').length),
    );
    expect(heard.scores).toHaveLength(2);
    await expect(model.chapters(example('vtt'))).rejects.toThrow(/sec encoder listens to audio/);
    await model.dispose();
  });
});
