import { mean } from '../core/statistics.ts';

/** Each is from 0 to 1. */
export interface PrecisionRecall {
  /** The share of what was predicted that is right. */
  precision: number;
  /** The share of the reference that was found. */
  recall: number;
  /** The harmonic mean of the two. */
  f1: number;
}

/**
 * Scores `hits` among `predicted` and `expected` items. Predicting nothing where nothing is expected
 * scores 1; any other empty side scores 0.
 */
export function precisionRecall(hits: number, predicted: number, expected: number): PrecisionRecall {
  if (predicted === 0 && expected === 0) return { precision: 1, recall: 1, f1: 1 };
  if (hits === 0) return { precision: 0, recall: 0, f1: 0 };
  return { precision: hits / predicted, recall: hits / expected, f1: (2 * hits) / (predicted + expected) };
}

/** The mean of each of the three; the F1 is not worked out again from the others. */
export function meanScores(scores: readonly PrecisionRecall[]): PrecisionRecall {
  const of = (metric: keyof PrecisionRecall): number => mean(scores.map((score) => score[metric]));
  return { precision: of('precision'), recall: of('recall'), f1: of('f1') };
}
