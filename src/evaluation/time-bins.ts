import { SegueError } from '../core/errors.ts';
import { mean } from '../core/statistics.ts';
import { boundarySimilarity } from './boundary-similarity.ts';
import type { PrecisionRecall } from './precision-recall.ts';
import { segmentsFromStarts } from './segments.ts';
import { pk, windowDiff } from './windows.ts';

export const BIN_SECONDS = 6;

/** chunkseg's scores, for which each bin of time either holds a boundary or doesn't. */
export interface BinnedScores extends PrecisionRecall {
  pk: number;
  windowDiff: number;
  /** B, with a near-miss window of 2 bins. */
  boundarySimilarity: number;
}

/**
 * Scores one episode's chapter starts in bins of time, as chunkseg does. Times are seconds. Starts at 0 and
 * in the last, partial bin are dropped, and a side with no boundaries scores 0 for precision and recall.
 */
export function binnedScores(
  reference: readonly number[],
  predicted: readonly number[],
  duration: number,
  binSeconds = BIN_SECONDS,
): BinnedScores {
  const count = Math.floor(duration / binSeconds);
  if (!(binSeconds > 0 && Number.isFinite(count) && count >= 0)) {
    throw new SegueError(
      'usage',
      `Can't cut ${duration} s into bins of ${binSeconds} s; give lengths above 0.`,
    );
  }
  // A bin's boundary follows it, so that `count` bins are the gaps between `count + 1` units.
  const boundariesOf = (starts: readonly number[]): Set<number> =>
    new Set(
      starts
        .filter((start) => start > 0 && start <= count * binSeconds)
        .map((start) => Math.min(Math.floor(start / binSeconds) + 1, count)),
    );
  const truths = boundariesOf(reference);
  const guesses = boundariesOf(predicted);
  const hits = [...guesses].filter((bin) => truths.has(bin)).length;
  const segments = [segmentsFromStarts(truths, count + 1), segmentsFromStarts(guesses, count + 1)] as const;
  return {
    ...withF1(hits && hits / guesses.size, hits && hits / truths.size),
    pk: pk(...segments),
    windowDiff: windowDiff(...segments),
    boundarySimilarity: boundarySimilarity(...segments).similarity,
  };
}

/** Averages as chunkseg does: each episode counts once, and F1 comes from the mean precision and recall. */
export function meanBinnedScores(episodes: readonly BinnedScores[]): BinnedScores {
  const meanOf = (name: keyof BinnedScores): number => mean(episodes.map((scores) => scores[name]));
  return {
    ...withF1(meanOf('precision'), meanOf('recall')),
    pk: meanOf('pk'),
    windowDiff: meanOf('windowDiff'),
    boundarySimilarity: meanOf('boundarySimilarity'),
  };
}

function withF1(precision: number, recall: number): PrecisionRecall {
  return { precision, recall, f1: precision && (2 * precision * recall) / (precision + recall) };
}
