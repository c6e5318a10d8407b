import { describe, expect, test } from 'vitest';
import { electLanguage } from '../../src/speech/language.ts';
import { isInvented, settleAttempt } from '../../src/speech/retries.ts';
import { findLoop } from '../../src/speech/whisper/loops.ts';
import { alignTokens } from '../../src/speech/whisper/token-times.ts';
import { joinRuns, toWords } from '../../src/speech/words.ts';

const utterance = (start: number, end: number) => ({
  start,
  end,
  from: start - 0.25,
  samples: new Float32Array((end - start + 0.5) * 16_000),
});
const window = [utterance(10, 14), utterance(20, 24), utterance(30, 34), utterance(40, 44)];
const first = { window, retries: 0, earlier: [] };
const wordsFrom = (...starts: number[]) =>
  starts.flatMap((at) =>
    [0, 1, 2, 3].map((step) => ({ text: 'word', start: at + step, end: at + step + 1 })),
  );
const repeat = (phrase: number[], times: number) => Array(times).fill(phrase).flat();

describe('loops', () => {
  test('are cut after their first round', () => {
    expect(findLoop([1, 2, ...repeat([7, 8, 9], 8)])).toBe(5);
    expect(findLoop(repeat([7], 24))).toBe(1);
  });

  test('are not what people repeat', () => {
    expect(findLoop([1, ...repeat([7, 8], 6)])).toBeUndefined();
    expect(findLoop(repeat([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 3))).toBeUndefined();
  });
});

describe('speech without words', () => {
  test('is heard again, in the middle of a window or at its end', () => {
    expect(settleAttempt(first, wordsFrom(10, 20, 30, 40)).again).toEqual([]);
    const { settled, again } = settleAttempt(first, wordsFrom(10, 30));
    expect(settled).toEqual(wordsFrom(10, 30));
    expect(again.map((attempt) => attempt.window.map(({ start }) => start))).toEqual([[20], [40]]);
  });

  test('is halved when it is the whole window, and given up in the end', () => {
    expect(settleAttempt(first, []).again.map((attempt) => attempt.window.length)).toEqual([2, 2]);
    expect(settleAttempt({ ...first, retries: 2 }, [])).toEqual({ settled: [], again: [] });
  });

  test('costs none of the words that were heard around it', () => {
    const heard = wordsFrom(10, 20, 30, 40).slice(0, -2);
    const { settled, again } = settleAttempt(first, heard);
    expect([...settled, ...settleAttempt(again[0], []).settled]).toEqual(heard);
    expect([...settled, ...settleAttempt(again[0], wordsFrom(40)).settled]).toEqual(
      wordsFrom(10, 20, 30, 40),
    );
  });
});

test('an unsure reading of what may be no speech counts as invented', () => {
  const reading = (probability: number, noSpeech: number) => ({
    tokens: [{ id: 1, start: 0, end: 1, peak: 0.5, probability }],
    noSpeech,
  });
  expect(isInvented(reading(0.2, 0.9), first)).toBe(true);
  expect(isInvented(reading(0.2, 0.1), first)).toBe(false);
  expect(isInvented(reading(0.2, 0.1), { ...first, retries: 1 })).toBe(true);
});

test('an opening in another language is outvoted', () => {
  const german = { weight: 28, probabilities: { de: 0.8, en: 0.1 } };
  expect(electLanguage([{ weight: 30, probabilities: { de: 0, en: 1 } }, german, german])).toBe('de');
});

describe('words', () => {
  /** Each piece is a token's bytes and the peak of its attention. */
  function place(pieces: [Uint8Array | string, number, number?][], language = 'en') {
    const tokens = pieces.map(([, peak, probability = 1], id) => ({
      id,
      start: peak - 0.1,
      end: peak + 0.1,
      peak,
      probability,
    }));
    const spell = (ids: number[]) => Buffer.concat(ids.map((id) => Buffer.from(pieces[id][0]))).toString();
    return toWords(tokens, window, spell, language);
  }

  test('follow their attention in order, past a stray peak', () => {
    const attention = [
      [1, 1, 0, 0, 0, 1.5],
      [0, 0, 2, 1, 0, 0],
      [0, 0, 0, 0, 1, 2],
    ];
    expect(
      alignTokens(
        attention.map((row) => Float32Array.from(row)),
        1,
      ),
    ).toEqual([
      { start: 0, end: 2, peak: 1.5 },
      { start: 2, end: 4, peak: 2.5 },
      { start: 4, end: 6, peak: 5.5 },
    ]);
  });

  test('never stretch over speech that was skipped', () => {
    const [{ text, start, end }] = place([
      [' It', 0.6],
      ["'s", 3.9],
    ]);
    expect(text).toBe("It's");
    expect(end - start).toBeLessThan(1.5);
  });

  test('meet the pauses, wherever their punctuation listened', () => {
    expect(
      place([
        [' It', 0.6],
        [' ends', 3.9],
        ['.', 4.6],
        [' $', 4.7],
        ['5', 5.1],
        [' more', 6],
      ]),
    ).toMatchObject([
      { text: 'It', start: 10, end: 10.45 },
      { text: 'ends.', start: 13.55, end: 14 },
      { text: '$5', start: 20, end: 20.45 },
      { text: 'more', start: 21.15, end: 21.35 },
    ]);
  });

  test('are as sure as all their spoken tokens together, whatever their punctuation', () => {
    const words = place([
      [' Pis', 1, 0.5],
      ['a', 1.2, 0.6],
      [',', 1.4, 0.1],
      [' yes', 2, 0.9],
    ]);
    expect(words.map(({ confidence }) => confidence)).toEqual([0.3, 0.9]);
  });

  test('are whole characters in a script without spaces', () => {
    const bytes = Buffer.from('好');
    const words = place(
      [
        ['你', 1],
        [bytes.subarray(0, 2), 2],
        [bytes.subarray(2), 2.1],
        ['。', 3],
      ],
      'zh',
    );
    expect(words.map(({ text }) => text)).toEqual(['你', '好。']);
  });

  test('lose a full stop that only closed a window', () => {
    const texts = (closer: string, opener: string) =>
      joinRuns([[{ text: opener, start: 1.2, end: 2 }], [{ text: closer, start: 0, end: 1 }]]).map(
        ({ text }) => text,
      );
    expect(texts('misguided.', 'in')).toEqual(['misguided', 'in']);
    expect(texts('misguided.', 'In')).toEqual(['misguided.', 'In']);
    expect(texts('U.S.', 'law')).toEqual(['U.S.', 'law']);
  });
});
