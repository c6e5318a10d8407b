import { CUE_BUCKETS, cueLogit, cueReader, SIGNPOST_PRIOR } from '../../src/boundaries/scorers/cues.ts';
import type { Example } from '../../src/core/episode.ts';
import type { Random } from '../../src/core/random.ts';
import { logit, sigmoid } from '../../src/core/statistics.ts';
import { hardLabels, softLabels } from '../../src/features/labels.ts';

/** The share of the sentences far from any boundary that are learned from. */
const NEGATIVES_KEPT = 0.2;
/** AdaGrad's rates. Makers' starts are noisy, and signposts are not. */
const RATE = { cues: 0.012, signposts: 0.2 };
const FIRST_SQUARE = 0.3;
const EPOCHS = 2;

export interface CueSample {
  show: string;
  buckets: Int32Array;
  label: number;
  /** The logit of a boundary in its episode, so that the weights needn't learn to recognise the show. */
  prior: number;
  weight: number;
}

/** The sentences near an episode's boundaries, and some of the rest. */
export function cueSamples(example: Example, random: Random, labels = softLabels(example)): CueSample[] {
  const { show, boundaries, transcript } = example;
  const bucketsAt = cueReader(transcript.sentences);
  const prior = logit((boundaries.length + 1) / (labels.length + 2)) - Math.log(NEGATIVES_KEPT);
  return [...labels].flatMap((label, index) => {
    const kept = Math.min(1, NEGATIVES_KEPT + 4 * label);
    if (index === 0 || random.uniform() >= kept) return [];
    // As if every boundary had been kept, and that share of the rest.
    const weight = label + (1 - label) * NEGATIVES_KEPT;
    return { show, buckets: bucketsAt(index), label: label / weight, prior, weight: weight / kept };
  });
}

/** A logistic regression's weights, one for each bucket. */
export function fitCues(samples: readonly CueSample[], random: Random, rate = RATE.cues): Float32Array {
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

/** Learns to tell the boundaries of `signposted` episodes from their other sentences, and from `ordinary` ones. */
export function fitSignposts(
  signposted: readonly Example[],
  ordinary: readonly CueSample[],
  random: Random,
): Float32Array {
  const marked = signposted.flatMap((example) => {
    const labels = hardLabels(example);
    const bucketsAt = cueReader(example.transcript.sentences);
    return [...labels].flatMap((label, index) => {
      // The sentences beside a signpost share its words, and are the hardest to tell from it.
      const isNear = labels.subarray(Math.max(0, index - 2), index + 3).includes(1);
      return isNear || random.uniform() < NEGATIVES_KEPT
        ? { show: example.show, buckets: bucketsAt(index), label }
        : [];
    });
  });
  const samples = [...marked, ...ordinary.map((sample) => ({ ...sample, label: 0 }))];
  return fitCues(
    samples.map((sample) => ({ ...sample, prior: SIGNPOST_PRIOR, weight: 1 })),
    random,
    RATE.signposts,
  );
}
