import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decode } from '../../src/boundaries/decode.ts';
import { readModel } from '../../src/boundaries/model.ts';
import { mean } from '../../src/core/statistics.ts';
import type { TuningLosses } from '../../src/features/encoder.ts';
import { Encoders } from '../../src/features/encoders.ts';
import { hardLabels } from '../../src/features/labels.ts';
import { encoderNamed } from '../../src/features/registry.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import { dot, row, type Weights, withPrefix } from '../../src/nn/tensor.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import { readExamples } from '../../src/training/examples.ts';
import { train } from '../../src/training/train.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';

const STARTS: number[] = (await import('../../examples/show.reference.json')).chapters.map(
  ({ startTime }) => startTime,
);

/** A folder with the example's chapters, and one of its files. */
function labelled(extension: string) {
  const folder = join(scratchFolder(), 'shows');
  mkdirSync(folder);
  cpSync(join(root, `examples/show.${extension}`), join(folder, `one.${extension}`));
  cpSync(join(root, 'examples/show.reference.json'), join(folder, 'one.chapters.json'));
  return folder;
}

async function startsFound(input: string, model: string): Promise<number[]> {
  const { stdout, stderr, code } = await segue([input, '--model', model, '--format', 'json']);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout).chapters.map(({ startTime }) => startTime);
}

const near = (times: number[]) =>
  times.map((time) => expect.toSatisfy((found: number) => Math.abs(found - time) < 2));

test('a late fusion of text, audio and pauses trains on a plain MP3, and then chapters one', async () => {
  const folder = labelled('mp3');
  const [model, episode] = ['m', 'episode.mp3'].map((name) => join(folder, '..', name));
  const trained = await segue([
    'train',
    folder,
    '--encoders',
    'minilm+whisper+laf',
    '--fusion',
    'late',
    '-o',
    model,
  ]);
  expect(trained.code, trained.stderr).toBe(0);
  const { weights } = await readModel(model);
  for (const branch of ['text', 'audio', 'timing'])
    expect(weights.has(`segmenter.lstm.${branch}.0.forward.recurrent`)).toBe(true);

  cpSync(join(root, 'examples/show.mp3'), episode);
  expect(await startsFound(episode, model)).toEqual(near(STARTS));

  const deaf = await segue([join(root, 'examples/show.vtt'), '--model', model]);
  expect(deaf.stderr).toMatch(/whisper encoder listens to audio, and .*show\.vtt has none/);
});

test("the preset is the paper's network, and its threshold finds the chapters", async () => {
  const folder = labelled('vtt');
  const model = join(folder, '../m');
  const trained = await segue([
    'train',
    folder,
    '--preset',
    'ghinassi',
    '--encoders',
    'minilm+laf',
    '--epochs',
    '25',
    '-o',
    model,
  ]);
  expect(trained.code, trained.stderr).toBe(0);
  const { weights, decoder } = await readModel(model);
  expect([weights.get('segmenter.lstm.all.1.backward.recurrent')?.dims, decoder.threshold]).toEqual([
    [256, 1024],
    0.5,
  ]);
  expect(await startsFound(join(root, 'examples/show.vtt'), model)).toEqual(near(STARTS));
});

test('a threshold alone decides, until the user has a wish', () => {
  const scores = [0.9, 0.1, 0.6, 0.7, 0.4, 0.1];
  const sentences = [0, 100, 200, 203, 400, 500].map((start) => ({ start, end: start + 3, text: 'So.' }));
  const starts = (wishes = {}) =>
    decode(
      { scores, transcript: { sentences, duration: 600 } },
      { calibrationScale: 1, threshold: 0.5 },
      wishes,
    ).map(({ start }) => start);
  expect([starts(), starts({ minLength: 60 }), starts({ count: 2 })]).toEqual([
    [200, 203],
    [203, 400],
    [203],
  ]);
});

test('fine-tuning changes only the upper layers, and parts the sentences at boundaries', async () => {
  const { runtime, cache, transcriber } = new PipelineContext({ threads: 1, cache: false });
  const [example] = await readExamples([labelled('vtt')], transcriber, {});
  const encodersWith = (learned: Weights) =>
    new Encoders(runtime, cache, MINILM, withPrefix(learned, 'top-minilm.'));
  let losses: TuningLosses | undefined;
  const config = {
    training: Array(6).fill(example),
    validation: [example],
    seed: 1,
    frozenLayers: 5,
    checkpoint: () => undefined,
    onTuned: (heard: TuningLosses) => (losses = heard),
  };
  const learned = await encoderNamed('top-minilm').train!(encodersWith(new Map()), config, {});
  expect(new Set([...learned.keys()].map((name) => name.split('.')[2]))).toEqual(new Set(['5']));
  expect(losses!.after).toBeLessThan(Math.min(losses!.before, losses!.constant));

  const encoders = encodersWith(learned);
  const vectors = await encoders.encode('top-minilm', example, {}).finally(() => encoders.dispose());
  const starts = hardLabels(example);
  const meanCosine = (label: number) =>
    mean(
      [...starts.keys()]
        .filter((at) => at > 0 && starts[at] === label)
        .map((at) => dot(row(vectors, at - 1), row(vectors, at))),
    );
  expect(meanCosine(0) - meanCosine(1)).toBeGreaterThan(0.4);
});

test.each([
  [['--encoders', 'minilm+whisper'], /one\.vtt has no audio beside it, and the whisper encoder listens/],
  [['--encoders', 'openl3'], /give it as --weights openl3=FILE/],
  [['--encoders', 'rob', '--weights', 'xvec=model.ckpt'], /weights for xvec; name it among the encoders/],
  [['--encoders', 'laf', '--weights', 'laf=model.ckpt'], /laf encoder takes no file of weights/],
  [['--encoders', 'top-minilm', '--frozen-layers', '6'], /has 6 layers; freeze fewer/],
  [['--preset', 'hearst'], /no preset named "hearst"/],
])('`segue train %j` is refused at once', async (flags, message) => {
  const folder = labelled('vtt');
  const { stderr } = await segue(['train', folder, ...flags, '-o', join(folder, 'm')]);
  expect([stderr, existsSync(join(folder, 'm'))]).toEqual([expect.stringMatching(message), false]);
});

test.each([{ pairs: 100 }, { frozenLayers: 0 }])(
  'adapting refuses %j, which would do nothing',
  async (tuning) => {
    const folder = scratchFolder();
    const options = { from: 'default', output: join(folder, 'm'), ...tuning };
    await expect(train([folder], options)).rejects.toThrow(/Adapting trains no encoder/);
  },
);
