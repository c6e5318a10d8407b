// The fixtures come from scripts/reference/metrics.py.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { boundaryF1 } from '../../src/evaluation/boundaries.ts';
import { boundarySimilarity } from '../../src/evaluation/boundary-similarity.ts';
import { chiSquareTail } from '../../src/evaluation/chi-square.ts';
import { bonferroniDunn, friedmanAlignedRanks } from '../../src/evaluation/friedman.ts';
import { bootstrapInterval, pairedTest } from '../../src/evaluation/resampling.ts';
import { rougeL } from '../../src/evaluation/rouge.ts';
import { binnedScores, meanBinnedScores } from '../../src/evaluation/time-bins.ts';
import { pk, windowDiff, winPR } from '../../src/evaluation/windows.ts';

const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));

function expectCases(name, count, compute, digits = 5) {
  const cases = fixture(name);
  expect(cases).toHaveLength(count);
  for (const row of cases) {
    const inputs = row.slice(0, -1);
    expect(compute(...inputs), JSON.stringify(inputs)).toEqual(
      row.at(-1).map((value) => expect.closeTo(value, digits)),
    );
  }
}

const binned = (scores) => [
  scores.precision,
  scores.recall,
  scores.pk,
  scores.windowDiff,
  scores.boundarySimilarity,
];

test('B, B-P, B-R, B-F1, Pk and WindowDiff equal segeval', () => {
  expectCases('segeval', 500, (reference, predicted, window) => {
    const { similarity, precision, recall, f1 } = boundarySimilarity(reference, predicted, window);
    const errors = [undefined, window].flatMap((size) =>
      [pk, windowDiff].map((error) => error(reference, predicted, size)),
    );
    return [similarity, precision, recall, f1, ...errors];
  });
});

test('six-second bins and F1@15 equal chunkseg', () => {
  expectCases('chunkseg', 500, (reference, predicted, duration) => [
    ...binned(binnedScores(reference, predicted, duration)),
    boundaryF1(reference, predicted, 15),
  ]);
});

test('bins average as in chunkseg', () => {
  const means = meanBinnedScores(
    fixture('chunkseg').map(([reference, predicted, duration]) =>
      binnedScores(reference, predicted, duration),
    ),
  );
  expect([...binned(means), means.f1]).toEqual(
    fixture('chunkseg-means').map((value) => expect.closeTo(value, 5)),
  );
});

test("WinPR equals the paper's sums, taken window by window", () => {
  const flags = (segments) => segments.flatMap((length) => [...Array(length - 1).fill(0), 1]).slice(0, -1);
  for (const [reference, predicted, k] of fixture('segeval')) {
    const sides = [flags(reference), flags(predicted)];
    let [hits, invented, missed] = [0, 0, 0];
    for (let start = -k; start < sides[0].length; start++) {
      const [truths, guesses] = sides.map(
        (side) => side.slice(Math.max(0, start), start + k + 1).filter(Boolean).length,
      );
      hits += Math.min(truths, guesses);
      invented += Math.max(0, guesses - truths);
      missed += Math.max(0, truths - guesses);
    }
    expect(winPR(reference, predicted, k)).toMatchObject({
      precision: hits && hits / (hits + invented),
      recall: hits && hits / (hits + missed),
    });
  }
});

test('ROUGE-L equals rouge-score', () => {
  expectCases('rouge', 100, (reference, predicted) => [rougeL(reference, predicted)]);
});

test('Friedman aligned ranks and Bonferroni-Dunn equal StaTDS, with p-values from SciPy', () => {
  expectCases('friedman', 30, (scores) => {
    const { statistic, pValue, meanRanks } = friedmanAlignedRanks(scores);
    return [statistic, pValue, ...meanRanks, ...bonferroniDunn(scores).map(({ pValue }) => pValue)];
  });
});

test('the chi-square tail equals SciPy, far into the tail', () => {
  for (const [statistic, degrees, chance] of fixture('chi-square')) {
    expect(chiSquareTail(statistic, degrees) / chance).toBeCloseTo(1, 10);
  }
});

test("the paired test equals SciPy's permutation test, and comes close where both sample", () => {
  for (const [shows, first, second, [difference, pValue]] of fixture('paired')) {
    const episodes = (scores) => scores.map((score, index) => ({ show: `${shows[index]}`, score }));
    const result = pairedTest(episodes(first), episodes(second));
    expect(result.difference).toBeCloseTo(difference, 5);
    expect(Math.abs(result.pValue - pValue)).toBeLessThan(shows.length < 14 ? 1e-6 : 0.015);
  }
});

test("one show's interval is close to SciPy's percentile bootstrap", () => {
  const compute = (scores) =>
    Object.values(
      bootstrapInterval(
        scores.map((score) => ({ show: '', score })),
        { draws: 10_000 },
      ),
    );
  expectCases('bootstrap', 5, compute, 2);
});
