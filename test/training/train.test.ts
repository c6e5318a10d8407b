import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { decode } from '../../src/boundaries/decode.ts';
import { readModel } from '../../src/boundaries/model.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { Random } from '../../src/core/random.ts';
import { mean } from '../../src/core/statistics.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import {
  formatTranscript,
  readChapters,
  readTranscript,
  Segue,
  train,
  writeChapters,
} from '../../src/index.ts';
import { boundaryF1 } from '../../src/metrics.ts';
import { parseTranscript } from '../../src/transcripts/parse.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';

const { sentences } = await readTranscript(example('vtt'));
const { chapters } = await readChapters(example('reference.json'));
const truth = chapters.map(({ start }) => start);
const topics = truth.map((start, index) =>
  sentences.filter(
    (sentence) => sentence.start > start - 0.5 && sentence.start < (truth[index + 1] ?? 1e9) - 0.5,
  ),
);

/** A show whose episodes are the example's topics in other orders. */
async function show(episodes, { generated = false, topicsEach = topics.length } = {}) {
  const folder = scratchFolder();
  for (let episode = 0; episode < episodes; episode++) {
    const spoken = [];
    const starts = new Random(episode)
      .shuffled(topics)
      .slice(0, topicsEach)
      .map((topic) => {
        const start = 5 * spoken.length;
        for (const { text } of topic)
          spoken.push({ start: 5 * spoken.length, end: 5 * spoken.length + 5, text });
        return { start, title: 'Topic' };
      });
    const transcript = { sentences: spoken, duration: 5 * spoken.length };
    writeFileSync(join(folder, `${episode}.vtt`), formatTranscript(transcript, 'vtt'));
    await writeChapters(join(folder, `${episode}.chapters.json`), { chapters: starts, generated });
  }
  return folder;
}

async function startsWith(model) {
  const instance = await Segue.load({ model });
  const result = await instance.chapters(example('vtt')).finally(() => instance.dispose());
  return result.chapters.map(({ start }) => start);
}

test('`segue train` makes a model that finds the topics in a new order', async () => {
  const folder = await show(10);
  const model = join(folder, 'model');
  const { code, stdout } = await segue(['train', folder, '-o', model, '--epochs', '80']);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/on 8 episodes\.\nF1 at ±15 s on the 2 set aside: [01]\.\d+/),
  ]);
  expect(boundaryF1(truth, await startsWith(model), 5)).toBeGreaterThan(0.7);
  expect(await segue(['train', folder, '-o', model])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--force/),
  });
});

test('an interrupted run resumes, and writes the same file as an unbroken one', async () => {
  const folder = await show(5);
  const [whole, resumed] = [join(folder, 'whole'), join(folder, 'resumed')];
  const options = { epochs: 10, threads: 1 };
  await train([folder], { ...options, output: whole });

  const stop = new AbortController();
  const onProgress = ({ subject, done }) => subject === 'segmenter' && done === 5 && stop.abort('stopped');
  await expect(
    train([folder], { ...options, output: resumed, signal: stop.signal, onProgress }),
  ).rejects.toBe('stopped');
  expect([existsSync(resumed), existsSync(`${resumed}.checkpoints`)]).toEqual([false, true]);
  await train([folder], { ...options, output: resumed });
  expect(readFileSync(resumed).equals(readFileSync(whole))).toBe(true);
  expect(existsSync(`${resumed}.checkpoints`)).toBe(false);
});

test('adapting the default changes its network, ranker and pace, and reports before and after', async () => {
  const folder = await show(3, { topicsEach: 2 });
  const output = join(folder, 'model');
  const result = await train([folder], { output, from: 'default', epochs: 2 });
  expect(result).toMatchObject({
    trainedOn: 2,
    heldOut: 1,
    f1: expect.any(Number),
    f1Before: expect.any(Number),
  });
  const [before, after] = [await readModel(shippedModel()), await readModel(output)];
  const changed = (name) => !isDeepStrictEqual(before.weights.get(name), after.weights.get(name));
  const parts = ['segmenter.logit.weight', 'ranker.arcs', 'reranker.logit.weight', 'context.logit.weight'];
  expect(parts.map(changed)).toEqual([true, true, false, false]);
  expect(after.decoder.chaptersPerHour).not.toBe(before.decoder.chaptersPerHour);
  expect(boundaryF1(truth, await startsWith(output), 5)).toBeGreaterThan(0.7);
});

test("adapting learns a show's own phrase for a new chapter", async () => {
  const phrase = 'The kettle is whistling.';
  /** Some of the example's sentences, with the phrase in the middle of each topic. */
  function episode(seed) {
    const random = new Random(seed);
    const texts = random
      .shuffled(topics)
      .slice(0, 3)
      .flatMap((topic) => topic.map(({ text }) => text).toSpliced(3 + random.below(3), 0, phrase));
    const spoken = texts.map((text, index) => ({ text, start: 5 * index, end: 5 * index + 5 }));
    return {
      text: formatTranscript({ sentences: spoken, duration: 5 * spoken.length }, 'vtt'),
      starts: spoken.filter(({ text }) => text === phrase).map(({ start }) => start),
    };
  }
  const folder = scratchFolder();
  for (let seed = 0; seed < 10; seed++) {
    const { text, starts } = episode(seed);
    writeFileSync(join(folder, `${seed}.vtt`), text);
    await writeChapters(join(folder, `${seed}.chapters.json`), {
      chapters: [0, ...starts].map((start) => ({ start, title: 'Topic' })),
    });
  }
  const output = join(folder, 'model');
  await train([folder], { output, from: 'default', epochs: 1 });

  async function f1OnUnseen(model) {
    await using segue = await Segue.load({ model });
    const { decoder } = await readModel(model);
    const scores = [];
    for (const { text, starts } of [10, 11, 12, 13, 14].map(episode)) {
      const marks = decode(await segue.analyse(parseTranscript(text, 'new.vtt')), decoder);
      scores.push(
        boundaryF1(
          starts,
          marks.map(({ start }) => start),
          2,
        ),
      );
    }
    return mean(scores);
  }
  const [before, after] = [await f1OnUnseen(shippedModel()), await f1OnUnseen(output)];
  expect(after - before).toBeGreaterThan(0.3);
});

test('a context encoder and a reviewer are trained from nothing', async () => {
  const folder = await show(2);
  const output = join(folder, 'model');
  const subjects = new Set();
  const onProgress = ({ stage, subject }) => stage === 'train' && subjects.add(subject);
  await train([folder], {
    output,
    encoders: ['context', 'cohesion'],
    reviewer: MINILM,
    epochs: 80,
    onProgress,
  });
  expect([...subjects]).toEqual(expect.arrayContaining(['context', 'segmenter', 'reranker']));
  expect(await readModel(output)).toMatchObject({ reranker: { textModel: MINILM } });
  expect(boundaryF1(truth, await startsWith(output), 15)).toBeGreaterThan(0.5);
});

test('chapters that nobody has reviewed teach nothing', async () => {
  const folder = await show(2, { generated: true });
  await expect(train([folder], { output: join(folder, 'model') })).rejects.toThrow(
    /no episode with chapters/,
  );
});
