import { CUE_BUCKETS, cueLogit, cueReader } from '../boundaries/scorers/cues.ts';
import type { Example } from '../core/episode.ts';
import type { Random } from '../core/random.ts';
import { logit, sigmoid } from '../core/statistics.ts';
import { softLabels } from '../features/labels.ts';

/** The share of the sentences far from any boundary that are learned from. */
export const NEGATIVES_KEPT = 0.2;
/** AdaGrad's. */
const RATE = 0.012;
const FIRST_SQUARE = 0.3;
const EPOCHS = 2;

export interface CueSample {
  show: string;
  buckets: Int32Array;
  label: number;
  /** The logit of a boundary before its words are read. */
  prior: number;
  weight: number;
}

/**
 * The sentences near an episode's boundaries, and some of the rest. The weights will learn what `known` leaves out,
 * or without it all but the episode's number of boundaries, so that they needn't learn to recognise the show.
 */
export function cueSamples(example: Example, random: Random, known?: Float32Array): CueSample[] {
  const { show, boundaries, transcript } = example;
  const labels = softLabels(example);
  const bucketsAt = cueReader(transcript.sentences);
  const density = (boundaries.length + 1) / (labels.length + 2);
  return [...labels].flatMap((label, index) => {
    const kept = Math.min(1, NEGATIVES_KEPT + 4 * label);
    if (index === 0 || random.uniform() >= kept) return [];
    // As if every boundary had been kept, and that share of the rest.
    const weight = label + (1 - label) * NEGATIVES_KEPT;
    const prior = logit(known?.[index] ?? density) - Math.log(NEGATIVES_KEPT);
    return { show, buckets: bucketsAt(index), label: label / weight, prior, weight: weight / kept };
  });
}

/** A logistic regression's weights, one for each bucket. */
export function fitCues(samples: readonly CueSample[], random: Random, rate = RATE): Float32Array {
  const weights = new Float32Array(CUE_BUCKETS);
  const squares = new Float32Array(CUE_BUCKETS).fill(FIRST_SQUARE);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { buckets, label, prior, weight } of random.shuffled(samples)) {
      const gradient = weight * (sigmoid(prior + cueLogit(buckets, weights)) - label);
      for (const bucket of buckets) {
        squares[bucket]! += gradient ** 2;
        weights[bucket]! -= (rate * gradient) / Math.sqrt(squares[bucket]!);
      }
    }
  }
  return weights;
}
