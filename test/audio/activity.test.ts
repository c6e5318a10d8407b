import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { listen } from '../../src/audio/activity.ts';
import { Random } from '../../src/core/random.ts';
import { quantile } from '../../src/core/statistics.ts';
import type { Progress } from '../../src/core/task.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { decodeAll, example } from '../support/audio.ts';
import { findSpeech } from './speech.ts';

let opening: Float32Array;
beforeAll(async () => {
  opening = (await decodeAll(example('mp3'))).subarray(0, 400 * 512);
});

async function hear(samples: Float32Array, blockLength: number) {
  const blocks = [];
  for (let at = 0; at < samples.length; at += blockLength)
    blocks.push(samples.subarray(at, at + blockLength));
  const heard = [];
  for await (const step of listen(blocks)) heard.push(step);
  return { ...heard.at(-1)!, probabilities: heard.flatMap((step) => [...step.probabilities]) };
}

test("matches Silero's own frame-by-frame model", async () => {
  const reference: number[] = JSON.parse(
    readFileSync(new URL('fixtures/silero.json', import.meta.url), 'utf8'),
  );
  const { probabilities } = await hear(opening, 64_000);
  expect(probabilities).toEqual(reference.map((value) => expect.closeTo(value, 2)));
});

test('gives the same spans however the stream is cut, and closes the last one', async () => {
  const samples = opening.subarray(0, 12 * 16_000 + 100);
  const whole = await hear(samples, samples.length);
  expect(whole.spans.at(-1)!.end).toBe(samples.length / 16_000);
  expect((await hear(samples, 333)).spans).toEqual(whole.spans);
});

test('finds no speech in silence, noise or a chord', async () => {
  const random = new Random(1);
  const sounds = [
    () => 0,
    () => 0.2 * random.uniform() - 0.1,
    (time: number) => 0.1 * (Math.sin(1644 * time) + Math.sin(2071 * time) + Math.sin(2463 * time)),
  ];
  for (const sound of sounds) {
    const samples = Float32Array.from({ length: 80_000 }, (_, index) => sound(index / 16_000));
    expect((await hear(samples, 64_000)).spans).toEqual([]);
  }
});

test("puts edges on the example's true onsets and endings", async () => {
  const progress: Progress[] = [];
  const { spans, duration } = await findSpeech(example('mp3'), { onProgress: (step) => progress.push(step) });
  const { sentences } = await readTranscript(example('vtt'));
  const misses = (edge: 'start' | 'end') =>
    sentences.map((sentence) => Math.min(...spans.map((span) => Math.abs(span[edge] - sentence[edge]))));
  expect(quantile(misses('start'), 0.9)).toBeLessThan(0.03);
  expect(quantile(misses('end'), 0.9)).toBeLessThan(0.1);
  expect(duration).toBeCloseTo(sentences.at(-1)!.end + 1, 2);
  expect(progress.at(-1)).toMatchObject({ stage: 'listen', done: duration });
});
