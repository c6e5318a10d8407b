import { describe, expect, test } from 'vitest';
import { meanOverShows } from '../../src/evaluation/averages.ts';
import { boundaryF1, boundaryScores } from '../../src/evaluation/boundaries.ts';
import { boundarySimilarity, nearMissWindow } from '../../src/evaluation/boundary-similarity.ts';
import { bonferroniDunn, friedmanAlignedRanks } from '../../src/evaluation/friedman.ts';
import { bootstrapInterval, pairedTest } from '../../src/evaluation/resampling.ts';
import { rougeL } from '../../src/evaluation/rouge.ts';
import { segmentsFromTimes } from '../../src/evaluation/segments.ts';
import { pk, windowDiff, winPR } from '../../src/evaluation/windows.ts';

const show = (name, ...scores) => scores.map((score) => ({ show: name, score }));

describe('F1 within a tolerance', () => {
  test.each([
    ['the opening is not scored', [0, 100], [5, 300], 0],
    ['the tolerance is inclusive', [10.1], [25.1], 1],
    ['a start matches once', [100], [95, 105], 2 / 3],
    ['the closest pair goes first, even at the cost of a match', [100, 120], [111, 134], 0.5],
    ['order is of no account', [300, 100], [101, 299], 1],
    ['one chapter on both sides agrees', [0], [0], 1],
    ['one chapter against several finds nothing', [0, 100], [0], 0],
  ])('%s', (_, reference, predicted, f1) => {
    expect(boundaryF1(reference, predicted, 15)).toBe(f1);
  });

  test('a false start costs precision', () => {
    expect(boundaryScores([0, 100], [0, 100, 200])).toMatchObject({ precision: 0.5, recall: 1 });
  });
});

test('ROUGE-L reads words in any script', () => {
  expect(rougeL('Über uns', 'U\u0308BER Bienen')).toBe(0.5);
  expect(rougeL('Новости дня', 'новости')).toBe(2 / 3);
  expect(rougeL('今日新闻', 'AI新闻')).toBe(4 / 7);
  expect(rougeL('🎉', '')).toBe(0);
});

describe('WinPR, worked by hand', () => {
  // With k = 3 each boundary lies in four windows. The counts are true positives, false positives, false negatives.
  test.each([
    ['correct', [6, 6], [6, 6], [4, 0, 0]],
    ['missed', [6, 6], [12], [0, 0, 4]],
    ['one unit off', [6, 6], [5, 7], [3, 1, 1]],
    ['three units off', [6, 6], [9, 3], [1, 3, 3]],
    ['four units off', [6, 6], [10, 2], [0, 4, 4]],
    ['an extra boundary', [6, 6], [1, 5, 6], [4, 4, 0]],
    ['two extra boundaries', [6, 6], [1, 1, 4, 6], [4, 8, 0]],
    ['a near miss on each side', [6, 6], [5, 2, 5], [4, 4, 0]],
    ['at both ends', [1, 10, 1], [1, 9, 2], [7, 1, 1]],
  ])('%s', (_, reference, predicted, [hits, invented, missed]) => {
    expect(winPR(reference, predicted, 3)).toEqual({
      precision: hits && hits / (hits + invented),
      recall: hits / (hits + missed),
      f1: (2 * hits) / (2 * hits + invented + missed),
    });
  });

  test('k is 10 unless given', () => {
    expect(winPR([50, 50], [54, 46]).f1).toBe(7 / 11);
  });
});

describe('boundary similarity', () => {
  test('a false boundary costs B-P, not B-R', () => {
    expect(boundarySimilarity([10, 10, 10], [10, 5, 5, 10])).toMatchObject({ precision: 2 / 3, recall: 1 });
  });

  test('a farther near miss lowers B but, as in segeval, raises B-R', () => {
    expect(boundarySimilarity([10, 10, 10], [11, 19], 4)).toMatchObject({ similarity: 0.375, recall: 0.2 });
    expect(boundarySimilarity([10, 10, 10], [13, 17], 4)).toMatchObject({ similarity: 0.125, recall: 3 / 7 });
  });

  test("the paper's window is a seventh of a segment", () => {
    expect([nearMissWindow([60, 80]), nearMissWindow([3, 3])]).toEqual([10, 2]);
  });
});

test('texts without boundaries agree, however short', () => {
  expect([pk([1], [1]), windowDiff([2], [2])]).toEqual([0, 0]);
  expect([winPR([9], [9]).f1, boundarySimilarity([9], [9]).similarity]).toEqual([1, 1]);
});

test('times move to the nearest unit', () => {
  const sentences = [0, 4, 10, 10, 20, 31].map((start) => ({ start }));
  expect(segmentsFromTimes([500, 0, 1, 9, 9.5, 21], sentences)).toEqual([2, 2, 1, 1]);
  expect(segmentsFromTimes([0, 50], [{ start: 0 }])).toEqual([1]);
});

test('each show counts once', () => {
  expect(meanOverShows([...show('daily', 1, 1), ...show('monthly', 0), ...show('daily', 1)])).toBe(0.5);
});

test('more episodes of two unlike shows leave the interval wide', () => {
  const episodes = [...show('a', ...Array(64).fill(0.25)), ...show('b', ...Array(64).fill(0.75))];
  expect(bootstrapInterval(episodes)).toEqual({ low: 0.25, high: 0.75 });
});

test('equal systems are not told apart', () => {
  const scores = [0.1, 0.7, 0.3];
  expect(pairedTest(show('a', ...scores), show('a', ...scores))).toMatchObject({ difference: 0, pValue: 1 });
  expect(friedmanAlignedRanks([scores, scores, scores])).toEqual({
    statistic: 0,
    pValue: 1,
    meanRanks: [5, 5, 5],
  });
});

test('z is above 0 for a system that beats the control', () => {
  const [worse, better] = bonferroniDunn(
    [
      [1, 2, 1],
      [2, 4, 3],
      [4, 5, 6],
    ],
    1,
  );
  expect([worse.system, Math.sign(worse.z), better.system, Math.sign(better.z)]).toEqual([0, -1, 2, 1]);
});

test.each([
  [() => pk([5, 5], [5, 6]), /covers 10 units and the prediction 11/],
  [() => windowDiff([0, 1, 0], [1]), /`reference` must list segment lengths/],
  [() => winPR([5], [5], 2.5), /window must be a whole number/],
  [() => pairedTest(show('a', 1), show('b', 1)), /same episodes/],
  [() => friedmanAlignedRanks([[1, 2], [1]]), /same two or more samples/],
  [
    () =>
      bonferroniDunn(
        [
          [1, 2],
          [2, 1],
        ],
        2,
      ),
    /from 0 to 1/,
  ],
])('wrong arguments are refused: %#', (call, message) => {
  expect(call).toThrow(message);
});
