import type { Example } from '../../core/episode.ts';
import { mean } from '../../core/statistics.ts';
import { boundarySimilarity, nearMissWindow } from '../../evaluation/boundary-similarity.ts';
import { meanScores, type PrecisionRecall } from '../../evaluation/precision-recall.ts';
import { type Segments, segmentsFromStarts, segmentsFromTimes } from '../../evaluation/segments.ts';
import { hardLabels } from '../../features/labels.ts';
import type { Corpus } from './corpus.ts';
import type { Run } from './grid.ts';

export type EpisodeScores = PrecisionRecall & { episode: string };

export function trueSegments({ boundaries, transcript }: Example): Segments {
  return segmentsFromTimes(boundaries, transcript.sentences);
}

/** `starts` are the numbers of the sentences at which segments were found to start. */
export function scoreEpisode(example: Example, starts: number[], window?: number): PrecisionRecall {
  const reference = trueSegments(example);
  const found = segmentsFromStarts(starts, example.transcript.sentences.length);
  return boundarySimilarity(reference, found, window ?? nearMissWindow(reference));
}

/**
 * B-P, B-R and B-F1 for each episode that was tested. One that several seeds tested gets their mean, and
 * so counts once in a significance test.
 */
export function scoreRuns(
  corpus: Corpus,
  runs: readonly Pick<Run, 'starts'>[],
  window?: number,
): EpisodeScores[] {
  const predictions = runs.flatMap(({ starts }) => starts);
  return corpus.episodes.flatMap((example) => {
    const scores = predictions
      .filter(([name]) => name === example.name)
      .map(([, starts]) => scoreEpisode(example, starts, window));
    return scores.length ? { episode: example.name, ...meanScores(scores) } : [];
  });
}

/** The mean precision at each true boundary, with all the episodes' sentences ranked by their `scores`. */
export function averagePrecision(episodes: readonly Example[], scores: readonly ArrayLike<number>[]): number {
  const ranked = episodes
    .flatMap((episode, index) =>
      Array.from(hardLabels(episode), (label, place) => ({ label, score: scores[index]![place]! })).slice(1),
    )
    .sort((left, right) => right.score - left.score);
  const ranks = ranked.flatMap(({ label }, index) => (label ? index + 1 : []));
  return ranks.length ? mean(ranks.map((rank, found) => (found + 1) / rank)) : 0;
}

/** Pearson's r; 0 where either side never varies. */
export function correlation(left: readonly number[], right: readonly number[]): number {
  const covariance = (first: readonly number[], second: readonly number[]): number => {
    const [firstMean, secondMean] = [mean(first), mean(second)];
    return mean(first.map((value, index) => (value - firstMean) * (second[index]! - secondMean)));
  };
  return covariance(left, right) / Math.sqrt(covariance(left, left) * covariance(right, right)) || 0;
}
