import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { listen, type SpeechActivity } from '../../src/audio/activity.ts';
import { fitToSpeech } from '../../src/audio/fit-transcript.ts';
import { Random } from '../../src/core/random.ts';
import { mean } from '../../src/core/statistics.ts';
import type { Sentence, Transcript } from '../../src/core/transcript.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { toSentences } from '../../src/transcripts/sentences.ts';
import { decodeAll, example } from '../support/audio.ts';
import { findSpeech } from './speech.ts';

const RATE = 16_000;
let exact: Transcript;
let activity: SpeechActivity;
let samples: Float32Array;

beforeAll(async () => {
  exact = await readTranscript(example('vtt'));
  activity = await findSpeech(example('mp3'));
  samples = await decodeAll(example('mp3'));
});

/** The show as captions: cues of `length` words that ignore sentences and leave no gaps. */
function captions(length: number, change = (text: string) => text) {
  const words = exact.sentences.flatMap(({ start, end, text }) =>
    [...text.matchAll(/\S+/g)].map((word) => ({
      text: change(word[0]),
      start: start + ((end - start) * word.index) / text.length,
    })),
  );
  const cues = [];
  for (let first = 0; first < words.length; first += length) {
    const texts = words.slice(first, first + length).map(({ text }) => text);
    const end = words[first + length]?.start ?? exact.duration;
    cues.push({ start: words[first]!.start, end, text: texts.join(' ') });
  }
  return toSentences(cues);
}

async function hear(...stretches: [start: number, end?: number][]) {
  let last = activity;
  const blocks = stretches.map(([start, end]) => samples.subarray(start * RATE, end && end * RATE));
  for await (const heard of listen(blocks)) last = heard;
  return last;
}

function fit(sentences: Sentence[], heard = activity) {
  const warnings: string[] = [];
  const onWarning = ({ message }: { message: string }) => warnings.push(message);
  const { transcript, isProven } = fitToSpeech({ sentences, duration: 0 }, heard, 'show.mp3', { onWarning });
  return { ...transcript, isProven, warnings };
}

/** The share of `sentences` whose edge is within 0.15 s of the truth. */
function onTime(sentences: Sentence[], edge: 'start' | 'end', move = (time: number) => time) {
  const truth = new Map(exact.sentences.map((sentence) => [sentence.text, move(sentence[edge])]));
  return mean(
    sentences.map((sentence) => Number(Math.abs(sentence[edge] - truth.get(sentence.text)!) < 0.15)),
  );
}

const shifted = (sentences: Sentence[], move: (time: number) => number) =>
  sentences.map((sentence) => ({ ...sentence, start: move(sentence.start), end: move(sentence.end) }));

const pauseBefore = (index: number) => exact.sentences[index]!.start - 0.2;

test('takes the duration from the audio, and keeps true times', async () => {
  const { sentences, duration } = fit(exact.sentences);
  expect(duration).toBeCloseTo(samples.length / RATE, 2);
  expect(onTime(sentences, 'start')).toBe(1);
});

test('measures the pauses that captions leave out', () => {
  expect(onTime(captions(8), 'start')).toBeLessThan(0.6);
  const { sentences, warnings } = fit(captions(8));
  expect(onTime(sentences, 'start')).toBeGreaterThan(0.95);
  expect(onTime(sentences, 'end')).toBeGreaterThan(0.9);
  expect(warnings).toEqual([]);
});

test('raises no alarm over loose but matching transcripts', () => {
  const unpunctuated = captions(7, (text) => text.toLowerCase().replace(/\p{P}/gu, ''));
  for (const sentences of [
    unpunctuated,
    captions(200),
    shifted(captions(30), Math.floor),
    exact.sentences.slice(0, -2),
  ]) {
    expect(fit(sentences).warnings).toEqual([]);
  }
});

test('takes its own transcript with times that are up to 2 s out, without a warning', () => {
  const doubts = Array.from({ length: 10 }, (_, seed) => {
    const random = new Random(seed);
    let time = 0;
    const typed = shifted(exact.sentences, (truth) => {
      time = Math.max(time + 0.2, truth + 4 * random.uniform() - 2);
      return time;
    });
    return fit(typed).warnings.length;
  });
  expect(mean(doubts)).toBe(0);
});

test('follows an advert of 30 s that was spliced in', async () => {
  const splice = pauseBefore(25);
  const heard = await hear([0, splice], [200, 230], [splice]);
  for (const given of [exact.sentences, captions(8)]) {
    const { sentences, warnings } = fit(given, heard);
    expect(onTime(sentences, 'start', (time) => (time < splice ? time : time + 30))).toBeGreaterThan(0.95);
    expect(warnings).toEqual([expect.stringMatching(/show\.mp3 .* 30 s more at 02:\d\d/)]);
  }
});

test('leaves out what was cut from the audio', async () => {
  const [from, to] = [pauseBefore(15), pauseBefore(25)];
  const { sentences, warnings } = fit(exact.sentences, await hear([0, from], [to]));
  expect(sentences.map(({ text }) => text)).toEqual(
    exact.sentences.toSpliced(15, 10).map(({ text }) => text),
  );
  expect(onTime(sentences, 'start', (time) => (time < from ? time : time - (to - from)))).toBe(1);
  expect(warnings).toEqual([expect.stringMatching(/5\d s less/)]);
});

test.each([
  ['an offset', (time: number) => time + 12],
  ["an editor's timecode, which starts at one hour", (time: number) => time + 3600],
  ['a clock that runs fast', (time: number) => time * 1.005],
])('corrects %s', (_, move) => {
  expect(onTime(fit(shifted(captions(8), move)).sentences, 'start')).toBeGreaterThan(0.9);
});

test("proves its own transcript and not another episode's, and refuses one that is far too long", () => {
  const random = new Random(1);
  let time = 0;
  const other = random.shuffled(exact.sentences).map(({ start, end, text }) => {
    time += 0.5 + end - start;
    return { start: time - (end - start), end: time, text };
  });
  expect(() => fit(shifted(other, (start) => 3 * start))).toThrow(
    /it ends at 13:\d\d and the audio at 04:3\d/,
  );
  const gapless = other.map((sentence, index) => ({ ...sentence, end: other[index + 1]?.start ?? time }));
  const proofs = [exact.sentences, captions(8), other, gapless].map((sentences) => fit(sentences).isProven);
  expect(proofs).toEqual([true, true, false, false]);
});

test('warns of a transcript that stops halfway', () => {
  expect(fit(exact.sentences.slice(0, 25)).warnings).toEqual([expect.stringMatching(/ends at 02:03/)]);
});

test('times stay in order and inside the audio, words included', () => {
  const lengths = fc.array(fc.double({ min: 0, max: 9, noNaN: true }), { maxLength: 24 });
  const property = fc.property(lengths, fc.boolean(), (steps, silent) => {
    let time = 0;
    const words = steps.map((step) => {
      time += step;
      return { start: time, end: time + step, text: 'Yes.' };
    });
    const given = words.map((word) => ({ ...word, words: [word] }));
    const { sentences, duration } = fit(given, silent ? { ...activity, spans: [] } : activity);
    const times = sentences.flatMap(({ start, end, words }) => [
      start,
      words![0]!.start,
      words![0]!.end,
      end,
    ]);
    expect([0, ...times, duration]).toEqual([0, ...times, duration].sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
