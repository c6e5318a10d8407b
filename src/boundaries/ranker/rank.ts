import { floats, type Weights } from '../../nn/tensor.ts';
import { withConfidences } from '../candidates.ts';
import type { Model } from '../model.ts';
import { apparentPace, atPace, latticeOf, type Observed, shortlist } from './features.ts';
import { type LatticeWeights, marginals } from './lattice.ts';

export function latticeWeightsIn(weights: Weights): LatticeWeights {
  return { starts: weights.get('ranker.starts')!.data, arcs: weights.get('ranker.arcs')!.data };
}

export function asModelWeights({ starts, arcs }: LatticeWeights): Weights {
  return new Map([
    ['ranker.starts', floats(starts)],
    ['ranker.arcs', floats(arcs)],
  ]);
}

/**
 * Weighs an episode's candidates against each other. Returns the sentences' probabilities, with those of each
 * candidate scaled to sum to the probability that makers would start a chapter there.
 */
export function rank(
  { ranker, weights }: Pick<Model, 'ranker' | 'weights'>,
  observed: Observed,
): Float32Array {
  const { columns, chaptersPerHour } = ranker!;
  const peaks = shortlist(observed);
  // What an episode sounds like tells only half of how finely its makers would cut it.
  const pace = Math.sqrt(chaptersPerHour * apparentPace(observed));
  const { starts } = marginals(atPace(latticeOf(observed, peaks, columns), pace), latticeWeightsIn(weights));
  return withConfidences(observed.probabilities, peaks, starts);
}
