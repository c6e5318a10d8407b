import { SegueError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import { quantile, sum } from '../core/statistics.ts';
import { meanOverShows, type ShowScore, scoresByShow } from './averages.ts';

export interface ResamplingOptions {
  /** How many random draws to make. Default: 2,000 for an interval, 10,000 for a test. */
  draws?: number;
  /** Default: 0, so that a result repeats exactly. */
  seed?: number;
}

/** A 95% confidence interval. */
export interface Interval {
  low: number;
  high: number;
}

/**
 * The percentile bootstrap interval of the mean over shows. It redraws the shows and then each one's episodes,
 * since episodes of one show are alike. For plain independent scores, give them all the same show.
 */
export function bootstrapInterval(
  episodes: readonly ShowScore[],
  { draws = 2000, seed = 0 }: ResamplingOptions = {},
): Interval {
  const shows = scoresByShow(episodes);
  const random = new Random(seed);
  const means = new Float64Array(draws).map(() => {
    let total = 0;
    for (let drawn = 0; drawn < shows.length; drawn++) {
      const scores = shows[random.below(shows.length)]!;
      const weight = 1 / (scores.length * shows.length);
      for (let left = scores.length; left > 0; left--) total += weight * scores[random.below(scores.length)]!;
    }
    return total;
  });
  return { low: quantile(means, 0.025), high: quantile(means, 0.975) };
}

export interface PairedTest {
  /** The first system's mean over shows, less the second's. */
  difference: number;
  interval: Interval;
  /** The probability of a difference this large, in either direction, if the systems were equally good on these shows. */
  pValue: number;
}

/**
 * Compares two systems' scores for the same episodes, in the same order, by a permutation test that swaps the
 * systems within episodes. It is exact when there are no more possible swaps than `draws`.
 */
export function pairedTest(
  first: readonly ShowScore[],
  second: readonly ShowScore[],
  options: ResamplingOptions = {},
): PairedTest {
  if (first.length !== second.length || first.some(({ show }, index) => show !== second[index]!.show)) {
    throw new SegueError(
      'usage',
      'A paired test needs both systems scored on the same episodes, in the same order.',
    );
  }
  const differences = first.map(({ show, score }, index) => ({ show, score: score - second[index]!.score }));
  const shares = scoresByShow(differences).flatMap((scores) => scores.map((score) => score / scores.length));
  return {
    difference: meanOverShows(differences),
    interval: bootstrapInterval(differences, options),
    pValue: signFlipPValue(shares.filter(Boolean), options),
  };
}

function signFlipPValue(terms: readonly number[], { draws = 10_000, seed = 0 }: ResamplingOptions): number {
  // The margin keeps rounding from breaking ties.
  const observed = Math.abs(sum(terms)) - 1e-12;
  const exact = 2 ** terms.length <= draws;
  const trials = exact ? 2 ** terms.length : draws;
  const random = new Random(seed);
  let extreme = 0;
  for (let trial = 0; trial < trials; trial++) {
    let total = 0;
    for (let index = 0; index < terms.length; index++) {
      const flipped = exact ? (trial >> index) & 1 : random.below(2);
      total += (1 - 2 * flipped) * terms[index]!;
    }
    if (Math.abs(total) >= observed) extreme++;
  }
  // A sample counts the observed signs as one more draw, so that it never claims a p-value of 0.
  return exact ? extreme / trials : (extreme + 1) / (trials + 1);
}
