// Fits all that comes after the networks: cue phrases, the combiner and the ranker.
import { combine } from '../../src/boundaries/combine.ts';
import type { Model } from '../../src/boundaries/model.ts';
import { paceOf } from '../../src/boundaries/pace.ts';
import { atPace, latticeOf, type Observed, shortlist } from '../../src/boundaries/ranker/features.ts';
import { asModelWeights } from '../../src/boundaries/ranker/rank.ts';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import type { Tensor, Weights } from '../../src/nn/tensor.ts';
import { fitRanker, type LabelledLattice, labelPeaks } from '../../src/training/fit-ranker.ts';
import { labelKey } from './corpus.ts';
import { type Evidenced, fitCombiner } from './fit-combiner.ts';

/** A show of more episodes than this counts only as their square root does. */
const FULL_SHOW = 9;
/** How much an episode counts if the scorers were trained on it, and with only its major starts. */
const ODDS = { seen: 0.7, coarsened: 0.5 };

/** An episode as the first stage left it. */
export interface Scanned extends Example, Pick<Observed, 'evidence'> {
  embeddings: Tensor;
  /** Whether the scorers were trained on it, which makes them look better than they are. */
  isSeen: boolean;
}

export interface Prepared extends Scanned, Observed, LabelledLattice {
  /** Whether its boundaries are only the major ones. */
  isCoarsened: boolean;
}

function withOdds(episodes: readonly Scanned[]): (Scanned & Evidenced)[] {
  return [...groupByShow(episodes).values()].flatMap((own) =>
    own.map((episode) => ({
      ...episode,
      odds: Math.min(1, Math.sqrt(FULL_SHOW / own.length)) * (episode.isSeen ? ODDS.seen : 1),
    })),
  );
}

/**
 * Fits the combiner, and lays each episode out as a lattice at its show's pace. One that `majorStarts` lists
 * appears again with those alone, as if from a show that marks few chapters.
 */
export function prepare(
  episodes: readonly Scanned[],
  columns: string[],
  majorStarts: Map<string, number[]>,
): { combiner: Model['combiner']; prepared: Prepared[] } {
  const weighted = withOdds(episodes);
  const combiner = fitCombiner(
    weighted.filter(({ isSeen }) => !isSeen),
    columns,
  );
  const versions = weighted.flatMap((episode) => {
    const observed = { ...episode, probabilities: combine(episode.evidence, combiner) };
    const peaks = shortlist(observed);
    const own = { ...observed, ...latticeOf(observed, peaks, columns), peaks, isCoarsened: false };
    const boundaries = majorStarts.get(labelKey(episode));
    return boundaries
      ? [own, { ...own, boundaries, odds: own.odds * ODDS.coarsened, isCoarsened: true }]
      : own;
  });
  const prepared = [false, true]
    .flatMap((coarse) => [
      ...groupByShow(versions.filter(({ isCoarsened }) => isCoarsened === coarse)).values(),
    ])
    .flatMap((own) => {
      const pace = paceOf(own);
      return own.map((each) => ({
        ...each,
        ...atPace(each, pace),
        labels: labelPeaks(each.peaks, each.boundaries),
      }));
    });
  return { combiner, prepared };
}

export function rankerWeights(prepared: readonly Prepared[]): Weights {
  return asModelWeights(fitRanker(prepared, new Random(1)));
}
