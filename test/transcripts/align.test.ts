import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Word } from '../../src/core/transcript.ts';
import { alignText } from '../../src/transcripts/align.ts';
import { toSentences } from '../../src/transcripts/sentences.ts';
import { errorOf, read } from './support.ts';

/** Sentences of ten made-up words, some far commoner than others. */
function script(count: number, seed: number) {
  const draws = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: count * 10 });
  return draws.map((draw, index) => `w${Math.floor(3000 ** (draw / 9999))}${index % 10 === 9 ? '.' : ''}`);
}

/** A word every 0.4 s. With `errors`, three in ten are wrong or lost. */
function hear(texts: string[], errors = false) {
  const draws = fc.sample(fc.noBias(fc.nat(9)), { seed: 3, numRuns: texts.length });
  const words = texts.flatMap((text, index): Word[] => {
    if (errors && draws[index] === 0) return [];
    return [
      {
        text: errors && draws[index] < 3 ? 'er' : text.toUpperCase(),
        start: index * 0.4,
        end: index * 0.4 + 0.4,
      },
    ];
  });
  const duration = texts.length * 0.4;
  return { sentences: toSentences([{ start: 0, end: duration, text: '', words }]), duration };
}

function shareOnTime(starts: number[], expected: (index: number) => number) {
  return starts.filter((start, index) => Math.abs(start - expected(index)) <= 0.5).length / starts.length;
}

test('the text keeps its words and speakers, and takes the times of a poor recognition', () => {
  const words = script(3000, 1);
  const text = read(`Ada: ${words.join(' ')}`);
  const aligned = alignText(text, hear(words, true));
  expect(aligned.untimed).toBeUndefined();
  expect(aligned.sentences.map(({ text, speaker }) => [text, speaker])).toEqual(
    text.sentences.map(({ text }) => [text, 'Ada']),
  );
  expect(
    shareOnTime(
      aligned.sentences.map(({ start }) => start),
      (index) => index * 4,
    ),
  ).toBeGreaterThan(0.97);
});

test('an advert that the text leaves out becomes a gap', () => {
  const words = script(40, 1);
  const heard = hear([...words.slice(0, 200), 'um', ...script(15, 2).slice(1), 'er', ...words.slice(201)]);
  const { sentences } = alignText(read(words.join(' ')), heard);
  expect(sentences[19].end).toBeCloseTo(80, 0);
  expect(sentences[20].start).toBeCloseTo(140, 0);
});

test('a passage that is said many times is placed each time', () => {
  const words = Array.from({ length: 30 }, () => script(3, 1)).flat();
  const { sentences } = alignText(read(words.join(' ')), hear(words));
  expect(
    shareOnTime(
      sentences.map(({ start }) => start),
      (index) => index * 4,
    ),
  ).toBe(1);
});

test('text without spaces is matched by its characters', () => {
  const heard = {
    duration: 20,
    sentences: [
      { start: 3, end: 6, text: '欢迎收听我们的节目' },
      { start: 12, end: 15, text: '今天聊一聊种斗子' },
    ],
  };
  const { sentences } = alignText(read('欢迎收听我们的节目。今天聊一聊种豆子。'), heard);
  expect(sentences.map(({ start }) => start)).toEqual([3, 12]);
});

test('a passage that was cut from the audio is reported', () => {
  const words = script(60, 1);
  const codes: string[] = [];
  alignText(read(words.join(' ')), hear(words.toSpliced(200, 200)), 'ep.txt', {
    onWarning: ({ code }) => codes.push(code),
  });
  expect(codes).toEqual(['text-not-heard']);
});

test.each([
  ['another episode', script(300, 2)],
  ['silence', []],
])('the text is refused for %s', (_, heard) => {
  expect(errorOf(() => alignText(read(script(300, 1).join(' ')), hear(heard), 'ep.txt'))).toMatchObject({
    code: 'input',
    message: expect.stringMatching(/^ep.txt doesn't match/),
  });
});
